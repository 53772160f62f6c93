"""Each day's targets with the sources around them, which alone decide their results."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from corpus_builder.arrays import Floats, Ints, offsets, owners, ranges, sums
from corpus_builder.pairing.collection import Collection, stack
from corpus_builder.pairing.known import KnownSources
from corpus_builder.pairing.selection import candidate_pair
from corpus_builder.records import Article, Candidate, Pair

_MOST_POSTINGS = 10_000


class RareWords:
    def __init__(self, counts: csr_array) -> None:
        """`counts` is [articles, words]."""
        by_word = counts.tocsc()
        self._starts, self._articles = by_word.indptr, by_word.indices

    def search(
        self, words: Ints, weights: Floats, rows: range, count: int, sizes: Floats | None = None
    ) -> Ints:
        """The `count` articles among `rows` that have most of the words' weight for their size.

        `words` and `weights` are [words], `sizes` is [rows], and the result is best first. Words
        are taken from the rarest on, for as long as their articles are few enough to visit.
        """
        lengths = self._starts[words + 1] - self._starts[words]
        order = np.argsort(lengths, kind="stable")
        taken = order[np.cumsum(lengths[order]) - lengths[order] < _MOST_POSTINGS]
        visited = np.minimum(lengths[taken], _MOST_POSTINGS)
        articles = self._articles[ranges(self._starts[words[taken]], visited)]
        inside = (articles >= rows.start) & (articles < rows.stop)
        found, places = np.unique(articles[inside], return_inverse=True)
        totals = sums(places, np.repeat(weights[taken], visited)[inside])
        if sizes is not None:
            totals /= sizes[found - rows.start]
        return np.asarray(found[np.argsort(-totals, kind="stable")[:count]])


@dataclass(frozen=True)
class Counts:
    """A sparse table of [articles, words] whose runs of rows are taken without copying."""

    starts: Ints
    """[articles + 1]: where each row starts in `words` and `values`."""
    words: Ints
    values: Floats
    width: int

    def __getitem__(self, rows: range) -> csr_array:
        starts = self.starts[rows.start : rows.stop + 1]
        entries = slice(starts[0], starts[-1])
        parts = self.values[entries], self.words[entries], starts - starts[0]
        return csr_array(parts, (len(rows), self.width))

    def words_of(self, rows: range) -> Ints:
        return self.words[self.starts[rows.start] : self.starts[rows.stop]]

    def frequencies(self, rows: range) -> Ints:
        """[words]: how many of these articles have each."""
        return np.bincount(self.words_of(rows), minlength=self.width)


@dataclass(frozen=True)
class Period:
    sources: Collection
    targets: Collection
    first_day: int
    last_day: int
    window_days: int | None
    """None when dates play no part."""
    known: KnownSources
    share: slice = field(default_factory=lambda: slice(None))
    """Which of each day's targets to pair. The others still count towards the idf."""


class Pool:
    def __init__(self, period: Period) -> None:
        reach = period.window_days or 0
        self.sources = period.sources.read(period.first_day - reach, period.last_day + reach)
        self.targets = period.targets.read(period.first_day, period.last_day)
        parts = [self.sources.counts, self.targets.counts, period.known.counts]
        joint = stack(parts)
        self.vocabulary = joint.vocabulary
        """[words]: their hashes, sorted."""
        starts, values = offsets(joint.row_lengths).astype(np.int32), joint.counts.astype(float)
        self.source_counts, self.target_counts, self._known_counts = (
            Counts(starts[first:], joint.words, values, max(1, len(joint.vocabulary)))
            for first in offsets([len(part.row_lengths) for part in parts])[:-1]
        )
        self._known = period.known.articles
        self._known_rows = {target: row for row, target in enumerate(self._known)}

    @cached_property
    def rare_words(self) -> RareWords:
        """The index of the sources."""
        return RareWords(self.source_counts[range(len(self.sources.ids))])

    def known_source(self, target_row: int) -> tuple[Article, csr_array] | None:
        """The source that the user gave for a target, and its counts as [1, words]."""
        target = self.targets.ids[target_row]
        if (row := self._known_rows.get(target)) is None:
            return None
        return self._known[target], self._known_counts[range(row, row + 1)]


TARGETS_AT_ONCE = 32
_DIGITS = 6


@dataclass(frozen=True)
class Sources:
    """Some of a pool's sources. Each is a column of a window's tables."""

    rows: Ints
    """[sources]: their rows in the pool."""
    counts: csr_array
    """[sources, words]"""
    norms: Floats
    """[sources]: the lengths of their tf-idf vectors."""

    def __getitem__(self, columns: Ints) -> "Sources":
        return Sources(self.rows[columns], self.counts[columns], self.norms[columns])


