"""Windows: each day's targets with the sources around that day, compared by tf-idf.

A target's result depends on its window alone. To avoid reading an article once for every window,
the calendar is cut into periods of some weeks, whose articles are loaded together into a `Pool`.
A *row* is an article's index in the pool, where each side is sorted by day and id.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from corpus_builder.arrays import Floats, Ints, concatenated, offsets, ranges, sums, top_places
from corpus_builder.pairing.collection import Articles, Collection
from corpus_builder.pairing.selection import RUNNERS_UP, candidate_pair
from corpus_builder.pairing.words import COUNT_BITS, WordCounts
from corpus_builder.records import Candidate, Pair

_DIGITS = 6
_MOST_POSTINGS = 10_000


@dataclass(frozen=True)
class Period:
    """The targets of some weeks and the sources around them: one task for a worker process."""

    sources: Collection
    targets: Collection
    first_day: int
    last_day: int
    window_days: int | None
    """None when dates play no part. All the articles then make one window."""
    known: Mapping[str, str]
    """The source ids that the user gave, by target id. These sources may be of any day."""
    part: slice = field(default_factory=lambda: slice(None))
    """Which of the targets to pair. The others still count towards the idf."""


class Pool:
    """A period's articles in memory, as word counts over one vocabulary."""

    def __init__(self, period: Period) -> None:
        reach = period.window_days or 0
        self.dated = period.window_days is not None
        self.known = period.known
        sides = [
            period.sources.read(period.first_day - reach, period.last_day + reach),
            period.targets.read(period.first_day, period.last_day),
            period.sources.find(period.known.values()),
        ]
        joint = WordCounts.stack([side.counts for side in sides])
        bounds = offsets([len(side.ids) for side in sides])
        self.sources, self.targets, self.known_sources = (
            replace(side, counts=joint.take(range(start, stop)))
            for side, start, stop in zip(sides, bounds, bounds[1:], strict=False)
        )
        self.postings = self.sources.counts.postings()
        self.word_starts = offsets(self.sources.counts.frequencies())


@dataclass(frozen=True)
class Sources:
    """Some sources that targets are compared with, as an inverted index.

    A *posting* is one word in one source. Scores have one entry for each of the sources.
    """

    articles: Articles
    rows: Ints
    """[sources]: their rows among the articles."""
    norms: Floats
    """[sources]: the lengths of their tf-idf vectors."""
    postings: Ints
    """The source and the count of each posting, packed as `WordCounts.postings` gives them."""
    first: int
    """The number by which the postings know the first of these sources."""
    starts: Ints
    stops: Ints
    """[words], like `starts`: the range of each word's postings in these sources."""


class Similarities:
    """The tf-idf similarities of one target with some sources."""

    def __init__(self, window: "Window", target_row: int, sources: Sources) -> None:
        words, self._counts = window.pool.targets.counts.row(target_row)
        self._sources, self._idf = sources, window.idf.take(words)
        starts, stops = sources.starts.take(words), sources.stops.take(words)
        runs = map(slice, starts.tolist(), stops.tolist())
        postings = concatenated([sources.postings[run] for run in runs], np.int64)
        self._lengths, self._source_counts = stops - starts, postings & (1 << COUNT_BITS) - 1
        self._places = (postings >> COUNT_BITS) - sources.first

    def cosines(self) -> Floats:
        """Return the cosine with each source."""
        weights = self._idf * self._counts
        products = self._total((weights * self._idf).repeat(self._lengths) * self._source_counts)
        return (products / (self._sources.norms * (np.sqrt(weights @ weights) or 1))).round(_DIGITS)

    def coverages(self) -> Floats:
        """Return for each source its share of the idf weight of the target's words."""
        return np.asarray(self._total(self._idf.repeat(self._lengths)) / max(self._idf.sum(), 1))

    def _total(self, by_posting: Floats) -> Floats:
        return sums(self._places, by_posting, len(self._sources.rows))


