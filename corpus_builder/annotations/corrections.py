"""Decisions override the automatic result, which is kept beside them for evaluation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from corpus_builder.annotations.decisions import (
    ballots_of,
    decisions_on,
    implied_decision,
    opinions,
    settle,
    settle_target,
    standing,
    with_distinct_ids,
)
from corpus_builder.annotations.identity import alike, same_sentences, wording
from corpus_builder.annotations.lookup import PairLookup, lined_up, same_pair
from corpus_builder.errors import UserError
from corpus_builder.records import Alignment, Document, Pair, pair_id
from corpus_builder.summary import Summary

_COUNTS = {
    "changed": "with changed links",
    "added": "added",
    "other_source": "given another source",
    "resplit": "with the annotator's sentence boundaries",
}


def apply_corrections(
    pairs: Iterable[Pair], annotations: Sequence[Pair], summary: Summary | None = None
) -> Iterator[Pair]:
    """The corpus as its annotators left it.

    Rejected pairs go, and so do pairs whose target was given another source. Accepted links
    replace automatic ones, and accepted pairs that the method missed are added at the end.
    A disputed pair stays as the method made it.
    """
    summary = summary or Summary("corrections", "pairs")
    counts = Counter(dict.fromkeys(["accepted", *_COUNTS, "rejected", "disputed", "withdrawn"], 0))
    found, added = _decide(list(pairs), annotations, counts) if annotations else (pairs, [])
    for pair in found:
        if pair.rejected and pair.decisions:
            summary.dropped["rejected by an annotation"] += 1
        elif pair.corrected and not pair.alignment:
            summary.dropped["its acceptance no longer stands"] += 1
        else:
            summary.kept += 1
            yield pair
    for pair in added:
        if pair.alignment:
            summary.kept += 1
            yield pair
    if counts["other_source"]:
        summary.dropped["an annotation gives the target another source"] = counts["other_source"]
    summary.details |= counts
    parts = [f"{counts[key]:,} {text}" for key, text in _COUNTS.items() if counts[key]]
    summary.notes.append(", ".join([f"{counts['accepted']:,} accepted pairs", *parts]))
    if counts["disputed"]:
        summary.notes.append(f"{counts['disputed']:,} disputed and unchecked; review settles them")


def with_decisions(corpus: Iterable[Pair], annotations: Sequence[Pair] = ()) -> list[Pair]:
    """The corrected corpus, with the rejected, disputed and withdrawn pairs that it leaves out."""
    found, added = _decide(list(corpus), annotations, Counter())
    return found + added


def automatic_labels(pair: Pair) -> Pair | None:
    """The pair as the method labelled it, or None if its links come from an annotation alone."""
    if not pair.corrected:
        return pair
    return replace(pair, alignment=pair.automatic) if pair.automatic else None


def _decide(
    corpus: list[Pair], annotations: Sequence[Pair], counts: Counter[str]
) -> tuple[list[Pair], list[Pair]]:
    """The corpus's pairs with their decisions, and the decided pairs that it lacks."""
    given = [ballot for pair in annotations for ballot in _ballots(pair)]
    carried = [ballot for pair in corpus for ballot in ballots_of(pair, decisions_on(pair))]
    by_pair, elsewhere = _assign(standing(carried + given), corpus)
    found, added = [], settle(elsewhere)
    counts["added"] = sum(bool(pair.alignment) for pair in added)
    for pair in corpus:
        if id(pair) not in by_pair:
            found.append(_undecided(pair) if decisions_on(pair) else pair)
            continue
        outcomes = settle_target(by_pair[id(pair)])
        here = next((o for o in outcomes if not o.disputed and same_pair(o, pair)), None)
        chosen = next((o for o in outcomes if o.alignment or o.disputed), None)
        if chosen and not (here and here.rejected):
            here = chosen if chosen.disputed or chosen is here else None
        if here:
            found.append(_decided(pair, here))
        else:
            counts["other_source"] += bool(chosen)
            found += [] if chosen else [_undecided(pair)]
        counts["added"] += bool(here and chosen and chosen is not here and chosen.alignment)
        added += [_instead_of(pair, other) for other in outcomes if other is not here]
    added.sort(key=lambda pair: (pair.id, pair.decisions[0].id))
    added = with_distinct_ids(added, (pair.id for pair in found))
    added = [replace(pair, corrected=bool(pair.alignment)) for pair in added]
    counts.update(state for pair in found for state in _states(pair, in_corpus=True))
    counts.update(state for pair in added for state in _states(pair, in_corpus=False))
    return found, added


def _ballots(annotation: Pair) -> list[Pair]:
    """A pair made in Python names no decision, and checks only if it says so."""
    if annotation.decisions:
        return ballots_of(annotation, annotation.decisions)
    if annotation.checked or annotation.rejected or annotation.model_labelled:
        return ballots_of(annotation, [implied_decision(annotation)])
    return []


