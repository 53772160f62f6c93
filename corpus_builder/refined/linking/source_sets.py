"""The last round of linking, which chooses each target's sources as a set.

Two sources that say the same then exclude each other, while the two halves of a merge do not.
A set's logit is the sum of one logit for each of its sources (a *single*), and of a weighted logit
for each two of them (a *merge*). The empty set has logit 0. A *cell* is one source sentence with
one target sentence, as `overlap.Grid` lays them out.
"""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, offsets, owners, positions, ranges, sums
from corpus_builder.refined.linking.cells import KINDS, LinkProbabilities
from corpus_builder.refined.linking.features import cell_features
from corpus_builder.refined.model import Features
from corpus_builder.refined.overlap import root_share

_MOST_SOURCES = 6
_LEAST_PROBABILITY = 0.01
_NEARLY_EVEN, _JUST_OVER_EVEN = 0.4, 0.5001
_TEMPERATURE = 1.1  # The networks are a little too sure of text that they were not fitted on.
_IMPOSSIBLE = -500.0  # The logit of a candidate that a target does not have.
_SETS = np.array(list(product([0.0, 1.0], repeat=_MOST_SOURCES)))
"""[sets, candidates]: 1 where the set holds the candidate. The rows count up in binary."""
_SECOND, _FIRST = np.tril_indices(_MOST_SOURCES, -1)  # The two candidates of each merge.


class SourceSets:
    """Each target's likeliest sources from the previous round, singly and in pairs."""

    def __init__(self, previous: LinkProbabilities) -> None:
        self._previous, self._grid = previous, previous.grid
        targets, links = previous.grid.columns.text, previous.links
        likely = np.flatnonzero(links > _LEAST_PROBABILITY)
        likely = likely[np.lexsort((-links[likely], targets[likely]))]
        counts = np.unique(targets[likely], return_counts=True)[1]
        self.sizes: Ints = np.minimum(counts, _MOST_SOURCES)
        """The number of candidate sources of each target that has any."""
        self.singles = likely[ranges(offsets(counts)[:-1], self.sizes)]
        """[singles]: the candidates' cells, target by target, with the likeliest first."""
        ranks = positions(self.sizes)
        self._ranks = np.full(len(links), -1)  # [cells]
        self._ranks[self.singles] = ranks
        self.first = self.singles[ranges(np.arange(len(ranks)) - ranks, ranks)]
        self.second = np.repeat(self.singles, ranks)
        """[merges], like `first`: the cells of two candidates, in the order 01, 02, 12, 03, ..."""

    def single_features(self, names: Iterable[str]) -> Features:
        """Return the named features as [singles]."""
        return cell_features(names, self._previous, self.singles)

    def merge_features(self, names: Sequence[str]) -> Features:
        """Return the named features as [merges]. They say whether to link both candidates."""
        features: dict[str, Floats] = {}
        for role, cells in ("first", self.first), ("second", self.second):
            asked = [name.removeprefix(f"{role}'s ") for name in names if name.startswith(role)]
            found = cell_features(asked, self._previous, cells)
            features |= {f"{role}'s {name}": values for name, values in found.items()}
        for kind in KINDS.keys() & {name.partition(": ")[0] for name in names}:
            features |= self._gains(kind)
        distance = self._grid.row[self.second] - self._grid.row[self.first]
        features |= {
            "comes next": (distance == 1) * 1.0,
            "comes just before": (distance == -1) * 1.0,
            "comes later": (distance > 0) * 1.0,
            "distance": np.log(abs(distance)),
        }
        return {name: features[name] for name in names if name in features}

    def merge_weights(self, links: Floats) -> Floats:
        """Return each merge's weight in the sets that annotated `links` (0 or 1 a cell) choose."""
        sizes = self._grid.columns.total(links * (self._ranks >= 0))
        return _merge_weight(links[self.first] * links[self.second], sizes[self.first])

    def probabilities(self, singles: Floats, merges: Floats) -> Floats:
        """Return every cell's link probability, given the logits of the singles and the merges."""
        chosen, _, normalisers = marginals(self.sizes, singles, merges)
        links = np.minimum(self._previous.links, _LEAST_PROBABILITY)
        links[self.singles] = chosen * self._previous.cells.share_content()[self.singles]
        no_source = np.ones(len(links))
        no_source[self.singles] = np.repeat(np.exp(-normalisers), self.sizes)
        # Two sources that say the same can each fall just short of even. The likelier is linked.
        is_best = links == self._grid.columns.best(links)
        deserved = is_best & (links > np.maximum(no_source, _NEARLY_EVEN))
        return np.where(deserved, np.maximum(links, _JUST_OVER_EVEN), links)

    def doubts(self, linked: Flags, singles: Floats, merges: Floats) -> tuple[Floats, Floats]:
        """Compare the set of `linked` cells in each column with all the sets that it could have.

        Returns for each cell the chance that its target's set is wrong, and 1 if the cell is in the
        likeliest other set. A set is right only if none of the sources that are no candidates
        belongs in it either.
        """
        chances, _ = _set_probabilities(self.sizes, singles / _TEMPERATURE, merges / _TEMPERATURE)
        ranks, targets = self._ranks[self.singles], owners(self.sizes)  # [singles]
        chosen = sums(targets, linked[self.singles] * 2 ** (_MOST_SOURCES - 1 - ranks)).astype(int)
        right, in_alternative = np.ones(self._grid.size), np.zeros(self._grid.size)
        right[self.singles[ranks == 0]] = chances[np.arange(len(chosen)), chosen]
        chances[np.arange(len(chosen)), chosen] = -1
        in_alternative[self.singles] = _SETS[chances.argmax(axis=1)[targets], ranks]
        overlooked = np.minimum(self._previous.links, _LEAST_PROBABILITY) * (self._ranks < 0)
        log_right = np.log(np.maximum(right, 1e-9)) + np.log1p(-overlooked)
        return 1 - np.exp(self._grid.columns.total(log_right)), in_alternative

    def _gains(self, kind: str) -> dict[str, Floats]:
        """Measure what each source of a merge explains of the target that the other does not."""
        matches, features = self._previous.cells.matches(kind), {}
        cells = np.array([self.first, self.second])  # [2, merges], like the next three.
        added = matches.added(self._ranks, cells, cells[::-1])
        total = matches.target.total[cells]
        rest = np.maximum(total - matches.weight[cells[::-1]], added)
        for measure, values in (
            ("weight added", np.log1p(added)),
            ("share added", root_share(added, total)),
            ("share of the rest added", added / (rest + 1)),
            ("rest not added", np.log1p(rest - added)),
        ):
            features[f"{kind}: {measure} by first"] = values[0]
            features[f"{kind}: {measure} by second"] = values[1]
        return features


