"""Trace inserted sentences to second sources: other articles of the window that explain them.

Each inserted sentence retrieves a few articles that have its words, called its *mentions*. A linear
model compares the sentence with each of them and with the pair's own source, and picks one or none.
Without dates nothing is traced, since a like report of another event is then as likely to win.
Stored models refer to features by name, so a name must keep its meaning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from more_itertools import chunked

from corpus_builder.arrays import is_among, offsets, owners
from corpus_builder.records import MAX_SENTENCES, Pair
from corpus_builder.refined.model import Features, Network, concatenate_features
from corpus_builder.refined.overlap import Grid, Matches, root_share
from corpus_builder.refined.pairing import features
from corpus_builder.refined.pairing.features import BATCH_SIZE, NamedFeatures
from corpus_builder.refined.pairing.shortlist import Mention, Shortlist
from corpus_builder.text.matching import Characters, Terms, normalize
from corpus_builder.text.quantities import quantity_terms
from corpus_builder.text.sentences import split_sentences

COUNT_AGAINST_BORROWING = ("isolation", "article length", "missing", "share in source")
"""The endings of the features that may only count against an article."""

_LEAST_TO_TRACE = 0.2  # A less likely pair is mostly insertions, which are slow to trace.
_SAME_STORY = 0.25  # The kinship from which an article is likely to report the target's story.
_OTHER_STORY = 0.15  # The kinship below which it clearly reports another.
_LEAST_IN_ROUND_UP, _LEAST_AT_END, _LEAST_ELSEWHERE = 0.25, 0.55, 0.8
_GOOD_SUPPORT, _SHARE_IF_ISOLATED = 0.2, 0.5
_KATAKANA_TAIL = re.compile("[ァ-ー](?<=[ァ-ー]{4})[ァ-ー]*")  # One long word would count as many.
_READ_SENTENCES = MAX_SENTENCES // 5


@dataclass(frozen=True)
class Insertion:
    """A target sentence that the pair's source does not explain, with articles that might."""

    pair: Pair
    number: int
    mentions: list[Mention]
    beside: list[Mention]
    """The mentions of the inserted sentences just before and after this one."""

    @property
    def sentence(self) -> str:
        """Return the sentence's text."""
        return self.pair.target.sentences[self.number - 1]

    def support(self, mention: Mention) -> float:
        """Rate from 0 to 1 how well the same article also matches a neighbouring insertion."""
        same = [other for other in self.beside if other.article.id == mention.article.id]
        return max((other.share * min(other.rarity / 3, 1) for other in same), default=0)

    def isolation(self, mention: Mention) -> float:
        """Rate from 0 to 1 how much a match looks like chance: one sentence, on another subject."""
        context = max(2 * mention.kinship / _SAME_STORY - 1, self.support(mention) / _GOOD_SUPPORT)
        return 1 - min(context, 1)

    def cut_off(self, mention: Mention) -> float:
        """Return the probability from which the mention is usually the true second source.

        A round-up ends in several sentences on another story, and there a weak match is enough.
        A lone sentence matches by chance, and reports of one story resemble each other anyway.
        """
        inserted, last = set(self.pair.inserted), len(self.pair.target.sentences)
        if len(set(range(self.number, last + 1)) - inserted) > 1:  # One link may be a mistake.
            return _LEAST_ELSEWHERE
        in_a_run = self.number - 1 in inserted or self.number + 1 in inserted
        return _LEAST_IN_ROUND_UP if in_a_run and mention.kinship < _OTHER_STORY else _LEAST_AT_END


def is_worth_tracing(pair: Pair) -> bool:
    """Tell whether a reasonable cut-off could keep the pair."""
    return pair.known or (pair.probability or 0) >= _LEAST_TO_TRACE


def with_borrowed(
    pairs: Sequence[Pair], lists: Sequence[Shortlist], network: Network
) -> list[Pair]:
    """Return the pairs, with `borrowed` filled in for those that are worth tracing."""
    traced = [(pair, s) for pair, s in zip(pairs, lists, strict=True) if is_worth_tracing(pair)]
    found: dict[str, list[tuple[int, str]]] = {pair.id: [] for pair, _ in traced}
    if batch := [insertion for pair, listed in traced for insertion in insertions(pair, listed)]:
        sizes = [len(insertion.mentions) for insertion in batch]
        probabilities = network.probabilities(borrowing_features(batch), owners(sizes))
        for insertion, own in zip(batch, np.split(probabilities, offsets(sizes)[1:]), strict=False):
            best = insertion.mentions[own.argmax()]
            if own.sum() >= insertion.cut_off(best):  # Several updates may all explain it.
                found[insertion.pair.id].append((insertion.number, best.article.id))
    return [replace(p, borrowed=tuple(found[p.id])) if p.id in found else p for p in pairs]


