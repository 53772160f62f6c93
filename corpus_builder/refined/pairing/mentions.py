"""Retrieve, for one sentence of a target, the articles of its window that have its words."""

from dataclasses import dataclass

import numpy as np

from corpus_builder.arrays import code_points, hash_spans
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Article
from corpus_builder.text.matching import matching_copies

_MOST = 4
_LEAST_SHARE = 0.2
_WORD_LENGTHS = np.arange(2, 13)


@dataclass(frozen=True)
class Mention:
    article: Article
    share: float
    """How much it has of the idf weight of the sentence's words."""
    rarity: float
    """The same weight, in units of a word that one article alone has."""
    kinship: float
    """How much it has of the idf weight of the target's other words."""
    delay: int


def find_mentions(window: Window, target_row: int, sentence: str) -> list[Mention]:
    """A sentence's words are those of the target that it spells, whichever dictionary cut them."""
    pool, idf = window.pool, window.idf
    codes = code_points(matching_copies([sentence])[0])
    starts, choices = np.nonzero(np.arange(len(codes))[:, None] + _WORD_LENGTHS <= len(codes))
    spelt = hash_spans(codes, starts, _WORD_LENGTHS[choices])
    words = pool.target_counts.words_of(range(target_row, target_row + 1))
    is_spelt = np.isin(pool.vocabulary[words], spelt)
    weights = idf[words]
    sought, rest = weights * is_spelt, weights * ~is_spelt  # [the target's words]
    rarest, mentions = np.log1p(len(window.reach)) + 1, []
    for row in pool.rare_words.search(words[is_spelt], weights[is_spelt], window.reach, _MOST):
        has = np.isin(words, pool.source_counts.words_of(range(row, row + 1)), assume_unique=True)
        if (share := sought @ has / sought.sum()) >= _LEAST_SHARE:
            rarity, kinship = sought @ has / rarest, rest @ has / (rest.sum() + 1)
            delay = (pool.targets.days[target_row] - pool.sources.days[row]) * window.dated
            mentions.append(Mention(pool.sources[row], share, rarity, kinship, delay))
    return mentions
