"""The features of a cell, which is one source sentence with one target sentence, by name.

There are four tables of them:

- `OF_TEXTS` describes the sentences, their places and their first scores.
- `OVERLAP` measures the terms that the sentences share, once for each kind of term. Its features
  are named "kind: measure", as in "kanji: share of target".
- `OF_LINKS` describes the link probabilities of the round before.
- `LEFTOVERS` measures the shared terms that those links leave unexplained, again for each kind.

Only the features that a network asks for are computed. Stored models refer to them by name, so a
name must keep its meaning.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial

import numpy as np

from corpus_builder.arrays import Floats, Ints
from corpus_builder.refined.linking.cells import KINDS, Cells, LinkProbabilities
from corpus_builder.refined.model import Features
from corpus_builder.refined.overlap import MatchSide, root_share

# Each neighbour is a step down the sources and a step along the targets.
_NEIGHBOURS = (-1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0)
_FURTHER_NEIGHBOURS = (-1, 1), (1, -1), (-2, -1), (2, 1), (0, -2), (0, 2)
_CONTINUES = (
    "^(?:[こそ][のれこうん]|彼|また|さらに|そして|しかし|でも|だから|例えば|なお|一方|ただ)"
)
_POLITE, _PAST, _QUOTES = "(?:ます|ました|です|でした|ません)。$", "た[。」]{0,3}$", "「[^」]{12}"
_FORMS = {
    "continues": [_CONTINUES],
    "has a topic": ["は"],
    "defines": [
        "(?:こと|もの|意味|の一つ|の1つ)です。$|と(?:いい|言い)ます。$",
        "^「[^」]+」(?:と|というの)?は",
    ],
    "is past": [_PAST],
    "quotes": [_QUOTES],
    "reports speech": ["(?:話し|言っ|言い|述べ|語っ|語り|説明し|答え)[^、]{0,8}$"],
    "cites": ["によ(?:ると|りますと|れば)"],
    "is complete": ["[。!?」]$"],
}


def cell_features(names: Iterable[str], links: LinkProbabilities, chosen: Ints) -> Features:
    """Return the named features at the chosen cells, which must be plausible ones.

    Unknown names are left out, so that the network can say which one it lacks.
    """
    cells, features = links.cells, {}
    among_plausible = np.searchsorted(cells.plausible, chosen)
    overlap = lru_cache(maxsize=1)(partial(_Overlap, links))  # Names come kind by kind.
    for name in names:
        kind, _, measure = name.partition(": ")
        if name in OF_TEXTS and name not in cells.features:
            cells.features[name] = OF_TEXTS[name](cells).take(cells.plausible)
        elif kind in KINDS and measure in OVERLAP and name not in cells.features:
            cells.features[name] = OVERLAP[measure](overlap(kind))

        if name in cells.features:
            features[name] = cells.features[name].take(among_plausible)
        elif name in OF_LINKS:
            features[name] = OF_LINKS[name](links).take(chosen)
        elif kind in KINDS and measure in LEFTOVERS:
            features[name] = LEFTOVERS[measure](overlap(kind)).take(among_plausible)
    return features


class _Overlap:
    """The weights of one kind of term that features are made of, as [plausible cells]."""

    def __init__(self, links: LinkProbabilities, kind: str) -> None:
        self.grid, self.score, self._links = links.grid, links.cells.score, links.links
        self._plausible = plausible = links.cells.plausible
        self._matches = matches = links.cells.matches(kind)
        self.source, self.target = matches.source, matches.target
        self._all_weights = matches.weight
        self.weight = self._all_weights.take(plausible)
        self.source_total = matches.source.total.take(plausible)
        self.target_total = matches.target.total.take(plausible)
        self.target_shared = matches.target.shared.take(plausible)

    def in_column(self, statistic: Callable[[Floats], Floats]) -> Floats:
        """Return a statistic of the weights that the target shares with each of the sources."""
        return statistic(self._all_weights).take(self._plausible)

    def new(self, side: MatchSide, scores: Floats) -> Floats:
        """Return the shared weight that no higher-scoring partner of one sentence has too."""
        return self._matches.unexplained_by_better(side, scores).take(self._plausible)

    def left(self, side: MatchSide) -> Floats:
        """Return the shared weight that the other links of one sentence leave unexplained."""
        return self._matches.unexplained_by_others(side, self._links).take(self._plausible)

    @cached_property
    def new_to_target(self) -> Floats:
        """Return the shared weight that no better source of the target has too."""
        return self.new(self.target, self.score)

    @cached_property
    def left_in_target(self) -> Floats:
        """Return the shared weight that the target's other links leave unexplained."""
        return self.left(self.target)


