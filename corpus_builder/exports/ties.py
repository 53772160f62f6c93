"""What ties pairs together, so that they must share a split."""

from collections.abc import Iterator

from corpus_builder.digests import checksum
from corpus_builder.records import Pair


def article_marks(pair: Pair) -> Iterator[str]:
    """What marks each article that it draws on: the id or else the title, and the text.

    Editions of one article share their text. The marks are checksums, so they can be published.
    """
    for side, document in ("source", pair.source), ("target", pair.target):
        if name := document.id or document.title:
            yield checksum([side, name])
        if text := "".join(document.sentences):
            yield checksum(text)
    for _, article in pair.borrowed or ():
        yield checksum(["source", article])
