"""Landmarks on a trained model's scale, from its validation examples."""

from collections.abc import Sequence

import numpy as np

from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.simplifier.examples import (
    CEFR_LEVELS,
    Example,
    differing_pairs,
    distinct_sentences,
    labelled_sentences,
)
from corpus_builder.simplifier.model import Levels, Simplifier

_CANDIDATE_PERCENTILES = (2, 10, 25, 40, 55, 70)


def validation_sari(
    model: Simplifier, pairs: Sequence[tuple[str, str]], level: float | None = None
) -> float:
    """SARI of greedy outputs at `level`, or else at each reference's own."""
    hard, simple = zip(*pairs, strict=True)
    outputs = model.simplify(hard, level or model.difficulty(simple), beam=1)
    return corpus_sari(hard, outputs, [simple]).sari


def calibrate(model: Simplifier, validation: Sequence[Example]) -> Levels:
    texts = distinct_sentences(validation)
    level = dict(zip(texts, model.difficulty(texts), strict=True))
    easiest, default, hardest = _percentiles(list(level.values()), (1, 25, 95))
    if pairs := differing_pairs(validation):
        candidates = _percentiles([level[simple] for _, simple in pairs], _CANDIDATE_PERCENTILES)
        default = max(candidates, key=lambda each: validation_sari(model, pairs, each))
    labels = labelled_sentences(validation)
    named = _cefr_levels(list(labels.values()), [level[text] for text in labels])
    return Levels(default, min(easiest, default), hardest, named)


def _percentiles(levels: Sequence[float], percents: Sequence[int]) -> list[float]:
    return [round(float(level), 3) for level in np.percentile(levels, percents)]


def _cefr_levels(labels: Sequence[float], levels: Sequence[float]) -> dict[str, float]:
    """Where the line through the labelled sentences puts A1 to C2, if the labels can be those."""
    if len(set(labels)) < 2 or not all(1 <= label <= 6 for label in labels):
        return {}
    slope, intercept = np.polyfit(labels, levels, 1)
    named = {name: round(float(slope * n + intercept), 3) for name, n in CEFR_LEVELS.items()}
    return named if slope > 0 and named["A1"] > 0 else {}
