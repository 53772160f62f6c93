"""One pair of a corpus, with the outcome of its ballots."""

from collections.abc import Sequence
from dataclasses import replace

from corpus_builder.annotations.decisions import (
    decisions_on,
)
from corpus_builder.annotations.identity import wording
from corpus_builder.annotations.lookup import lined_up, same_pair
from corpus_builder.records import Pair, pair_id


def override(pair: Pair, outcomes: Sequence[Pair]) -> tuple[Pair | None, list[Pair]]:
    """`pair` as decided, or None if its target has another source, and the other outcomes."""
    chosen = next((outcome for outcome in outcomes if outcome.alignment or outcome.disputed), None)
    here = next((o for o in outcomes if not o.disputed and same_pair(o, pair)), None)
    if chosen and chosen is not here and not (here and here.rejected):
        here = chosen if chosen.disputed else None
    others = [_instead_of(pair, outcome) for outcome in outcomes if outcome is not here]
    if here:
        return _decided(pair, here), others
    return None if chosen else _undecided(pair), others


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
