"""Texts that tell the same story in much the same words, found in linear time.

A sample of each text's character 8-grams proposes couples, and their 4-grams then decide exactly.
MinHash would miss a short text inside a long one, since such texts are far from alike as wholes.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from corpus_builder.arrays import Ints, code_points

_SHORTEST = 40
"""A text of fewer characters may be a stock phrase, so it has no near-duplicates."""
_LEAST_JACCARD, _LEAST_CONTAINMENT = 0.25, 0.6
_LEAST_SAMPLE_SHARED = 0.15
"""Two texts are compared if they share this much of the shorter one's sampled 8-grams."""
_HOLDERS_COMPARED = 3
"""The texts that hold an 8-gram are set against the shortest few of them, not against all."""
_TEXTS_AT_ONCE = 2_000
_POSITION_BITS = 24
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def near_duplicates(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the positions of couples of near-duplicate texts.

    Such texts share 25% of all their character 4-grams, or the longer holds 60% of the shorter's.
    Many copies of one story are connected through a few of them, and not all coupled.
    """

    @lru_cache(_TEXTS_AT_ONCE)
    def grams(position: int) -> Ints:
        return _distinct(_four_grams(texts[position]))

    order = [position for position, text in enumerate(texts) if len(text) >= _SHORTEST]
    order.sort(key=lambda position: (len(texts[position]), texts[position]))
    for shorter, longer in _candidates([texts[position] for position in order]):
        first, second = grams(order[shorter]), grams(order[longer])
        shared = len(np.intersect1d(first, second, assume_unique=True))
        jaccard = shared / (len(first) + len(second) - shared)
        if jaccard >= _LEAST_JACCARD or shared / len(first) >= _LEAST_CONTAINMENT:
            yield order[shorter], order[longer]


def _candidates(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the couples that are worth comparing, among texts that are sorted by length."""
    from scipy.sparse import csr_array

    if not texts:
        return
    # A key is an 8-gram's hash followed by a text's position, so sorting groups the holders.
    keys = np.concatenate([_sample(text) | position for position, text in enumerate(texts)])
    keys = _distinct(keys)
    positions = (keys % 2**_POSITION_BITS).astype(np.int32)
    keys >>= _POSITION_BITS
    starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] + 1, append=keys[-1:] + 1))
    holders = csr_array((np.ones(len(keys), np.int32), positions, starts))
    is_shortest = np.ones(len(keys), bool)
    is_shortest[_HOLDERS_COMPARED:] = keys[_HOLDERS_COMPARED:] != keys[:-_HOLDERS_COMPARED]
    shortest = csr_array((is_shortest, positions, starts)).T.tocsr()
    shortest.eliminate_zeros()

    least_shared = _LEAST_SAMPLE_SHARED * np.bincount(positions)
    for start in range(0, len(least_shared), _TEXTS_AT_ONCE):
        shared = (shortest[start : start + _TEXTS_AT_ONCE] @ holders).tocoo()
        shorter, longer = shared.row + start, shared.col
        chosen = (shorter < longer) & (shared.data >= least_shared[shorter])
        yield from zip(shorter[chosen].tolist(), longer[chosen].tolist(), strict=True)


def _sample(text: str) -> Ints:
    """Hash a text's 8-grams, and return the quarter with the lowest hashes, their low bits 0."""
    grams = _four_grams(text)
    hashes = (grams[:-4] * _MULTIPLIER + grams[4:]) * _MULTIPLIER
    return hashes[hashes < 2**62] >> _POSITION_BITS << _POSITION_BITS


def _four_grams(text: str) -> Ints:
    """Return each run of four characters as one number, with full-width ASCII as half-width."""
    codes = code_points(text).astype(np.uint64)
    codes[(codes >= ord("！")) & (codes <= ord("～"))] -= ord("！") - ord("!")
    return codes[:-3] << 48 ^ codes[1:-2] << 32 ^ codes[2:-1] << 16 ^ codes[3:]


def _distinct(values: Ints) -> Ints:
    """Sort values in place and return each once, many times faster than `np.unique`."""
    values.sort()
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])
