"""Edits of a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpus_builder.linking.wording import Word, spelled


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    """The offset of `hard` in the source text."""
    hard: str
    simple: str
    pairs: int | None = None
    """The training pairs that make this edit. None if it was not taken from their table."""

    @classmethod
    def of(cls, words: Sequence[Word], span: slice, simple: str, pairs: int) -> "Edit":
        """The edit that puts `simple` for a span of words, and leaves their spacing as it is."""
        start, hard = len(spelled(words[: span.start])), spelled(words[span])
        if simple:
            return cls(
                start + len(hard) - len(hard.lstrip()), hard.lstrip(), simple.lstrip(), pairs
            )
        return cls(start, hard, simple, pairs)

    @property
    def end(self) -> int:
        return self.start + len(self.hard)

    def __str__(self) -> str:
        support = (
            "the decoder's"
            if self.pairs is None
            else f"{self.pairs:,} pair" + "s" * (self.pairs > 1)
        )
        return f"{self.hard.strip() or '∅'} → {self.simple.strip() or '∅'} ({support})"

    def moved(self, offset: int) -> "Edit":
        return Edit(self.start + offset, self.hard, self.simple, self.pairs)


@dataclass(frozen=True, slots=True)
class Revision:
    """A simplified text, and the edits that made it from its source."""

    text: str
    edits: tuple[Edit, ...]


def edited(text: str, edits: Iterable[Edit]) -> str:
    """`text` with edits that do not overlap."""
    parts, done = list[str](), 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        parts += text[done : edit.start], edit.simple
        done = edit.end
    return "".join(parts) + text[done:]
