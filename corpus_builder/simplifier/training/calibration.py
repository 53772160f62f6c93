"""Landmarks on a trained model's scale, from its validation examples."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from corpus_builder.digests import training_sentence_hash
from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.simplifier.data.examples import (
    CEFR_LEVELS,
    Example,
    differing_pairs,
    distinct_sentences,
    labelled_sentences,
)
from corpus_builder.simplifier.evaluation.measures import chrf
from corpus_builder.simplifier.model import Levels, Simplifier
from corpus_builder.simplifier.training.loop import Log

_CANDIDATE_PERCENTILES = (10, 25, 45, 70)
"""Of the simple sentences' levels. The lowest leaves room to ask for simpler still."""
_CHECKED_CHARACTERS = 15_000
"""Of hard text. More would take the time that training needs."""


def checked_pairs(validation: Sequence[Example]) -> list[tuple[str, str]]:
    """The validation pairs that SARI is measured on."""
    pairs = sorted(
        differing_pairs(validation), key=lambda pair: training_sentence_hash("".join(pair))
    )
    before = accumulate((len(hard) for hard, _ in pairs), initial=0)
    return [pair for pair, size in zip(pairs, before, strict=False) if size < _CHECKED_CHARACTERS]


def validation_sari(model: Simplifier, pairs: Sequence[tuple[str, str]]) -> float:
    """SARI of the decoder's greedy drafts, each at its reference's level."""
    hard, simple = zip(*pairs, strict=True)
    outputs = model.simplify(hard, model.difficulty(simple), beam=1, rewrite_all=True)
    return corpus_sari(hard, outputs, [simple]).sari


def calibrated(model: Simplifier, validation: Sequence[Example], log: Log) -> Simplifier:
    """The model with its levels."""
    texts, labels = distinct_sentences(validation), labelled_sentences(validation)
    level = dict(zip(texts, model.difficulty(texts), strict=True))
    named = _cefr_levels(list(labels.values()), [level[text] for text in labels])
    easiest, default, hard = _percentiles(list(level.values()), (1, 25, 90))
    if pairs := checked_pairs(validation):
        [hard] = _percentiles([level[source] for source, _ in pairs], [50])
        candidates = _percentiles([level[simple] for _, simple in pairs], _CANDIDATE_PERCENTILES)
        default = _default_level(model, pairs, candidates, log)
    return replace(model, levels=Levels(default, min(easiest, default), max(hard, default), named))


def _default_level(
    model: Simplifier, pairs: Sequence[tuple[str, str]], candidates: Sequence[float], log: Log
) -> float:
    """The level with the best SARI; of several, the gentlest."""
    hard, simple = zip(*pairs, strict=True)
    outputs = {level: model.simplify(hard, level) for level in candidates}
    scores = {level: corpus_sari(hard, outputs[level], [simple]).sari for level in candidates}
    default = max(scores, key=lambda level: (scores[level], level))
    score, copying = chrf(outputs[default], simple), chrf(hard, simple)
    log(f"validation chrF {score:.1f}, against {copying:.1f} for copying")
    if score <= copying:
        log("warning: this model is no better than copying. It needs more pairs or more time.")
    return default


def _percentiles(levels: Sequence[float], percents: Sequence[int]) -> list[float]:
    return [round(float(level), 3) for level in np.percentile(levels, percents)]


def _cefr_levels(labels: Sequence[float], levels: Sequence[float]) -> dict[str, float]:
    """Where the line through the labelled sentences puts A1 to C2, if the labels can be those."""
    if len(set(labels)) < 2 or not all(1 <= label <= 6 for label in labels):
        return {}
    slope, intercept = np.polyfit(labels, levels, 1)
    named = {name: round(float(slope * n + intercept), 3) for name, n in CEFR_LEVELS.items()}
    return named if slope > 0 and named["A1"] > 0 else {}
