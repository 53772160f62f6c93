"""What the networks see of each cell: first the texts alone, then also the links believed so far.

Stored models refer to features by name, so a name must keep its meaning. A name is either listed
whole, or is "kind of term: measure". Only the features that a network asks for are computed.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from corpus_builder.arrays import Floats, Ints
from corpus_builder.refined.linking.cells import Beliefs, Cells, SideName, share
from corpus_builder.refined.linking.wording import KINDS
from corpus_builder.refined.model.network import Features

NEIGHBOURS = (-1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0)
FURTHER_NEIGHBOURS = (-1, 1), (1, -1), (-2, -1), (2, 1), (0, -2), (0, 2)
_CONTINUES = (
    "^(?:[こそ][のれこうん]|彼|また|さらに|そして|しかし|でも|だから|例えば|なお|一方|ただ)"
)
PATTERNS = {
    "continues": _CONTINUES,
    "has a topic": "は",
    "defines": "(?:こと|もの|意味|の一つ|の1つ)です。$"
    "|と(?:いい|言い)ます。$|^「[^」]+」(?:と|というの)?は",
    "is past": "た[。」]{0,3}$",
    "quotes": "「[^」]{12}",
    "reports speech": "(?:話し|言っ|言い|述べ|語っ|語り|説明し|答え)[^、]{0,8}$",
    "cites": "によ(?:ると|りますと|れば)",
    "is complete": "[。!?」]$",
}


def cell_features(names: Iterable[str], beliefs: Beliefs, judged: Ints) -> Features:
    """The values at the `judged` cells. Names that mean nothing here are left out."""
    found = ((name, _feature(name, beliefs)) for name in names)
    return {name: values[judged] for name, values in found if values is not None}


def _feature(name: str, beliefs: Beliefs) -> Floats | None:
    cells, (kind, _, measure) = beliefs.cells, name.partition(": ")
    if name in cells.features:
        return cells.features[name]
    if name in OF_TEXTS:
        return cells.features.setdefault(name, OF_TEXTS[name](cells))
    if kind in KINDS and measure in OVERLAP:
        return cells.features.setdefault(name, OVERLAP[measure](cells, kind))
    if kind in KINDS and measure in LEFTOVERS:
        return LEFTOVERS[measure](beliefs, kind)
    return OF_LINKS[name](beliefs) if name in OF_LINKS else None


def _first_said(cells: Cells, kind: str, by: SideName) -> Floats:
    """Later sentences repeat words only to refer back, which is no sign of a link."""
    grid, matches = cells.grid, cells.matches(kind)
    if by == "source":
        first = matches.unexplained_by_better(matches.target, (grid.height - grid.row) * 1.0)
    else:
        first = matches.unexplained_by_better(matches.source, (grid.width - grid.column) * 1.0)
    return share(first, matches.target.total)


def _by_best_weight(cells: Cells, kind: str) -> Floats:
    weight = cells.matches(kind).weight
    return (weight + 0.1) / (cells.grid.columns.best(weight) + 0.1)


def _weight_margin(cells: Cells, kind: str) -> Floats:
    weight = cells.matches(kind).weight
    return np.tanh(weight - cells.grid.columns.best_other(weight))


def _score_nearby(cells: Cells, down: int, right: int) -> Floats:
    return cells.grid.shifted(np.square(np.square(cells.by_best_source)), down, right)


def _link_nearby(beliefs: Beliefs, down: int, right: int) -> Floats:
    return beliefs.grid.shifted(beliefs.links, down, right)


OVERLAP: dict[str, Callable[[Cells, str], Floats]] = {
    "share of source": lambda c, k: share(c.matches(k).weight, c.matches(k).source.total),
    "share of target": lambda c, k: share(c.matches(k).weight, c.matches(k).target.total),
    "shared weight": lambda c, k: np.log1p(c.matches(k).weight),
    "by best source": _by_best_weight,
    "margin": _weight_margin,
    "new to source": lambda c, k: share(c.new(k, "source"), c.matches(k).source.total),
    "new to target": lambda c, k: share(c.new(k, "target"), c.matches(k).target.total),
    "new of what the target shares": lambda c, k: share(
        c.new(k, "target"), c.matches(k).target.shared
    ),
    "first said by this source": partial(_first_said, by="source"),
    "first said by this target": partial(_first_said, by="target"),
    "share in any source": lambda c, k: share(
        c.matches(k).target.shared, c.matches(k).target.total
    ),
    "weight in no source": lambda c, k: np.log1p(
        c.matches(k).target.total - c.matches(k).target.shared
    ),
}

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
    **{f"score at {d:+} {r:+}": partial(_score_nearby, down=d, right=r) for d, r in NEIGHBOURS},
    "source length": lambda c: c.length("source"),
    "target length": lambda c: c.length("target"),
    "source commas": lambda c: c.commas("source"),
    "target commas": lambda c: c.commas("target"),
    **{f"source {n}": partial(Cells.has, pattern=p, side="source") for n, p in PATTERNS.items()},
    **{f"target {n}": partial(Cells.has, pattern=p, side="target") for n, p in PATTERNS.items()},
    "both quote": lambda c: (
        c.has(PATTERNS["quotes"], "source") * c.has(PATTERNS["quotes"], "target")
    ),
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
    "pair's sources per target": lambda c: np.clip(np.log(c.grid.height / c.grid.width), -1, 1.5),
}

LEFTOVERS: dict[str, Callable[[Beliefs, str], Floats]] = {
    "left in source": lambda b, k: share(b.left(k, "source"), b.cells.matches(k).source.total),
    "left in target": lambda b, k: share(b.left(k, "target"), b.cells.matches(k).target.total),
    # A whole phrase marks a merge, however long the target is.
    "weight left in target": lambda b, k: np.log1p(b.left(k, "target")),
    "left of what is shared": lambda b, k: b.left(k, "target") / (b.cells.matches(k).weight + 1),
}

OF_LINKS: dict[str, Callable[[Beliefs], Floats]] = {
    "link": lambda b: b.links,
    "other sources": lambda b: np.minimum(b.other_sources, 2),
    "other targets": lambda b: np.minimum(b.other_targets, 2),
    "likeliest other source": lambda b: b.grid.columns.best_other(b.links),
    "likeliest other target": lambda b: b.grid.rows.best_other(b.links),
    "sources above": lambda b: np.minimum(b.grid.above(b.links), 1),
    "crossings": lambda b: np.minimum(np.log1p(b.crossings), 2),
    "crosses any": lambda b: np.minimum(b.crossings, 1),
    "pair's links per target": lambda b: np.minimum(b.density * b.grid.height, 2),
    "pair's other sources": lambda b: b.habit(b.other_sources),
    "pair's other targets": lambda b: b.habit(b.other_targets),
    "pair's crossings": lambda b: b.habit(np.log1p(b.crossings)),
    "pair's doubt": lambda b: b.habit(1 - b.links),
    "pair's crossings of best links": lambda b: b.best.habit(np.minimum(b.best.crossings, 1)),
    "crosses best links": lambda b: np.minimum(np.log1p(b.best.crossings), 2),
    **{
        f"link at {d:+} {r:+}": partial(_link_nearby, down=d, right=r)
        for d, r in NEIGHBOURS + FURTHER_NEIGHBOURS
    },
    "continues a split": lambda b: b.cells.has(_CONTINUES, "target") * _link_nearby(b, 0, -1),
    "continues a merge": lambda b: b.cells.has(_CONTINUES, "source") * _link_nearby(b, -1, 0),
    "previous target is linked": lambda b: b.is_linked(-1),
    "next target is linked": lambda b: b.is_linked(1),
    "after previous target's source": lambda b: b.is_linked(-1) * np.tanh(b.rows_past(-1)),
    "after next target's source": lambda b: b.is_linked(1) * np.tanh(b.rows_past(1)),
    "far from previous target's source": lambda b: b.is_linked(-1) * np.log1p(abs(b.rows_past(-1))),
    "far from next target's source": lambda b: b.is_linked(1) * np.log1p(abs(b.rows_past(1))),
    "previous source is used": lambda b: np.minimum(b.grid.shifted(b.other_targets, -1, 0), 1),
    "next source is used": lambda b: np.minimum(b.grid.shifted(b.other_targets, 1, 0), 1),
}