def _assign(ballots: list[Pair], corpus: list[Pair]) -> tuple[dict[int, list[Pair]], list[Pair]]:
    """The ballots on the target of each corpus pair, by its `id()`, and those on other targets."""
    lookup = PairLookup(corpus if ballots else ())
    by_pair, elsewhere = defaultdict[int, list[Pair]](list), []
    for ballot in ballots:
        if pair := lookup.find(ballot):
            by_pair[id(pair)].append(_under_ids_of(pair, ballot))
        elif rivals := lookup.same_target(ballot):
            _refuse_other_text(ballot, [p for p in rivals if p.source.id == ballot.source.id])
            by_pair[id(rivals[0])].append(ballot)
        else:
            _refuse_other_text(ballot, lookup.sharing_an_id(ballot))
            elsewhere.append(ballot)
    return by_pair, elsewhere


def _refuse_other_text(ballot: Pair, namesakes: list[Pair]) -> None:
    for pair in namesakes:
        other_source = pair.source.id and not alike(pair.source, ballot.source)
        another_version = pair.id != ballot.id and alike(pair.source, ballot.source)
        if other_source or not (another_version or alike(pair.target, ballot.target)):
            raise UserError(
                f"annotated pair {ballot.id} shares an id with pair {pair.id}, but not its text",
                remedy="Give annotations of another collection as --reference, not as corrections.",
            )


def _under_ids_of(pair: Pair, ballot: Pair) -> Pair:
    def seen(ours: Document, theirs: Document) -> Document:
        # The links count the sentences that the annotator saw, so those sentences stay.
        return ours if same_sentences(ours, theirs) else replace(ours, sentences=theirs.sentences)

    source, target = seen(pair.source, ballot.source), seen(pair.target, ballot.target)
    decision = replace(ballot.decisions[0], source=source, target=target)
    return replace(ballot, id=pair.id, source=source, target=target, decisions=(decision,))


def _undecided(pair: Pair) -> Pair:
    """`pair` without what earlier corrections did to it."""
    if pair.corrected or pair.checked:
        pair = replace(pair, alignment=pair.automatic, corrected=not pair.automatic, automatic=None)
    extra = {key: value for key, value in pair.extra.items() if key != "labelled_by"}
    return replace(pair, checked=False, rejected=False, disputed=False, decisions=(), extra=extra)


def _decided(pair: Pair, outcome: Pair) -> Pair:
    if {d.id for d in decisions_on(pair)} == {d.id for d in outcome.decisions}:
        return replace(pair, decisions=outcome.decisions)
    pair = replace(_undecided(pair), decisions=outcome.decisions)
    if not outcome.alignment:
        return replace(pair, rejected=outcome.rejected, disputed=outcome.disputed)
    comparable = lined_up(pair, outcome)
    return replace(
        pair,
        source=outcome.source,
        target=outcome.target,
        forward=pair.forward if comparable else None,
        backward=pair.backward if comparable else None,
        alignment=outcome.alignment,
        borrowed=_still_borrowed(pair, outcome),
        checked=outcome.checked,
        corrected=True,
        automatic=pair.alignment if comparable else None,
        extra={**pair.extra, **outcome.extra},
    )


def _instead_of(pair: Pair, outcome: Pair) -> Pair:
    """`outcome`, which gives the target of `pair` another source, with that candidate's scores."""
    for candidate in pair.runners_up:
        if candidate.id == outcome.source.id:
            scores = candidate.similarity, candidate.probability
            outcome = replace(outcome, similarity=scores[0], probability=scores[1])
    if outcome.id == pair.id and outcome.source.id and outcome.target.id:
        outcome = replace(outcome, id=pair_id(outcome.source.id, outcome.target.id))
    return replace(outcome, borrowed=_still_borrowed(pair, outcome))


def _still_borrowed(pair: Pair, outcome: Pair) -> tuple[tuple[int, str], ...] | None:
    """The insertions of `outcome` that are, or are part of, a borrowed sentence of `pair`."""
    if pair.borrowed is None:
        return outcome.borrowed
    borrowed = {}
    for number, article in pair.borrowed:
        text = wording(pair.target.sentences[number - 1])
        for inserted in outcome.inserted if article != outcome.source.id else ():
            sentence = wording(outcome.target.sentences[inserted - 1])
            if sentence and text and (sentence in text or text in sentence):
                borrowed[inserted] = article
    return tuple(sorted(borrowed.items()))


def _states(pair: Pair, in_corpus: bool) -> list[str]:
    if not pair.decisions:
        return []
    if pair.disputed or pair.rejected or not opinions(pair.decisions):
        return ["disputed" if pair.disputed else "rejected" if pair.rejected else "withdrawn"]
    if not pair.automatic:
        return ["accepted", "resplit"] if in_corpus else ["accepted"]
    same = Alignment(pair.automatic.links, pair.automatic.inserted) == pair.alignment
    return ["accepted"] if same else ["accepted", "changed"]
