"""Trace inserted sentences to the other articles of the window that they come from.

Stored models refer to features by name, so a name must keep its meaning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from corpus_builder.arrays import Floats, offsets, owners
from corpus_builder.records import MAX_SENTENCES, Pair
from corpus_builder.refined.model import Features, Network
from corpus_builder.refined.overlap import Grid, Matches
from corpus_builder.refined.pairing.features import (
    READ_CHARACTERS,
    concatenate_features,
    delay_features,
    has_a_chance,
    in_batches,
    share,
)
from corpus_builder.refined.pairing.shortlist import Mention, Shortlist
from corpus_builder.text.matching import Characters, normalize
from corpus_builder.text.quantities import quantity_terms
from corpus_builder.text.sentences import split_sentences

COUNT_AGAINST = ("isolation", "article length", "missing", "share in source")
"""The endings of the features that may only count against an article."""

_SAME_STORY = 0.25  # The kinship from which an article is likely to report the target's story.
# Reports of one story resemble each other anyway, so they have to be surer.
_LEAST_PROBABILITY, _LEAST_IN_SAME_STORY = 0.35, 0.55
_GOOD_SUPPORT, _SHARE_IF_ISOLATED = 0.2, 0.5
_LONG_KATAKANA = re.compile("([ァ-ー]{3})[ァ-ー]+")  # One word, which would count as many.
_READ_SENTENCES = MAX_SENTENCES // 5

_Named = Iterator[tuple[str, Floats]]


@dataclass(frozen=True)
class Insertion:
    pair: Pair
    number: int
    mentions: list[Mention]
    """Of articles other than the pair's source."""
    beside: list[Mention]
    """The mentions of the inserted sentences just before and after it."""

    @property
    def sentence(self) -> str:
        return self.pair.target.sentences[self.number - 1]

    def support(self, mention: Mention) -> float:
        """From 0 to 1: how well the same article also matches a neighbour."""
        same = [other for other in self.beside if other.article.id == mention.article.id]
        return max((other.share * min(other.rarity / 3, 1) for other in same), default=0)

    def isolation(self, mention: Mention) -> float:
        """From 0 to 1. Chance matches are lone sentences, in an article on another subject."""
        context = max(2 * mention.kinship / _SAME_STORY - 1, self.support(mention) / _GOOD_SUPPORT)
        return 1 - min(context, 1)


def with_borrowed(
    pairs: Sequence[Pair], lists: Sequence[Shortlist], network: Network
) -> list[Pair]:
    """The pairs, of which each linked one names the articles that explain its insertions."""
    traced = [(p, s) for p, s in zip(pairs, lists, strict=True) if p.alignment and has_a_chance(p)]
    found: dict[str, list[tuple[int, str]]] = {pair.id: [] for pair, _ in traced}
    if batch := [insertion for pair, listed in traced for insertion in insertions(pair, listed)]:
        sizes = [len(insertion.mentions) for insertion in batch]
        chances = network.probabilities(borrowing_features(batch), owners(sizes))
        for insertion, part in zip(batch, np.split(chances, offsets(sizes)[1:-1]), strict=True):
            best = insertion.mentions[part.argmax()]
            least = _LEAST_IN_SAME_STORY if best.kinship >= _SAME_STORY else _LEAST_PROBABILITY
            if part.sum() >= least:  # Several updates of a story may all explain it.
                found[insertion.pair.id].append((insertion.number, best.article.id))
    return [replace(p, borrowed=tuple(found[p.id])) if p.id in found else p for p in pairs]


def insertions(pair: Pair, listed: Shortlist) -> Iterator[Insertion]:
    """The pair's inserted sentences whose words some other article has."""
    mentions = {
        number: [
            m
            for m in listed.mentions(pair.target.sentences[number - 1])
            if m.article.id != pair.source.id
        ]
        for number in pair.inserted
    }
    for number, found in mentions.items():
        beside = mentions.get(number - 1, []) + mentions.get(number + 1, [])
        insertion = Insertion(pair, number, found, beside)
        if kept := [m for m in found if m.share >= _SHARE_IF_ISOLATED * insertion.isolation(m)]:
            yield replace(insertion, mentions=kept)


