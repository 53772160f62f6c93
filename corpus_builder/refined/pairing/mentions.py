"""Retrieve, for one sentence of a target, the articles of its window that have its words."""

from dataclasses import dataclass

import numpy as np

from corpus_builder.arrays import Floats, code_points, hash_spans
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
    words, rest = words[is_spelt], words[~is_spelt]
    rows, weights = pool.rare_words.search(words, idf[words], window.reach, _MOST)
    total, rarest = float(idf[words].sum()), float(np.log1p(len(window.reach))) + 1

    def mention(row: int, weight: float) -> Mention:
        kin: Floats = idf[
            np.intersect1d(rest, pool.source_counts.words_of(range(row, row + 1)), True)
        ]
        delay = int(pool.targets.days[target_row] - pool.sources.days[row]) * window.dated
        kinship = float(kin.sum() / (idf[rest].sum() + 1))
        return Mention(pool.sources[row], weight / total, weight / rarest, kinship, delay)

    enough = weights >= _LEAST_SHARE * total
    return list(map(mention, rows[enough].tolist(), weights[enough].tolist()))
