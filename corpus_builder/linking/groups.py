"""Links as groups of sentences that say the same thing."""

from collections import defaultdict

from corpus_builder.records import Pair

Group = tuple[tuple[int, ...], tuple[int, ...]]
"""Source numbers and target numbers, each sorted."""


def link_groups(pair: Pair) -> list[Group]:
    """The connected components of the links, in source order. Unlinked sentences are in none."""
    targets_of: defaultdict[int, list[int]] = defaultdict(list)
    sources_of: defaultdict[int, list[int]] = defaultdict(list)
    for source, target in pair.links:
        targets_of[source].append(target)
        sources_of[target].append(source)

    groups = []
    for first in sorted(targets_of):
        sources, targets, waiting = set(), set(), [first]
        while waiting:
            source = waiting.pop()
            for target in targets_of.pop(source, ()):
                sources.add(source)
                targets.add(target)
                waiting += sources_of.pop(target, ())
        if sources:
            groups.append((tuple(sorted(sources)), tuple(sorted(targets))))
    return groups


def group_texts(pair: Pair) -> list[tuple[str, str]]:
    """The hard and the simple text of each group."""
    return [
        (_joined(pair.source.sentences, sources), _joined(pair.target.sentences, targets))
        for sources, targets in link_groups(pair)
    ]


def _joined(sentences: tuple[str, ...], numbers: tuple[int, ...]) -> str:
    return "".join(sentences[number - 1] for number in numbers)
