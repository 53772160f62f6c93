"""Nagai et al.'s article pairs: each target takes the source with the highest tf-idf cosine."""

from collections.abc import Iterable, Iterator

from corpus_builder.pairing.known import overruled
from corpus_builder.pairing.selection import RUNNERS_UP, candidate_pair
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Candidate, Pair
from corpus_builder.settings import Settings


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    for window in windows:
        sources, targets, rows = window.pool.sources, window.pool.targets, window.sources.rows
        cosines = window.cosines()
        rankings = window.best(cosines, 1 + RUNNERS_UP).tolist()
        for target, scores, columns in zip(window.target_rows, cosines, rankings, strict=True):
            found = None
            if ranking := [Candidate(sources.ids[rows[c]], float(scores[c])) for c in columns]:
                found = candidate_pair(sources[rows[columns[0]]], targets[target], ranking)
            if pair := overruled(found, window.known_pair(target)):
                yield pair
