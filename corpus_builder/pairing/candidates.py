"""A target with its ranked sources, as a pair."""

from collections.abc import Sequence

from corpus_builder.articles.by_id import to_document
from corpus_builder.records import Article, Candidate, Pair, pair_id

RUNNERS_UP = 3


def candidate_pair(source: Article, target: Article, ranking: Sequence[Candidate]) -> Pair:
    """`ranking` starts with `source`."""
    return Pair(
        pair_id(source.id, target.id),
        to_document(source),
        to_document(target),
        similarity=ranking[0].similarity,
        probability=ranking[0].probability,
        runners_up=tuple(ranking[1 : 1 + RUNNERS_UP]),
    )
