"""Annotations beside what one or more systems made of the same pairs."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from corpus_builder.evaluation.agreement import Agreement, measure_agreement
from corpus_builder.records import Pair

STARTS = {
    "blank": "blank start",
    "prefilled": "pre-filled by it",
    "other_method": "pre-filled by another",
    "unknown": "start not recorded",
}
"""What an annotation started from, as seen from the system that is scored on it."""


@dataclass(frozen=True)
class Basis:
    """What one system's figures were measured on."""

    counts: dict[str, int]
    starts: list[str]
    """A key of `STARTS` for each scored pair."""
    notes: list[str]


@dataclass(frozen=True)
class Comparison:
    annotated: list[Pair]
    systems: dict[str, list[Pair]]
    """Each system's labels for the annotated pairs, in the same order."""
    left_out: int = 0
    """Accepted pairs that some system has no labels for, or was trained on."""
    bases: dict[str, Basis] = field(default_factory=dict)

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        return {
            name: measure_agreement(self.annotated, labelled)
            for name, labelled in self.systems.items()
        }

    @property
    def differences(self) -> dict[str, dict[str, dict[str, Any]]]:
        """Each later system minus the first."""
        (first_name, first), *others = self.agreements.items()
        return {f"{name} - {first_name}": other.minus(first) for name, other in others}

    @property
    def model_labelled(self) -> bool:
        return any(pair.model_labelled for pair in self.annotated)

    def by_start(self, name: str) -> dict[str, Agreement]:
        """A system's agreement on the pairs of each start apart."""
        whole, starts = self.agreements[name], self.bases[name].starts
        if len(set(starts)) == 1:
            return {starts[0]: whole}
        pairs = list(zip(starts, whole.counts, strict=True))
        return {
            start: Agreement(tuple(counts for began, counts in pairs if began == start))
            for start in STARTS
            if start in starts
        }

    def to_record(self) -> dict[str, Any]:
        about = {"left_out": self.left_out, "model_labelled": self.model_labelled}
        systems = {name: agreement.to_record() for name, agreement in self.agreements.items()}
        for name, basis in self.bases.items():
            by_start = {start: part.to_record() for start, part in self.by_start(name).items()}
            systems[name] |= {"measured_on": basis.counts, "by_start": by_start}
            systems[name] |= {"notes": basis.notes}
        if len(systems) == 1:
            return systems.popitem()[1] | about
        return {"systems": systems, "differences": self.differences} | about
