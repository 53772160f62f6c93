"""Histograms and curves as inline SVG."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from corpus_builder.report.markup import Html, join, tag

_WIDTH, _HEIGHT = 480, 236
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 466, 26, 194
_MOST_BINS = 24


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


class _Plot:
    """Axes from `low` to `high`, and from zero to a round count at or above `peak`."""

    def __init__(self, low: float, high: float, peak: int) -> None:
        self.low, self.high = low, high
        self.step = _round_step(peak, 5)
        self.top = max(1, -(-peak // self.step)) * self.step

    def x(self, value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (value - self.low) / (self.high - self.low), 1)

    def y(self, value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * value / self.top, 1)

    def marker(self, value: float, style: str) -> Html:
        x = self.x(value)
        return tag("line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM, class_=f"marker {style}")

    def svg(self, ticks: Iterable[float], x_name: str, y_name: str, *marks: Html) -> Html:
        frame = []
        for value in range(0, self.top + 1, self.step):
            y = self.y(value)
            frame.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, class_="grid"))
            frame.append(tag("text", f"{value:,}", x=_LEFT - 8, y=y + 4, text_anchor="end"))
        frame += [tag("text", f"{tick:,g}", x=self.x(tick), y=_BOTTOM + 17) for tick in ticks]
        frame.append(tag("text", x_name, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 5))
        frame.append(tag("text", y_name, x=_LEFT - 8, y=12, text_anchor="end"))
        return tag(
            "svg",
            *frame,
            *marks,
            viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
            text_anchor="middle",
            role="img",
            aria_label=f"{y_name} by {x_name}",
        )


def histogram(
    series: Mapping[str, Counter[int]],
    bins: Bins,
    x_name: str,
    markers: Mapping[str, float] | None = None,
) -> Html:
    """Bars for each series, styled by its name, and a dashed line for each of `markers`."""
    starts, width = bins.starts, bins.starts.step
    counts = {name: bins.counts(distribution) for name, distribution in series.items()}
    left = -0.5 if width == 1 else 0  # Single values stand over their tick.
    peak = max(max(binned.values(), default=0) for binned in counts.values())
    plot = _Plot(starts[0] + left, starts[-1] + width + left, peak)
    thickness = 0.84 * (_RIGHT - _LEFT) / len(starts) / len(series)
    marks = []
    for index, (name, binned) in enumerate(counts.items()):
        for start, number in sorted(binned.items()):
            span = f"{start:,}" if width == 1 else f"{start:,} to {start + width - 1:,}"
            span += " or more" * (start == starts[-1] and max(series[name]) >= start + width)
            span += " or less" * (start == starts[0] and min(series[name]) < start)
            x = plot.x(start + left + 0.08 * width) + index * thickness
            size = {"width": f"{thickness:.1f}", "height": f"{_BOTTOM - plot.y(number):.1f}"}
            hint = tag("title", f"{name}, {span}: {number:,}")
            marks.append(tag("rect", hint, x=f"{x:.1f}", y=plot.y(number), class_=name, **size))
    marks += [plot.marker(value, name) for name, value in (markers or {}).items()]
    every = _round_step(len(starts) * width, 12 if starts[-1] < 100 else 8)
    ticks = [start for start in starts if start % every == 0]
    return plot.svg(ticks, x_name, "Pairs", *marks)


def yield_curve(
    points: Sequence[tuple[float, int]], threshold: float, x_name: str, style: str
) -> Html:
    """Pairs against a threshold from 0 to 1, with the one in use marked."""
    plot = _Plot(0, 1, max((pairs for _, pairs in points), default=0))
    line = " ".join(f"{plot.x(at)},{plot.y(pairs)}" for at, pairs in points)
    dots = [
        tag("circle", tag("title", f"{at:.2f}: {pairs:,}"), cx=plot.x(at), cy=plot.y(pairs), r=3.5)
        for at, pairs in points
    ]
    label_x = plot.x(min(max(threshold, 0.1), 0.92))
    return plot.svg(
        [tenth / 10 for tenth in range(11)],
        x_name,
        "Pairs",
        plot.marker(threshold, "threshold"),
        tag("text", f"in use: {threshold:g}", x=label_x, y=_TOP - 8),
        tag("g", tag("polyline", points=line), *dots, class_=style),
    )


def figure(title: str, chart: Html, legend: Iterable[str] = ()) -> Html:
    keys = (tag("span", tag("i", class_=name), name.capitalize()) for name in legend)
    return tag("figure", tag("figcaption", tag("b", title), join(*keys)), chart)


def figures(panels: Iterable[Html]) -> Html:
    return tag("div", *panels, class_="panels")
