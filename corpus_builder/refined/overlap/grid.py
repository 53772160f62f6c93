"""Every (source text, target text) cell of a batch of pairs, as flat arrays."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, maxima, offsets, owners, ranges, sums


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
