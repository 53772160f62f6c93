import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.report.charts import bin_starts, histogram


@given(st.dictionaries(st.integers(-4_000, 100_000), st.integers(1, 5_000)))
def test_bars_are_few_lose_nothing_and_stay_within_the_axes(values):
    distribution = np.repeat(np.array(list(values), int), list(values.values()))
    chart = histogram({"pairs": distribution}, bin_starts([distribution], [0, 7]), "", {})
    assert len(chart.bars) <= 41
    assert sum(bar.y for bar in chart.bars) == len(distribution)
    assert 2 <= len(chart.ticks) <= 10
    for bar in chart.bars:
        assert chart.left <= chart.x(bar.x) < chart.x(bar.x + bar.width) <= chart.right
        assert chart.top <= chart.y(bar.y) <= chart.bottom


def test_an_outlier_does_not_flatten_the_histogram():
    assert bin_starts([np.array([5] * 999 + [2_000])], include=[0]) == range(6)
