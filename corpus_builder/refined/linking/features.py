"""The features of cells by name. Only those that a network asks for are computed."""

from collections.abc import Iterable

import numpy as np

from corpus_builder.arrays import Floats, Ints
from corpus_builder.refined.linking.belief_features import LEFTOVERS, OF_LINKS
from corpus_builder.refined.linking.cells import Beliefs, Cells
from corpus_builder.refined.linking.text_features import OF_TEXTS, OVERLAP
from corpus_builder.refined.linking.wording import KINDS
from corpus_builder.refined.model import Features


def cell_features(names: Iterable[str], beliefs: Beliefs, judged: Ints) -> Features:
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
