"""Choose each target's sources as a set, so that two which say the same exclude each other.

A set's logit sums one logit for each of its sources, and a weighted one for each two of them.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

import numpy as np

from corpus_builder.arrays import Floats, Ints, offsets, ranges
from corpus_builder.refined.linking.cells import LinkProbabilities, share
from corpus_builder.refined.linking.features import cell_features
from corpus_builder.refined.linking.wording import KINDS
from corpus_builder.refined.model import Features

_MOST_SOURCES = 6
_LEAST_PROBABILITY = 0.01
_NEARLY_EVEN, _JUST_OVER_EVEN = 0.4, 0.5001


class SourceSets:
    """Each target's few likeliest sources by the last round, best first, and each two of them."""

    def __init__(self, beliefs: LinkProbabilities) -> None:
        self._beliefs = beliefs
        targets, links = beliefs.grid.columns.text, beliefs.links
        likely = np.flatnonzero(links > _LEAST_PROBABILITY)
        likely = likely[np.lexsort((-links[likely], targets[likely]))]
        counts = np.unique(targets[likely], return_counts=True)[1]
        self.sizes: Ints = np.minimum(counts, _MOST_SOURCES)
        """The number of candidates of each target that has any."""
        self.singles = likely[ranges(offsets(counts)[:-1], self.sizes)]
        """The candidates' cells, target by target."""
        ranks = ranges(np.zeros_like(self.sizes), self.sizes)
        self._ranks = np.full(len(links), -1)
        self._ranks[self.singles] = ranks
        self.first = self.singles[ranges(np.arange(len(ranks)) - ranks, ranks)]
        self.second = np.repeat(self.singles, ranks)
        """The cells of each two candidates of a target, in the order 01, 02, 12, 03, ..."""

    def single_features(self, names: Iterable[str]) -> Features:
        return cell_features(names, self._beliefs, self.singles)

    def merge_features(self, names: Sequence[str]) -> Features:
        """What speaks for linking both of two candidates. Names must keep their meaning."""
        features: dict[str, Floats] = {}
        for role, cells in ("first", self.first), ("second", self.second):
            asked = [name.removeprefix(f"{role}'s ") for name in names if name.startswith(role)]
            found = cell_features(asked, self._beliefs, cells)
            features |= {f"{role}'s {name}": values for name, values in found.items()}
        for kind in KINDS.keys() & {name.partition(": ")[0] for name in names}:
            features |= self._gains(kind)
        distance = self._beliefs.grid.row[self.second] - self._beliefs.grid.row[self.first]
        features |= {
            "comes next": (distance == 1) * 1.0,
            "comes just before": (distance == -1) * 1.0,
            "comes later": (distance > 0) * 1.0,
            "distance": np.log(abs(distance)),
        }
        return {name: features[name] for name in names if name in features}

    def merge_weights(self, links: Floats) -> Floats:
        """What each two candidates count for in the sets that `links`, 0 or 1 per cell, choose."""
        sizes = self._beliefs.grid.columns.total(links * (self._ranks >= 0))
        return _merge_weight(links[self.first] * links[self.second], sizes[self.first])

    def probabilities(self, singles: Floats, merges: Floats) -> Floats:
        """Every cell's probability, from the logits of the candidates and of each two."""
        chances, _, normalisers = marginals(self.sizes, singles, merges)
        links = np.minimum(self._beliefs.links, _LEAST_PROBABILITY)
        no_source = np.ones(len(links))
        links[self.singles] = chances * self._beliefs.cells.share_content()[self.singles]
        no_source[self.singles] = np.repeat(np.exp(-normalisers), self.sizes)
        # Two sources that say the same can each fall just short of even. The likelier is linked.
        is_best = links == self._beliefs.grid.columns.best(links)
        deserved = is_best & (links > np.maximum(no_source, _NEARLY_EVEN))
        return np.where(deserved, np.maximum(links, _JUST_OVER_EVEN), links)

    def _gains(self, kind: str) -> dict[str, Floats]:
        """What each of two sources explains of the target that the other does not."""
        matches = self._beliefs.cells.matches(kind)
        added, features = matches.added(self._ranks), {}
        for role, cells, others in (
            ("first", self.first, self.second),
            ("second", self.second, self.first),
        ):
            weight = added[cells, self._ranks[others]]
            features[f"{kind}: weight added by {role}"] = np.log1p(weight)
            features[f"{kind}: share added by {role}"] = share(weight, matches.target.total[cells])
            rest = np.maximum(matches.target.total[cells] - matches.weight[others], weight)
            features[f"{kind}: share of the rest added by {role}"] = weight / (rest + 1)
            features[f"{kind}: rest not added by {role}"] = np.log1p(rest - weight)
        return features


def marginals(sizes: Ints, singles: Floats, *merges: Floats) -> tuple[Floats, Floats, Floats]:
    """From the logits of candidates and of each two, the chance that the chosen set holds them.

    The third array is each target's log normaliser, which training needs.
    """
    logits = np.concatenate([singles, *merges])
    single_starts = offsets(sizes)[:-1]
    merge_starts = len(singles) + offsets(sizes * (sizes - 1) // 2)[:-1]
    chances, normalisers = np.zeros(len(logits)), np.zeros(len(sizes))
    for size in np.unique(sizes).tolist():
        targets, holds = np.flatnonzero(sizes == size), _subsets(size)
        parts = np.vstack(  # Parts by targets.
            [
                single_starts[targets] + np.arange(size)[:, None],
                merge_starts[targets] + np.arange(holds.shape[1] - size)[:, None],
            ]
        )
        of_sets = holds @ logits[parts]  # Sets by targets.
        highest = of_sets.max(axis=0)
        odds = np.exp(of_sets - highest)
        total = odds.sum(axis=0)
        chances[parts], normalisers[targets] = holds.T @ odds / total, highest + np.log(total)
    return chances[: len(singles)], chances[len(singles) :], normalisers


@cache
def _subsets(size: int) -> Floats:
    """Sets by parts: 1 where a set holds a candidate, and then the weight of each two in it."""
    holds = np.array(list(product([0.0, 1.0], repeat=size)))
    both = [holds[:, first] * holds[:, second] for second in range(size) for first in range(second)]
    return np.column_stack([holds, *(_merge_weight(b, holds.sum(axis=1)) for b in both)])


def _merge_weight(both: Floats, set_sizes: Floats) -> Floats:
    """A set of n sources pays for n - 1 merges, spread evenly over each two of them."""
    return both * 2 / np.maximum(set_sizes, 2)