OVERLAP: dict[str, Callable[[_Overlap], Floats]] = {
    "share of source": lambda o: root_share(o.weight, o.source_total),
    "share of target": lambda o: root_share(o.weight, o.target_total),
    "shared weight": lambda o: np.log1p(o.weight),
    "by best source": lambda o: (o.weight + 0.1) / (o.in_column(o.grid.columns.best) + 0.1),
    "margin": lambda o: np.tanh(o.weight - o.in_column(o.grid.columns.best_other)),
    "new to source": lambda o: root_share(o.new(o.source, o.score), o.source_total),
    "new to target": lambda o: root_share(o.new_to_target, o.target_total),
    "new of what the target shares": lambda o: root_share(o.new_to_target, o.target_shared),
    # Later sentences repeat words only to refer back, which is no sign of a link.
    "first said by this source": lambda o: root_share(
        o.new(o.target, 1 / (1 + o.grid.row)), o.target_total
    ),
    "first said by this target": lambda o: root_share(
        o.new(o.source, 1 / (1 + o.grid.column)), o.target_total
    ),
    "share in any source": lambda o: root_share(o.target_shared, o.target_total),
    "weight in no source": lambda o: np.log1p(o.target_total - o.target_shared),
}

LEFTOVERS: dict[str, Callable[[_Overlap], Floats]] = {
    "left in source": lambda o: root_share(o.left(o.source), o.source_total),
    "left in target": lambda o: root_share(o.left_in_target, o.target_total),
    # A whole phrase marks a merge, however long the target is.
    "weight left in target": lambda o: np.log1p(o.left_in_target),
    "left of what is shared": lambda o: o.left_in_target / (o.weight + 1),
}


def _share_of_target(cells: Cells, kind: str) -> Floats:
    return root_share(cells.matches(kind).weight, cells.matches(kind).target.total)


def _typical_runner_up(cells: Cells, values: Floats) -> Floats:
    """Return the mean, over the pair's targets, of the highest value beside the best source's."""
    columns = cells.grid.columns
    return cells.grid.pair_mean(columns.best(values * (cells.score < columns.best(cells.score))))


def _typical_second_gain(cells: Cells) -> Floats:
    """Return how much of a target's words its second source typically adds to its best one."""
    matches = cells.matches("paraphrase")
    new = matches.unexplained_by_better(matches.target, cells.score)
    return _typical_runner_up(cells, root_share(new, matches.target.total))


def _score_nearby(cells: Cells, down: int, right: int) -> Floats:
    return cells.grid.shifted(np.square(np.square(cells.by_best_source)), down, right)


def _has_form(cells: Cells, of_side: Callable[[Cells, Floats], Floats], form: str) -> Floats:
    return of_side(cells, np.max([cells.contains(pattern) for pattern in _FORMS[form]], axis=0))


OF_TEXTS: dict[str, Callable[[Cells], Floats]] = {
    "score": lambda c: c.score,
    "score by best source": lambda c: c.by_best_source,
    "score by best target": lambda c: c.by_best_target,
    "pair's typical best score": lambda c: c.grid.pair_mean(c.grid.columns.best(c.score)),
    "score of best other source": lambda c: c.grid.columns.best_other(c.score),
    "score of best other target": lambda c: c.grid.rows.best_other(c.score),
    "margin over other sources": lambda c: np.tanh(
        8 * (c.score - c.grid.columns.best_other(c.score))
    ),
    "margin over other targets": lambda c: np.tanh(8 * (c.score - c.grid.rows.best_other(c.score))),
    **{f"score at {d:+} {r:+}": partial(_score_nearby, down=d, right=r) for d, r in _NEIGHBOURS},
    "source length": lambda c: c.of_source(c.lengths),
    "target length": lambda c: c.of_target(c.lengths),
    "source commas": lambda c: c.of_source(c.commas),
    "target commas": lambda c: c.of_target(c.commas),
    **{f"source {form}": partial(_has_form, of_side=Cells.of_source, form=form) for form in _FORMS},
    **{f"target {form}": partial(_has_form, of_side=Cells.of_target, form=form) for form in _FORMS},
    "both quote": lambda c: c.of_source(c.contains(_QUOTES)) * c.of_target(c.contains(_QUOTES)),
    "first source": lambda c: (c.grid.row == 0) * 1.0,
    "second source": lambda c: (c.grid.row == 1) * 1.0,
    "first target": lambda c: (c.grid.column == 0) * 1.0,
    "last target": lambda c: (c.grid.column == c.grid.width - 1) * 1.0,
    "first of both": lambda c: (c.grid.row + c.grid.column == 0) * 1.0,
    "source number": lambda c: np.log1p(np.minimum(c.grid.row, 30)),
    "target number": lambda c: np.log1p(np.minimum(c.grid.column, 12)),
    "target's place": lambda c: c.grid.column / c.grid.width,
    "off diagonal": lambda c: abs(
        (c.grid.row + 0.5) / c.grid.height - (c.grid.column + 0.5) / c.grid.width
    ),
    "pair's typical second score": lambda c: _typical_runner_up(c, c.score),
    "pair's typical second gain": _typical_second_gain,
    "pair's polite sources": lambda c: c.grid.pair_mean(c.of_source(c.contains(_POLITE))),
    "pair's past sources": lambda c: c.grid.pair_mean(c.of_source(c.contains(_PAST))),
    "pair's copying": lambda c: c.grid.pair_mean(
        c.grid.columns.best(_share_of_target(c, "6-gram") ** 2)
    ),
    "pair's sources per target": lambda c: np.clip(np.log(c.grid.height / c.grid.width), -1, 1.5),
}


