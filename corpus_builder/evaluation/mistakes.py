"""Annotated links that the refined model firmly disagrees with, for a second look."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import link_matrix, link_probabilities
from corpus_builder.refined.model import load_model
from corpus_builder.settings import DEFAULTS, Settings

_DOUBT = 0.9


def likely_mistakes(
    annotated: Sequence[Pair], settings: Settings = DEFAULTS
) -> list[dict[str, Any]]:
    """Missing and doubtful links, the most suspicious first."""
    found: list[dict[str, Any]] = []
    matrices = link_probabilities(annotated, load_model(settings.model))
    for pair, probabilities in zip(annotated, matrices, strict=True):
        doubts = abs(link_matrix(pair) - probabilities)
        for row, column in np.argwhere(doubts >= _DOUBT).tolist():
            probability = float(probabilities[row, column])
            found.append(
                {
                    "pair": pair.id,
                    "problem": "link missing" if probability > 0.5 else "link doubtful",
                    "probability": probability,
                    "source": row + 1,
                    "target": column + 1,
                    "source_sentence": pair.source.sentences[row],
                    "target_sentence": pair.target.sentences[column],
                }
            )
    return sorted(found, key=lambda record: -abs(record["probability"] - 0.5))
