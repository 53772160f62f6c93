"""An article without its text: where its sentences start, and checksums.

JADOS-layout exports and text-free releases both publish these, and both fill them in again here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from corpus_builder.digests import checksum
from corpus_builder.records import Document
from corpus_builder.text.sentences import split_sentences

_SPACE = re.compile(r"\s*")
_PLAIN_ID = re.compile("[!-~]{1,300}")


@dataclass(frozen=True, slots=True)
class Outline:
    offsets: tuple[int, ...]
    """Where each sentence starts in the sentences, joined with nothing between them."""
    title_checksum: str
    sentences_checksum: str

    @classmethod
    def of(cls, document: Document) -> "Outline":
        starts = tuple(accumulate(map(len, document.sentences), initial=0))[:-1]
        return cls(starts, checksum(document.title), checksum(document.sentences))

    def checksums(self) -> dict[str, str]:
        return {"title": self.title_checksum, "sentences": self.sentences_checksum}

    def sentences_in(self, bodies: Iterable[str]) -> tuple[str, ...] | None:
        """The sentences, cut from the first of an article's possible texts that gives them."""
        cuts = (cut for body in bodies for cut in self._cuts(body))
        return next((cut for cut in cuts if checksum(cut) == self.sentences_checksum), None)

    def title_among(self, titles: Sequence[str | None]) -> str | None:
        """The title that fits, or else the first."""
        return min(titles, key=lambda title: checksum(title) != self.title_checksum)

    def _cuts(self, body: str) -> Iterator[tuple[str, ...]]:
        lengths = [end - start for start, end in pairwise(self.offsets)] + [len(body)]
        del lengths[len(self.offsets) :]
        yield _cut_between_spaces(body, lengths)
        # An annotator may have joined sentences across a line break, or split one at a space.
        joined = "".join(split_sentences(body))
        yield _cut_between_spaces(joined, lengths)
        for text in joined, body:
            yield tuple(text[start:end] for start, end in pairwise([*self.offsets, len(text)]))


def is_plain_id(id_: str) -> bool:
    """It can be published without text: a file name or a table's id might be a headline."""
    return bool(_PLAIN_ID.fullmatch(id_))


def public_id(id_: str) -> str:
    return id_ if is_plain_id(id_) else f"sha256:{checksum(id_)}"


def _cut_between_spaces(text: str, lengths: Iterable[int]) -> tuple[str, ...]:
    sentences, position = [], 0
    for length in lengths:
        space = _SPACE.match(text, min(position, len(text)))
        start = space.end() if space else position
        position = start + length
        sentences.append(text[start:position].rstrip())
    return tuple(sentences)
