"""The two methods by name, each of which is imported only when it is used."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from corpus_builder.errors import each_of
from corpus_builder.linking.labelling import SentenceLinker, stream_labels
from corpus_builder.pairing.selection import Selection
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Method, Settings, parse_method
from corpus_builder.summary import Summary

if TYPE_CHECKING:
    from corpus_builder.pairing.collection import ArticleInput
    from corpus_builder.pairing.search import ArticlePairer


def article_pairer(method: Method) -> "ArticlePairer[Pair]":
    """Return the function with which a method finds each target's source."""
    if parse_method(method) == "paper":
        from corpus_builder.pairing.paper import pair_articles
    else:
        from corpus_builder.refined.pairing.choice import pair_articles
    return pair_articles


def sentence_linker(method: Method) -> SentenceLinker:
    """Return the function with which a method links sentences."""
    if parse_method(method) == "paper":
        from corpus_builder.linking.paper import link_sentences
    else:
        from corpus_builder.refined.linking.linker import link_sentences
    return link_sentences


def align_articles(
    sources: "ArticleInput",
    targets: "ArticleInput",
    method: Method = "paper",
    settings: Settings = DEFAULTS,
    cores: int | None = 1,
) -> Selection:
    """Pair each simple article with its source. Each side is any mix of paths and articles."""
    from corpus_builder.pairing import collection, search

    pairer = article_pairer(method)
    with collection.indexed(sources, targets, settings, cores) as sides:
        loaded = search.check_collections(*sides, settings)
        periods = search.plan_periods(*sides, settings)
        candidates = tuple(search.search_periods(periods, pairer, settings, cores))
    return Selection(candidates, loaded, settings)


def label_pairs(
    pairs: Iterable[Pair],
    method: Method = "paper",
    settings: Settings = DEFAULTS,
    cores: int | None = 1,
) -> list[Pair]:
    """Return the pairs with the method's links, and so with operations.

    Earlier links and decisions are left out. `apply_corrections` brings the decisions back.
    """
    summary, pairs = Summary("labels", "pairs"), each_of(pairs, Pair, "pairs")
    return list(stream_labels(pairs, summary, sentence_linker(method), settings, cores))
