"""95% intervals by the bootstrap."""

import numpy as np

from corpus_builder.arrays import Floats

RESAMPLES = 2_000

Interval = tuple[float, float] | None


def resampled_sums(table: Floats) -> Floats:
    """(units, columns) to (resamples, columns): the column sums of each resample of the units.

    The seed is fixed, so tables over the same units get the same resamples, and the difference
    of two of them is a paired bootstrap.
    """
    random, size = np.random.default_rng(0), len(table)
    draws = (random.integers(size, size=size) for _ in range(RESAMPLES if size else 0))
    return np.array([np.bincount(drawn, minlength=size) @ table for drawn in draws])


def interval(values: Floats) -> Interval:
    """The middle 95% of the values that are defined."""
    if not len(values := values[~np.isnan(values)]):
        return None
    low, high = np.percentile(values, [2.5, 97.5]).round(6).tolist()
    return low, high


def defined(value: Floats) -> float | None:
    """A score as records hold it: rounded, or None if there was nothing to count."""
    return None if np.isnan(value) else round(float(value), 6)
