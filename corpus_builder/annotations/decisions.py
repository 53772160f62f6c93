"""The decisions that a record holds, which of them count, and what a new one starts from."""

from collections.abc import Iterable
from dataclasses import replace

from corpus_builder.annotations.identity import text_key
from corpus_builder.digests import content_id
from corpus_builder.records import Alignment, Decision, Document, Pair


def accepted(annotations: Iterable[Pair]) -> list[Pair]:
    """The annotations whose links stand: not rejected, disputed or withdrawn."""
    return [pair for pair in annotations if pair.alignment and not (pair.rejected or pair.disputed)]


def opinions(decisions: Iterable[Decision]) -> list[Decision]:
    """The decisions that count: no withdrawal, and a model's only where no person has decided."""
    given = [decision for decision in decisions if decision.verdict != "withdraw"]
    return [decision for decision in given if decision.by == "person"] or given


def starting_point(pair: Pair) -> tuple[str, tuple[str, ...]]:
    """`started_from` and `replaces` for a decision that is made on `pair` as it is."""
    decisions = decisions_on(pair)
    earlier = {name for decision in decisions for name in (decision.id, *decision.replaces)}
    annotated = any(decision.alignment for decision in opinions(decisions)) and not pair.disputed
    return first_start(decisions) if annotated else labelling_method(pair), tuple(sorted(earlier))


def labelling_method(pair: Pair) -> str:
    """Whose automatic labels these are. Each method leaves scores of its own kind."""
    if not pair.alignment:
        return "nothing"
    if pair.alignment.prefilled_by:
        return pair.alignment.prefilled_by
    if pair.alignment.confidence is not None or pair.alignment.probabilities is not None:
        return "refined"
    return "unknown" if pair.forward is None else "paper"


def first_start(decisions: Iterable[Decision]) -> str:
    """What agreeing decisions started from. One made from nothing vouches for the others."""
    starts = {decision.started_from for decision in opinions(decisions)} - {"unknown"}
    return "nothing" if "nothing" in starts else min(starts, default="unknown")


def decisions_on(pair: Pair) -> tuple[Decision, ...]:
    """Those of a corpus pair, also if all that it says is that it is checked or rejected."""
    return pair.decisions or ((implied_decision(pair),) if pair.checked or pair.rejected else ())


def stated_decisions(annotation: Pair) -> tuple[Decision, ...]:
    """Those of a record that is given as an annotation.

    One that says it is a model's, or unchecked, never passes for a person's acceptance.
    """
    if annotation.disputed and annotation.decisions:
        return annotation.decisions
    decisions = annotation.decisions
    if not decisions and (annotation.alignment or annotation.rejected):
        decisions = (implied_decision(annotation),)
    if annotation.model_labelled:
        return tuple(d if d.verdict == "withdraw" else replace(d, by="model") for d in decisions)
    if annotation.checked or (annotation.alignment and annotation.alignment.unmarked):
        return decisions
    return tuple(d for d in decisions if (d.by, d.verdict) != ("person", "accept"))


def implied_decision(pair: Pair) -> Decision:
    """What a record that names no decision says."""
    name = pair.extra.get("annotator")
    return with_derived_id(
        Decision(
            "",
            "reject" if pair.rejected else "accept",
            "model" if pair.model_labelled else "person",
            pair.source,
            pair.target,
            None if pair.rejected else Alignment(pair.links, pair.inserted),
            annotator=name if isinstance(name, str) else None,
        )
    )


def with_derived_id(decision: Decision) -> Decision:
    """An id that follows from the content, so that it is the same in every copy and every run.

    Saved files name such ids, so what goes into them must never change.
    """
    links = decision.alignment and (decision.alignment.links, decision.alignment.inserted)
    articles = articles_digest(decision.source, decision.target)
    origin = decision.by, decision.annotator, decision.at, decision.started_from
    content = [decision.verdict, links, articles, origin, decision.replaces]
    return replace(decision, id=content_id(content))


def articles_digest(source: Document, target: Document) -> str:
    """The same for all copies of articles with these ids and sentences, however saved."""
    sides = [
        (side.id, [text_key(sentence).hex() for sentence in side.sentences])
        for side in (source, target)
    ]
    return content_id(sides)
