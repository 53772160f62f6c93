"""The one score type. As in sacrebleu, a metric is counts per pair and a function of their sum.

The function is given either the summed counts, or an array of sums with one for each bootstrap
resample. So values, intervals and paired differences all follow from the same definition.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corpus_builder.arrays import ratio

_RESAMPLES, _RESAMPLES_AT_ONCE = 2_000, 20

Interval = tuple[float, float] | None
Totals = Mapping[Any, Any]
"""Counts by name, of one pair or summed over many. In a sum, a name that no pair has is 0."""


class Figures(dict[str, Any]):
    """Figures by name, as JSON holds them. They can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def to_record(self) -> dict[str, Any]:
        """Return the figures as a plain dictionary."""
        return dict(self)


@dataclass(frozen=True)
class Scores:
    """A metric's scores on a set of pairs. A score with nothing to count is None."""

    counts: Sequence[Totals]
    """One for each pair."""
    metric: Callable[[Totals], Mapping[str, Any]]
    """Turns summed counts into scores by name, with NaN for an undefined one."""
    decimals: int | None = 6
    """Where scores and their differences are rounded, if at all."""

    @cached_property
    def totals(self) -> Totals:
        """Return the counts summed over the pairs."""
        totals = Counter[Any]()
        for counts in self.counts:
            totals.update(counts)
        return totals

    @cached_property
    def scores(self) -> dict[str, Any]:
        """Return each score by name."""
        return stored_scores(self.metric(self.totals), self.decimals)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        """Return the 95% bootstrap interval of each score."""
        return {name: _interval(values) for name, values in self._resampled.items()}

    def minus(self, other: "Scores") -> dict[str, dict[str, Any]]:
        """Return each score's `difference` from another system's, and its paired `interval`.

        Both must have been counted on the same pairs, in the same order.
        """
        minuends, subtrahends = self.metric(self.totals), other.metric(other.totals)
        gaps = {name: minuends[name] - subtrahends[name] for name in minuends}
        return {
            name: {
                "difference": gap,
                "interval": _interval(self._resampled[name] - other._resampled[name]),
            }
            for name, gap in stored_scores(gaps, self.decimals).items()
        }

    @cached_property
    def _resampled(self) -> Mapping[str, Any]:
        """Return an array for each score, with its value on each resample of the pairs.

        The seed is fixed, so two systems get the same resamples and their difference is paired.
        A single pair has no spread to measure, so it gets no resamples and no interval.
        """
        names, size = list(self.totals), len(self.counts)
        table = np.array([[pair.get(name, 0) for name in names] for pair in self.counts], float)
        rng = np.random.default_rng(0)
        sums = np.zeros((_RESAMPLES if size > 1 else 0, len(names)))
        for start in range(0, len(sums), _RESAMPLES_AT_ONCE):
            draws = rng.integers(size, size=(_RESAMPLES_AT_ONCE, size))
            times_drawn = np.array([np.bincount(drawn, minlength=size) for drawn in draws], float)
            sums[start : start + _RESAMPLES_AT_ONCE] = times_drawn @ table
        columns = zip(names, sums.T, strict=True)
        return self.metric(defaultdict(lambda: np.zeros(len(sums)), columns))


def _interval(resampled: Any) -> Interval:
    """Return the middle 95% of the values that are defined."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5]).round(6).tolist()
    return low, high


def stored_score(value: float, decimals: int | None = 6) -> float | None:
    """Return a score as JSON holds it: a rounded float, or None in place of NaN."""
    if np.isnan(value):
        return None
    return float(value) if decimals is None else round(float(value), decimals)


def stored_scores(scores: Mapping[str, float], decimals: int | None = 6) -> dict[str, Any]:
    """Return `stored_score` of each named score."""
    return {name: stored_score(value, decimals) for name, value in scores.items()}


def precision_recall_f1(
    matched: Any, predicted: Any, annotated: Any, undefined: float = np.nan
) -> dict[str, Any]:
    """Return the three scores from the numbers of matched, predicted and annotated items."""
    return {
        "precision": ratio(matched, predicted, undefined),
        "recall": ratio(matched, annotated, undefined),
        "f1": ratio(2 * matched, predicted + annotated, undefined),
    }


def cohens_kappa(confusion: Any) -> float:
    """Return Cohen's κ from a square table of counts by two raters' labels, or NaN."""
    table = np.array(confusion)
    items, by_chance = table.sum(), table.sum(axis=0) @ table.sum(axis=1)
    return float(ratio(table.trace() * items - by_chance, items**2 - by_chance))
