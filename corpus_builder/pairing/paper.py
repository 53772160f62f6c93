"""Nagai et al.'s article pairs: each target takes the source with the highest tf-idf cosine."""

from collections.abc import Iterable, Iterator

from corpus_builder.pairing.known import overruled
from corpus_builder.pairing.selection import RUNNERS_UP, candidate_pair
from corpus_builder.pairing.windows import Similarities, Window
from corpus_builder.records import Candidate, Pair
from corpus_builder.settings import Settings


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    """Yield each target of the windows with its best source, whatever their cosine."""
    for window in windows:
        for row in window.target_rows:
            if pair := overruled(_most_similar(window, row), window.known_pair(row)):
                yield pair


def _most_similar(window: Window, target_row: int) -> Pair | None:
    if not len(window.sources.rows):
        return None
    pool = window.pool
    cosines = Similarities(window, target_row, window.sources).cosines()
    best = window.best(cosines, window.sources, 1 + RUNNERS_UP)
    rows = window.sources.rows[best]
    ranking = list(map(Candidate, (pool.sources.ids[row] for row in rows), cosines[best].tolist()))
    return candidate_pair(pool.sources[rows[0]], pool.targets[target_row], ranking)
