"""The terms that source texts share with target texts, for a whole batch of pairs at once.

Every refined feature is built on this. A *cell* is one source text with one target text of the
same pair. The texts are sentences when linking, and whole articles when choosing a source.
Comments give the shapes of arrays in brackets: [cells] is a flat array with a value for each cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, maxima, mix, offsets, owners, ranges, sums
from corpus_builder.text.matching import Terms

_LABEL_BITS = 4
_HIGHEST_LABEL = 2**_LABEL_BITS - 1
_MOST_CELLS_PER_TERM = 2_500  # A term that more cells share says nothing about any of them.


@dataclass(frozen=True)
class Lines:
    """The rows, or the columns, of a grid. Each method takes [cells] and returns [cells]."""

    text: Ints
    """[cells]: the cell's source text for rows, and its target text for columns."""
    text_count: int

    def total(self, values: Floats | Flags) -> Floats:
        """Return the sum of the values in each cell's line."""
        return sums(self.text, values, self.text_count).take(self.text)

    def best(self, values: Floats) -> Floats:
        """Return the highest value in each cell's line. Values must not be negative."""
        return maxima(self.text, values, self.text_count).take(self.text)

    def best_other(self, values: Floats) -> Floats:
        """Return the highest value among the other cells in each cell's line."""
        best = self.best(values)
        is_best = values == best
        alone = is_best & (self.total(is_best) == 1)
        return np.where(alone, self.best(values * ~is_best), best)


class Grid:
    """The cells of a batch of pairs, laid out in one flat array.

    Each pair is a matrix with a row for each source text and a column for each target text. The
    matrices follow one another, row by row. Texts are numbered through the whole batch, with each
    pair's sources before its targets.
    """

    def __init__(self, shapes: Sequence[tuple[int, int]]) -> None:
        """Lay out pairs that have these numbers of source and target texts."""
        self._shapes = shapes
        sizes = np.array(shapes, np.int64).reshape(-1, 2)
        heights, widths = sizes.T
        self._cell_starts = offsets(heights * widths)

        # These are [cells].
        self.pair = owners(heights * widths)
        self.size = len(self.pair)
        self.height, self.width = sizes.T.astype(np.int32).take(self.pair, axis=1)
        self.row, self.column = np.divmod(ranges(0, heights * widths).astype(np.int32), self.width)

        # These are [texts]. A source's and a target's `cell_part` add up to their cell's index.
        self.text_pair = owners(heights + widths)
        self.text_count, self.text_starts = len(self.text_pair), offsets(heights + widths)
        self.is_target = owners(sizes.ravel()) % 2 == 1
        place = ranges(0, sizes.ravel())
        row_start = self._cell_starts[self.text_pair] + place * widths[self.text_pair]
        self.cell_part = np.where(self.is_target, place, row_start)

        first_text = self.text_starts[self.pair]
        self.rows = Lines(first_text + self.row, self.text_count)
        self.columns = Lines(first_text + self.height + self.column, self.text_count)

    def shifted(self, values: Floats, down: int, right: int) -> Floats:
        """Return the value of each cell's neighbour at this offset, or 0 outside the pair."""
        row, column = self.row + down, self.column + right
        inside = (row >= 0) & (row < self.height) & (column >= 0) & (column < self.width)
        neighbours = np.arange(self.size) + down * self.width + right
        return np.asarray(inside * values.take(neighbours, mode="clip"))

    def pair_mean(self, values: Floats) -> Floats:
        """Return the mean value in each cell's pair."""
        return np.asarray(sums(self.pair, values)[self.pair] / (self.height * self.width))

    def left(self, values: Floats) -> Floats:
        """Return the sum of the values before each cell in its row."""
        before = np.cumsum(values) - values
        return before - before[np.arange(self.size) - self.column]

    def above(self, values: Floats) -> Floats:
        """Return the sum of the values before each cell in its column."""
        transposed = self._cell_starts[self.pair] + self.column * self.height + self.row
        ordered = np.empty(self.size)
        ordered[transposed] = values
        before = np.cumsum(ordered) - ordered
        return np.asarray(before[transposed] - before[transposed - self.row])

    def split(self, values: Floats) -> list[Floats]:
        """Turn [cells] into a matrix of [sources, targets] for each pair."""
        parts = zip(self._cell_starts.tolist(), self._shapes, strict=False)
        return [values[at:][: rows * width].reshape(rows, width) for at, (rows, width) in parts]


