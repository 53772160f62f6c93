"""Each day's targets with the sources around them, which alone decide their results."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from corpus_builder.arrays import Floats, Ints, offsets, owners
from corpus_builder.pairing.index.collection import Articles, stack
from corpus_builder.pairing.periods import Period

_TARGETS_AT_ONCE = 32
_DIGITS = 6


@dataclass(frozen=True)
class Window:
    sources: Articles
    targets: Articles
    source_rows: range
    target_rows: range
    source_counts: csr_array
    target_counts: csr_array
    idf: Floats
    """scikit-learn's default, over the day's targets and the window's sources."""
    dated: bool

    def delays(self) -> Ints:
        """Days from each source to the targets; zeros without dates."""
        days = self.sources.days[self.source_rows.start : self.source_rows.stop]
        return np.asarray((self.targets.days[self.target_rows.start] - days) * self.dated)

    def cosines(self) -> Floats:
        """Targets by sources, of tf-idf vectors."""
        squared_idf = np.square(self.idf)

        def norms(counts: csr_array) -> Floats:
            squares = _with_values(counts, np.square(counts.data)) @ squared_idf
            return np.asarray(np.sqrt(np.where(squares > 0, squares, 1)))

        words, sources, targets = self._target_words
        products = (sources @ (targets * squared_idf[words, None])).T
        cosines: Floats = products / np.outer(norms(self.target_counts), norms(self.source_counts))
        return cosines.round(_DIGITS)

    def coverages(self) -> Floats:
        """Targets by sources: the share of the idf of the target's words that the source has."""
        words, sources, targets = self._target_words
        weights = (targets > 0) * self.idf[words, None]
        covered: Floats = (_with_values(sources, np.ones(sources.nnz)) @ weights).T
        return np.asarray(covered / np.maximum(weights.sum(axis=0), 1)[:, None])

    def best(self, scores: Floats, count: int) -> Ints:
        """Each target's top sources, as columns. Ties go to the nearer date, then the lower id."""
        id_ranks = self.sources.id_ranks[self.source_rows.start : self.source_rows.stop]
        preference = np.abs(self.delays()) << 28 | id_ranks
        keys = preference - (np.rint(scores * 10**_DIGITS).astype(np.int64) << 40)
        count = min(count, keys.shape[1])
        top = np.argpartition(keys, count - 1, axis=1)[:, :count]
        return np.take_along_axis(top, np.argsort(np.take_along_axis(keys, top, 1), axis=1), 1)

    @cached_property
    def _target_words(self) -> tuple[Ints, csr_array, Floats]:
        """The targets' words, and their counts: sources by words, and words by targets.

        No other word adds to a product, and these are few enough for a dense table.
        """
        sources, targets = self.source_counts, self.target_counts
        words, own = np.unique(targets.indices, return_inverse=True)
        dense = np.zeros((len(words), targets.shape[0]))
        dense[own, owners(np.diff(targets.indptr))] = targets.data
        position = np.full(len(self.idf), -1, np.int32)
        position[words] = np.arange(len(words))
        columns = position.take(sources.indices)
        kept = np.flatnonzero(columns >= 0)
        starts = np.searchsorted(kept, sources.indptr).astype(np.int32)
        shape = sources.shape[0], len(words)
        return words, csr_array((sources.data[kept], columns[kept], starts), shape), dense


def _with_values(matrix: csr_array, values: Floats) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def windows(period: Period) -> Iterator[Window]:
    reach = period.window_days or 0
    sources = period.sources.read(period.first_day - reach, period.last_day + reach)
    targets = period.targets.read(period.first_day, period.last_day)
    joint = stack([sources.counts, targets.counts])
    starts, counts = offsets(joint.row_lengths).astype(np.int32), joint.counts.astype(np.float64)
    width, source_count = max(1, len(joint.vocabulary)), len(sources.ids)

    def matrix(first: int, stop: int) -> csr_array:
        entries = slice(starts[first], starts[stop])
        parts = counts[entries], joint.words[entries], starts[first : stop + 1] - starts[first]
        return csr_array(parts, (stop - first, width))

    def frequencies(first: int, stop: int) -> Ints:
        return np.bincount(joint.words[starts[first] : starts[stop]], minlength=width)

    # The sources' document frequencies slide along with the window.
    previous, source_frequencies = range(0), np.zeros(width, np.int64)
    for day_rows, rows in _days(sources, targets, period.window_days):
        source_frequencies += frequencies(previous.stop, rows.stop)
        source_frequencies -= frequencies(previous.start, rows.start)
        previous = rows
        if not rows:
            continue
        size = len(rows) + len(day_rows)
        idf_by_frequency = np.log((1 + size) / (1 + np.arange(size + 1))) + 1
        day = frequencies(source_count + day_rows.start, source_count + day_rows.stop)
        idf = idf_by_frequency[source_frequencies + day]
        source_counts = matrix(rows.start, rows.stop)
        for first in range(0, len(day_rows), _TARGETS_AT_ONCE):
            part = day_rows[first : first + _TARGETS_AT_ONCE]
            target_counts = matrix(source_count + part.start, source_count + part.stop)
            dated = period.window_days is not None
            yield Window(sources, targets, rows, part, source_counts, target_counts, idf, dated)


def _days(sources: Articles, targets: Articles, reach: int | None) -> Iterator[tuple[range, range]]:
    """The rows of each day's targets, and of the sources within reach."""
    if reach is None:
        yield range(len(targets.ids)), range(len(sources.ids))
        return
    for day in np.unique(targets.days):
        yield (
            range(*np.searchsorted(targets.days, [day, day + 1])),
            range(*np.searchsorted(sources.days, [day - reach, day + reach + 1])),
        )
