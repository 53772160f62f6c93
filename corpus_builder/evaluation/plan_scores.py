"""A planner's operations against annotations, beside always guessing the commonest operation."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.errors import UserError
from corpus_builder.evaluation.bootstrap import Interval, defined, interval, resampled_sums
from corpus_builder.evaluation.formatting import format_score
from corpus_builder.evaluation.plans import Plan, match_plans
from corpus_builder.evaluation.text_table import text_table
from corpus_builder.operations import OPERATIONS, Operation
from corpus_builder.records import Pair

_OVERALL = "macro_f1", "accuracy"


@dataclass(frozen=True, slots=True)
class LabelScores:
    """A score with nothing to count is None, and the macro F1 leaves it out."""

    macro_f1: float | None
    accuracy: float | None
    operations: dict[Operation, dict[str, Any]]
    """The counts `annotated`, `predicted` and `matched`, then `precision`, `recall` and `f1`."""
    confusion: dict[Operation, dict[Operation, int]]
    """By annotated and then by predicted operation."""
    intervals: dict[str, Interval]


@dataclass(frozen=True, slots=True)
class PlanScores:
    pairs: int
    sentences: int
    left_out: int
    """Annotated pairs without a plan."""
    model_labelled: bool
    planner: LabelScores
    majority_class: Operation
    majority: LabelScores
    differences: dict[str, dict[str, Any]]
    """The planner minus the majority class, with paired 95% intervals."""

    def to_record(self) -> dict[str, Any]:
        record = asdict(self)
        return {**record.pop("planner"), **record}

    def __str__(self) -> str:
        heading = f"{self.pairs:,} pairs, {self.sentences:,} source sentences"
        if self.left_out:
            heading += f"; {self.left_out:,} more annotated pairs have no plan"
        if self.model_labelled:
            heading += "\nThe annotations include model-labelled pairs."
        always = f"always {self.majority_class}"
        classes = [["", "annotated", "predicted", "matched", "precision", "recall", "F1", always]]
        for label, row in self.planner.operations.items():
            values = [*row.values(), self.majority.operations[label]["f1"]]
            classes.append([label, *(f"{n:,}" for n in values[:3]), *map(format_score, values[3:])])
        overall = [["[95% interval]", "planner", always, "difference"]]
        for name, gap in self.differences.items():
            both = (
                format_score(getattr(it, name), it.intervals[name])
                for it in (self.planner, self.majority)
            )
            difference = format_score(gap["difference"], gap["interval"], "+")
            overall.append([name.replace("_f1", " F1"), *both, difference])
        return "\n\n".join([heading, text_table(classes), text_table(overall)])


def score_plans(annotations: Sequence[Pair], plans: Iterable[Plan]) -> PlanScores:
    """Only the labels count. The majority class is that of the annotations that are scored."""
    annotated = [pair for pair in annotations if pair.alignment and not pair.rejected]
    matches = zip(annotated, match_plans(annotated, plans), strict=True)
    scored = [(pair, plan) for pair, plan in matches if plan and plan.operations]
    if not scored:
        remedy = "Give each plan the id or the source sentences of an annotated pair."
        raise UserError("none of the annotated pairs has a plan", remedy=remedy)

    planner = np.zeros((len(scored), len(OPERATIONS), len(OPERATIONS)))
    for confusion, (pair, plan) in zip(planner, scored, strict=True):
        for label, guess in zip(pair.operations, plan.operations, strict=True):
            confusion[OPERATIONS.index(label), OPERATIONS.index(guess)] += 1
    commonest = int(planner.sum(axis=(0, 2)).argmax())
    majority = np.zeros_like(planner)
    majority[:, :, commonest] = planner.sum(axis=2)

    (ours, our_samples), (theirs, their_samples) = map(_label_scores, (planner, majority))
    differences = {
        name: {
            "difference": round(getattr(ours, name) - getattr(theirs, name), 6),
            "interval": interval(our_samples[name] - their_samples[name]),
        }
        for name in _OVERALL
    }
    return PlanScores(
        pairs=len(scored),
        sentences=int(planner.sum()),
        left_out=len(annotated) - len(scored),
        model_labelled=any(pair.model_labelled for pair, _ in scored),
        planner=ours,
        majority_class=OPERATIONS[commonest],
        majority=theirs,
        differences=differences,
    )


def _label_scores(confusions: Floats) -> tuple[LabelScores, dict[str, Floats]]:
    """From (pairs, annotated, predicted) counts: the scores, and those of each resample."""
    total = confusions.sum(axis=0)
    resampled = resampled_sums(confusions.reshape(len(confusions), -1)).reshape(-1, *total.shape)
    values, samples = _scores(total), _scores(resampled)
    operations = {
        label: {name: int(values[name][i]) for name in ("annotated", "predicted", "matched")}
        | {name: defined(values[name][i]) for name in ("precision", "recall", "f1")}
        for i, label in enumerate(OPERATIONS)
    }
    rows = (dict(zip(OPERATIONS, row, strict=True)) for row in total.astype(int).tolist())
    confusion = dict(zip(OPERATIONS, rows, strict=True))
    intervals = {name: interval(samples[name]) for name in _OVERALL}
    macro_f1, accuracy = (defined(values[name]) for name in _OVERALL)
    return LabelScores(macro_f1, accuracy, operations, confusion, intervals), samples


def _scores(confusion: Floats) -> dict[str, Floats]:
    """From (…, annotated, predicted) counts: (…, operations) by class, and (…) overall."""
    annotated, predicted = confusion.sum(axis=-1), confusion.sum(axis=-2)
    matched = confusion.diagonal(axis1=-2, axis2=-1)
    with np.errstate(invalid="ignore"):
        f1 = 2 * matched / (annotated + predicted)
        return {
            "annotated": annotated,
            "predicted": predicted,
            "matched": matched,
            "precision": matched / predicted,
            "recall": matched / annotated,
            "f1": f1,
            "macro_f1": np.nanmean(f1, axis=-1),
            "accuracy": matched.sum(axis=-1) / annotated.sum(axis=-1),
        }
