"""Links as groups of sentences that say the same thing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from corpus_builder.records import Pair

Group = tuple[tuple[int, ...], tuple[int, ...]]
"""Source numbers and target numbers, each sorted."""

_PAIRS_PER_GRAPH = 256


def grouped(pairs: Iterable[Pair]) -> Iterator[tuple[Pair, list[Group]]]:
    """Each pair with the connected components of its links, in source order.

    Unlinked sentences are in no group. Many pairs share one graph, since a call to scipy costs
    far more than one pair's links do.
    """
    pairs = iter(pairs)
    while batch := list(islice(pairs, _PAIRS_PER_GRAPH)):
        components = iter(_link_components(batch))
        for pair in batch:
            groups: dict[int, tuple[set[int], set[int]]] = {}
            for (source, target), component in zip(pair.links, components, strict=False):
                sources, targets = groups.setdefault(component, (set(), set()))
                sources.add(source)
                targets.add(target)
            yield pair, sorted((tuple(sorted(s)), tuple(sorted(t))) for s, t in groups.values())


def grouped_texts(pairs: Iterable[Pair]) -> Iterator[tuple[Pair, list[tuple[str, str]]]]:
    """Each pair with the hard and the simple text of each of its groups."""
    for pair, groups in grouped(pairs):
        hard, simple = pair.source.sentences, pair.target.sentences
        yield pair, [(_joined(hard, s), _joined(simple, t)) for s, t in groups]


def _link_components(pairs: Sequence[Pair]) -> list[int]:
    """The component of every link, pair after pair. Each sentence is a node."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    sources, targets, nodes = [], [], 0
    for pair in pairs:
        middle = nodes + len(pair.source.sentences)
        sources += [nodes + source - 1 for source, _ in pair.links]
        targets += [middle + target - 1 for _, target in pair.links]
        nodes = middle + len(pair.target.sentences)
    ends = np.array([sources, targets], np.int32)
    graph = coo_array((np.ones(len(sources)), tuple(ends)), shape=(nodes, nodes))
    components: list[int] = connected_components(graph, directed=False)[1][ends[0]].tolist()
    return components


def _joined(sentences: tuple[str, ...], numbers: tuple[int, ...]) -> str:
    return "".join(sentences[number - 1] for number in numbers)
