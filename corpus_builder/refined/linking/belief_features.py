"""What the links believed so far say of each cell. Each name must keep its meaning."""

from collections.abc import Callable
from functools import partial

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.refined.linking.cells import Beliefs, share
from corpus_builder.refined.linking.text_features import CONTINUES, NEIGHBOURS, OVERLAP

_FURTHER_NEIGHBOURS = (-1, 1), (1, -1), (-2, -1), (2, 1), (0, -2), (0, 2)


def _link_nearby(beliefs: Beliefs, down: int, right: int) -> Floats:
    return beliefs.grid.shifted(beliefs.links, down, right)


# Each is named "kind of term: measure".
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