def borrowing_features(batch: Sequence[Insertion]) -> Features:
    """One case per mention of each insertion."""
    mentions = [mention for insertion in batch for mention in insertion.mentions]
    support = np.array([i.support(mention) for i in batch for mention in i.mentions])
    return {
        "words: share": np.array([mention.share for mention in mentions]),
        "words: rarity": np.sqrt([mention.rarity for mention in mentions]),
        "support": support,
        "isolation": np.array([i.isolation(mention) for i in batch for mention in i.mentions]),
        "article length": np.log([len(mention.article.text) for mention in mentions]),
        **dict(delay_features(np.array([mention.delay for mention in mentions]))),
        **concatenate_features(dict(_overlap(part)) for part in in_batches(batch)),
        **concatenate_features(dict(_absences(part)) for part in in_batches(batch)),
    }


def _overlap(batch: Sequence[Insertion]) -> _Named:
    """How each article's best sentence matches the inserted one, beside the source's best."""
    texts, shapes = [], []
    sizes: list[int] = []  # [articles]: each insertion's mentions, then its source.
    for insertion in batch:
        others = (split_sentences(m.article.text[:READ_CHARACTERS]) for m in insertion.mentions)
        articles = [a[:_READ_SENTENCES] or [""] for a in (*others, insertion.pair.source.sentences)]
        texts += [*chain(*articles), insertion.sentence]
        sizes += map(len, articles)
        shapes.append((sum(map(len, articles)), 1))
    counts = np.array([len(insertion.mentions) for insertion in batch])
    is_source = np.zeros(len(sizes), np.bool_)
    is_source[np.cumsum(counts + 1) - 1] = True
    grid, starts = Grid(shapes), offsets(sizes)[:-1]
    characters = Characters([_LONG_KATAKANA.sub(r"\1", text) for text in normalize(texts)])
    for kind, terms in (
        ("kanji", characters.terms[characters.is_kanji]),
        ("bigram", characters.bigrams(~(characters.is_hiragana | characters.is_punctuation))),
        ("trigram", characters.terms.ngrams(3)),
        ("number", characters.numbers()),
    ):
        matches = Matches(grid, terms)
        best, total = np.maximum.reduceat(matches.weight, starts), matches.target.total[starts]
        new = matches.unexplained_by_better(matches.target, is_source[owners(sizes)] * 1.0)
        yield f"{kind}: share", share(best, total)[~is_source]
        yield f"{kind}: missing", np.log1p(total - best)[~is_source]
        yield f"{kind}: new", np.log1p(np.maximum.reduceat(new, starts))[~is_source]
        yield f"{kind}: share in source", np.repeat(share(best, total)[is_source], counts)


def _absences(batch: Sequence[Insertion]) -> _Named:
    """A like report of another event lacks the sentence's names or its figures."""
    texts, dates = [], []
    for insertion in batch:
        articles = [mention.article for mention in insertion.mentions]
        texts += [*(f"{a.title}\n{a.text}"[:READ_CHARACTERS] for a in articles), insertion.sentence]
        dates += [*(article.date for article in articles), insertion.pair.target.date]
    texts = [text.lower() for text in normalize(texts)]
    grid = Grid([(len(insertion.mentions), 1) for insertion in batch])
    characters = Characters(texts)
    for kind, terms in (
        ("bigram", characters.bigrams(~(characters.is_hiragana | characters.is_punctuation))),
        ("quantity", quantity_terms(texts, dates)),
    ):
        matches = Matches(grid, terms)
        yield f"{kind} in article: missing", np.log1p(matches.target.total - matches.weight)
