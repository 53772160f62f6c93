"""What the 判定 cell of a pair, and the changes to its links, amount to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from corpus_builder.annotations.ballots import ballots_of
from corpus_builder.annotations.decisions import (
    decisions_on,
    implied_decision,
    opinions,
    with_derived_id,
)
from corpus_builder.annotations.sheets.layout import Status
from corpus_builder.records import Alignment, Decision, Pair


def shown_decisions(pair: Pair) -> list[Decision]:
    """The decisions that a sheet shows as the pair's 判定, and gives back if it is left alone."""
    decisions = decisions_on(pair)
    if not decisions and pair.model_labelled and pair.alignment:
        decisions = (implied_decision(pair),)
    return [] if pair.disputed else opinions(decisions)


def status_of(decisions: Sequence[Decision]) -> Status | None:
    if not decisions:
        return None
    if decisions[0].verdict == "reject":
        return "rejected"
    return "done" if decisions[0].by == "person" else "model"


def with_verdict(
    written: Pair,
    details: dict[str, Any],
    status: Status | None,
    alignment: Alignment | None,
    annotator: str | None,
) -> Pair:
    """The pair as it was `written` into the sheet, with the decision that its cells now show."""
    same_links = not alignment or alignment == written.alignment
    if same_links and status and status == status_of(written.decisions):
        return _as_decided(written, written.decisions)
    if status == "pending" or (same_links and not status):
        alignment = alignment and replace(alignment, prefilled_by=details.get("started_from"))
        return replace(written, alignment=alignment, decisions=())
    # Only version 1 leaves this in データ, for a model's rejection.
    by_model = status == "model" or (status == "rejected" and written.model_labelled)
    decision = Decision(
        "",
        "reject" if status == "rejected" else "withdraw" if status == "withdrawn" else "accept",
        "model" if by_model else "person",
        written.source,
        written.target,
        alignment,
        annotator,
        at=details.get("written"),
        started_from=details.get("started_from", "unknown"),
        replaces=tuple(details.get("replaces", ())),
    )
    return _as_decided(written, [with_derived_id(decision)])


def _as_decided(written: Pair, decisions: Sequence[Decision]) -> Pair:
    [pair] = ballots_of(written, decisions[:1])
    borrowed = written.borrowed and tuple(b for b in written.borrowed if b[0] in pair.inserted)
    return replace(pair, borrowed=borrowed, decisions=tuple(decisions))
