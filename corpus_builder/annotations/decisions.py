"""From the decisions in many files to one record of each decided pair.

A decision supplies a verdict, links and sentence boundaries. The text is always that of the pair
to which the decision is attached.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import count
from operator import attrgetter

from corpus_builder import records
from corpus_builder.annotations.lookup import PairLookup, same_pair, same_text_on_both_sides
from corpus_builder.files.pairs import implied_decision
from corpus_builder.records import POSITIONAL_ID, Alignment, Decision, Document, Pair, opinions
from corpus_builder.text.identity import divide_like, same_division, wording


@dataclass
class Option:
    """One possible source of a target, and the decisions on it."""

    pair: Pair
    decisions: list[Decision] = field(default_factory=list)

    def attach(self, decision: Decision) -> None:
        """Add a decision that was made on the same wording, restated on this pair's text."""
        source, sources = _divided_like(self.pair.source, decision.source)
        target, targets = _divided_like(self.pair.target, decision.target)
        alignment = decision.alignment and renumbered(decision.alignment, sources, targets)
        self.decisions.append(
            replace(decision, source=source, target=target, alignment=alignment, implied=False)
        )

    def to_pair(self) -> Pair:
        """Return the pair as its decisions left it, with links only if they accept it."""
        shown = min(opinions(self.decisions) or self.decisions, key=lambda decision: decision.id)
        pair = replace(self.pair, alignment=None, forward=None, backward=None)
        pair = decided(pair, self.decisions)
        return replace(pair, source=shown.source, target=shown.target)


def accepted(annotations: Iterable[Pair]) -> list[Pair]:
    """Return the annotations whose links stand: those not rejected, disputed or withdrawn."""
    return [pair for pair in annotations if pair.alignment and not (pair.rejected or pair.disputed)]


def as_annotation(pair: Pair) -> Pair:
    """Return a pair as it counts when it is given as an annotation.

    Links that its record does not ascribe to a method then count as a person's decision.
    """
    if not pair.decisions and pair.alignment and not pair.alignment.method:
        return replace(pair, decisions=(implied_decision(pair),))
    return pair


def with_subjects(pairs: Iterable[Pair]) -> Iterator[tuple[Decision, Pair]]:
    """Yield each decision of the pairs with its subject: the pair that it is about, unlinked.

    The subject is not always the record's own pair, since a dispute can be about two sources.
    """
    for record in pairs:
        for decision in record.decisions:
            if decision.verdict == "dispute":  # It only says that decisions exist elsewhere.
                continue
            source, target = decision.source, decision.target
            if source.id != record.source.id:
                name = records.pair_id(source.id or "", target.id or record.id)
                yield decision, Pair(name, source, target)
                continue
            scores = record.similarity, record.probability, record.runners_up
            borrowed = record.borrowed if target == record.target else None
            extra = {key: value for key, value in record.extra.items() if key != "annotator"}
            yield decision, Pair(record.id, source, target, *scores, borrowed=borrowed, extra=extra)


def settle_all(
    decisions: Sequence[tuple[Decision, Pair]], replaced: Set[str] = frozenset()
) -> list[Pair]:
    """Return each pair that these decisions are about, once, with those that still stand.

    Targets come in the order of their first decisions, and the order changes nothing else.
    Decisions on different wordings of one article stay apart, since at most one is up to date.
    `replaced` has the ids that other decisions, which are not among these, replace.
    """
    replaced = records.replaced_ids(decision for decision, _ in decisions) | replaced

    def precedence(index: int) -> tuple[object, ...]:
        # Subjects with ids start the groups, so that one without ids cannot join two of them.
        decision, subject = decisions[index]
        unnamed = bool(POSITIONAL_ID.fullmatch(subject.id))
        return not subject.target.id, unnamed, decision.id in replaced, decision.id, subject.id

    targets = PairLookup()
    options = defaultdict[int, list[Option]](list)
    target_of = {}
    for index in sorted(range(len(decisions)), key=precedence):
        decision, subject = decisions[index]
        same_target = targets.unchanged_targets(subject)
        groups = (n for n in same_target if not _has_other_wording(options[n], subject))
        target_of[index] = next(groups, len(targets.pairs))
        if target_of[index] == len(targets.pairs):
            targets.add(subject)
        option_for(subject, options[target_of[index]]).attach(decision)

    standing = (n for n, (decision, _) in enumerate(decisions) if decision.id not in replaced)
    in_order = dict.fromkeys(target_of[index] for index in standing)
    return [option.to_pair() for target in in_order for option in settle(options[target], replaced)]


def option_for(subject: Pair, options: list[Option]) -> Option:
    """Return the option of one target that is this pair, after adding it if it is new."""
    for option in options:
        if same_pair(option.pair, subject) and same_text_on_both_sides(option.pair, subject):
            return option
    options.append(Option(subject))
    return options[-1]


def settle(options: Sequence[Option], replaced: Set[str]) -> list[Option]:
    """Return the options of one target, with only those decisions whose ids are not `replaced`.

    A target has one source, so the decisions on all sources that someone accepts are pooled in the
    first option, where a conflict shows as a dispute. Each source that is only rejected, or whose
    decisions are withdrawn, stays an option of its own.
    """
    contested, others = [], []
    for option in options:
        standing = [d for d in _latest_revisions(option.decisions) if d.id not in replaced]
        if any(decision.alignment for decision in opinions(standing)):
            contested.append(Option(option.pair, standing))
        elif standing:
            others.append(Option(option.pair, _in_stored_order(standing)))
    if not contested:
        return others
    decisions = _in_stored_order([d for option in contested for d in option.decisions])
    leading = min(records.resolve(decisions).decisions, key=lambda decision: decision.id)
    pair = next(option.pair for option in contested if leading in option.decisions)
    return [Option(pair, decisions), *others]


