"""The table on how well `doubt` predicts the target sentences whose sources are wrong."""

from collections.abc import Mapping, Sequence

import numpy as np

from corpus_builder.evaluation.result_table import text_table
from corpus_builder.records import Pair

_HEADER = (
    *("data", "targets", "wrong", "doubts' sum", "sum / wrong"),
    *("wrong in top quarter", "alternative right"),
)


def doubt_table(sets: Mapping[str, list[Pair]], predicted: Mapping[str, list[Pair]]) -> str:
    """Lay out a row for each set, from its annotations and the held-out predictions for them."""
    return text_table([_HEADER, *([name, *_figures(sets[name], predicted[name])] for name in sets)])


def _figures(annotated: Sequence[Pair], predicted: Sequence[Pair]) -> list[str]:
    """Count the errors, and the share of them that the top quarter and the alternatives catch."""
    doubts, wrong, mended = [], [], []
    for true, pair in zip(annotated, predicted, strict=True):
        doubts += pair.alignment.doubt
        for number, alternative in enumerate(pair.alignment.alternatives, 1):
            wrong.append(_sources(pair, number) != _sources(true, number))
            mended.append(wrong[-1] and alternative == _sources(true, number))
    errors = max(sum(wrong), 1)
    top_quarter = np.argsort(-np.array(doubts), kind="stable")[: len(doubts) // 4]
    shares = sum(doubts), np.array(wrong)[top_quarter].sum(), sum(mended)
    counts = len(doubts), sum(wrong), round(sum(doubts))
    return [*(f"{count:,}" for count in counts), *(f"{part / errors:.3f}" for part in shares)]


def _sources(pair: Pair, number: int) -> tuple[int, ...]:
    return tuple(source for source, target in pair.links if target == number)
