"""The table on training examples: what `--clean` keeps, and how well groups are calibrated."""

from collections.abc import Sequence

import numpy as np

from corpus_builder.evaluation.result_table import text_table
from corpus_builder.exports.safety import find_risk, group_chances
from corpus_builder.linking.groups import linked_groups
from corpus_builder.records import Pair


def examples_table(name: str, annotated: Sequence[Pair], predicted: Sequence[Pair]) -> str:
    """Lay out the groups of cross-validated pairs against their annotations, in the same order.

    A group is whole if it holds all true sources of its targets, and exact if the annotation has
    the same group. The calibration error is the mean gap between probability and share of exact
    groups over ten equal bands, each weighted by its groups.
    """
    cases = []
    for truth, pair in zip(annotated, predicted, strict=True):
        true_groups = linked_groups(truth)
        for group in linked_groups(pair):
            needed = {source for source, target in truth.links if target in group.target_numbers}
            is_whole = needed <= set(group.source_numbers)
            is_clean = find_risk(pair, group) is None
            cases.append(
                (group_chances(pair, group).exact, group in true_groups, is_whole, is_clean)
            )
    probability, exact, whole, clean = np.array(cases).T

    subsets = {"all": probability >= 0, "--clean": clean == 1}
    fifth = np.minimum(probability * 5, 4).astype(int)
    subsets |= {f"probability {n / 5}-{(n + 1) / 5}": fifth == n for n in np.unique(fifth)}
    rows = [[f"{name}'s groups", "count", "share", "whole", "exact", "mean probability"]]
    for label, chosen in subsets.items():
        means = (
            f"{values[chosen].mean():.3f}" if chosen.any() else "-"
            for values in (whole, exact, probability)
        )
        rows.append([label, chosen.sum(), f"{chosen.mean():.3f}", *means])
    tenth = np.minimum(probability * 10, 9).astype(int)
    error = abs(np.bincount(tenth, probability - exact)).sum() / len(cases)
    return f"{text_table(rows)}\ncalibration error: {error:.3f}"