def insertions(pair: Pair, listed: Shortlist) -> Iterator[Insertion]:
    """Yield the pair's inserted sentences whose words some other article has."""
    mentions = {}
    for number in pair.inserted:
        found = listed.mentions(pair.target.sentences[number - 1])
        mentions[number] = [mention for mention in found if mention.article.id != pair.source.id]
    for number, found in mentions.items():
        beside = mentions.get(number - 1, []) + mentions.get(number + 1, [])
        insertion = Insertion(pair, number, found, beside)
        if kept := [m for m in found if m.share >= _SHARE_IF_ISOLATED * insertion.isolation(m)]:
            yield replace(insertion, mentions=kept)


def borrowing_features(batch: Sequence[Insertion]) -> Features:
    """Return the features of each mention of each insertion, as [mentions]."""
    mentions = [mention for insertion in batch for mention in insertion.mentions]
    return {
        "words: share": np.array([mention.share for mention in mentions]),
        "words: rarity": np.sqrt([mention.rarity for mention in mentions]),
        "support": np.array([i.support(mention) for i in batch for mention in i.mentions]),
        "isolation": np.array([i.isolation(mention) for i in batch for mention in i.mentions]),
        "article length": np.log([len(mention.article.text) for mention in mentions]),
        **dict(features.delay_features(np.array([mention.delay for mention in mentions]))),
        **concatenate_features(dict(_best_sentences(part)) for part in chunked(batch, BATCH_SIZE)),
        **concatenate_features(dict(_absences(part)) for part in chunked(batch, BATCH_SIZE)),
    }


def _best_sentences(batch: Sequence[Insertion]) -> NamedFeatures:
    """Compare each insertion with the best sentence of each mention, and of the pair's source.

    Each insertion is a pair in the grid. Its rows are the sentences of all those articles.
    """
    texts, shapes = [], []
    sizes: list[int] = []  # [articles]: each insertion's mentions, and then its source.
    for insertion in batch:
        bodies = (m.article.text[: features.READ_CHARACTERS] for m in insertion.mentions)
        others = map(split_sentences, bodies)
        articles = [a[:_READ_SENTENCES] or [""] for a in (*others, insertion.pair.source.sentences)]
        texts += [*chain(*articles), insertion.sentence]
        sizes += map(len, articles)
        shapes.append((sum(map(len, articles)), 1))
    counts = np.array([len(insertion.mentions) for insertion in batch])
    is_source = np.zeros(len(sizes), np.bool_)
    is_source[np.cumsum(counts + 1) - 1] = True
    grid, starts = Grid(shapes), offsets(sizes)[:-1]
    characters = Characters([_KATAKANA_TAIL.sub("", text) for text in normalize(texts)])
    for kind, terms in (
        ("kanji", characters.kanji()),
        ("bigram", characters.content_bigrams()),
        ("trigram", characters.terms.ngrams(3)),
        ("number", characters.numbers()),
    ):
        matches = _match_insertions(grid, terms)
        best, total = np.maximum.reduceat(matches.weight, starts), matches.target.total[starts]
        new = matches.unexplained_by_better(matches.target, is_source[owners(sizes)] * 1.0)
        yield f"{kind}: share", root_share(best, total, 1)[~is_source]
        yield f"{kind}: missing", np.log1p(total - best)[~is_source]
        yield f"{kind}: new", np.log1p(np.maximum.reduceat(new, starts))[~is_source]
        yield f"{kind}: share in source", root_share(best, total, 1)[is_source].repeat(counts)


def _absences(batch: Sequence[Insertion]) -> NamedFeatures:
    """Measure the names and figures that a whole article lacks, as one on a like event does."""
    texts, dates = [], []
    for insertion in batch:
        articles = [mention.article for mention in insertion.mentions]
        texts += [*map(features.headed_text, articles), insertion.sentence]
        dates += [*(article.date for article in articles), insertion.pair.target.date]
    texts = [text.lower() for text in normalize(texts)]
    grid = Grid([(len(insertion.mentions), 1) for insertion in batch])
    bigrams, quantities = Characters(texts).content_bigrams(), quantity_terms(texts, dates)
    for kind, terms in ("bigram", bigrams), ("quantity", quantities):
        matches = _match_insertions(grid, terms)
        yield f"{kind} in article: missing", np.log1p(matches.target.total - matches.weight)


def _match_insertions(grid: Grid, terms: Terms) -> Matches:
    """Match only terms that some insertion has. The articles' own totals are never needed."""
    wanted = terms.hashes[grid.is_target.take(terms.texts)]
    return Matches.of(grid, terms[is_among(terms.hashes, wanted)])
