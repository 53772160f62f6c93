"""A period's articles in memory, as word counts over one vocabulary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from corpus_builder.arrays import Floats, Ints, offsets
from corpus_builder.pairing.index.collection import stack
from corpus_builder.pairing.periods import Period
from corpus_builder.pairing.rare_words import RareWords
from corpus_builder.records import Article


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
