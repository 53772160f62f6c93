"""The terms that each source shares with each target, and which cells explain them."""

from dataclasses import dataclass

import numpy as np

from corpus_builder.arrays import Floats, Ints, maxima, ranges, sums
from corpus_builder.refined.overlap.grid import Grid
from corpus_builder.text.terms import Terms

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
