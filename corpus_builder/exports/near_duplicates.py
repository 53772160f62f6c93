"""Texts that tell the same story in much the same words, found in linear time.

A sample of each text's character 8-grams proposes couples, and their 4-grams then decide.
MinHash would miss a short text inside a long one, since such texts are far from alike as wholes.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from corpus_builder.arrays import Ints, concatenated

_SHORTEST, _SHORTEST_IN_PART = 20, 40
"""The fewest characters for a text to have near-duplicates, and for a part of it to be enough.
Less than that may well be a stock phrase."""
_LEAST_JACCARD, _LEAST_CONTAINMENT = 0.25, 0.6
_SAMPLE_MARGIN = 0.35
"""Two texts are compared if their sampled 8-grams reach this part of either threshold."""
_HOLDERS_COMPARED = 3
"""The texts that hold an 8-gram are set against the shortest few of them, not against all."""
_TEXTS_AT_ONCE = 2_000
_GRAM_BITS, _POSITION_BITS = 20, 24
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF_WIDTH = np.arange(2**16, dtype=np.uint16)
_HALF_WIDTH[ord("！") : ord("～") + 1] -= ord("！") - ord("!")


def near_duplicates(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the positions of couples of near-duplicate texts.

    Such texts share 25% of all their character 4-grams, or the longer holds 60% of the shorter's.
    Many copies of one story are connected through a few of them, and not all coupled. A couple
    that is close to a threshold can be missed.
    """
    order = [position for position, text in enumerate(texts) if len(text) >= _SHORTEST]
    order.sort(key=lambda position: (len(texts[position]), texts[position]))

    @cache
    def grams(rank: int) -> Ints:
        hashes = _four_grams(texts[order[rank]]) * _MULTIPLIER >> (64 - _GRAM_BITS)
        return _distinct(hashes.astype(np.int32))

    for shorter, longer in _candidates([texts[position] for position in order]):
        shared = len(np.intersect1d(grams(shorter), grams(longer), assume_unique=True))
        size = len(grams(shorter))
        enough = shared >= size or len(texts[order[shorter]]) >= _SHORTEST_IN_PART
        if enough and _is_alike(shared, size, len(grams(longer))):
            yield order[shorter], order[longer]


def _is_alike(shared: Any, shorter: Any, longer: Any, margin: float = 1) -> Any:
    """Tell from the numbers of shared n-grams and of each text's whether a threshold is reached."""
    contained = shared >= margin * _LEAST_CONTAINMENT * shorter
    return contained | (shared >= margin * _LEAST_JACCARD * (shorter + longer - shared))


def _candidates(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the couples that are worth comparing, among texts that are sorted by length."""
    from scipy.sparse import csr_array

    # A key is an 8-gram's hash followed by a text's position, so sorting groups the holders.
    samples = (_sample(text) | position for position, text in enumerate(texts))
    keys = _distinct(concatenated(samples, np.uint64))
    if not keys.size:
        return
    positions = (keys % 2**_POSITION_BITS).astype(np.int32)
    keys >>= _POSITION_BITS
    is_start = np.r_[True, keys[1:] != keys[:-1], True]
    starts = np.flatnonzero(is_start).astype(np.int32)
    holders = csr_array((np.ones(len(keys), np.int32), positions, starts))
    is_shortest = np.ones(len(keys), bool)
    is_shortest[_HOLDERS_COMPARED:] = keys[_HOLDERS_COMPARED:] != keys[:-_HOLDERS_COMPARED]
    shortest = csr_array((is_shortest, positions, starts)).T.tocsr()
    shortest.eliminate_zeros()

    sizes = np.bincount(positions)
    for start in range(0, len(sizes), _TEXTS_AT_ONCE):
        shared = (shortest[start : start + _TEXTS_AT_ONCE] @ holders).tocoo()
        shorter, longer = shared.row + start, shared.col
        alike = _is_alike(shared.data, sizes[shorter], sizes[longer], _SAMPLE_MARGIN)
        chosen = (shorter < longer) & alike
        yield from zip(shorter[chosen].tolist(), longer[chosen].tolist(), strict=True)


def _sample(text: str) -> Ints:
    """Hash a text's 8-grams, and return the quarter with the lowest hashes, their low bits 0."""
    grams = _four_grams(text)
    hashes = (grams[:-4] * _MULTIPLIER + grams[4:]) * _MULTIPLIER
    return hashes[hashes < 2**62] >> _POSITION_BITS << _POSITION_BITS


def _four_grams(text: str) -> Ints:
    """Return each run of four characters as one number, with full-width ASCII as half-width."""
    codes = _HALF_WIDTH.take(np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2"))
    # Four 16-bit codes are read as one 64-bit number, and each number starts one code later.
    return np.ndarray(len(codes) - 3, np.uint64, codes, strides=codes.strides).copy()


def _distinct(values: Ints) -> Ints:
    """Sort values in place and return each once, many times faster than `np.unique`."""
    values.sort()
    is_first = np.ones(len(values), bool)
    is_first[1:] = values[1:] != values[:-1]
    return values[is_first]