class TermTable:
    """Which texts of each pair have each term, and so which cells share it.

    An *entry* is one term in one text, and a *match* is one term in one cell. Terms that occur in
    exactly the same texts are interchangeable, as most of a sentence's bigrams are. One of them
    stands for all, which makes every later step several times faster.
    """

    def __init__(self, grid: Grid, terms: Terms, labels: Ints) -> None:
        """Index terms that each have a label from 0 to 15. An entry keeps its highest label."""
        self.grid = grid
        codes, lengths, copies = _representative_terms(grid, terms, labels)
        term, text = owners(lengths), codes >> _LABEL_BITS
        kept = np.flatnonzero(np.diff(term * grid.text_count + text, append=-1))
        term, text = term.take(kept), text.take(kept)
        is_target = grid.is_target.take(text)
        counts = np.bincount(term)  # [terms], like the next three.
        in_targets = np.bincount(term, is_target).astype(np.int64)
        in_sources = counts - in_targets
        cells = in_sources * in_targets

        # These are [entries]. The entries of a term are adjacent, with its sources first.
        self.text, self.label = text, codes.take(kept) & _HIGHEST_LABEL
        self.copies = copies.take(term)
        self.in_sources, self.in_targets = in_sources.take(term), in_targets.take(term)
        self.is_shared = ((cells > 0) & (cells <= _MOST_CELLS_PER_TERM)).take(term)

        # These are [matches]: each target entry of a shared term with each of its source entries.
        targets = np.flatnonzero(is_target & self.is_shared)
        partners = self.in_sources.take(targets)
        self.target_entry = targets.repeat(partners)
        self.source_entry = ranges(offsets(counts).take(term.take(targets)), partners)
        cell_part = grid.cell_part.take(text)
        self.cell = cell_part.take(self.source_entry) + cell_part.take(self.target_entry)


@dataclass(frozen=True)
class MatchSide:
    """The matches of one kind of term, seen from the sources or from the targets."""

    entries: Ints
    """[matches]: the entry on this side."""
    lines: Lines
    total_by_text: Floats
    shared_by_text: Floats

    @property
    def total(self) -> Floats:
        """Return [cells]: the weight of all the terms of the cell's text on this side."""
        return self.total_by_text.take(self.lines.text)

    @property
    def shared(self) -> Floats:
        """Return [cells]: the part of `total` that some text on the other side has too."""
        return self.shared_by_text.take(self.lines.text)


