"""What several link features need to know about each pair of a source and a target sentence.

Such a pair is a cell of a `Grid`. Arrays have one value per cell unless they say otherwise.
"""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Flags, Floats
from corpus_builder.records import Pair
from corpus_builder.refined.linking.wording import KINDS, Wording
from corpus_builder.refined.model import Lexicon
from corpus_builder.refined.overlap import Grid, Matches, root_share

_DILUTION = 0.375
_SCORED_KINDS = ("kanji", "bigram", "paraphrase", "reading")
_ENDING_LENGTH = 16


class Cells:
    """The cells of a batch of pairs, with a first score for each from the texts alone.

    The score is a fixed mix of how much of the target and of the source the two sentences share.
    Only cells that score near the best of their row or column are *plausible*, and only those are
    shown to the networks.
    """

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon, respell: bool = True) -> None:
        """Compare the sentences. With `respell`, each quantity first gets one spelling."""
        self.grid = grid = Grid([(len(p.source.sentences), len(p.target.sentences)) for p in pairs])
        self._wording = wording = Wording(pairs, grid, lexicon, respell)
        self._matches: dict[str, Matches] = {}
        self._patterns: dict[str, Floats] = {}
        self.features: dict[str, Floats] = {}
        """[plausible cells] each: the text features so far, which later rounds use again."""
        self.lengths = np.log1p([len(text) for text in wording.texts])  # [texts]
        self.commas = np.log1p([text.count("、") for text in wording.texts])  # [texts]

        of_target = of_source = np.zeros(grid.size)
        for matches in map(self.matches, _SCORED_KINDS):
            weight = matches.weight
            of_target = of_target + root_share(weight, matches.target.total) / len(_SCORED_KINDS)
            of_source = of_source + root_share(weight, matches.source.total) / len(_SCORED_KINDS)
        first_wins_ties = 1 - 1e-9 * (grid.row + grid.column)
        self.score: Floats = of_target**0.7 * of_source**0.3 * first_wins_ties
        self.by_best_source = self.score / (grid.columns.best(self.score) + 0.01)
        self.by_best_target = self.score / (grid.rows.best(self.score) + 0.01)
        self.plausible = np.flatnonzero((self.by_best_source > 0.35) | (self.by_best_target > 0.7))

    def matches(self, kind: str) -> Matches:
        """Return the matches of one kind of term, which are computed only once."""
        if kind not in self._matches:
            self._matches[kind] = Matches.of(self.grid, KINDS[kind](self._wording), _DILUTION)
        return self._matches[kind]

    def share_content(self) -> Flags:
        """Tell whether the sentences share a kanji, a word or three sounds, not just letters."""
        shared = [self.matches(kind).weight > 0 for kind in ("kanji", "paraphrase", "reading")]
        return np.asarray(np.any(shared, axis=0))

    def contains(self, pattern: str) -> Floats:
        """Return [texts]: 1 where a sentence has the regular expression, else 0.

        A pattern that ends in $ is sought in the sentence's last 16 characters only.
        """
        if pattern not in self._patterns:
            texts = self._wording.texts
            if pattern.endswith("$"):
                texts = [text[-_ENDING_LENGTH:] for text in texts]
            found = map(re.compile(pattern).search, texts)
            self._patterns[pattern] = np.fromiter(map(bool, found), float)
        return self._patterns[pattern]

    def of_source(self, by_text: Floats) -> Floats:
        """Turn [texts] into the value of each cell's source sentence."""
        return by_text.take(self.grid.rows.text)

    def of_target(self, by_text: Floats) -> Floats:
        """Turn [texts] into the value of each cell's target sentence."""
        return by_text.take(self.grid.columns.text)


class LinkProbabilities:
    """Each cell's probability of being a link after one round, and what follows from it."""

    def __init__(self, cells: Cells, links: Floats) -> None:
        self.cells, self.grid, self.links = cells, cells.grid, links
        self.density = self.grid.pair_mean(links)

    @property
    def other_sources(self) -> Floats:
        """Return the expected number of other sources that the cell's target has."""
        return self.grid.columns.total(self.links) - self.links

    @property
    def other_targets(self) -> Floats:
        """Return the expected number of other targets that the cell's source has."""
        return self.grid.rows.total(self.links) - self.links

    @cached_property
    def crossings(self) -> Floats:
        """Return the expected number of links that the cell's link would cross."""
        grid, left = self.grid, self.grid.left(self.links)
        below_left = grid.columns.total(left) - grid.above(left) - left
        return np.maximum(grid.above(self.other_targets - left) + below_left, 0)

    @cached_property
    def best(self) -> "LinkProbabilities":
        """Return the probabilities with only the likeliest source of each target kept."""
        is_best = self.links == self.grid.columns.best(self.links)
        return LinkProbabilities(self.cells, self.links * is_best)

    def typical(self, values: Floats) -> Floats:
        """Return the mean value over the pair's links, up to 2. It shows how its rewriter works."""
        return np.minimum(self.grid.pair_mean(self.links * values) / (self.density + 1e-3), 2)

    def is_linked(self, right: int) -> Floats:
        """Return how likely the target this far to the right is to have a source."""
        return np.minimum(self.grid.shifted(self.grid.columns.total(self.links), 0, right), 1)

    def rows_past(self, right: int) -> Floats:
        """Return how far the source lies below the source of the target this far to the right."""
        grid = self.grid
        rows = grid.columns.total(self.links * grid.row) / (grid.columns.total(self.links) + 1e-6)
        return np.asarray(grid.row - grid.shifted(rows, 0, right))
