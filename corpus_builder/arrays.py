"""Helpers for ragged data and hashed text in numpy, so that loops over words run in C.

A ragged array is a flat array plus the lengths of its runs. With lengths [2, 0, 3], `offsets` is
[0, 2, 2, 5], `owners` is [0, 0, 2, 2, 2], and `positions` is [0, 1, 0, 1, 2].
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


def ratio(part: Any, whole: Any, undefined: float = np.nan) -> Any:
    """Divide numbers or arrays, and give `undefined` where the whole is 0."""
    if isinstance(whole, np.ndarray):
        return np.where(whole, part / np.where(whole, whole, 1), undefined)
    return part / whole if whole else undefined


def code_points(text: str) -> NDArray[np.uint32]:
    """Return the code point of each character of a text."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def offsets(lengths: Any) -> Ints:
    """Return where each run starts, followed by where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(np.asarray(lengths, np.int64), out=bounds[1:])
    return bounds


def owners(lengths: Any) -> Ints:
    """Return for each item the index of its run."""
    return np.arange(len(lengths)).repeat(lengths)


def ranges(starts: Ints | int, lengths: Ints) -> Ints:
    """Concatenate `range(start, start + length)` for each start and length."""
    bounds = offsets(lengths)
    indices: Ints = (starts - bounds[:-1]).repeat(lengths)
    indices += np.arange(bounds[-1])
    return indices


def positions(lengths: Ints) -> Ints:
    """Return for each item its position within its run."""
    return ranges(0, lengths)


def concatenated(arrays: Iterable[NDArray[Any]], dtype: type) -> NDArray[Any]:
    """Concatenate arrays, of which there may be none."""
    return np.concatenate([np.empty(0, dtype), *arrays])


def sums(groups: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """Sum the values of each group, for at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def maxima(groups: Ints, values: Floats, count: int) -> Floats:
    """Return the highest value in each of `count` groups, or 0 if that is higher."""
    highest = np.zeros(count)
    np.maximum.at(highest, groups, values)
    return highest


def top_places(values: Floats, count: int) -> Ints:
    """Return the indices of the `count` highest values and of any that tie with them, in order."""
    least = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    return (values >= least).nonzero()[0]


def mix(values: NDArray[Any]) -> Hashes:
    """Spread integers evenly over 64 bits, one to one, with the SplitMix64 finaliser."""
    mixed = values.astype(np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def is_among(hashes: Hashes, known: Hashes) -> Flags:
    """Tell for each hash whether it is one of the known ones.

    This is many times faster than `np.isin` where few are known, because a table of the known
    hashes' top bits rules out most of the others.
    """
    top_bits = np.zeros(1 << 16, bool)
    top_bits[known.view(np.int64) >> 48] = True
    found = top_bits.take(hashes.view(np.int64) >> 48)
    unsure, known = np.flatnonzero(found), np.sort(known)
    hashes = hashes.take(unsure)
    found[unsure] = known.take(known.searchsorted(hashes), mode="clip") == hashes
    return found


def hash_spans(codes: Ints, starts: Ints, lengths: Ints) -> Hashes:
    """Return a 64-bit hash of each span of code points, which is the same in every process."""
    places = positions(lengths)
    characters = codes.take(starts.repeat(lengths) + places)
    totals = offsets(mix(places << 21 | characters).view(np.int64)).take(offsets(lengths))
    return np.asarray(totals[1:] - totals[:-1]).view(np.uint64)


def hash_strings(strings: Sequence[str]) -> Hashes:
    """Return the hash of each string, as `hash_spans` gives it."""
    lengths = np.fromiter(map(len, strings), np.int64)
    return hash_spans(code_points("".join(strings)), offsets(lengths)[:-1], lengths)


def connected_groups(keys_by_item: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """Group the indices of items that share a key, directly or through other items.

    Groups come in the order of their first items, and an item with no keys is alone in its group.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_with_key: dict[Hashable, int] = {}
    edges = [
        (index, first_with_key.setdefault(key, index))
        for index, keys in enumerate(keys_by_item)
        for key in keys
    ]
    ends = np.array(edges, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(edges)), tuple(ends)), shape=(len(keys_by_item),) * 2)
    groups: dict[int, list[int]] = {}
    for index, component in enumerate(connected_components(graph, directed=False)[1].tolist()):
        groups.setdefault(component, []).append(index)
    return list(groups.values())
