"""Trace inserted sentences to the other articles of the window that they come from.

Stored models refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpus_builder.arrays import Floats, offsets, owners
from corpus_builder.records import MAX_SENTENCES, Pair
from corpus_builder.refined.model.network import Features, Network
from corpus_builder.refined.overlap.grid import Grid
from corpus_builder.refined.overlap.matches import Matches
from corpus_builder.refined.pairing.features import READ_CHARACTERS, delay_features, share
from corpus_builder.refined.pairing.mentions import Mention
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.text.matching import normalize
from corpus_builder.text.sentences import split_sentences
from corpus_builder.text.terms import Characters

BORROWING = "borrowing"
"""The name of its network in a model."""
COUNT_AGAINST = ("article length", "missing", "share in source")
"""The endings of the features that may only count against an article."""

_LEAST_PROBABILITY = 0.6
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


def with_borrowed(
    pairs: Sequence[Pair], lists: Sequence[Shortlist], network: Network
) -> list[Pair]:
    """The pairs, of which each linked one names the articles that explain its insertions."""
    found: dict[str, list[tuple[int, str]]] = {pair.id: [] for pair in pairs if pair.alignment}
    if batch := [i for pair, s in zip(pairs, lists, strict=True) for i in insertions(pair, s)]:
        sizes = [len(insertion.mentions) for insertion in batch]
        chances = network.probabilities(borrowing_features(batch), owners(sizes))
        for insertion, part in zip(batch, np.split(chances, offsets(sizes)[1:-1]), strict=True):
            if part.sum() >= _LEAST_PROBABILITY:  # Several updates of a story may all explain it.
                lender = insertion.mentions[part.argmax()].article
                found[insertion.pair.id].append((insertion.number, lender.id))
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
        if found:
            beside = mentions.get(number - 1, []) + mentions.get(number + 1, [])
            yield Insertion(pair, number, found, beside)


def borrowing_features(batch: Sequence[Insertion]) -> Features:
    """One case per mention of each insertion."""
    mentions = [mention for insertion in batch for mention in insertion.mentions]
    kinship = np.array([mention.kinship for mention in mentions])
    support = np.array([i.support(mention) for i in batch for mention in i.mentions])
    rivals = [
        [
            *(m.article.text[:READ_CHARACTERS] for m in i.mentions),
            "\n".join(i.pair.source.sentences),
        ]
        for i in batch
    ]
    sentences = [[split_sentences(text)[:_READ_SENTENCES] for text in texts] for texts in rivals]
    return {
        "words: share": np.array([mention.share for mention in mentions]),
        "words: rarity": np.sqrt([mention.rarity for mention in mentions]),
        "kinship": kinship,
        "support": support,
        # Chance matches are lone sentences, in an article on another subject.
        "kinship or support": np.maximum((kinship - 0.15) / 0.15, support / 0.25).clip(0, 1),
        "article length": np.log([len(mention.article.text) for mention in mentions]),
        **dict(delay_features(np.array([mention.delay for mention in mentions]))),
        **dict(_overlap("sentence", batch, sentences)),
        **dict(_overlap("article", batch, [[[text] for text in texts] for texts in rivals])),
    }


def _overlap(level: str, batch: Sequence[Insertion], passages: list[list[list[str]]]) -> _Named:
    """How each article's best passage matches the sentence, beside the source's best.

    `passages` is [insertions][its mentions, then its source][passages].
    """
    passages = [[article or [""] for article in articles] for articles in passages]
    texts = [
        text
        for insertion, articles in zip(batch, passages, strict=True)
        for article in (*articles, [insertion.sentence])
        for text in article
    ]
    grid = Grid([(sum(map(len, articles)), 1) for articles in passages])
    sizes = [len(article) for articles in passages for article in articles]
    starts, counts = offsets(sizes)[:-1], np.array(list(map(len, passages)))
    is_source = np.zeros(len(sizes), bool)  # [articles]
    is_source[np.cumsum(counts) - 1] = True
    characters = Characters(normalize(texts))
    for kind, terms in (
        ("kanji", characters.terms[characters.is_kanji]),
        ("bigram", characters.bigrams(~(characters.is_hiragana | characters.is_punctuation))),
        ("trigram", characters.terms.ngrams(3)),
        ("number", characters.numbers()),
    ):
        matches, name = Matches(grid, terms), f"{kind} by {level}"
        best, total = np.maximum.reduceat(matches.weight, starts), matches.target.total[starts]
        new = matches.unexplained_by_better(matches.target, is_source[owners(sizes)] * 1.0)
        yield f"{name}: share", share(best, total)[~is_source]
        yield f"{name}: missing", np.log1p(total - best)[~is_source]
        yield f"{name}: new", np.log1p(np.maximum.reduceat(new, starts))[~is_source]
        yield f"{name}: share in source", np.repeat(share(best, total)[is_source], counts - 1)
