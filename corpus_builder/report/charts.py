"""The charts of the report and of `stats`, as coordinates that templates/chart.svg draws."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from corpus_builder.arrays import Floats, Ints, concatenated
from corpus_builder.records import SIDES
from corpus_builder.report.counts import CorpusCounts

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    optimized=False,  # Each template is rendered once, so compiling it quickly matters more.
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


def bin_starts(series: Iterable[Ints], include: Sequence[int]) -> range:
    """Return equal bins for the values to `include` and all but the outermost 0.5% at each end."""
    values = np.sort(concatenated(series, int))
    tail = len(values) // 200
    kept = [*values[tail : len(values) - tail].tolist(), *include]
    width = _round_step(max(kept) - min(kept) + 1, _MOST_BINS)
    return range(min(kept) // width * width, max(kept) + 1, width)


class Mark(NamedTuple):
    """A bar up to a count or, without a width, a point on a curve, in the units of the axes."""

    series: str
    x: float
    y: float
    hint: str
    width: float = 0


@dataclass(frozen=True)
class Chart:
    """A plot of an amount in some `unit` against a quantity that runs from `low` to `high`."""

    quantity: str
    low: float
    high: float
    ticks: Sequence[float]
    markers: Mapping[str, float]
    """The positions of dashed lines, by series."""
    bars: Sequence[Mark] = ()
    points: Sequence[Mark] = ()
    legend: Sequence[str] = ()
    unit: str = "Pairs"

    width, height = 340, 216
    left, right, top, bottom = 48, 324, 28, 174

    @property
    def levels(self) -> range:
        """Return round counts for the grid, from zero to the highest mark or above."""
        peak = max([1, *(mark.y for mark in (*self.bars, *self.points))])
        step = _round_step(peak, 5)
        return range(0, ceil(peak) + step, step)

    def x(self, value: float) -> float:
        """Return the horizontal coordinate of a value of the quantity."""
        along = (value - self.low) / (self.high - self.low)
        return round(self.left + (self.right - self.left) * along, 1)

    def y(self, amount: float) -> float:
        """Return the vertical coordinate of an amount of the unit."""
        return round(self.bottom - (self.bottom - self.top) * amount / self.levels[-1], 1)


def histogram(
    series: Mapping[str, Ints], starts: range, quantity: str, markers: Mapping[str, float]
) -> Chart:
    """Return a chart in which the bars of all series lie over one another.

    The first and the last bin also take the values that lie beyond them.
    """
    width = starts.step
    shift = -0.5 if width == 1 else 0  # Single values stand over their tick.
    bars = []
    for name, values in series.items():
        binned = np.clip(values // width * width, starts[0], starts[-1])
        for start, pairs in sorted(Counter(binned.tolist()).items()):
            span = f"{start:,}" if width == 1 else f"{start:,} to {start + width - 1:,}"
            if start == starts[-1] and values.max() >= start + width:
                span += " or more"
            if start == starts[0] and values.min() < start:
                span += " or less"
            hint = f"{name}, {span}: {pairs:,}"
            bars.append(Mark(name, start + shift + 0.05 * width, pairs, hint, 0.9 * width))
    every = max(width, _round_step(len(starts) * width, 9 if starts[-1] < 100 else 6))
    ticks = [tick for tick in range(starts[0], starts[-1] + 1) if tick % every == 0]
    ends = starts[0] + shift, starts[-1] + width + shift
    legend = list(series) if len(series) > 1 else []
    return Chart(quantity, *ends, ticks, markers, bars, legend=legend)


def yield_curve(search: Mapping[str, Any]) -> Chart:
    """Return a chart of the pairs at each threshold, from the details of a search's summary."""
    threshold = search["threshold"]
    marks = [Mark("pairs", at, pairs, f"{at:.2f}: {pairs:,}") for at, pairs in search["yield"]]
    quantity = f"Threshold on {search['score']} (in use: {threshold:g})"
    ticks = [fifth / 5 for fifth in range(6)]
    return Chart(quantity, 0, 1, ticks, {"source": threshold}, points=marks)


def checking_curves(after_checking: Mapping[str, Mapping[str, float]]) -> Chart:
    """Return a chart of the wrong sentences that are left as sentences or pairs are checked."""
    marks = [
        Mark(unit, int(part[:-1]), 100 * (1 - right), f"{part} of {unit}: {1 - right:.1%} wrong")
        for unit, curve in after_checking.items()
        for part, right in curve.items()
    ]
    quantity, ticks = "Checked, in %, the most doubtful first", range(0, 101, 25)
    return Chart(quantity, 0, 100, ticks, {}, (), marks, list(after_checking), "Wrong sentences, %")


def corpus_histograms(
    corpora: Mapping[str, CorpusCounts], markers: Mapping[str, Mapping[str, float]]
) -> dict[str, dict[str, Chart]]:
    """Return each histogram for each corpus that has values for it, on a common axis.

    `markers` holds, by histogram and series, values to show as dashed lines.
    """
    distributions = {corpus: _distributions(counts) for corpus, counts in corpora.items()}
    charts = {}
    for name, (quantity, always_shown) in HISTOGRAMS.items():
        marked = markers.get(name, {})
        drawn = {corpus: distributions[corpus][name] for corpus in corpora}
        all_series = (values for series in drawn.values() for values in series.values())
        starts = bin_starts(all_series, [*always_shown, *map(round, marked.values())])
        charts[name] = {
            corpus: histogram(series, starts, quantity, marked)
            for corpus, series in drawn.items()
            if any(map(len, series.values()))
        }
    return charts


def _distributions(counts: CorpusCounts) -> dict[str, dict[str, Ints]]:
    """Return the pairs' values, by histogram and series."""
    return {
        "characters": {side: counts.texts[side]["characters"] for side in SIDES},
        "sentences": {side: counts.texts[side]["sentences"] for side in SIDES},
        "compression": {"pairs": _floored(100 * counts.compression)},
        "readability": {side: _floored(counts.readability[side]) for side in SIDES},
        "delay": {"pairs": np.array(counts.delays, int)},
    }


def _floored(values: Floats) -> Ints:
    return np.floor(values[~np.isnan(values)]).astype(int)
