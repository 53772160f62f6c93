"""Texts that tell the same story in much the same words, found by MinHash in linear time."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from corpus_builder.arrays import Flags, Ints, code_points, mix, owners

_SHINGLE = 4
_SHORTEST = 40
_BINS = 128
_EMPTY = np.iinfo(np.uint32).max
_LEAST_JACCARD, _LEAST_CONTAINMENT = 0.25, 0.6
_NEIGHBOURS_IN_BUCKET = 3
_TEXTS_AT_ONCE, _COMPARISONS_AT_ONCE = 200, 20_000

Signatures = NDArray[np.uint32]
"""Texts by bins: the least hash of the text's 4-grams that fall in the bin."""


def near_duplicates(texts: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    """Couples of indices of texts, each given as its sentences.

    They share about 25% of their character 4-grams, or the longer holds 60% of the shorter's.
    Many copies of one story are chained, not all coupled.
    """
    lengths = np.array([sum(map(len, text)) for text in texts], np.int64)
    rows = np.flatnonzero(lengths >= _SHORTEST)
    signatures = np.empty((len(rows), _BINS), np.uint32)
    for start in range(0, len(rows), _TEXTS_AT_ONCE):
        part = slice(start, start + _TEXTS_AT_ONCE)
        signatures[part] = _signatures(["".join(texts[row]) for row in rows[part]])
    candidates = _candidates(signatures)
    for start in range(0, len(candidates), _COMPARISONS_AT_ONCE):
        couples = candidates[start : start + _COMPARISONS_AT_ONCE]
        alike = _are_alike(signatures[couples], lengths[rows[couples]])
        yield from map(tuple, rows[couples[alike]].tolist())


def _signatures(texts: list[str]) -> Signatures:
    codes = code_points("".join(texts)).astype(np.uint64)
    codes[(codes >= ord("！")) & (codes <= ord("～"))] -= np.uint64(ord("！") - ord("!"))
    count = len(codes) - _SHINGLE + 1
    packed = codes[:count]
    for position in range(1, _SHINGLE):
        packed = packed << np.uint64(16) ^ codes[position:][:count]
    rows = owners([len(text) for text in texts])
    within = rows[:count] == rows[_SHINGLE - 1 :]
    hashes = mix(packed[within])
    cells = rows[:count][within] * _BINS + (hashes & np.uint64(_BINS - 1)).astype(np.int64)
    signatures = np.full(len(texts) * _BINS, _EMPTY, np.uint32)
    np.minimum.at(signatures, cells, (hashes >> np.uint64(33)).astype(np.uint32))
    return signatures.reshape(-1, _BINS)


def _candidates(signatures: Signatures) -> Ints:
    """Couples by 2: rows that agree on a band of two bins, and lie near in its bucket."""
    found = [np.zeros(0, np.int64)]
    for band in signatures.view(np.uint64).T:
        order = np.argsort(band, kind="stable")
        order = order[band[order] != np.iinfo(np.uint64).max]
        keys = band[order]
        for step in range(1, _NEIGHBOURS_IN_BUCKET + 1):
            same = keys[:-step] == keys[step:]
            found.append(order[:-step][same] << 32 | order[step:][same])
    packed = np.sort(np.concatenate(found))
    packed = packed[np.diff(packed, prepend=-1) > 0]
    return np.column_stack([packed >> 32, packed & 0xFFFFFFFF])


def _are_alike(signatures: Signatures, lengths: Ints) -> Flags:
    """`signatures` is couples by 2 by bins, and `lengths` couples by 2."""
    first, second = signatures[:, 0], signatures[:, 1]
    filled = np.minimum(first, second) != _EMPTY
    jaccard = ((first == second) & filled).sum(axis=1) / filled.sum(axis=1)
    containment = jaccard / (1 + jaccard) * lengths.sum(axis=1) / lengths.min(axis=1)
    # A few agreeing bins say too little about how much of a short text a long one holds.
    contained = (containment >= _LEAST_CONTAINMENT) & (jaccard >= _LEAST_JACCARD / 2)
    alike: Flags = (jaccard >= _LEAST_JACCARD) | contained
    return alike
