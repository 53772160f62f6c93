"""The one rule by which operations follow from links, for every method and for annotations."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

Link = tuple[int, int]
"""Source and target sentence number, both counted from 1."""

Operation = Literal["edit", "split", "merge", "delete"]
OPERATIONS: tuple[Operation, ...] = ("edit", "split", "merge", "delete")


def targets_by_source(links: Iterable[Link], source_count: int) -> list[list[int]]:
    """Return, for each source sentence, the sorted numbers of the targets that it is linked to."""
    targets: list[list[int]] = [[] for _ in range(source_count)]
    for source, target in sorted(set(links)):
        targets[source - 1].append(target)
    return targets


def derive_operations(links: Iterable[Link], source_count: int) -> list[Operation]:
    """Return the operation of each source sentence, given the links and how many there are.

    No target is a deletion and several are a split. One target is a merge if another source
    has that target as its only one, and an edit otherwise.
    """
    by_source = targets_by_source(links, source_count)
    sole_claims = Counter(targets[0] for targets in by_source if len(targets) == 1)

    def operation(targets: list[int]) -> Operation:
        if len(targets) != 1:
            return "split" if targets else "delete"
        return "merge" if sole_claims[targets[0]] > 1 else "edit"

    return [operation(targets) for targets in by_source]
