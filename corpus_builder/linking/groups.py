"""Links as groups of sentences that say the same thing."""

from collections.abc import Iterable
from typing import NamedTuple

from corpus_builder.operations import Operation, targets_by_source
from corpus_builder.records import Document, Pair
from corpus_builder.text.kinds import join_sentences


class Group(NamedTuple):
    """The sentences that links connect, directly or through other sentences."""

    source_numbers: list[int]
    target_numbers: list[int]
    source: str
    """The source sentences, joined in their order."""
    target: str

    @classmethod
    def of(cls, pair: Pair, sources: Iterable[int], targets: Iterable[int]) -> "Group":
        """Return the group of the sentences that have these numbers."""
        sources, targets = sorted(sources), sorted(targets)
        return cls(sources, targets, _text(pair.source, sources), _text(pair.target, targets))

    @property
    def operation(self) -> Operation:
        """Return split if there are several targets, else merge if several sources, else edit."""
        if len(self.target_numbers) > 1:
            return "split"
        return "merge" if len(self.source_numbers) > 1 else "edit"


def linked_groups(pair: Pair) -> list[Group]:
    """Return the groups of a pair's links, in source order. Unlinked sentences are in none."""
    found: list[tuple[list[int], set[int]]] = []
    for source, linked in enumerate(targets_by_source(pair.links, len(pair.source.sentences)), 1):
        sources, targets = [source], set(linked)
        for group in [group for group in found if not group[1].isdisjoint(linked)]:
            found.remove(group)
            sources += group[0]
            targets |= group[1]
        if targets:
            found.append((sources, targets))
    return sorted(Group.of(pair, sources, targets) for sources, targets in found)


def _text(document: Document, numbers: Iterable[int]) -> str:
    """Join the sentences that have these numbers."""
    return join_sentences(document.sentences[number - 1] for number in numbers)
