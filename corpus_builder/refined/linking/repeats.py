"""Sentences that a document repeats word for word, which no feature could tell apart."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.records import Pair


def without_repeats(pair: Pair) -> Pair:
    source, target = (
        replace(side, sentences=tuple(dict.fromkeys(side.sentences)))
        for side in (pair.source, pair.target)
    )
    return Pair(pair.id, source, target)


def with_repeats(pair: Pair, links: Floats) -> Floats:
    """Sources by targets of `pair`, from those of `without_repeats(pair)`.

    A target's nth copy gets the links to each source's nth copy, or to its last.
    """
    shape = len(pair.source.sentences), len(pair.target.sentences)
    if links.shape == shape:
        return links
    sources, full = _copies(pair.source.sentences), np.zeros(shape)
    for columns, column_links in zip(_copies(pair.target.sentences), links.T, strict=True):
        for copy, column in enumerate(columns):
            full[[rows[min(copy, len(rows) - 1)] for rows in sources], column] = column_links
    return full


def _copies(sentences: Sequence[str]) -> list[list[int]]:
    """Where each distinct sentence stands."""
    places = defaultdict(list)
    for place, sentence in enumerate(sentences):
        places[sentence].append(place)
    return list(places.values())
