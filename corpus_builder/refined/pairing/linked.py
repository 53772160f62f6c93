"""What its sentence links say about a candidate.

Stored models refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.refined.model.network import Features

COUNT_AGAINST = ("only in rivals", "depth in source")
"""The endings of the features that may only count against a candidate."""

_OPENING_DECAY = 0.7


def link_features(groups: Sequence[Sequence[Floats]]) -> Features:
    """One case per candidate. A group holds one target's links with each, as [sources, targets]."""
    parts = [dict(_of_group(matrices)) for matrices in groups]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _of_group(matrices: Sequence[Floats]) -> Iterator[tuple[str, Floats]]:
    # [candidates, targets]: how likely each sentence is to come from each candidate.
    explained = np.array([matrix.max(axis=0, initial=0) for matrix in matrices])
    ranked = np.sort(np.vstack([explained, np.zeros(explained.shape[1])]), axis=0)
    margin = explained - np.where(explained == ranked[-1], ranked[-2], ranked[-1])
    positions = np.arange(explained.shape[1])
    for name, weights in ("", np.ones(len(positions))), ("opening ", _OPENING_DECAY**positions):
        weights = weights / max(weights.sum(), 1)
        yield f"links: {name}explained", explained @ weights
        yield f"links: {name}only here", margin.clip(min=0) @ weights
        yield f"links: {name}only in rivals", (-margin).clip(min=0) @ weights
    yield "links: lead to lead", np.array([matrix[:2, :2].max(initial=0) for matrix in matrices])
    used = [matrix.max(axis=1, initial=0) for matrix in matrices]
    yield "links: source used", np.array([row.sum() / (len(row) + 1) for row in used])
    depths = [row @ np.log1p(np.arange(len(row))) / (row.sum() + 0.1) for row in used]
    yield "links: depth in source", np.array(depths)
