"""The histograms that describe a corpus, for the report and for a paper alike."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_builder.report.charts import Bins, Chart, histogram
from corpus_builder.report.counts import SIDES, CorpusCounts


class _Figure(NamedTuple):
    quantity: str
    include: Sequence[int]
    """Values that the axis always reaches."""
    series: Callable[[CorpusCounts], Mapping[str, Counter[int]]]


def _per_article(unit: str) -> _Figure:
    return _Figure(
        f"{unit.capitalize()} per article",
        [0],
        lambda counts: {side: _distribution(counts.texts[side][unit]) for side in SIDES},
    )


_FIGURES = {
    "characters": _per_article("characters"),
    "sentences": _per_article("sentences"),
    "compression": _Figure(
        "Target's characters, in % of the source's",
        [0, 100],
        lambda counts: {"pairs": _distribution(100 * counts.compression())},
    ),
    "readability": _Figure(
        "Readability (RS'; higher is easier)",
        [50],
        lambda counts: {side: _distribution(counts.readability[side]) for side in SIDES},
    ),
    "delay": _Figure(
        "Days from the source to the target", [-7, 7], lambda counts: {"pairs": counts.delays}
    ),
}
FIGURE_NAMES = tuple(_FIGURES)


def corpus_figures(
    corpora: Mapping[str, CorpusCounts], markers: Mapping[str, Mapping[str, float]] | None = None
) -> dict[str, dict[str, Chart]]:
    """By figure and then by corpus, on a common axis. A corpus with nothing to draw is left out.

    `markers` holds, by figure and series, values to show as dashed lines.
    """
    figures = {}
    for name, figure in _FIGURES.items():
        marked = (markers or {}).get(name, {})
        drawn = {corpus: figure.series(counts) for corpus, counts in corpora.items()}
        distributions = (values for series in drawn.values() for values in series.values())
        bins = Bins.covering(distributions, [*figure.include, *map(round, marked.values())])
        figures[name] = {
            corpus: histogram(series, bins, figure.quantity, marked)
            for corpus, series in drawn.items()
            if any(series.values())
        }
    return figures


def _distribution(values: NDArray[Any]) -> Counter[int]:
    return Counter(np.floor(values[~np.isnan(values)]).astype(int).tolist())
