"""The charts of the report and of `stats`, as coordinates that templates/chart.svg draws."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from numpy.typing import NDArray

from corpus_builder.records import SIDES
from corpus_builder.report.counts import CorpusCounts

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)

HISTOGRAMS = {
    "characters": ("Characters per article", [0]),
    "sentences": ("Sentences per article", [0]),
    "compression": ("Target's characters, in % of the source's", [0, 100]),
    "readability": ("Readability (RS'; higher is easier)", [50]),
    "delay": ("Days from the source to the target", [-7, 7]),
}
"""The label of each histogram's axis, and the values that the axis always reaches."""

_MOST_BINS = 40


def _round_step(span: float, most: int) -> int:
    """Return the least of 1, 2, 5, 10, 20… that covers `span` in `most` steps."""
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * most >= span)


@dataclass(frozen=True)
class Bins:
    """Equal ranges of whole numbers. The first and last also take what lies beyond them."""

    starts: range

    @classmethod
    def covering(cls, distributions: Iterable[Counter[int]], include: Sequence[int]) -> "Bins":
        """Return bins for the values to `include` and all but the outermost 0.5% at each end."""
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
        """Return how many values fall into each bin, by the bin's start."""
        binned = Counter[int]()
        for value, number in distribution.items():
            start = value // self.starts.step * self.starts.step
            binned[min(max(start, self.starts[0]), self.starts[-1])] += number
        return binned


class Mark(NamedTuple):
    """A bar up to a count or, without a width, a point on a curve, in the units of the axes."""

    series: str
    x: float
    pairs: int
    hint: str
    width: float = 0


@dataclass(frozen=True)
class Chart:
    """A plot of the number of pairs against a quantity that runs from `low` to `high`."""

    quantity: str
    low: float
    high: float
    ticks: Sequence[float]
    bars: Sequence[Mark] = ()
    points: Sequence[Mark] = ()
    markers: Mapping[str, float] = field(default_factory=dict)
    """The positions of dashed lines, by series."""
    legend: Sequence[str] = ()

    width, height = 340, 216
    left, right, top, bottom = 48, 324, 28, 174

    @property
    def levels(self) -> range:
        """Return round counts for the grid, from zero to the highest mark or above."""
        peak = max([1, *(mark.pairs for mark in (*self.bars, *self.points))])
        step = _round_step(peak, 5)
        return range(0, peak + step, step)

    def x(self, value: float) -> float:
        """Return the horizontal coordinate of a value of the quantity."""
        along = (value - self.low) / (self.high - self.low)
        return round(self.left + (self.right - self.left) * along, 1)

    def y(self, pairs: int) -> float:
        """Return the vertical coordinate of a number of pairs."""
        return round(self.bottom - (self.bottom - self.top) * pairs / self.levels[-1], 1)


def histogram(
    series: Mapping[str, Counter[int]], bins: Bins, quantity: str, markers: Mapping[str, float]
) -> Chart:
    """Return a chart in which the bars of all series lie over one another."""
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
    """Return a chart of the pairs found at each threshold from 0 to 1, marking the one in use."""
    marks = [Mark("pairs", at, pairs, f"{at:.2f}: {pairs:,}") for at, pairs in points]
    quantity = f"Threshold on {score} (in use: {threshold:g})"
    ticks = [fifth / 5 for fifth in range(6)]
    return Chart(quantity, 0, 1, ticks, points=marks, markers={"source": threshold})


def corpus_histograms(
    corpora: Mapping[str, CorpusCounts], markers: Mapping[str, Mapping[str, float]] | None = None
) -> dict[str, dict[str, Chart]]:
    """Return each histogram for each corpus that has values for it, on a common axis.

    `markers` holds, by histogram and series, values to show as dashed lines.
    """
    distributions = {corpus: _distributions(counts) for corpus, counts in corpora.items()}
    charts = {}
    for name, (quantity, always_shown) in HISTOGRAMS.items():
        marked = (markers or {}).get(name, {})
        drawn = {corpus: distributions[corpus][name] for corpus in corpora}
        all_series = (values for series in drawn.values() for values in series.values())
        bins = Bins.covering(all_series, [*always_shown, *map(round, marked.values())])
        charts[name] = {
            corpus: histogram(series, bins, quantity, marked)
            for corpus, series in drawn.items()
            if any(series.values())
        }
    return charts


def _distributions(counts: CorpusCounts) -> dict[str, dict[str, Counter[int]]]:
    """Return, by histogram and series, how many pairs have each value."""
    return {
        "characters": {side: _floored(counts.texts[side]["characters"]) for side in SIDES},
        "sentences": {side: _floored(counts.texts[side]["sentences"]) for side in SIDES},
        "compression": {"pairs": _floored(100 * counts.compression)},
        "readability": {side: _floored(counts.readability[side]) for side in SIDES},
        "delay": {"pairs": counts.delays},
    }


def _floored(values: NDArray[Any]) -> Counter[int]:
    return Counter(np.floor(values[~np.isnan(values)]).astype(int).tolist())
