"""From every decision ever saved to what stands for each pair.

In between, a decision travels as a *ballot*: a pair whose only decision it is.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import orjson

from corpus_builder.annotations.identity import text_key
from corpus_builder.annotations.lookup import group_pairs, lined_up, same_pair, same_target
from corpus_builder.records import POSITIONAL_ID, Alignment, Decision, Document, Pair, pair_id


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
    content = orjson.dumps([decision.verdict, links, articles, origin, decision.replaces])
    return replace(decision, id=hashlib.sha256(content).hexdigest()[:16])


def articles_digest(source: Document, target: Document) -> str:
    """The same for all copies of articles with these ids and sentences, however saved."""
    sides = [
        (side.id, [text_key(sentence).hex() for sentence in side.sentences])
        for side in (source, target)
    ]
    return hashlib.sha256(orjson.dumps(sides)).hexdigest()[:16]


def ballots_of(pair: Pair, decisions: Iterable[Decision]) -> list[Pair]:
    """Each decision as a pair with the articles and links that it is about."""
    extra = {key: value for key, value in pair.extra.items() if key != "labelled_by"}
    ballots = []
    for decision in decisions:
        ballot = Pair(
            pair.id,
            decision.source,
            decision.target,
            pair.similarity,
            pair.probability,
            pair.runners_up,
            alignment=decision.alignment,
            checked=decision.by == "person" and decision.verdict != "withdraw",
            rejected=decision.verdict == "reject",
            extra=extra | {"labelled_by": "model"} if decision.by == "model" else extra,
            decisions=(decision,),
        )
        if (decision.source, decision.target, decision.alignment) == _content(pair):
            ballot = replace(ballot, borrowed=pair.borrowed)
        elif decision.source.id != pair.source.id:
            name = pair_id(decision.source.id or "", decision.target.id or pair.id)
            ballot = replace(ballot, id=name, similarity=None, probability=None, runners_up=())
        ballots.append(ballot)
    return ballots


def standing(ballots: Sequence[Pair]) -> list[Pair]:
    """Those that no other replaces."""
    decisions = [ballot.decisions[0] for ballot in ballots]
    replaced = {name for later in decisions for name in later.replaces if name != later.id}
    return [ballot for ballot in ballots if ballot.decisions[0].id not in replaced]


def settle(ballots: Sequence[Pair]) -> list[Pair]:
    """One pair for the standing ballots on it: accepted, rejected, disputed or withdrawn."""
    return [pair for group in group_pairs(ballots, same_target) for pair in settle_target(group)]


def settle_target(ballots: Sequence[Pair]) -> list[Pair]:
    """The sources that someone accepts compete, and make one pair. Each other makes its own."""
    if len(ballots) < 2:
        return list(ballots)
    contested, others = [], []
    for group in group_pairs(ballots, same_pair):
        if any(ballot.alignment for ballot in _counting(group)):
            contested += group
        else:
            others.append(group)
    return [_outcome(group) for group in [contested, *others] if group]


def with_distinct_ids(pairs: Sequence[Pair], reserved: Iterable[str] = ()) -> list[Pair]:
    """Files are numbered apart, so different pairs may come with one id. The first keeps it."""
    used = set(reserved)
    taken = used | {pair.id for pair in pairs}
    numbers, distinct = count(1), []
    for pair in pairs:
        if pair.id in used:
            stem = "pair" if POSITIONAL_ID.fullmatch(pair.id) else pair.id
            spare = next(name for n in numbers if (name := f"{stem}-{n}") not in taken)
            pair = replace(pair, id=spare)
        used.add(pair.id)
        distinct.append(pair)
    return distinct


def _outcome(ballots: Sequence[Pair]) -> Pair:
    # Sorted, so that the order of the files changes nothing.
    ballots = sorted(ballots, key=lambda b: (not b.target.id, b.decisions[0].id, b.id, b.links))
    once = {(b.decisions[0].id, b.alignment): b.decisions[0] for b in reversed(ballots)}
    decisions = tuple(sorted(once.values(), key=lambda decision: (decision.at or "", decision.id)))
    first, *others = _counting(ballots) or ballots[:1]
    if all(_agree(first, other) for other in others):
        return replace(first, decisions=decisions)
    undecided = replace(first, alignment=None, borrowed=None, checked=False, rejected=False)
    return replace(undecided, disputed=True, decisions=decisions)


def _counting(ballots: Sequence[Pair]) -> list[Pair]:
    counted = set(map(id, opinions(ballot.decisions[0] for ballot in ballots)))
    return [ballot for ballot in ballots if id(ballot.decisions[0]) in counted]


def _agree(a: Pair, b: Pair) -> bool:
    if a.rejected or b.rejected:
        return a.rejected == b.rejected
    return a.alignment == b.alignment and same_pair(a, b) and lined_up(a, b)


def _content(pair: Pair) -> tuple[object, ...]:
    return pair.source, pair.target, pair.alignment and Alignment(pair.links, pair.inserted)
