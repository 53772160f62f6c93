"""A target with its ranked sources, as a pair."""

from collections.abc import Sequence

from corpus_builder.records import Article, Candidate, Document, Pair, pair_id
from corpus_builder.text.sentences import split_sentences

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


def to_document(article: Article) -> Document:
    sentences = tuple(split_sentences(article.text))
    return Document(sentences, article.id, article.date, article.title, article.extra)
