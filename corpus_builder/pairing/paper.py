"""Nagai et al.'s article pairs: each target takes the source with the highest tf-idf cosine."""

from collections.abc import Iterable, Iterator

from corpus_builder.pairing.known import overruled
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Pair
from corpus_builder.settings import Settings


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    """Yield each target of the windows with its best source, whatever their cosine."""
    for window in windows:
        for row in window.target_rows:
            found = window.most_similar(row, window.sources) if len(window.sources.rows) else None
            if pair := overruled(found, window.known_pair(row)):
                yield pair
