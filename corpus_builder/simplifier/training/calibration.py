"""Landmarks on a trained model's scale, from its validation examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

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

_CANDIDATE_PERCENTILES = (2, 10, 25, 40, 55, 70)
_CLOSE = 1.0
_GUESS_PERCENTILE = 5
_MIN_DRAFTS = 20
_HIGHEST_FLOOR = -5.0
"""A likelier draft is never taken for a guess, however sure the model was in validation."""


def validation_sari(
    model: Simplifier, pairs: Sequence[tuple[str, str]], level: float | None = None
) -> float:
    """SARI of greedy outputs at `level`, or else at each reference's own."""
    hard, simple = zip(*pairs, strict=True)
    outputs = model.simplify(hard, level or model.difficulty(simple), beam=1)
    return corpus_sari(hard, outputs, [simple]).sari


def calibrated(model: Simplifier, validation: Sequence[Example], log: Log) -> Simplifier:
    """The model with its levels and its floor."""
    texts, labels = distinct_sentences(validation), labelled_sentences(validation)
    level = dict(zip(texts, model.difficulty(texts), strict=True))
    named = _cefr_levels(list(labels.values()), [level[text] for text in labels])
    easiest, default, hard = _percentiles(list(level.values()), (1, 25, 90))
    floor = None
    if pairs := differing_pairs(validation):
        [hard] = _percentiles([level[source] for source, _ in pairs], [50])
        candidates = _percentiles([level[simple] for _, simple in pairs], _CANDIDATE_PERCENTILES)
        scores = {each: validation_sari(model, pairs, each) for each in candidates}
        # Lower levels gain their last bit of SARI by deleting, so the gentlest good one wins.
        default = max(each for each in scores if scores[each] >= max(scores.values()) - _CLOSE)
        drafts = model.drafts([(source, default) for source, _ in pairs])
        _report_meaning(pairs, {source: draft.text for (source, _), draft in drafts.items()}, log)
        if len(drafts) >= _MIN_DRAFTS:
            typical = [draft.log_probability for draft in drafts.values()]
            floor = min(_percentiles(typical, [_GUESS_PERCENTILE])[0], _HIGHEST_FLOOR)
    levels = Levels(default, min(easiest, default), max(hard, default), named)
    return replace(model, levels=levels, floor=floor)


def _report_meaning(pairs: Sequence[tuple[str, str]], outputs: Mapping[str, str], log: Log) -> None:
    hard, simple = zip(*pairs, strict=True)
    score, copying = chrf([outputs.get(text, text) for text in hard], simple), chrf(hard, simple)
    log(f"validation chrF {score:.1f}, against {copying:.1f} for copying")
    if not outputs or score < copying:
        log("warning: this model is no better than copying. It needs more pairs or more time.")


def _percentiles(levels: Sequence[float], percents: Sequence[int]) -> list[float]:
    return [round(float(level), 3) for level in np.percentile(levels, percents)]


def _cefr_levels(labels: Sequence[float], levels: Sequence[float]) -> dict[str, float]:
    """Where the line through the labelled sentences puts A1 to C2, if the labels can be those."""
    if len(set(labels)) < 2 or not all(1 <= label <= 6 for label in labels):
        return {}
    slope, intercept = np.polyfit(labels, levels, 1)
    named = {name: round(float(slope * n + intercept), 3) for name, n in CEFR_LEVELS.items()}
    return named if slope > 0 and named["A1"] > 0 else {}
