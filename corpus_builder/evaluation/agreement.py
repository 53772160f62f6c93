"""Agreement with annotations, with bootstrap intervals over pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.evaluation.bootstrap import Interval, defined, interval, resampled_sums
from corpus_builder.evaluation.counts import Counts, count_agreement
from corpus_builder.operations import OPERATIONS
from corpus_builder.records import Pair

LABELS = (*OPERATIONS, "insert")

Totals = Mapping[tuple[str, ...], Any]
"""Summed counts: numbers, or arrays with one number per resample."""


@dataclass(frozen=True)
class Agreement:
    """An undefined score, such as the F1 of an operation that neither side uses, is None."""

    counts: tuple[Counts, ...]
    """One per pair."""

    @cached_property
    def totals(self) -> Counts:
        totals = Counts()
        for counts in self.counts:
            totals.update(counts)
        return totals

    @property
    def scores(self) -> dict[str, float | None]:
        """`agreement`, `link_f1`, and `edit_f1` to `insert_f1`."""
        return {name: defined(value) for name, value in _scores(self.totals).items()}

    @property
    def intervals(self) -> dict[str, Interval]:
        """95% intervals of the scores."""
        return {name: interval(values) for name, values in self._resampled.items()}

    @property
    def kappa(self) -> float | None:
        """Cohen's κ on the source sentences' labels."""
        totals, sentences = self.totals, _sum(self.totals, "annotated")
        chance = sum(totals[op, "annotated"] * totals[op, "predicted"] for op in OPERATIONS)
        same = sum(totals["confusion", op, op] for op in OPERATIONS)
        return defined(_ratio(same * sentences - chance, sentences**2 - chance))

    def minus(self, other: "Agreement") -> dict[str, dict[str, Any]]:
        """Differences from another system on the same pairs, with paired 95% intervals."""
        mine, theirs = _scores(self.totals), _scores(other.totals)
        return {
            name: {
                "difference": defined(mine[name] - theirs[name]),
                "interval": interval(self._resampled[name] - other._resampled[name]),
            }
            for name in mine
        }

    def to_record(self) -> dict[str, Any]:
        totals = self.totals
        return {
            "pairs": len(self.counts),
            "sentences": _sum(totals, "annotated"),
            "agreement": self.scores["agreement"],
            "kappa": self.kappa,
            "links": self._precision_and_recall("link"),
            "operations": {label: self._precision_and_recall(label) for label in LABELS},
            "table6": self._table6(),
            "confusion": {
                label: {guess: totals["confusion", label, guess] for guess in OPERATIONS}
                for label in OPERATIONS
            },
            "intervals": self.intervals,
        }

    def _precision_and_recall(self, what: str) -> dict[str, float | None]:
        matched = self.totals[what, "matched"]
        return {
            "precision": defined(_ratio(matched, self.totals[what, "predicted"])),
            "recall": defined(_ratio(matched, self.totals[what, "annotated"])),
            "f1": self.scores[f"{what}_f1"],
        }

    def _table6(self) -> dict[str, dict[str, Any]]:
        totals = self.totals
        rows = {label: (totals[label, "predicted"], totals[label, "matched"]) for label in LABELS}
        rows["none"] = totals["insert", "annotated"] - totals["insert", "matched"], 0
        rows["total"] = sum(row[0] for row in rows.values()), sum(row[1] for row in rows.values())
        return {
            name: {"given": given, "matched": matched, "rate": defined(_ratio(matched, given))}
            for name, (given, matched) in rows.items()
        }

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        keys = list(self.totals)
        table = np.array([[counts[key] for key in keys] for counts in self.counts], float)
        sums = resampled_sums(table).T
        totals = defaultdict(lambda: np.zeros(1), zip(keys, sums, strict=True))
        return _scores(totals)


def measure_agreement(annotated: Sequence[Pair], predicted: Sequence[Pair]) -> Agreement:
    """Compare alignments of the same pairs, given in the same order."""
    return Agreement(
        tuple(count_agreement(*both) for both in zip(annotated, predicted, strict=True))
    )


def _scores(totals: Totals) -> dict[str, Floats]:
    return {
        "agreement": _ratio(_sum(totals, "matched"), _sum(totals, "annotated")),
        **{
            f"{what}_f1": _ratio(
                2 * totals[what, "matched"], totals[what, "annotated"] + totals[what, "predicted"]
            )
            for what in ("link", *LABELS)
        },
    }


def _sum(totals: Totals, how: str) -> Any:
    return sum(totals[operation, how] for operation in OPERATIONS)


def _ratio(part: Any, whole: Any) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.divide(part, whole))
