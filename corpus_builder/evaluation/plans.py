"""A planner's predictions: an operation for each source sentence, and no links."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_builder.annotations.sheets.layout import LABELS
from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.operations import OPERATIONS, Operation
from corpus_builder.records import POSITIONAL_ID, Pair
from corpus_builder.settings import DEFAULTS, Settings


@dataclass(frozen=True, slots=True)
class Plan:
    id: str
    """The pair's id."""
    operations: tuple[Operation, ...]
    sentences: tuple[str, ...] = ()
    """The source's sentences, if the planner's record has them."""


def holds_plans(path: Path, settings: Settings = DEFAULTS) -> bool:
    """A JSON Lines file whose first record has operations and no links."""
    _, first = next(read_jsonl(path, settings.encoding), (0, {}))
    return first.get("operations") is not None and first.get("links") is None


def read_plans(path: str | Path, settings: Settings = DEFAULTS) -> list[Plan]:
    """Each record needs `operations`. Its pair is known by its id, its source or its position."""
    plans = []
    for ordinal, (line, record) in enumerate(read_jsonl(Path(path), settings.encoding), 1):
        try:
            plans.append(_plan(record, f"pair-{ordinal}", settings))
        except UserError as error:
            raise error.at(f"{path}:{line}") from None
    return plans


def match_plans(annotated: Sequence[Pair], plans: Iterable[Plan]) -> list[Plan | None]:
    """Each annotation's plan: the one with its id, or else one for the same source sentences."""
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
        """A planner need not repeat the text."""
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