def decided(pair: Pair, decisions: Sequence[Decision]) -> Pair:
    """Return the pair with these decisions and, if they accept it, their links and boundaries."""
    outcome = records.resolve(decisions)
    if outcome.status == "accepted":
        chosen = outcome.decisions[0]
        pair = replace(pair, alignment=chosen.alignment, borrowed=_still_borrowed(pair, chosen))
        source, target = chosen.source, chosen.target
        if (source, target) != (pair.source, pair.target):
            pair = replace(pair, source=source, target=target, forward=None, backward=None)
    borrowed = pair.borrowed if pair.alignment else None
    return replace(pair, borrowed=borrowed, decisions=tuple(decisions))


def renumbered(alignment: Alignment, sources: dict[int, int], targets: dict[int, int]) -> Alignment:
    """Return an alignment under new sentence numbers, without the sentences that have none."""
    links = [(sources[s], targets[t]) for s, t in alignment.links if s in sources and t in targets]
    inserted = [targets[number] for number in alignment.inserted if number in targets]
    return Alignment(tuple(links), tuple(inserted))


def with_distinct_ids(pairs: Sequence[Pair], reserved: Iterable[str] = ()) -> list[Pair]:
    """Return the pairs, with a new id for each whose id is reserved or has come before.

    Each file numbers its pairs from 1, so different pairs can arrive with one id.
    """
    used = set(reserved)
    taken = used | {pair.id for pair in pairs}
    numbers, distinct = count(1), []
    for pair in pairs:
        if pair.id in used:
            stem = "pair" if POSITIONAL_ID.fullmatch(pair.id) else pair.id
            names = (f"{stem}-{number}" for number in numbers)
            pair = replace(pair, id=next(name for name in names if name not in taken))
        used.add(pair.id)
        distinct.append(pair)
    return distinct


def starting_point(pair: Pair) -> tuple[str, tuple[str, ...]]:
    """Return `started_from` and `replaces` for a decision that is made on the pair as it is."""
    earlier = {name for decision in pair.decisions for name in (decision.id, *decision.replaces)}
    annotated = pair.outcome.status == "accepted"
    started_from = first_start(pair.decisions) if annotated else labelling_method(pair)
    return started_from, tuple(sorted(earlier))


def labelling_method(pair: Pair) -> str:
    """Return the method that made a pair's links. Each method leaves scores of its own kind."""
    if not pair.alignment:
        return "nothing"
    if pair.alignment.confidence is not None or pair.alignment.probabilities is not None:
        return "refined"
    return "paper" if pair.forward is not None else pair.alignment.method or "unknown"


def first_start(decisions: Iterable[Decision]) -> str:
    """Return the labels that agreeing decisions started from.

    If any annotator started from a blank sheet, the pair counts as not pre-filled.
    """
    starts = {decision.started_from for decision in opinions(decisions)} - {"unknown"}
    return "nothing" if "nothing" in starts else min(starts, default="unknown")


def _has_other_wording(options: Iterable[Option], subject: Pair) -> bool:
    """Tell whether one of the options is this pair as it was before an edit, or is after one."""
    versions = (option.pair for option in options if same_pair(option.pair, subject))
    return not all(same_text_on_both_sides(version, subject) for version in versions)


def _divided_like(document: Document, seen: Document) -> tuple[Document, dict[int, int]]:
    """Return `document` with the boundaries of `seen`, and the new number of each seen sentence."""
    if same_division(document, seen):
        return document, {number: number for number in range(1, len(seen.sentences) + 1)}
    pieces = divide_like(document, seen)
    kept = [number for number, piece in enumerate(pieces, 1) if piece]
    sentences = tuple(pieces[number - 1] for number in kept)
    return replace(document, sentences=sentences), {old: new for new, old in enumerate(kept, 1)}


def _latest_revisions(decisions: Sequence[Decision]) -> list[Decision]:
    """Leave out the decisions on one pair that an annotator has since revised in their sheet.

    A sheet has no history, so what its cells say now outdates any copy of what they said, as in a
    later corpus or an untouched sheet. Of a named annotator's copies of one sheet, the one saved
    last counts. Copies without a name may be different people's, so they all count.
    """
    # A sheet has no id, so its copies are known by what their decisions share.
    sheet_of = attrgetter("annotator", "at", "started_from", "replaces")
    typed = [decision for decision in decisions if decision.at and decision.revision is not None]
    latest = {sheet_of(d): d.revision for d in sorted(typed, key=attrgetter("revision"))}

    def is_current(decision: Decision) -> bool:
        if sheet_of(decision) not in latest:
            return True
        if decision.annotator:
            return decision.revision == latest[sheet_of(decision)]
        return decision.revision is not None

    return list(filter(is_current, decisions))


def _in_stored_order(decisions: Iterable[Decision]) -> list[Decision]:
    """Return each decision once, by time and id, so that the order of files changes nothing."""
    once = {(decision.id, decision.alignment): decision for decision in decisions}
    return sorted(once.values(), key=lambda d: (d.at or "", d.id, repr(d.alignment)))


def _still_borrowed(pair: Pair, chosen: Decision) -> tuple[tuple[int, str], ...] | None:
    """Return the decision's insertions that are all or part of a borrowed sentence."""
    if pair.borrowed is None or chosen.alignment is None:
        return None
    borrowed = {}
    for number, article in pair.borrowed:
        text = wording(pair.target.sentences[number - 1])
        for inserted in chosen.alignment.inserted if article != chosen.source.id else ():
            sentence = wording(chosen.target.sentences[inserted - 1])
            if sentence and text and (sentence in text or text in sentence):
                borrowed[inserted] = article
    return tuple(sorted(borrowed.items()))