def marginals(sizes: Ints, singles: Floats, merges: Floats) -> tuple[Floats, Floats, Floats]:
    """Turn the logits of singles and merges into their expected weights in each target's set.

    `sizes` gives each target's number of candidates. For a single, the expected weight is the
    probability that the set holds it. The third result is each target's log normaliser.
    """
    chances, normalisers = _set_probabilities(sizes, singles, merges)
    of_singles, of_merges = chances @ _SETS, chances @ _MERGE_WEIGHTS
    return of_singles[_has(sizes)], of_merges[_has(sizes)[:, _SECOND]], normalisers


def _set_probabilities(sizes: Ints, singles: Floats, merges: Floats) -> tuple[Floats, Floats]:
    """Return the probabilities as [targets, sets], and the log normalisers as [targets]."""
    by_single = np.full((len(sizes), _MOST_SOURCES), _IMPOSSIBLE)
    by_single[_has(sizes)] = singles
    by_merge = np.zeros((len(sizes), len(_SECOND)))
    by_merge[_has(sizes)[:, _SECOND]] = merges
    logits = by_single @ _SETS.T + by_merge @ _MERGE_WEIGHTS.T
    highest = logits.max(axis=1)
    odds = np.exp((logits - highest[:, None]).clip(min=_IMPOSSIBLE))  # Underflow would be slow.
    totals = odds.sum(axis=1)
    return odds / totals[:, None], highest + np.log(totals)


def _has(sizes: Ints) -> Flags:
    """Return [targets, candidates]: whether the target has a candidate of that rank."""
    return np.arange(_MOST_SOURCES) < sizes[:, None]


def _merge_weight(both: Floats, set_sizes: Floats) -> Floats:
    """Weigh the merges of a set of n sources so that together they count n - 1 times."""
    return both * 2 / np.maximum(set_sizes, 2)


_MERGE_WEIGHTS = _merge_weight(_SETS[:, _FIRST] * _SETS[:, _SECOND], _SETS.sum(1, keepdims=True))
"""[sets, merges]: the weight of each merge in each set."""
