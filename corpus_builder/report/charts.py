"""Histograms and curves as coordinates, which templates/chart.svg draws."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from typing import NamedTuple

_MOST_BINS = 40


def _round_step(span: float, most: int) -> int:
    """The least of 1, 2, 5, 10, 20… that covers `span` in `most` steps."""
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * most >= span)


@dataclass(frozen=True)
class Bins:
    """Equal ranges of whole numbers. The first and last also take what lies beyond them."""

    starts: range

    @classmethod
    def covering(cls, distributions: Iterable[Counter[int]], include: Sequence[int]) -> "Bins":
        """Bins for the values to `include`, and all but the outermost 0.5% at each end."""
        values = sorted(sum(distributions, Counter[int]()).items())
        below = [0, *accumulate(number for _, number in values)]
        tail = below[-1] // 200
        kept = [
            value
            for index, (value, _) in enumerate(values)
            if below[index + 1] > tail and below[index] < below[-1] - tail
        ]
        low, high = min([*kept, *include]), max([*kept, *include])
        width = _round_step(high - low + 1, _MOST_BINS)
        return cls(range(low // width * width, high + 1, width))

    def counts(self, distribution: Counter[int]) -> Counter[int]:
        binned = Counter[int]()
        for value, number in distribution.items():
            start = value // self.starts.step * self.starts.step
            binned[min(max(start, self.starts[0]), self.starts[-1])] += number
        return binned


class Mark(NamedTuple):
    """A bar up to a count or, without a width, a point on a curve. In the units of the axes."""

    series: str
    x: float
    pairs: int
    hint: str
    width: float = 0


@dataclass(frozen=True)
class Chart:
    """Pairs against a quantity that runs from `low` to `high`."""

    quantity: str
    low: float
    high: float
    ticks: Sequence[float]
    bars: Sequence[Mark] = ()
    points: Sequence[Mark] = ()
    markers: Mapping[str, float] = field(default_factory=dict)
    """Dashed lines, by series."""
    legend: Sequence[str] = ()

    width, height = 340, 216
    left, right, top, bottom = 48, 324, 28, 174

    @property
    def levels(self) -> range:
        """Round counts, from zero to the highest mark or above."""
        peak = max([1, *(mark.pairs for mark in (*self.bars, *self.points))])
        step = _round_step(peak, 5)
        return range(0, peak + step, step)

    def x(self, value: float) -> float:
        along = (value - self.low) / (self.high - self.low)
        return round(self.left + (self.right - self.left) * along, 1)

    def y(self, pairs: int) -> float:
        return round(self.bottom - (self.bottom - self.top) * pairs / self.levels[-1], 1)


def histogram(
    series: Mapping[str, Counter[int]], bins: Bins, quantity: str, markers: Mapping[str, float]
) -> Chart:
    """The series' bars lie over one another."""
    starts, width = bins.starts, bins.starts.step
    shift = -0.5 if width == 1 else 0  # Single values stand over their tick.
    bars = []
    for name, values in series.items():
        for start, pairs in sorted(bins.counts(values).items()):
            span = f"{start:,}" if width == 1 else f"{start:,} to {start + width - 1:,}"
            span += " or more" * (start == starts[-1] and max(values) >= start + width)
            span += " or less" * (start == starts[0] and min(values) < start)
            hint = f"{name}, {span}: {pairs:,}"
            bars.append(Mark(name, start + shift + 0.05 * width, pairs, hint, 0.9 * width))
    every = max(width, _round_step(len(starts) * width, 9 if starts[-1] < 100 else 6))
    ticks = [tick for tick in range(starts[0], starts[-1] + 1) if tick % every == 0]
    ends = starts[0] + shift, starts[-1] + width + shift
    legend = list(series) if len(series) > 1 else []
    return Chart(quantity, *ends, ticks, bars, markers=markers, legend=legend)


def yield_curve(points: Sequence[tuple[float, int]], threshold: float, score: str) -> Chart:
    """Pairs against a threshold from 0 to 1, with the one in use marked."""
    marks = [Mark("pairs", at, pairs, f"{at:.2f}: {pairs:,}") for at, pairs in points]
    quantity = f"Threshold on {score} (in use: {threshold:g})"
    ticks = [fifth / 5 for fifth in range(6)]
    return Chart(quantity, 0, 1, ticks, points=marks, markers={"source": threshold})