class Matches:
    """The weight of the terms that the two texts of each cell share."""

    def __init__(self, table: TermTable, weights: Floats | Flags | float) -> None:
        """Weigh a table's entries. A match has the lower weight of its two entries."""
        grid, weights = table.grid, weights * table.copies
        total = sums(table.text, weights, grid.text_count)
        shared = sums(table.text, weights * table.is_shared, grid.text_count)
        self.source = MatchSide(table.source_entry, grid.rows, total, shared)
        self.target = MatchSide(table.target_entry, grid.columns, total, shared)
        self._cell_count, self._entry_count, self._cells = grid.size, len(weights), table.cell
        self._weights = np.minimum(weights[table.source_entry], weights[table.target_entry])

    @classmethod
    def of(cls, grid: Grid, terms: Terms, dilution: float = 0.0) -> "Matches":
        """Match terms by their own weights, which are rounded to fifteenths.

        A term's weight is divided by the number of cells that share it, to the power `dilution`.
        That stands in for idf, and depends on the pair alone.
        """
        table = TermTable(grid, terms, (terms.weights * _HIGHEST_LABEL + 0.5).astype(np.int64))
        most = max(table.in_sources.max(initial=0), table.in_targets.max(initial=0))
        factors = np.maximum(np.arange(most + 1), 1) ** -dilution
        diluted = factors.take(table.in_sources) * factors.take(table.in_targets)
        return cls(table, table.label / _HIGHEST_LABEL * diluted)

    @property
    def weight(self) -> Floats:
        """Return [cells]: the shared weight. It is not stored, since a pair may be very long."""
        return self._per_cell(self._weights)

    def unexplained_by_better(self, side: MatchSide, scores: Floats) -> Floats:
        """Return [cells]: the shared weight that no higher-scoring cell of the same text has."""
        score = scores.take(self._cells)
        best = maxima(side.entries, score, self._entry_count)
        return self._per_cell(self._weights * (score >= best.take(side.entries)))

    def unexplained_by_others(self, side: MatchSide, probabilities: Floats) -> Floats:
        """Return [cells]: the shared weight expected to be left by the text's other links."""
        unlinked = 1 - 0.999 * probabilities
        logs = sums(side.entries, np.log(unlinked).take(self._cells), self._entry_count)
        return self._per_cell(self._weights * np.exp(logs).take(side.entries)) / unlinked

    def added(self, ranks: Ints, cells: Ints, rivals: Ints) -> Floats:
        """Return for each of `cells` the shared weight that its rival for the same target lacks.

        `ranks` is [cells]. It numbers the rival cells of each target from 0, and is -1 elsewhere.
        """
        count = ranks.max(initial=0) + 1
        kept = np.flatnonzero((ranks >= 0).take(self._cells))
        entries, kept_cells = self.target.entries.take(kept), self._cells.take(kept)
        lacks = np.ones((count, self._entry_count), bool)
        lacks[ranks.take(kept_cells), entries] = False
        weights, added = self._weights.take(kept), np.zeros(cells.shape)
        for rank, lacking in enumerate(lacks.take(entries, axis=1)):
            beyond_rank = sums(kept_cells, weights * lacking, self._cell_count)
            added += beyond_rank.take(cells) * (ranks.take(rivals) == rank)
        return added

    def _per_cell(self, weights: Floats) -> Floats:
        return sums(self._cells, weights, self._cell_count)


def root_share(part: Floats, whole: Floats, smoothing: float = 0.5) -> Floats:
    """Return the square root of a share, which is smoothed so that short texts score less."""
    return np.sqrt(part / (whole + smoothing))


def _representative_terms(grid: Grid, terms: Terms, labels: Ints) -> tuple[Ints, Ints, Floats]:
    """Keep one of each set of terms that occur in the same texts with the same labels.

    Return their occurrences as a ragged array of sorted codes, each of which packs a text and a
    label; the lengths of its runs; and how many terms each run stands for.
    """
    bits = grid.text_count.bit_length() + _LABEL_BITS
    # Each pair adds its own number to the hash, so that pairs have no terms in common.
    by_text = grid.text_pair << bits | np.arange(grid.text_count) << _LABEL_BITS
    pairs = terms.texts.searchsorted(grid.text_starts).tolist()
    codes, bounds = _group_by_hash(terms.hashes, by_text.take(terms.texts) + labels, bits, pairs)
    signatures = np.diff(offsets(_code_hashes(bits).take(codes)).take(bounds))
    count = len(signatures)
    order, groups = _group_by_hash(signatures, np.arange(count), count.bit_length(), [0, count])
    chosen = order.take(groups[:-1])
    starts = bounds.take(chosen)
    lengths = bounds.take(chosen + 1) - starts
    return codes.take(ranges(starts, lengths)), lengths, np.diff(groups).astype(float)


def _group_by_hash(hashes: Ints, values: Ints, bits: int, parts: list[int]) -> tuple[Ints, Ints]:
    """Sort values of `bits` bits by their hashes, and also return the offsets of the groups.

    The values replace the hashes' low bits, since one plain sort is much faster than `argsort`.
    Each range between the offsets in `parts` is sorted apart, which is faster again.
    """
    keys = hashes.view(np.int64) & -(1 << bits)
    keys += values
    for start, stop in pairwise(parts):
        keys[start:stop].sort()
    sorted_hashes = keys >> bits
    is_bound = np.ones(len(keys) + 1, bool)
    np.not_equal(sorted_hashes[1:], sorted_hashes[:-1], out=is_bound[1:-1])
    keys &= (1 << bits) - 1
    return keys, np.flatnonzero(is_bound)


@cache
def _code_hashes(bits: int) -> Ints:
    """Return a hash for every code. Without the offset, `mix(2x)` would often be `2 mix(x)`."""
    return mix(np.arange(1 << bits) + 0x2545F4914F6CDD1D).view(np.int64)
