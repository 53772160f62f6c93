"""A corpus to counts, in one pass over its records."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

SIDES = ("source", "target")


def _counter_per_side() -> dict[str, Counter[int]]:
    return {side: Counter() for side in SIDES}


@dataclass
class CorpusStatistics:
    pairs: int = 0
    complete: int = 0
    checked: int = 0
    characters: dict[str, Counter[int]] = field(default_factory=_counter_per_side)
    """Per side, how many articles have each length."""
    sentences: dict[str, Counter[int]] = field(default_factory=_counter_per_side)
    delays: Counter[int] = field(default_factory=Counter)
    """How many targets appeared each number of days after their source."""
    label_lengths: dict[str, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))
    """Per operation, its sentences and their characters. Those of "insert" are targets."""
    unaligned: int = 0
    merge_events: int = 0
    """Targets that sources were merged into."""
    adjacent_merges: int = 0
    consecutive_splits: int = 0
    link_hashes: dict[str, int] = field(default_factory=dict)
    """By pair id, to tell where two corpora have the same links."""

    def add(self, record: Mapping[str, Any]) -> None:
        """Count one labelled pair, as `pair_to_record` gives it."""
        source, target = record["source"], record["target"]
        links = tuple(map(tuple, record["links"]))
        self.pairs += 1
        self.complete += bool(record.get("complete"))
        self.checked += bool(record.get("checked"))
        self.link_hashes[record["id"]] = hash(links)
        for side in SIDES:
            self.characters[side][sum(map(len, record[side]["sentences"]))] += 1
            self.sentences[side][len(record[side]["sentences"])] += 1
        if source.get("date") and target.get("date"):
            day = datetime.date.fromisoformat
            self.delays[(day(target["date"]) - day(source["date"])).days] += 1
        labelled = list(zip(record["operations"], source["sentences"], strict=True))
        labelled += [("insert", target["sentences"][number - 1]) for number in record["inserted"]]
        for label, sentence in labelled:
            totals = self.label_lengths[label]
            totals[0] += 1
            totals[1] += len(sentence)
        placed = len({number for _, number in links}) + len(record["inserted"])
        self.unaligned += len(target["sentences"]) - placed
        self._add_groups(links, record["operations"])

    def _add_groups(self, links: tuple[tuple[int, ...], ...], operations: list[str]) -> None:
        merges: dict[int, list[int]] = {}
        splits: dict[int, list[int]] = {}
        for source, target in links:
            if operations[source - 1] == "merge":
                merges.setdefault(target, []).append(source)
            elif operations[source - 1] == "split":
                splits.setdefault(source, []).append(target)
        self.merge_events += len(merges)
        self.adjacent_merges += sum(map(_has_no_gap, merges.values()))
        self.consecutive_splits += sum(map(_has_no_gap, splits.values()))

    def count(self, label: str) -> int:
        return self.label_lengths[label][0]


def _has_no_gap(numbers: list[int]) -> bool:
    return max(numbers) - min(numbers) == len(numbers) - 1


def total(distribution: Counter[int]) -> int:
    """The sum of the values that a distribution counts."""
    return sum(value * count for value, count in distribution.items())


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
