"""Links as groups of sentences that say the same thing."""

from collections.abc import Iterable, Iterator
from itertools import islice

from corpus_builder.arrays import connected_groups
from corpus_builder.records import Pair

Group = tuple[tuple[int, ...], tuple[int, ...]]
"""The sorted numbers of some source sentences, and of the target sentences linked to them."""

_PAIRS_PER_GRAPH = 256


def grouped(pairs: Iterable[Pair]) -> Iterator[tuple[Pair, list[Group]]]:
    """Yield each pair with the connected components of its links, in source order.

    Unlinked sentences are in no group. Many pairs share one graph, since a call to scipy costs
    far more than one pair's links do.
    """
    pairs = iter(pairs)
    while batch := list(islice(pairs, _PAIRS_PER_GRAPH)):
        links = [(position, *link) for position, pair in enumerate(batch) for link in pair.links]
        # Links meet at their sentences. The minus tells a target's number from a source's.
        ends = [((position, source), (position, -target)) for position, source, target in links]
        groups: list[list[Group]] = [[] for _ in batch]
        for members in connected_groups(ends):
            positions, sources, targets = zip(*(links[member] for member in members), strict=True)
            groups[positions[0]].append((tuple(sorted(set(sources))), tuple(sorted(set(targets)))))
        yield from zip(batch, map(sorted, groups), strict=True)


def grouped_texts(pairs: Iterable[Pair]) -> Iterator[tuple[Pair, list[tuple[str, str]]]]:
    """Yield each pair with the hard and the simple text of each of its groups."""
    for pair, groups in grouped(pairs):
        hard, simple = pair.source.sentences, pair.target.sentences
        yield pair, [(_text(hard, sources), _text(simple, targets)) for sources, targets in groups]


def _text(sentences: tuple[str, ...], numbers: tuple[int, ...]) -> str:
    return "".join(sentences[number - 1] for number in numbers)
