"""A planner's predictions, which are an operation for each source sentence, and their scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from corpus_builder.annotations.decisions import accepted
from corpus_builder.annotations.sheets.layout import LABELS
from corpus_builder.errors import UserError, each_of, placed_at
from corpus_builder.evaluation import agreement
from corpus_builder.evaluation.result_table import Cell, Cells, ResultTable, score_cell
from corpus_builder.evaluation.scores import Interval, Scores, Totals, ratio, stored_scores
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.operations import OPERATIONS, Operation
from corpus_builder.records import POSITIONAL_ID, Pair
from corpus_builder.settings import DEFAULTS, Settings

_COUNTS = "annotated", "predicted", "matched"


@dataclass(frozen=True, slots=True)
class Plan:
    """The operations that a planner predicts for the pair with this id."""

    id: str
    operations: tuple[Operation, ...]
    sentences: tuple[str, ...] = ()
    """The source's sentences, if the planner's record has them."""


@dataclass(frozen=True, slots=True)
class LabelScores:
    """One planner's scores. One with nothing to count is None, and the macro F1 leaves it out."""

    macro_f1: float | None
    accuracy: float | None
    operations: dict[str, dict[str, Any]]
    """The counts `annotated`, `predicted` and `matched`, then `precision`, `recall` and `f1`."""
    confusion: dict[str, dict[str, int]]
    """By annotated and then by predicted operation."""
    intervals: dict[str, Interval]


@dataclass(frozen=True, slots=True)
class PlanScores:
    """A planner's scores, beside those of always guessing the commonest operation."""

    pairs: int
    sentences: int
    left_out: int
    """How many annotated pairs have no plan."""
    model_labelled: bool
    planner: LabelScores
    majority_class: Operation
    majority: LabelScores
    differences: dict[str, dict[str, Any]]
    """The planner's scores minus the majority class's, with paired 95% intervals."""

    def to_record(self) -> dict[str, Any]:
        """Return the scores as JSON, with the planner's at the top level."""
        record = asdict(self)
        return {**record.pop("planner"), **record}

    def __str__(self) -> str:
        sentences = agreement.describe_basis(self.to_record())
        if self.left_out:
            sentences.append(f"Left out {agreement.count_pairs(self.left_out)} with no plan.")
        if self.model_labelled:
            sentences.append("The annotations include model-labelled pairs.")
        always = f"always {self.majority_class}"
        rows = {}
        for label, row in self.planner.operations.items():
            scores = (
                row["precision"],
                row["recall"],
                row["f1"],
                self.majority.operations[label]["f1"],
            )
            rows[label] = [*(Cell(row[count]) for count in _COUNTS), *map(score_cell, scores)]
        columns = [*_COUNTS, "precision", "recall", "F1", always]
        by_class = ResultTable("", "Label", columns, {"": rows})
        systems = {"planner": _overall_rows(self.planner), always: _overall_rows(self.majority)}
        systems["difference"] = agreement.difference_rows(self.differences)
        overall = ResultTable("", "Score [95% interval]", (), systems)
        return "\n\n".join([" ".join(sentences), by_class.text(), overall.text()])


def score_plans(annotations: Iterable[Pair], plans: Iterable[Plan]) -> PlanScores:
    """Score the plans' operations against the annotations', whatever the links.

    The majority class is that of the annotations that are scored.
    """
    annotated = accepted(each_of(annotations, Pair, "annotations"))
    matches = zip(annotated, _match_plans(annotated, each_of(plans, Plan, "plans")), strict=True)
    scored = [(pair, plan) for pair, plan in matches if plan and plan.operations]
    if not scored:
        remedy = "Give each plan the id or the source sentences of an annotated pair."
        raise UserError("none of the annotated pairs has a plan", remedy=remedy)
    labels = [pair.operations for pair, _ in scored]
    planner = _score_labels(labels, [plan.operations for _, plan in scored])
    commonest = max(OPERATIONS, key=lambda label: planner.totals[label, "annotated"])
    majority = _score_labels(labels, [[commonest] * len(operations) for operations in labels])
    return PlanScores(
        pairs=len(scored),
        sentences=planner.totals["sentence", "annotated"],
        left_out=len(annotated) - len(scored),
        model_labelled=any(pair.model_labelled for pair, _ in scored),
        planner=_in_detail(planner),
        majority_class=commonest,
        majority=_in_detail(majority),
        differences=planner.minus(majority),
    )


