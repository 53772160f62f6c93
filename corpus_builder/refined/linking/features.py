"""The features of cells by name. Only those that a network asks for are computed."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from corpus_builder.arrays import Floats, Ints
from corpus_builder.refined.linking.cells import Cells, LinkProbabilities, SideName, share
from corpus_builder.refined.linking.wording import KINDS
from corpus_builder.refined.model import Features

NEIGHBOURS = (-1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0)
"""Steps down the sources and along the targets."""
CONTINUES = "^(?:[こそ][のれこうん]|彼|また|さらに|そして|しかし|でも|だから|例えば|なお|一方|ただ)"
_POLITE = "(?:ます|ました|です|でした|ません)。$"
PATTERNS = {
    "continues": CONTINUES,
    "has a topic": "は",
    "defines": "(?:こと|もの|意味|の一つ|の1つ)です。$"
    "|と(?:いい|言い)ます。$|^「[^」]+」(?:と|というの)?は",
    "is past": "た[。」]{0,3}$",
    "quotes": "「[^」]{12}",
    "reports speech": "(?:話し|言っ|言い|述べ|語っ|語り|説明し|答え)[^、]{0,8}$",
    "cites": "によ(?:ると|りますと|れば)",
    "is complete": "[。!?」]$",
}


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


def _typical_runner_up(cells: Cells, values: Floats) -> Floats:
    """The mean over the pair's targets of the highest value beside the best source."""
    columns = cells.grid.columns
    return cells.grid.pair_mean(columns.best(values * (cells.score < columns.best(cells.score))))


def _score_nearby(cells: Cells, down: int, right: int) -> Floats:
    return cells.grid.shifted(np.square(np.square(cells.by_best_source)), down, right)


# Each is named "kind of term: measure".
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
    "pair's typical second score": lambda c: _typical_runner_up(c, c.score),
    "pair's typical second gain": lambda c: _typical_runner_up(
        c, OVERLAP["new to target"](c, "paraphrase")
    ),
    "pair's polite sources": lambda c: c.grid.pair_mean(c.has(_POLITE, "source")),
    "pair's past sources": lambda c: c.grid.pair_mean(c.has(PATTERNS["is past"], "source")),
    "pair's copying": lambda c: c.grid.pair_mean(
        c.grid.columns.best(OVERLAP["share of target"](c, "6-gram") ** 2)
    ),
    "pair's sources per target": lambda c: np.clip(np.log(c.grid.height / c.grid.width), -1, 1.5),
}


_FURTHER_NEIGHBOURS = (-1, 1), (1, -1), (-2, -1), (2, 1), (0, -2), (0, 2)


def _link_nearby(beliefs: LinkProbabilities, down: int, right: int) -> Floats:
    return beliefs.grid.shifted(beliefs.links, down, right)


# Each is named "kind of term: measure".
LEFTOVERS: dict[str, Callable[[LinkProbabilities, str], Floats]] = {
    "left in source": lambda b, k: share(b.left(k, "source"), b.cells.matches(k).source.total),
    "left in target": lambda b, k: share(b.left(k, "target"), b.cells.matches(k).target.total),
    # A whole phrase marks a merge, however long the target is.
    "weight left in target": lambda b, k: np.log1p(b.left(k, "target")),
    "left of what is shared": lambda b, k: b.left(k, "target") / (b.cells.matches(k).weight + 1),
}

OF_LINKS: dict[str, Callable[[LinkProbabilities], Floats]] = {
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
    "pair's sure merges": lambda b: b.habit(
        np.maximum(8 * b.grid.columns.best_other(b.links) - 4, 0)
    ),
    "pair's splits of best links": lambda b: b.best.habit(b.best.other_targets),
    "pair's steps along the diagonal": lambda b: b.best.habit(_link_nearby(b.best, -1, -1)),
    "pair's share of sources": lambda b: b.habit(OVERLAP["share of source"](b.cells, "paraphrase")),
    "pair's share of targets": lambda b: b.habit(OVERLAP["share of target"](b.cells, "bigram")),
    "pair's length ratio": lambda b: b.habit(
        1 + (b.cells.length("target") - b.cells.length("source")) / 2
    ),
    "crosses best links": lambda b: np.minimum(np.log1p(b.best.crossings), 2),
    **{
        f"link at {d:+} {r:+}": partial(_link_nearby, down=d, right=r)
        for d, r in NEIGHBOURS + _FURTHER_NEIGHBOURS
    },
    "continues a split": lambda b: b.cells.has(CONTINUES, "target") * _link_nearby(b, 0, -1),
    "continues a merge": lambda b: b.cells.has(CONTINUES, "source") * _link_nearby(b, -1, 0),
    "previous target is linked": lambda b: b.is_linked(-1),
    "next target is linked": lambda b: b.is_linked(1),
    "after previous target's source": lambda b: b.is_linked(-1) * np.tanh(b.rows_past(-1)),
    "after next target's source": lambda b: b.is_linked(1) * np.tanh(b.rows_past(1)),
    "far from previous target's source": lambda b: b.is_linked(-1) * np.log1p(abs(b.rows_past(-1))),
    "far from next target's source": lambda b: b.is_linked(1) * np.log1p(abs(b.rows_past(1))),
    "previous source is used": lambda b: np.minimum(b.grid.shifted(b.other_targets, -1, 0), 1),
    "next source is used": lambda b: np.minimum(b.grid.shifted(b.other_targets, 1, 0), 1),
}


def cell_features(names: Iterable[str], beliefs: LinkProbabilities, judged: Ints) -> Features:
    """The values at the `judged` cells, which are plausible ones. Unknown names are left out."""
    among_plausible, features = np.searchsorted(beliefs.cells.plausible, judged), {}
    for name in names:
        kind, _, measure = name.partition(": ")
        if (of_texts := _text_feature(name, beliefs.cells)) is not None:
            features[name] = of_texts[among_plausible]
        elif name in OF_LINKS:
            features[name] = OF_LINKS[name](beliefs)[judged]
        elif kind in KINDS and measure in LEFTOVERS:
            features[name] = LEFTOVERS[measure](beliefs, kind)[judged]
    return features


def _text_feature(name: str, cells: Cells) -> Floats | None:
    """One value per plausible cell."""
    kind, _, measure = name.partition(": ")
    if name not in cells.features:
        if name in OF_TEXTS:
            cells.features[name] = OF_TEXTS[name](cells)[cells.plausible]
        elif kind in KINDS and measure in OVERLAP:
            cells.features[name] = OVERLAP[measure](cells, kind)[cells.plausible]
    return cells.features.get(name)
