"""Decisions override the automatic result, which is kept beside them for evaluation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from corpus_builder.annotations.assignment import assign_ballots
from corpus_builder.annotations.ballots import (
    ballots_of,
    settle,
    settle_target,
    standing,
    with_distinct_ids,
)
from corpus_builder.annotations.decisions import (
    accepted,
    decisions_on,
    opinions,
    stated_decisions,
)
from corpus_builder.annotations.overriding import override
from corpus_builder.records import Alignment, Pair
from corpus_builder.summary import Summary

_COUNTS = {
    "changed": "with changed links",
    "added": "added",
    "other_source": "given another source",
    "resplit": "with the annotator's sentence boundaries",
}


@dataclass(frozen=True)
class _Decided:
    found: list[Pair]
    """The corpus's pairs, with their decisions."""
    added: list[Pair]
    """The decided pairs that it lacks."""
    evicted: int
    """How many of its pairs went because their target was given another source."""


def apply_corrections(
    pairs: Iterable[Pair], annotations: Sequence[Pair], summary: Summary | None = None
) -> Iterator[Pair]:
    """The corpus as its annotators left it.

    Rejected pairs go, and so do pairs whose target was given another source. Accepted links
    replace automatic ones, and accepted pairs that the method missed are added at the end.
    A disputed pair stays as the method made it.
    """
    summary = summary or Summary("corrections", "pairs")
    if not annotations:  # The corpus streams through.
        decided = _Decided([], [], 0)
    else:
        decided = _decide(list(pairs), annotations)
        pairs = decided.found + accepted(decided.added)
    for pair in pairs:
        if pair.rejected and pair.decisions:
            summary.dropped["rejected by an annotation"] += 1
        elif pair.corrected and not pair.alignment:
            summary.dropped["its acceptance no longer stands"] += 1
        else:
            summary.kept += 1
            yield pair
    if decided.evicted:
        summary.dropped["an annotation gives the target another source"] = decided.evicted
    summary.details |= (counts := _counts(decided))
    parts = [f"{counts[key]:,} {text}" for key, text in _COUNTS.items() if counts[key]]
    summary.notes.append(", ".join([f"{counts['accepted']:,} accepted pairs", *parts]))
    if counts["disputed"]:
        summary.notes.append(f"{counts['disputed']:,} disputed and unchecked; review settles them")


def with_decisions(corpus: Iterable[Pair], annotations: Sequence[Pair] = ()) -> list[Pair]:
    """The corrected corpus, with the rejected, disputed and withdrawn pairs that it leaves out."""
    decided = _decide(list(corpus), annotations)
    return decided.found + decided.added


def automatic_labels(pair: Pair) -> Pair | None:
    """The pair as the method labelled it, or None if its links come from an annotation alone."""
    if not pair.corrected:
        return pair
    return replace(pair, alignment=pair.automatic) if pair.automatic else None


def _decide(corpus: list[Pair], annotations: Sequence[Pair]) -> _Decided:
    given = [ballot for pair in annotations for ballot in ballots_of(pair, stated_decisions(pair))]
    carried = [ballot for pair in corpus for ballot in ballots_of(pair, decisions_on(pair))]
    by_pair, elsewhere = assign_ballots(standing(carried + given), corpus)
    found, added = [], settle(elsewhere)
    for pair in corpus:
        if id(pair) not in by_pair and not decisions_on(pair):
            found.append(pair)
            continue
        decided, others = override(pair, settle_target(by_pair.get(id(pair), [])))
        found += [decided] if decided else []
        added += others
    added.sort(key=lambda pair: (pair.id, pair.decisions[0].id))
    added = with_distinct_ids(added, (pair.id for pair in found))
    added = [replace(pair, corrected=bool(pair.alignment)) for pair in added]
    return _Decided(found, added, len(corpus) - len(found))


def _counts(decided: _Decided) -> dict[str, int]:
    pairs = [pair for pair in decided.found + decided.added if pair.decisions]
    agreed = [pair for pair in pairs if opinions(pair.decisions) and not pair.disputed]
    corrected = [pair for pair in accepted(decided.found) if opinions(pair.decisions)]
    return {
        "accepted": len(accepted(agreed)),
        "changed": sum(bool(p.automatic and _differs(p, p.automatic)) for p in corrected),
        "added": len(accepted(decided.added)) - decided.evicted,
        "other_source": decided.evicted,
        "resplit": sum(not pair.automatic for pair in corrected),
        "rejected": sum(pair.rejected for pair in agreed),
        "disputed": sum(pair.disputed for pair in pairs),
        "withdrawn": sum(not opinions(pair.decisions) for pair in pairs),
    }


def _differs(pair: Pair, automatic: Alignment) -> bool:
    return (pair.links, pair.inserted) != (automatic.links, automatic.inserted)
