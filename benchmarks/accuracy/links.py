"""The tables on sentence links and on calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from sklearn.metrics import brier_score_loss

from corpus_builder.arrays import Floats
from corpus_builder.evaluation.agreement import measure_agreement
from corpus_builder.evaluation.result_table import Cell, text_table
from corpus_builder.methods import label_pairs
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import LinkScores, decide, link_matrix

MEASURES = {
    "nhk": ("agreement", "link_f1", "merge_f1", "split_f1", "insert_f1"),
    "news": ("agreement", "link_f1"),
    "wikipedia": ("agreement", "merge_f1", "link_f1"),
    "matcha": ("agreement", "split_f1", "link_f1"),
}
UNWATCHED = {"nhk": lambda index: index % 4 == 0, "matcha": lambda index: index % 3 != 0}
"""The pairs that nobody looked at while the linker was designed."""
BANDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)

BySet = Mapping[str, Sequence[LinkScores]]


def link_table(sets: Mapping[str, list[Pair]], held_out: BySet, left_out: BySet) -> str:
    """Lay out each set's scores, from the model's scores of the links of each of its pairs."""
    rows = [["data", "measure", "paper", "refined", "refined - paper", "set left out"]]
    for name in sets:
        measures = MEASURES[name]
        columns = sets[name], held_out[name], left_out[name]
        rows += _rows(name, measures, *columns)
        if name in UNWATCHED:
            parts = ([x for i, x in enumerate(xs) if UNWATCHED[name](i)] for xs in columns)
            rows += _rows(f"{name}, unwatched", measures, *parts)
    return text_table(rows)


def labelled(pairs: Sequence[Pair], scores: Sequence[LinkScores]) -> list[Pair]:
    """Return annotated pairs with the links that a model's scores give, and no decisions."""
    return [
        replace(pair, alignment=decide(of_pair), decisions=())
        for pair, of_pair in zip(pairs, scores, strict=True)
    ]


def calibration_table(
    sets: Mapping[str, list[Pair]], held_out: BySet, choices: Sequence[tuple[float, bool]]
) -> str:
    """Lay out for each band of probability the share of cases that are true, and their number."""
    cases = {}
    for name, pairs in sets.items():
        probabilities = [scores.links for scores in held_out[name]]
        cases[name] = _flat(probabilities), _flat(list(map(link_matrix, pairs)))
    if choices:
        cases["article pairs"] = tuple(np.array(choices).T)
    bands = [f"{low}-{min(high, 1)}" for low, high in pairwise(BANDS)]
    rows = [["true share (count)", *bands, "Brier"]]
    for name, (probabilities, truths) in cases.items():
        band = np.digitize(probabilities, BANDS) - 1
        members = [truths[band == index] for index in range(len(bands))]
        shares = [f"{part.mean():.2f} ({len(part)})" if len(part) else "-" for part in members]
        rows.append([name, *shares, f"{brier_score_loss(truths, probabilities):.4f}"])
    return text_table(rows)


def _rows(
    name: str,
    measures: Sequence[str],
    pairs: list[Pair],
    held_out: Sequence[LinkScores],
    left_out: Sequence[LinkScores],
) -> list[list[object]]:
    """Return a row of the link table for each measure."""
    paper = measure_agreement(pairs, label_pairs(pairs))
    refined, unseen = (
        measure_agreement(pairs, labelled(pairs, scores)) for scores in (held_out, left_out)
    )
    gains = refined.minus(paper)
    return [
        [
            name,
            measure,
            Cell(paper.scores[measure]),
            Cell(refined.scores[measure], interval=refined.intervals[measure]),
            Cell(gains[measure]["difference"], "+.3f", gains[measure]["interval"]),
            Cell(unseen.scores[measure]),
        ]
        for measure in measures
    ]


def _flat(matrices: Sequence[Floats]) -> Floats:
    return np.concatenate([matrix.ravel() for matrix in matrices])