@dataclass(frozen=True)
class Window:
    """One day's targets, and the sources that are near enough in time. There may be none."""

    pool: Pool
    target_rows: range
    sources: Sources
    idf: Floats
    """[words]: scikit-learn's default idf over the day's targets and these sources."""

    def among(self, articles: Articles, rows: Ints) -> Sources:
        """Index only these rows of the articles. They score the same as in the whole window."""
        chosen = articles.counts.take(rows)
        bounds, norms = offsets(chosen.frequencies()), chosen.norms(self.idf)
        return Sources(articles, rows, norms, chosen.postings(), 0, bounds[:-1], bounds[1:])

    def search_rarest(self, words: Ints) -> Floats:
        """Return for each source the idf weight of the given words that it has, approximately.

        Words are taken from the rarest on until about 10,000 postings are reached, so common
        words never make a large collection slow.
        """
        sources, first = self.sources, self.pool.word_starts[words]
        in_pool = self.pool.word_starts[words + 1] - first
        order = in_pool.argsort(kind="stable")
        taken = order[offsets(in_pool[order])[:-1] < _MOST_POSTINGS]
        words, limits = words[taken], first[taken] + _MOST_POSTINGS
        lengths = (np.minimum(sources.stops[words], limits) - sources.starts[words]).clip(0)
        postings = sources.postings.take(ranges(sources.starts[words], lengths))
        places = (postings >> COUNT_BITS) - sources.first
        return sums(places, self.idf[words].repeat(lengths), len(sources.rows))

    def delays(self, sources: Sources, places: Ints) -> Ints:
        """Return the days from some of the sources to the targets, or zeros without dates."""
        day = self.pool.targets.days[self.target_rows.start]
        return np.asarray((day - sources.articles.days[sources.rows[places]]) * self.pool.dated)

    def best(self, scores: Floats, sources: Sources, count: int) -> Ints:
        """Return the places of the top scores. Ties go to the nearer date, then the lower id."""
        steps = np.rint(scores * 10**_DIGITS)
        places = top_places(steps, count)
        id_ranks = sources.articles.id_ranks[sources.rows[places]]
        keys = id_ranks, abs(self.delays(sources, places)), -steps[places]
        return places[np.lexsort(keys)[:count]]

    def most_similar(self, target_row: int, sources: Sources) -> Pair:
        """Pair a target with the one of some sources that has the highest cosine."""
        cosines = Similarities(self, target_row, sources).cosines()
        best = self.best(cosines, sources, 1 + RUNNERS_UP)
        articles, rows = sources.articles, sources.rows[best]
        ranking = list(map(Candidate, (articles.ids[row] for row in rows), cosines[best].tolist()))
        return candidate_pair(articles[rows[0]], self.pool.targets[target_row], ranking)

    def known_pair(self, target_row: int) -> Pair | None:
        """Return the pair that the user gave for a target, with its cosine in this window."""
        pool = self.pool
        if pool.targets.ids[target_row] not in pool.known:
            return None
        row = pool.known_sources.rows[pool.known[pool.targets.ids[target_row]]]
        alone = self.among(pool.known_sources, np.array([row]))
        return replace(self.most_similar(target_row, alone), known=True)


def windows(period: Period) -> Iterator[Window]:
    """Yield a window for each day of a period that has targets."""
    pool, reach = Pool(period), period.window_days or 0
    counts, part = pool.sources.counts, range(len(pool.targets.ids))[period.part]
    # Where dates play no part, every article counts as one of day 0.
    source_days, target_days = pool.sources.days * pool.dated, pool.targets.days * pool.dated
    # Each word's range of postings slides along with the window.
    previous, starts, stops = range(0), pool.word_starts[:-1], pool.word_starts[:-1]
    for day in np.unique(target_days[period.part]):
        of_day = range(*target_days.searchsorted([day, day + 1]))
        near = range(*source_days.searchsorted([day - reach, day + reach + 1]))
        starts = starts + counts.take(range(previous.start, near.start)).frequencies()
        stops = stops + counts.take(range(previous.stop, near.stop)).frequencies()
        previous = near
        size = len(near) + len(of_day)
        idf_by_frequency = np.log((1 + size) / (1 + np.arange(size + 1))) + 1
        idf = idf_by_frequency.take(stops - starts + pool.targets.counts.take(of_day).frequencies())
        rows, norms = np.arange(near.start, near.stop), counts.take(near).norms(idf)
        sources = Sources(pool.sources, rows, norms, pool.postings, near.start, starts, stops)
        wanted = range(max(of_day.start, part.start), min(of_day.stop, part.stop))
        yield Window(pool, wanted, sources, idf)