@dataclass(frozen=True)
class Window:
    pool: Pool
    reach: range
    """The rows of all the sources that are near enough in time. It may be empty."""
    sources: Sources
    """Those of them that the targets are compared with."""
    target_rows: range
    target_counts: csr_array
    """[targets, words]"""
    idf: Floats
    """[words]: scikit-learn's default, over the day's targets and the sources within reach."""
    dated: bool

    def among(self, rows: Ints) -> "Window":
        """The same with only these sources, whose scores stay as they were."""
        return replace(self, sources=self.sources[rows - self.reach.start])

    def delays(self) -> Ints:
        """[sources]: days from each to the targets; zeros without dates."""
        day = self.pool.targets.days[self.target_rows.start]
        return np.asarray((day - self.pool.sources.days[self.sources.rows]) * self.dated)

    def cosines(self) -> Floats:
        """[targets, sources], of tf-idf vectors."""
        words, sources, targets = self._target_words
        products = (sources @ (targets * np.square(self.idf[words, None]))).T
        norms = np.outer(_norms(self.target_counts, self.idf), self.sources.norms)
        return np.asarray(products / norms).round(_DIGITS)

    def coverages(self) -> Floats:
        """[targets, sources]: the share of the idf of the target's words that the source has."""
        words, sources, targets = self._target_words
        weights = (targets > 0) * self.idf[words, None]
        covered: Floats = (_with_values(sources, np.ones(sources.nnz)) @ weights).T
        return np.asarray(covered / np.maximum(weights.sum(axis=0), 1)[:, None])

    def best(self, scores: Floats, count: int) -> Ints:
        """[targets, count]: the top columns. Ties go to the nearer date, then the lower id."""
        preference = np.abs(self.delays()) << 28 | self.pool.sources.id_ranks[self.sources.rows]
        keys = preference - (np.rint(scores * 10**_DIGITS).astype(np.int64) << 40)
        count = min(count, keys.shape[1])
        top = np.argpartition(keys, count - 1, axis=1)[:, :count]
        return np.take_along_axis(top, np.argsort(np.take_along_axis(keys, top, 1), axis=1), 1)

    def known_pair(self, row: int) -> Pair | None:
        """The pair that the user gave for this row's target, with its cosine in this window."""
        if not (known := self.pool.known_source(row)):
            return None
        source, counts = known
        alone = replace(self, sources=Sources(np.zeros(1, int), counts, _norms(counts, self.idf)))
        cosine = float(alone.cosines()[row - self.target_rows.start, 0])
        pair = candidate_pair(source, self.pool.targets[row], [Candidate(source.id, cosine)])
        return replace(pair, known=True)

    @cached_property
    def _target_words(self) -> tuple[Ints, csr_array, Floats]:
        """The targets' words, and their counts as [sources, words] and [words, targets].

        No other word adds to a product, and these are few enough for a dense table.
        """
        sources, targets = self.sources.counts, self.target_counts
        words, places = np.unique(targets.indices, return_inverse=True)
        dense = np.zeros((len(words), targets.shape[0]))
        dense[places, owners(np.diff(targets.indptr))] = targets.data
        position = np.full(len(self.idf), -1, np.int32)
        position[words] = np.arange(len(words))
        columns = position.take(sources.indices)
        kept = np.flatnonzero(columns >= 0)
        starts = np.searchsorted(kept, sources.indptr).astype(np.int32)
        shape = sources.shape[0], len(words)
        return words, csr_array((sources.data[kept], columns[kept], starts), shape), dense


def windows(period: Period) -> Iterator[Window]:
    pool = Pool(period)
    # The sources' document frequencies slide along with the window.
    previous, source_frequencies = range(0), pool.source_counts.frequencies(range(0))
    for day_rows, reach in _days(pool, period.window_days):
        source_frequencies += pool.source_counts.frequencies(range(previous.stop, reach.stop))
        source_frequencies -= pool.source_counts.frequencies(range(previous.start, reach.start))
        previous = reach
        size = len(reach) + len(day_rows)
        idf_by_frequency = np.log((1 + size) / (1 + np.arange(size + 1))) + 1
        idf = idf_by_frequency[source_frequencies + pool.target_counts.frequencies(day_rows)]
        counts = pool.source_counts[reach]
        sources = Sources(np.arange(reach.start, reach.stop), counts, _norms(counts, idf))
        day_rows = day_rows[period.share]
        for first in range(0, len(day_rows), TARGETS_AT_ONCE):
            rows = day_rows[first : first + TARGETS_AT_ONCE]
            dated = period.window_days is not None
            yield Window(pool, reach, sources, rows, pool.target_counts[rows], idf, dated)


def _days(pool: Pool, reach: int | None) -> Iterator[tuple[range, range]]:
    """The rows of each day's targets, and of the sources within reach."""
    sources, targets = pool.sources, pool.targets
    if reach is None:
        yield range(len(targets.ids)), range(len(sources.ids))
        return
    for day in np.unique(targets.days):
        yield (
            range(*np.searchsorted(targets.days, [day, day + 1])),
            range(*np.searchsorted(sources.days, [day - reach, day + reach + 1])),
        )


def _norms(counts: csr_array, idf: Floats) -> Floats:
    squares = _with_values(counts, np.square(counts.data)) @ np.square(idf)
    return np.asarray(np.sqrt(np.where(squares > 0, squares, 1)))


def _with_values(matrix: csr_array, values: Floats) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
