"""Text and ragged data as numpy arrays, so that loops over characters and words run in C."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def offsets(lengths: Any) -> Ints:
    """Where each of a series of runs starts, and lastly where the series ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(lengths: Any) -> Ints:
    """For each item in a series of runs, the index of its run."""
    return np.repeat(np.arange(len(lengths)), lengths)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, concatenated."""
    ends = offsets(lengths)
    indices: Ints = np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])
    return indices


def sums(groups: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """The sum of the values of each group, for at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def maxima(groups: Ints, values: Floats, count: int) -> Floats:
    """The highest value of each of `count` groups, and at least 0."""
    highest = np.zeros(count)
    np.maximum.at(highest, groups, values)
    return highest


def mix(values: NDArray[Any]) -> Hashes:
    """Spread integers evenly over 64 bits, one to one (the SplitMix64 finaliser)."""
    mixed = values.astype(np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def is_among(hashes: Hashes, known: Hashes) -> Flags:
    """`np.isin`, many times faster where few are known: their low bits rule out most hashes."""
    low_bits = np.zeros(1 << 16, bool)
    low_bits[known.astype(np.uint16)] = True
    found = low_bits[hashes.astype(np.uint16)]
    found[found] = np.isin(hashes[found], known)
    return found


def hash_spans(codes: NDArray[np.uint32], starts: Ints, lengths: Ints) -> Hashes:
    """A 64-bit hash of each span of code points, the same in every process."""
    positions = ranges(np.zeros_like(starts), lengths)
    characters = codes[np.repeat(starts, lengths) + positions]
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(mix(positions << 21 | characters))])
    return np.diff(sums[offsets(lengths)])


def hash_strings(strings: Sequence[str]) -> Hashes:
    lengths = np.array([len(string) for string in strings], np.int64)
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