def _score_labels(annotated: Iterable[Sequence[str]], guessed: Iterable[Sequence[str]]) -> Scores:
    """Score each pair's guessed operations. No sentence is given targets, so only labels count."""
    counts = [
        agreement.count_labels([(name, ()) for name in labels], [(name, ()) for name in guesses])
        for labels, guesses in zip(annotated, guessed, strict=True)
    ]
    return Scores(counts, _label_metric)


def _label_metric(totals: Totals) -> dict[str, Any]:
    f1_by_label = [agreement.label_scores(totals, label)["f1"] for label in OPERATIONS]
    accuracy = ratio(totals["sentence", "matched"], totals["sentence", "annotated"])
    return {"macro_f1": np.nanmean(f1_by_label, axis=0), "accuracy": accuracy}


def _in_detail(overall: Scores) -> LabelScores:
    totals, operations = overall.totals, {}
    for label in OPERATIONS:
        counts = {count: totals[label, count] for count in _COUNTS}
        operations[str(label)] = counts | stored_scores(agreement.label_scores(totals, label))
    macro_f1, accuracy = overall.scores.values()
    confusion = agreement.confusion_matrix(totals)
    return LabelScores(macro_f1, accuracy, operations, confusion, overall.intervals)


def _overall_rows(scores: LabelScores) -> Cells:
    return {
        agreement.score_name(name): [score_cell(getattr(scores, name), interval)]
        for name, interval in scores.intervals.items()
    }


def holds_plans(path: Path, settings: Settings = DEFAULTS) -> bool:
    """Return whether the first record of a JSON Lines file has operations and no links."""
    _, first = next(read_jsonl(path, settings.encoding), (0, {}))
    return first.get("operations") is not None and first.get("links") is None


def read_plans(path: str | Path, settings: Settings = DEFAULTS) -> list[Plan]:
    """Read a planner's JSON Lines. A record's pair is known by its id, source or position."""
    plans = []
    for ordinal, (line, record) in enumerate(read_jsonl(Path(path), settings.encoding), 1):
        with placed_at(f"{path}:{line}"):
            plans.append(_plan(record, f"pair-{ordinal}", settings))
    return plans


def _match_plans(annotated: Sequence[Pair], plans: Iterable[Plan]) -> list[Plan | None]:
    """Return each annotation's plan: the one with its id, or else one for the same source."""
    by_id: dict[str, Plan] = {}
    by_source: dict[tuple[str, ...], Plan] = {}
    for plan in plans:
        if by_id.setdefault(plan.id, plan) != plan:
            raise UserError(f"pair {plan.id} has two different plans", remedy="Keep one.")
        if plan.sentences:
            by_source.setdefault(plan.sentences, plan)

    def plan_of(pair: Pair) -> Plan | None:
        sentences, plan = pair.source.sentences, by_id.get(pair.id)
        if plan and plan.sentences in (sentences, ()):
            if len(plan.operations) != len(sentences):
                raise _wrong_length(plan, len(sentences))
            return plan
        if plan and sentences not in by_source and not POSITIONAL_ID.fullmatch(pair.id):
            problem = f"the sentences of pair {pair.id} differ from the annotation's"
            raise UserError(problem, remedy="Run the planner on the annotated sentences.")
        return by_source.get(sentences)

    return list(map(plan_of, annotated))


def _plan(record: Mapping[str, Any], default_id: str, settings: Settings) -> Plan:
    def side(name: str) -> Any:
        """Return one side of the record, which needs no text since a planner need not repeat it."""
        given = record.get(name) or {}
        has_text = not isinstance(given, dict) or "sentences" in given or "text" in given
        return given if has_text else {**given, "sentences": []}

    bare = {"id": record.get("id"), "source": side("source"), "target": side("target")}
    pair = pair_from_record(bare, default_id, settings)
    if not isinstance(labels := record.get("operations"), list):
        raise UserError('no list of "operations"', remedy="Give one for each source sentence.")
    plan = Plan(pair.id, tuple(map(_operation, labels)), pair.source.sentences)
    if plan.sentences and len(labels) != len(plan.sentences):
        raise _wrong_length(plan, len(plan.sentences))
    return plan


def _operation(name: object) -> Operation:
    label = LABELS.get(column_key(str(name)))
    if label is None or label == "insert":
        problem = f'"operations" holds {str(name)[:60]}'
        raise UserError(problem, remedy=f"Give one of {', '.join(OPERATIONS)}.")
    return label


def _wrong_length(plan: Plan, sentences: int) -> UserError:
    problem = f"pair {plan.id} has {len(plan.operations):,} operations for {sentences:,} sentences"
    return UserError(problem, remedy="Give one for each source sentence.")
