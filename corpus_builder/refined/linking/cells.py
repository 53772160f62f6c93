"""Every (source, target) cell of a batch of pairs, with what several features need of it.

Every array here has one value per cell of the grid. Each is computed when first asked for.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from corpus_builder.arrays import Flags, Floats
from corpus_builder.records import Pair
from corpus_builder.refined.linking.wording import KINDS, Wording
from corpus_builder.refined.model import Lexicon
from corpus_builder.refined.overlap import Grid, Matches, Side

SideName = Literal["source", "target"]

_DILUTION = 0.375
_SCORED_KINDS = ("kanji", "bigram", "paraphrase", "reading")


class Cells:
    """What the texts alone say."""

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon, respell: bool = True) -> None:
        """Models of format 1 read figures as they are written; later ones `respell` them."""
        self.grid = grid = Grid([(len(p.source.sentences), len(p.target.sentences)) for p in pairs])
        self._wording = Wording(pairs, grid, lexicon, respell)
        self._matches: dict[str, Matches] = {}
        self._new: dict[tuple[str, SideName], Floats] = {}
        self._patterns: dict[str, Floats] = {}
        self.features: dict[str, Floats] = {}
        """The features computed so far, of the plausible cells only. Later rounds use them too."""

        scored = list(map(self.matches, _SCORED_KINDS))
        of_target = np.mean([share(m.weight, m.target.total) for m in scored], axis=0)
        of_source = np.mean([share(m.weight, m.source.total) for m in scored], axis=0)
        first_wins_ties = 1 - 1e-9 * (grid.row + grid.column)
        self.score: Floats = of_target**0.7 * of_source**0.3 * first_wins_ties
        self.by_best_source = self.score / (grid.columns.best(self.score) + 0.01)
        self.by_best_target = self.score / (grid.rows.best(self.score) + 0.01)
        self.plausible = np.flatnonzero((self.by_best_source > 0.35) | (self.by_best_target > 0.7))
        """The indices of the cells that are worth judging."""

    def matches(self, kind: str) -> Matches:
        if kind not in self._matches:
            self._matches[kind] = Matches(self.grid, KINDS[kind](self._wording), _DILUTION)
        return self._matches[kind]

    def side(self, kind: str, side: SideName) -> Side:
        return self.matches(kind).source if side == "source" else self.matches(kind).target

    def new(self, kind: str, side: SideName) -> Floats:
        """The weight that the cell explains of one sentence, and no better partner of it does."""
        if (kind, side) not in self._new:
            new = self.matches(kind).unexplained_by_better(self.side(kind, side), self.score)
            self._new[kind, side] = new
        return self._new[kind, side]

    def share_content(self) -> Flags:
        """Whether the sentences share a kanji, a word or three sounds, not just stray letters."""
        weights = [self.matches(kind).weight for kind in ("kanji", "paraphrase", "reading")]
        return np.asarray(np.any(weights, axis=0))

    def length(self, side: SideName) -> Floats:
        return self._of_side(np.log1p([len(text) for text in self._wording.texts]), side)

    def commas(self, side: SideName) -> Floats:
        return self._of_side(np.log1p([text.count("、") for text in self._wording.texts]), side)

    def has(self, pattern: str, side: SideName) -> Floats:
        """1 where the sentence contains the regular expression."""
        if pattern not in self._patterns:
            found = map(re.compile(pattern).search, self._wording.texts)
            self._patterns[pattern] = np.array(list(map(bool, found)), float)
        return self._of_side(self._patterns[pattern], side)

    def _of_side(self, per_text: Floats, side: SideName) -> Floats:
        return per_text[(self.grid.rows if side == "source" else self.grid.columns).text]


class LinkProbabilities:
    """What follows from `links`, each cell's probability in the previous round."""

    def __init__(self, cells: Cells, links: Floats) -> None:
        self.cells, self.grid, self.links = cells, cells.grid, links
        self._left: dict[tuple[str, SideName], Floats] = {}
        self.other_sources = self.grid.columns.total(links) - links
        self.other_targets = self.grid.rows.total(links) - links
        self.density = self.grid.pair_mean(links)

    def left(self, kind: str, side: SideName) -> Floats:
        """The weight that the cell explains of one sentence, and its other links do not."""
        if (kind, side) not in self._left:
            matches, seen_from = self.cells.matches(kind), self.cells.side(kind, side)
            self._left[kind, side] = matches.unexplained_by_others(seen_from, self.links)
        return self._left[kind, side]

    @cached_property
    def crossings(self) -> Floats:
        """The expected number of links that this one would cross."""
        grid, left = self.grid, self.grid.left(self.links)
        below_left = grid.columns.total(left) - grid.above(left) - left
        return np.maximum(grid.above(self.other_targets - left) + below_left, 0)

    @cached_property
    def best(self) -> "LinkProbabilities":
        """The same if each target had only its likeliest source."""
        return LinkProbabilities(
            self.cells, self.links * (self.links == self.grid.columns.best(self.links))
        )

    def habit(self, counts: Floats) -> Floats:
        """The mean of `counts` over the pair's links, which shows how its rewriter works."""
        return np.minimum(self.grid.pair_mean(self.links * counts) / (self.density + 1e-3), 2)

    def is_linked(self, right: int) -> Floats:
        """Whether the target this far to the right has a source."""
        return np.minimum(self.grid.shifted(self.other_sources + self.links, 0, right), 1)

    def rows_past(self, right: int) -> Floats:
        """How far the source lies below that of the target this far to the right."""
        grid = self.grid
        rows = grid.columns.total(self.links * grid.row) / (self.other_sources + self.links + 1e-6)
        return np.asarray(grid.row - grid.shifted(rows, 0, right))


def share(part: Floats, whole: Floats) -> Floats:
    return np.sqrt(part / (whole + 0.5))