def _link_nearby(links: LinkProbabilities, down: int, right: int) -> Floats:
    return links.grid.shifted(links.links, down, right)


def _share_of_sources(links: LinkProbabilities) -> Floats:
    matches = links.cells.matches("paraphrase")
    return links.typical(root_share(matches.weight, matches.source.total))


def _length_ratio(links: LinkProbabilities) -> Floats:
    cells = links.cells
    log_ratio = cells.of_target(cells.lengths) - cells.of_source(cells.lengths)
    return links.typical(1 + log_ratio / 2)


OF_LINKS: dict[str, Callable[[LinkProbabilities], Floats]] = {
    "link": lambda p: p.links,
    "other sources": lambda p: np.minimum(p.other_sources, 2),
    "other targets": lambda p: np.minimum(p.other_targets, 2),
    "likeliest other source": lambda p: p.grid.columns.best_other(p.links),
    "likeliest other target": lambda p: p.grid.rows.best_other(p.links),
    "sources above": lambda p: np.minimum(p.grid.above(p.links), 1),
    "crossings": lambda p: np.minimum(np.log1p(p.crossings), 2),
    "crosses any": lambda p: np.minimum(p.crossings, 1),
    "pair's links per target": lambda p: np.minimum(p.density * p.grid.height, 2),
    "pair's other sources": lambda p: p.typical(p.other_sources),
    "pair's other targets": lambda p: p.typical(p.other_targets),
    "pair's crossings": lambda p: p.typical(np.log1p(p.crossings)),
    "pair's doubt": lambda p: p.typical(1 - p.links),
    "pair's crossings of best links": lambda p: p.best.typical(np.minimum(p.best.crossings, 1)),
    "pair's sure merges": lambda p: p.typical(
        np.maximum(8 * p.grid.columns.best_other(p.links) - 4, 0)
    ),
    "pair's splits of best links": lambda p: p.best.typical(p.best.other_targets),
    "pair's steps along the diagonal": lambda p: p.best.typical(_link_nearby(p.best, -1, -1)),
    "pair's share of sources": _share_of_sources,
    "pair's share of targets": lambda p: p.typical(_share_of_target(p.cells, "bigram")),
    "pair's length ratio": _length_ratio,
    "crosses best links": lambda p: np.minimum(np.log1p(p.best.crossings), 2),
    **{
        f"link at {d:+} {r:+}": partial(_link_nearby, down=d, right=r)
        for d, r in _NEIGHBOURS + _FURTHER_NEIGHBOURS
    },
    "continues a split": lambda p: OF_TEXTS["target continues"](p.cells) * _link_nearby(p, 0, -1),
    "continues a merge": lambda p: OF_TEXTS["source continues"](p.cells) * _link_nearby(p, -1, 0),
    "previous target is linked": lambda p: p.is_linked(-1),
    "next target is linked": lambda p: p.is_linked(1),
    "after previous target's source": lambda p: p.is_linked(-1) * np.tanh(p.rows_past(-1)),
    "after next target's source": lambda p: p.is_linked(1) * np.tanh(p.rows_past(1)),
    "far from previous target's source": lambda p: p.is_linked(-1) * np.log1p(abs(p.rows_past(-1))),
    "far from next target's source": lambda p: p.is_linked(1) * np.log1p(abs(p.rows_past(1))),
    "previous source is used": lambda p: np.minimum(p.grid.shifted(p.other_targets, -1, 0), 1),
    "next source is used": lambda p: np.minimum(p.grid.shifted(p.other_targets, 1, 0), 1),
}
