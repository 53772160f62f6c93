"""How earlier decisions, or another corpus, differ from what the method made of an item."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from corpus_builder.annotations.lookup import lined_up
from corpus_builder.records import Decision, Pair, opinions
from corpus_builder.review.items import Item, Option

Kind = Literal[
    "links", "insertions", "other sentences", "other source", "rejected", "absent", "added"
]


def differences(item: Item, comparing: bool) -> list[tuple[str, Kind]]:
    """Each way in which the `annotations` or the other `corpus` differ, once."""
    found = [("annotations", kind) for kind in _of_annotations(item)]
    if comparing:
        found.append(("corpus", _of_other_corpus(item)))
    return [(reference, kind) for reference, kind in dict.fromkeys(found) if kind]


def difference(ours: Pair, theirs: Pair) -> Kind | None:
    """How two records of one pair differ."""
    if theirs.rejected:
        return "rejected"
    if not lined_up(ours, theirs):
        return "other sentences"
    if not theirs.alignment:
        return None
    if ours.links != theirs.links:
        return "links"
    return "insertions" if ours.inserted != theirs.inserted else None


def as_decided(pair: Pair, decision: Decision) -> Pair:
    return replace(
        pair,
        source=decision.source,
        target=decision.target,
        alignment=decision.alignment,
        decisions=(decision,),
    )


def _of_annotations(item: Item) -> Iterator[Kind | None]:
    first, *others = item.options
    for decision in opinions(first.earlier):
        kind = difference(first.pair, as_decided(first.pair, decision))
        # A corpus file alone does not tell an added pair from one with new sentence boundaries.
        missed = not (item.found or first.pair.corrected)
        yield "added" if missed and kind not in ("rejected", "other sentences") else kind
    if any(map(_accepted, others)):
        yield "other source"


def _of_other_corpus(item: Item) -> Kind | None:
    ours = next(filter(_accepted, item.options), item.options[0])
    paired_there = any(option.compared and not option.compared.rejected for option in item.options)
    if item.place != "corpus":
        return "added" if paired_there else None
    if ours.compared:
        accepted = [as_decided(ours.pair, it) for it in opinions(ours.earlier) if it.alignment]
        return difference(accepted[0] if accepted else ours.pair, ours.compared)
    return "other source" if paired_there else "absent"


def _accepted(option: Option) -> bool:
    return any(decision.alignment for decision in opinions(option.earlier))
