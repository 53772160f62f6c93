"""From every decision ever saved to what stands for each pair.

In between, a decision travels as a *ballot*: a pair whose only decision it is.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from corpus_builder.annotations.decisions import opinions
from corpus_builder.annotations.lookup import group_pairs, lined_up, same_pair, same_target
from corpus_builder.records import POSITIONAL_ID, Alignment, Decision, Pair, pair_id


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
