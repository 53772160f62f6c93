"""Every (source text, target text) cell of a batch of pairs, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, maxima, offsets, owners, ranges, sums
from corpus_builder.text.matching import Terms


class Lines:
    """The rows or the columns of all pairs. Each method gives one value per cell."""

    def __init__(self, text: Ints, text_count: int) -> None:
        self.text, self._count = text, text_count

    def total(self, values: Floats | Flags) -> Floats:
        return sums(self.text, values, self._count)[self.text]

    def best(self, values: Floats) -> Floats:
        """Values must not be negative."""
        return maxima(self.text, values, self._count)[self.text]

    def best_other(self, values: Floats) -> Floats:
        best = self.best(values)
        is_best = values == best
        alone = is_best & (self.total(is_best) == 1)
        return np.where(alone, self.best(np.where(is_best, 0, values)), best)


class Grid:
    """Texts are numbered through the batch, each pair's sources before its targets."""

    def __init__(self, shapes: Sequence[tuple[int, int]]) -> None:
        sizes = np.array(shapes, np.int64).reshape(-1, 2)
        heights, widths = sizes.T
        self.shapes = shapes
        self.cell_starts = offsets(heights * widths)
        self.text_starts = offsets(heights + widths)
        self.text_pair = owners(heights + widths)
        self.is_target = owners(sizes.ravel()) % 2 == 1
        self.text_count = len(self.text_pair)

        self.pair = owners(heights * widths)
        self.height, self.width = heights[self.pair], widths[self.pair]
        self.size = len(self.pair)
        self.row, self.column = np.divmod(
            np.arange(self.size) - self.cell_starts[self.pair], self.width
        )
        first = self.text_starts[self.pair]
        self.rows = Lines(first + self.row, self.text_count)
        self.columns = Lines(first + self.height + self.column, self.text_count)

        # A source's and a target's shares add up to the index of their cell.
        position, pair = ranges(np.zeros(sizes.size, np.int64), sizes.ravel()), self.text_pair
        row_start = self.cell_starts[pair] + position * widths[pair]
        self.cell_share = np.where(self.is_target, position, row_start)

    def shifted(self, values: Floats, down: int, right: int) -> Floats:
        """The value of the neighbour at this offset, or 0 outside the pair."""
        row, column = self.row + down, self.column + right
        inside = (row >= 0) & (row < self.height) & (column >= 0) & (column < self.width)
        return inside * values.take(np.arange(self.size) + down * self.width + right, mode="clip")

    def pair_mean(self, values: Floats) -> Floats:
        return np.bincount(self.pair, values)[self.pair] / (self.height * self.width)

    def left(self, values: Floats) -> Floats:
        """The sum of the cells before each in its row."""
        before = np.cumsum(values) - values
        return before - before[np.arange(self.size) - self.column]

    def above(self, values: Floats) -> Floats:
        """The sum of the cells before each in its column."""
        place = self._place_by_column
        ordered = np.empty(self.size)
        ordered[place] = values
        before = np.cumsum(ordered) - ordered
        return before[place] - before[place - self.row]

    @cached_property
    def _place_by_column(self) -> Ints:
        return np.asarray(self.cell_starts[self.pair] + self.column * self.height + self.row, int)

    def split(self, values: Floats) -> list[Floats]:
        """A matrix of sources by targets for each pair."""
        parts = np.split(values, self.cell_starts[1:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]


# One sortable key holds a term's pair, hash, text and weight, from the highest bits down.
# Pair and text take what they need of the rest.
_HASH_BITS, _WEIGHT_BITS = 34, 4
_WEIGHT_STEPS = 2**_WEIGHT_BITS - 1
_MOST_CELLS_PER_TERM = 2_500  # A term shared by more cells than this says nothing about any.


@dataclass(frozen=True)
class Side:
    """The matches as the sources, or as the targets, see them."""

    entries: Ints
    """For each match, a number for its term and its text on this side."""
    total: Floats
    """For each cell, the weight of all the terms of its text on this side."""
    shared: Floats
    """The part of `total` that occurs anywhere on the other side."""


class Matches:
    """A match is one term in one cell.

    A term's weight is divided by the number of cells that share it, to the power `dilution`.
    This stands in for idf and depends on the pair alone.
    """

    def __init__(self, grid: Grid, terms: Terms, dilution: float = 0.0) -> None:
        text, term, weight = _distinct(grid, terms)
        is_target = grid.is_target[text]
        counts = np.bincount(term)
        in_targets = np.bincount(term[is_target], minlength=len(counts))
        in_sources = counts - in_targets
        diluted = np.maximum(np.arange(counts.max(initial=0) + 1), 1) ** -dilution
        weight *= (diluted[in_sources] * diluted[in_targets])[term]
        total = sums(text, weight, grid.text_count)

        cells = in_sources * in_targets
        is_shared = (cells > 0) & (cells <= _MOST_CELLS_PER_TERM)
        kept = np.flatnonzero(is_shared[term])
        text, weight, is_target = text[kept], weight[kept], is_target[kept]
        counts, in_sources, in_targets = (a[is_shared] for a in (counts, in_sources, in_targets))
        shared = sums(text, weight, grid.text_count)

        # A term's entries are adjacent, sources first. Pair each of its targets with each source.
        partners = np.repeat(in_sources, in_targets)
        target = np.repeat(np.flatnonzero(is_target), partners)
        source = ranges(np.repeat(np.cumsum(counts) - counts, in_targets), partners)
        share = grid.cell_share[text]
        self._cell_count, self._entry_count = grid.size, len(text)
        self._cells = share[source] + share[target]
        self._weights = np.minimum(weight[source], weight[target])
        self.source = Side(source, total[grid.rows.text], shared[grid.rows.text])
        self.target = Side(target, total[grid.columns.text], shared[grid.columns.text])
        self.weight = self._per_cell(self._weights)

    def unexplained_by_better(self, side: Side, scores: Floats) -> Floats:
        """The shared weight that no higher-scoring cell of the same text also has."""
        score = scores[self._cells]
        best = maxima(side.entries, score, self._entry_count)
        return self._per_cell(self._weights * (score >= best[side.entries]))

    def unexplained_by_others(self, side: Side, probabilities: Floats) -> Floats:
        """The shared weight expected to remain once the text's other cells are linked."""
        miss = np.log1p(-0.999 * probabilities)[self._cells]
        all_miss = np.bincount(side.entries, miss, self._entry_count)
        return self._per_cell(self._weights * np.exp(all_miss[side.entries] - miss))

    def added(self, candidates: Ints) -> Floats:
        """Cells by ranks: the shared weight that the target's candidate of each rank lacks.

        `candidates` gives each cell's rank among its target's candidates, or -1.
        """
        ranks = candidates[self._cells]
        kept = np.flatnonzero(ranks >= 0)
        entries, cells = self.target.entries[kept], self._cells[kept]
        lacks = np.ones((candidates.max(initial=0) + 1, self._entry_count), bool)
        lacks[ranks[kept], entries] = False
        weights = self._weights[kept] * lacks[:, entries]
        return np.transpose([sums(cells, row, self._cell_count) for row in weights])

    def _per_cell(self, weights: Floats) -> Floats:
        return sums(self._cells, weights, self._cell_count)


def _distinct(grid: Grid, terms: Terms) -> tuple[Ints, Ints, Floats]:
    """Each term of each text once, at its highest weight, sorted by pair, term and text."""
    pair = grid.text_pair
    text_bits = int(np.diff(grid.text_starts).max(initial=0)).bit_length()
    if len(grid.shapes).bit_length() + _HASH_BITS + text_bits + _WEIGHT_BITS > 63:
        raise OverflowError("too many texts in one batch")
    places = pair << _HASH_BITS + text_bits | np.arange(len(pair)) - grid.text_starts[pair]
    keys = (terms.hashes >> np.uint64(64 - _HASH_BITS)).view(np.int64) << text_bits + _WEIGHT_BITS
    keys |= (places << _WEIGHT_BITS)[terms.texts]
    keys |= (terms.weights * _WEIGHT_STEPS + 0.5).astype(np.int64)
    keys.sort()
    keys = keys[np.diff(keys >> _WEIGHT_BITS, append=-1) != 0]
    weight = (keys & _WEIGHT_STEPS) / _WEIGHT_STEPS
    keys >>= _WEIGHT_BITS
    term_keys = keys >> text_bits
    text = grid.text_starts[term_keys >> _HASH_BITS] + (keys & 2**text_bits - 1)
    return text, np.cumsum(np.diff(term_keys, prepend=-1) != 0) - 1, weight
