"""A planner's predictions, which are an operation for each source sentence, and their scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from corpus_builder.annotations.decisions import accepted
from corpus_builder.annotations.sheets.layout import LABELS
from corpus_builder.arrays import ratio
from corpus_builder.errors import UserError, each_of, placed_at
from corpus_builder.evaluation import agreement
from corpus_builder.evaluation.result_table import Cell, ResultTable, text_table
from corpus_builder.evaluation.scores import Scores, Totals, stored_scores
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.operations import OPERATIONS, Operation
from corpus_builder.records import POSITIONAL_ID, Pair
from corpus_builder.settings import DEFAULTS, Settings

_COUNTS = "annotated", "predicted", "matched"
_ONE_EACH = "Give one for each source sentence."


@dataclass(frozen=True, slots=True)
class Plan:
    """The operations that a planner predicts for the pair with this id."""

    id: str
    operations: tuple[Operation, ...]
    sentences: tuple[str, ...] = ()
    """The source's sentences, if the planner's record has them."""


@dataclass(frozen=True, slots=True)
class PlanScores:
    """A planner's `macro_f1` and `accuracy`, beside those of always guessing the majority class."""

    planner: Scores
    majority: Scores
    majority_class: Operation
    measured_on: dict[str, int]
    """How many scored pairs are `model_labelled` or `automatic`, and how many have `no_labels`."""

    def to_record(self) -> dict[str, Any]:
        """Return the scores as JSON, with the planner's at the top level."""
        return _scores_record(self.planner) | {
            "pairs": len(self.planner.counts),
            "sentences": self.planner.totals["sentence", "annotated"],
            "left_out": self.measured_on["no_labels"],
            "model_labelled": bool(self.measured_on["model_labelled"]),
            "measured_on": self.measured_on,
            "majority_class": self.majority_class,
            "majority": _scores_record(self.majority),
            "differences": self.planner.minus(self.majority),
        }

    def __str__(self) -> str:
        record = self.to_record()
        always = f"always {self.majority_class}"
        by_class: list[list[object]] = [["Label", *_COUNTS, "precision", "recall", "F1", always]]
        for label, row in record["operations"].items():
            baseline = record["majority"]["operations"][label]["f1"]
            by_class.append([label, *map(Cell, row.values()), Cell(baseline)])
        systems = {
            "planner": agreement.score_rows(self.planner.scores, self.planner.intervals),
            always: agreement.score_rows(self.majority.scores, self.majority.intervals),
            "difference": agreement.difference_rows(record["differences"]),
        }
        overall = ResultTable("", "Score [95% interval]", (), systems)
        basis = " ".join(agreement.describe_basis(record))
        return "\n\n".join([basis, text_table(by_class), overall.text()])


def score_plans(annotations: Iterable[Pair], plans: Iterable[Plan]) -> PlanScores:
    """Score the plans' operations against those of annotations or of a corpus, whatever the links.

    The majority class is that of the pairs that are scored.
    """
    annotated = accepted(each_of(annotations, Pair, "annotations"))
    scored = _match_plans(annotated, each_of(plans, Plan, "plans"))
    if not scored:
        remedy = "Give each plan the id or the source sentences of an annotated pair."
        raise UserError("none of the annotated pairs has a plan", remedy=remedy)
    labels = [pair.operations for pair, _ in scored]
    planner = _score_labels(labels, [plan.operations for _, plan in scored])
    commonest = max(OPERATIONS, key=lambda label: planner.totals[label, "annotated"])
    majority = _score_labels(labels, [[commonest] * len(operations) for operations in labels])
    measured_on = {
        "model_labelled": sum(pair.model_labelled for pair, _ in scored),
        "automatic": sum(is_automatic(pair) for pair, _ in scored),
        "no_labels": len(annotated) - len(scored),
    }
    return PlanScores(planner, majority, commonest, measured_on)


def is_automatic(pair: Pair) -> bool:
    """Tell whether a pair's links are a method's, on which nobody has decided."""
    return bool(pair.alignment and pair.alignment.method and not pair.decisions)


def _score_labels(annotated: Iterable[Sequence[str]], guessed: Iterable[Sequence[str]]) -> Scores:
    """Score each pair's guessed operations. No sentence is given targets, so only labels count."""
    counts = [
        agreement.count_labels([(name, ()) for name in labels], [(name, ()) for name in guesses])
        for labels, guesses in zip(annotated, guessed, strict=True)
    ]
    return Scores(counts, _label_metric)


def _label_metric(totals: Totals) -> dict[str, Any]:
    """Return the accuracy, and the macro F1 over the operations that either side uses."""
    f1_by_label = [agreement.label_scores(totals, label)["f1"] for label in OPERATIONS]
    accuracy = ratio(totals["sentence", "matched"], totals["sentence", "annotated"])
    return {"macro_f1": np.nanmean(f1_by_label, axis=0), "accuracy": accuracy}


def _scores_record(system: Scores) -> dict[str, Any]:
    totals = system.totals
    operations = {}
    for label in OPERATIONS:
        counts = {count: totals[label, count] for count in _COUNTS}
        operations[label] = counts | stored_scores(agreement.label_scores(totals, label))
    return system.scores | {
        "operations": operations,
        "confusion": agreement.confusion_matrix(totals),
        "intervals": system.intervals,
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


def _match_plans(annotated: Sequence[Pair], plans: Iterable[Plan]) -> list[tuple[Pair, Plan]]:
    """Return the annotations that have a plan, by their id or else their source, each with it."""
    by_id: dict[str, Plan] = {}
    by_source: dict[tuple[str, ...], Plan] = {}
    for plan in plans:
        if by_id.setdefault(plan.id, plan) != plan:
            raise UserError(f"pair {plan.id} has two different plans", remedy="Keep one.")
        if plan.sentences:
            by_source.setdefault(plan.sentences, plan)

    matches = []
    for pair in annotated:
        sentences, named = pair.source.sentences, by_id.get(pair.id)
        match = named if named and named.sentences in (sentences, ()) else by_source.get(sentences)
        if named and not match and not POSITIONAL_ID.fullmatch(pair.id):
            problem = f"the sentences of pair {pair.id} differ from the annotation's"
            raise UserError(problem, remedy="Run the planner on the annotated sentences.")
        if match and len(match.operations) != len(sentences):
            counts = f"{len(match.operations):,} operations for {len(sentences):,} sentences"
            raise UserError(f"pair {match.id} has {counts}", remedy=_ONE_EACH)
        if match and sentences:
            matches.append((pair, match))
    return matches


def _plan(record: Mapping[str, Any], default_id: str, settings: Settings) -> Plan:
    def side(name: str) -> Any:
        """Return one side of the record, which needs no text since a planner need not repeat it."""
        given = record.get(name) or {}
        has_text = not isinstance(given, dict) or "sentences" in given or "text" in given
        return given if has_text else {**given, "sentences": []}

    bare = {"id": record.get("id"), "source": side("source"), "target": side("target")}
    pair = pair_from_record(bare, default_id, settings)
    if not isinstance(labels := record.get("operations"), list):
        raise UserError('no list of "operations"', remedy=_ONE_EACH)
    return Plan(pair.id, tuple(map(_operation, labels)), pair.source.sentences)


def _operation(name: object) -> Operation:
    label = LABELS.get(column_key(str(name)))
    if label is None or label == "insert":
        problem = f'"operations" holds {str(name)[:60]}'
        raise UserError(problem, remedy=f"Give one of {', '.join(OPERATIONS)}.")
    return label
