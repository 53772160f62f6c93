"""Windows: each day's targets with the sources around that day, compared by tf-idf.

A target's result depends on its window alone. To avoid reading an article once for every window,
the calendar is cut into periods of some weeks, whose articles are loaded together into a `Pool`.
A *row* is an article's index in the pool, where each side is sorted by day and id.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Floats, Ints, offsets, sums
from corpus_builder.pairing.collection import Collection
from corpus_builder.pairing.known import KnownSources
from corpus_builder.pairing.selection import candidate_pair
from corpus_builder.pairing.words import InvertedIndex, WordCounts
from corpus_builder.records import Candidate, Pair

_DIGITS = 6


@dataclass(frozen=True)
class Period:
    """The targets of some weeks and the sources around them: one task for a worker process."""

    sources: Collection
    targets: Collection
    first_day: int
    last_day: int
    window_days: int | None
    """None when dates play no part. All the articles then make one window."""
    known: KnownSources
    part: range | None = None
    """Which of a window's targets to pair, if not all. The others still count towards the idf."""


class Pool:
    """A period's articles in memory, as word counts over one vocabulary."""

    def __init__(self, period: Period) -> None:
        reach = period.window_days or 0
        self.dated = period.window_days is not None
        self.sources = period.sources.read(period.first_day - reach, period.last_day + reach)
        self.targets = period.targets.read(period.first_day, period.last_day)
        self.known = period.known
        parts = [self.sources.counts, self.targets.counts, period.known.counts]
        joint, bounds = WordCounts.stack(parts), offsets(list(map(len, parts)))
        self.source_counts, self.target_counts, self.known_counts = (
            joint.take(rows) for rows in map(range, bounds, bounds[1:])
        )
        self.index = InvertedIndex(self.source_counts)


@dataclass(frozen=True)
class Sources:
    """Some sources that a target is compared with. Scores have one entry for each."""

    rows: Ints
    """Their rows in the pool."""
    index: InvertedIndex
    span: range
    """Their rows in `index`."""
    norms: Floats
    """The lengths of their tf-idf vectors."""


@dataclass(frozen=True)
class Window:
    """One day's targets, and the sources that are near enough in time."""

    pool: Pool
    target_rows: range
    reach: range
    """The rows of the sources. It may be empty."""
    idf: Floats
    """For each word, scikit-learn's default idf over these targets and sources."""

    @cached_property
    def sources(self) -> Sources:
        """Return all the sources within reach."""
        rows, counts = np.arange(self.reach.start, self.reach.stop), self.pool.source_counts
        return Sources(rows, self.pool.index, self.reach, counts.take(self.reach).norms(self.idf))

    def among(self, rows: Ints, counts: WordCounts) -> Sources:
        """Return only these rows of `counts`, with an index of their own."""
        chosen = counts.take(rows)
        return Sources(rows, InvertedIndex(chosen), range(len(rows)), chosen.norms(self.idf))

    def compare(self, target_row: int, sources: Sources) -> tuple[Floats, Floats]:
        """Return the cosine and the coverage of a target with each source.

        Coverage is the share of the idf weight of the target's words that the source has.
        """
        words, counts = self.pool.target_counts.row(target_row)
        idf = self.idf.take(words)
        weights, size = idf * counts, len(sources.span)
        lengths, rows, source_counts = sources.index.postings(words, sources.span)
        products = sums(rows, (weights * idf).repeat(lengths) * source_counts, size)
        cosines = products / (sources.norms * (np.sqrt(weights @ weights) or 1))
        return cosines.round(_DIGITS), sums(rows, idf.repeat(lengths), size) / max(idf.sum(), 1)

    def delays(self, rows: Ints) -> Ints:
        """Return the days from each of these sources to the targets, or zeros without dates."""
        day = self.pool.targets.days[self.target_rows.start]
        return np.asarray((day - self.pool.sources.days[rows]) * self.pool.dated)

    def best(self, scores: Floats, sources: Sources, count: int) -> Ints:
        """Return the places of the top scores. Ties go to the nearer date, then the lower id."""
        steps = np.rint(scores * 10**_DIGITS)
        least = np.partition(steps, -count)[-count] if len(steps) > count else 0
        (places,) = (steps >= least).nonzero()
        rows = sources.rows[places]
        keys = self.pool.sources.id_ranks[rows], abs(self.delays(rows)), -steps[places]
        return places[np.lexsort(keys)[:count]]

    def known_pair(self, target_row: int) -> Pair | None:
        """Return the pair that the user gave for a target, with its cosine in this window."""
        pool = self.pool
        if (row := pool.known.rows.get(pool.targets.ids[target_row])) is None:
            return None
        (cosine,), _ = self.compare(target_row, self.among(np.array([row]), pool.known_counts))
        source = pool.known.articles[row]
        ranking = [Candidate(source.id, float(cosine))]
        return replace(candidate_pair(source, pool.targets[target_row], ranking), known=True)


def windows(period: Period) -> Iterator[Window]:
    """Yield a window for each day of a period that has targets."""
    pool = Pool(period)
    sources, targets = pool.source_counts, pool.target_counts
    # The sources' document frequencies slide along with the window.
    previous, frequencies = range(0), sources.frequencies(range(0))
    for day_rows, reach in _days(pool, period.window_days):
        frequencies += sources.frequencies(range(previous.stop, reach.stop))
        frequencies -= sources.frequencies(range(previous.start, reach.start))
        previous = reach
        size = len(reach) + len(day_rows)
        idf_by_frequency = np.log((1 + size) / (1 + np.arange(size + 1))) + 1
        idf = idf_by_frequency.take(frequencies + targets.frequencies(day_rows))
        yield Window(pool, period.part or day_rows, reach, idf)


def _days(pool: Pool, window_days: int | None) -> Iterator[tuple[range, range]]:
    """Yield the rows of each day's targets, and of the sources within reach of that day."""
    sources, targets = pool.sources, pool.targets
    if window_days is None:
        yield range(len(targets.ids)), range(len(sources.ids))
        return
    for day in np.unique(targets.days):
        yield (
            range(*np.searchsorted(targets.days, [day, day + 1])),
            range(*np.searchsorted(sources.days, [day - window_days, day + window_days + 1])),
        )
