"""Match decisions to a corpus, and let them override what the method made.

Text and columns come from the corpus and the articles behind it. A decision whose text is no
longer there is outdated: it changes nothing, and it is counted.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from corpus_builder import records
from corpus_builder.annotations import decisions, lookup
from corpus_builder.annotations.decisions import Option
from corpus_builder.errors import UserError, each_of, list_of
from corpus_builder.records import NO_LINKS, Alignment, Decision, Document, Pair, Side, pair_id
from corpus_builder.summary import Summary
from corpus_builder.text.identity import alike, surviving_sentences

ArticleLookup = Callable[[Side, Collection[str]], Mapping[str, Document]]
"""Given a side and some ids, returns those of the articles that the input holds."""

_Decided = list[tuple[Decision, Pair]]
"""Decisions, each with the pair that it is about."""

_NOTED_COUNTS = {
    "changed": "with changed links",
    "added": "added",
    "other_source": "given another source",
    "resplit": "with the annotator's sentence boundaries",
}
_TO_DO = {
    "disputed": "disputed and unchecked; review settles them",
    "outdated": "outdated decisions, whose text has changed or left the input;"
    " review offers the changed pairs again",
}


def no_other_articles(side: Side, ids: Collection[str]) -> Mapping[str, Document]:
    """The `ArticleLookup` of documents that came paired, whose pairs are the whole input."""
    return {}


@dataclass(frozen=True)
class Outdated:
    """A decision on text that the input no longer holds."""

    decision: Decision
    pair: Pair | None
    """The pair that it was about, as the input has it now. None if that is gone."""

    @property
    def fitting_links(self) -> Alignment | None:
        """The decision's links between sentences that are still there, under their new numbers."""
        if not (self.pair and self.decision.alignment):
            return None
        sources = surviving_sentences(self.decision.source, self.pair.source)
        targets = surviving_sentences(self.decision.target, self.pair.target)
        return decisions.renumbered(self.decision.alignment, sources, targets)


@dataclass
class Corrections:
    """A corpus with its decisions. Every count of accepted or disputed pairs comes from here."""

    found: list[Pair] = field(default_factory=list)
    """The corpus's pairs with their decisions, rejected ones included."""
    added: list[Pair] = field(default_factory=list)
    """The decided pairs that the corpus lacks, whatever their outcome."""
    displaced: int = 0
    """How many of the corpus's pairs are not in `found`, since their target has another source."""
    outdated: list[Outdated] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        """Return the number of pairs with each outcome, and of outdated decisions."""
        statuses = Counter(p.outcome.status for p in self.found + self.added if p.decisions)
        corrected = [pair for pair in self.found if pair.outcome.status == "accepted"]
        return {
            "accepted": statuses["accepted"],
            "changed": sum(map(_has_other_links, corrected)),
            "added": statuses["accepted"] - len(corrected) - self.displaced,
            "other_source": self.displaced,
            "resplit": sum(not pair.automatic for pair in corrected),
            "rejected": statuses["rejected"],
            "disputed": statuses["disputed"],
            "withdrawn": statuses["undecided"],
            "outdated": len(self.outdated),
        }

    def corpus(self, summary: Summary) -> Iterator[Pair]:
        """Yield the pairs that stay or are added, and count what annotators did in `summary`."""
        for pair in self.found + [pair for pair in self.added if pair.corrected]:
            if pair.rejected:
                summary.dropped["rejected by an annotation"] += 1
            elif pair.overridden and not pair.alignment:
                summary.dropped["its acceptance no longer stands"] += 1
            else:
                summary.kept += 1
                yield pair
        if self.displaced:
            summary.dropped["an annotation gives the target another source"] = self.displaced
        counts = self.counts()
        summary.details |= counts
        parts = [f"{counts[key]:,} {text}" for key, text in _NOTED_COUNTS.items() if counts[key]]
        summary.notes.append(", ".join([f"{counts['accepted']:,} accepted pairs", *parts]))
        summary.notes += [f"{counts[key]:,} {text}" for key, text in _TO_DO.items() if counts[key]]

    def up_to_date(self, annotations: Iterable[Pair]) -> list[Pair]:
        """Return the annotations as they are without their outdated decisions."""
        applied = {d.id for pair in self.found + self.added for d in pair.decisions}
        given = decisions.with_subjects(annotations)
        return decisions.settle_all([(d, subject) for d, subject in given if d.id in applied])


def apply_corrections(
    pairs: Iterable[Pair],
    annotations: Iterable[Pair],
    summary: Summary | None = None,
    articles: ArticleLookup | None = None,
) -> Iterator[Pair]:
    """Yield the corpus as its annotators left it, and count what they did in `summary`.

    Rejected pairs go, and so do pairs whose target was given another source. Accepted links
    replace automatic ones, and accepted pairs that the method missed are added at the end.
    A disputed pair stays as the method made it. `match_decisions` explains `articles`.
    """
    corrections = match_decisions(pairs, annotations, articles)
    return corrections.corpus(summary or Summary("corrections", "pairs"))


def with_decisions(corpus: Iterable[Pair], annotations: Iterable[Pair] = ()) -> list[Pair]:
    """Return the corrected corpus with the rejected, disputed and withdrawn pairs that it omits."""
    corrections = match_decisions(corpus, annotations)
    return corrections.found + corrections.added


def automatic_labels(pair: Pair) -> Pair | None:
    """Return the pair with the method's links, or None if only an annotator has linked it."""
    if not pair.corrected:
        return pair
    return replace(pair, alignment=pair.automatic) if pair.automatic else None


def match_decisions(
    corpus: Iterable[Pair], annotations: Iterable[Pair], articles: ArticleLookup | None = None
) -> Corrections:
    """Attach the decisions of the annotations, and those that the corpus carries, to its pairs.

    A decided pair that the corpus lacks takes its text from `articles`, and is outdated if that
    text is not there. Without `articles`, its annotation is the only copy and supplies the text,
    unless the documents came paired, in which case a missing pair has been deleted.
    """
    corpus = list_of(corpus, Pair, "corpus")
    annotations = each_of(annotations, Pair, "annotations")
    # The decisions in a corpus are copies. Without a revision, they give way to the sheet itself.
    given = [(replace(d, revision=None), subject) for d, subject in decisions.with_subjects(corpus)]
    given += decisions.with_subjects(map(decisions.as_annotation, annotations))
    if not given:
        return Corrections(corpus)
    replaced = records.replaced_ids(decision for decision, _ in given)
    by_position, outdated = _sort_decisions(given, _Input(corpus, articles, given), replaced)

    corrections = Corrections(outdated=outdated)
    others = decisions.settle_all(by_position.get(None, []), replaced)
    for position, pair in enumerate(corpus):
        if position not in by_position:
            corrections.found.append(pair)
            continue
        options = [Option(pair)]
        for decision, current in by_position[position]:
            decisions.option_for(current, options).attach(decision)
        settled = decisions.settle(options, replaced)
        own = _own_option(pair, settled)
        others += [option.to_pair() for option in settled if option is not own]
        if own:
            corrections.found.append(_corrected(pair, own.decisions))
        else:
            corrections.displaced += 1
    others.sort(key=lambda pair: (pair.id, pair.decisions[0].id))
    added = [replace(pair, overridden=NO_LINKS) for pair in others]
    corrections.added = decisions.with_distinct_ids(added, (pair.id for pair in corrections.found))
    return corrections


def _sort_decisions(
    given: _Decided, now: "_Input", replaced: set[str]
) -> tuple[dict[int | None, _Decided], list[Outdated]]:
    """Return the decisions that apply, by the position of their target, and the outdated ones.

    Each that applies comes with the input's version of its pair. The position is None for targets
    that the corpus lacks. A decision is not listed as outdated if a later one replaces it, or if
    its annotator has decided on the changed pair afresh.
    """
    by_position = defaultdict[int | None, _Decided](list)
    stale, decided = {}, set()
    for decision, subject in given:
        position, current = now.find(decision, subject)
        if current and lookup.same_text_on_both_sides(current, subject):
            by_position[position].append((decision, current))
            decided.add((current.id, decision.annotator))
        elif decision.id not in replaced and decision.verdict != "withdraw":
            stale[decision.id] = Outdated(decision, current or now.edited(subject))
    if now.foreign and not by_position:
        subject, pair = now.foreign[0]
        problem = f"annotated pair {subject.id} shares an id with pair {pair.id}, but not its text"
        remedy = "Give annotations of another collection as --reference, not as corrections."
        raise UserError(problem, remedy=remedy)

    def is_redone(entry: Outdated) -> bool:
        return entry.pair is not None and (entry.pair.id, entry.decision.annotator) in decided

    return by_position, [entry for entry in stale.values() if not is_redone(entry)]


class _Input:
    """The corpus and the articles behind it, in which decided pairs are found as they are now."""

    def __init__(self, corpus: list[Pair], articles: ArticleLookup | None, given: _Decided) -> None:
        self.foreign: list[tuple[Pair, Pair]] = []
        """The decided pairs that share an id with quite another text, each with that other pair."""
        self._lookup, self._articles = lookup.PairLookup(corpus), articles
        self._subjects = [subject for _, subject in given]
        self._was_searched = any(pair.similarity is not None for pair in corpus)

    def find(self, decision: Decision, subject: Pair) -> tuple[int | None, Pair | None]:
        """Return where the corpus has a decided pair's target, and that pair as it is now."""
        if (position := self._lookup.position(subject)) is not None:
            return position, self._lookup.pairs[position]
        position = next(iter(self._lookup.target_positions(subject)), None)
        rival = None if position is None else self._lookup.pairs[position]
        return position, self._as_in_input(decision, subject, rival)

    def _as_in_input(self, decision: Decision, subject: Pair, rival: Pair | None) -> Pair | None:
        """Return the input's version of a decided pair that was not found in the corpus, or None.

        `rival` is the corpus's pair that has the same target and another source.
        """
        if rival and rival.source.id and rival.source.id == subject.source.id:
            return rival  # The source has been rewritten.
        if not rival and (namesakes := self._lookup.sharing_an_id(subject)):
            namesake = self._lookup.pairs[namesakes[0]]
            if not alike(namesake.source, subject.source):
                self.foreign += [(subject, namesake)] if subject.target.id else []
                return None
            if namesake.id == subject.id:
                return namesake  # The target has been rewritten.

        if self._articles:
            sources, targets = self._input_articles
            source = sources.get(subject.source.id or "")
            target = rival.target if rival else targets.get(subject.target.id or "")
            if not (source and target):
                return None
            borrowed = subject.borrowed if target.sentences == subject.target.sentences else None
            borrowed = borrowed and tuple(entry for entry in borrowed if entry[1] in sources)
            name = pair_id(source.id or "", target.id or "")
            subject = Pair(name, source, target, subject.similarity, subject.probability)
            subject = replace(subject, borrowed=borrowed)
        elif self._is_a_changed_row(decision, subject, rival):
            return None
        return _instead_of(rival, subject) if rival else subject

    def _is_a_changed_row(self, decision: Decision, subject: Pair, rival: Pair | None) -> bool:
        """Tell whether a pair that the corpus lacks was edited or deleted in the input.

        The alternative is that a search missed it. Documents that came paired had no search, so a
        pair that was accepted on one of their sheets or pages must have been removed since. A pair
        with article ids that someone wrote out as a record of their own still counts as missed.
        """
        searched = self._was_searched or subject.similarity is not None
        if not (subject.source.id and subject.target.id):
            return not searched or self.edited(subject) is not None
        handed_out = decision.started_from != "unknown" and decision.verdict == "accept"
        return handed_out and not (searched or rival)

    @cached_property
    def _input_articles(self) -> tuple[Mapping[str, Document], Mapping[str, Document]]:
        """The sources and targets that the decisions name, read at once and only if needed."""
        assert self._articles
        sources = {subject.source.id or "" for subject in self._subjects}
        sources |= {name for subject in self._subjects for _, name in subject.borrowed or ()}
        targets = {subject.target.id or "" for subject in self._subjects}
        return self._articles("source", sources), self._articles("target", targets)

    def edited(self, subject: Pair) -> Pair | None:
        """Return the pair that an edit has made of `subject`, where no id leads to it."""
        sentences = subject.source.sentences + subject.target.sentences
        shared = Counter(n for sentence in sentences for n in self._by_sentence.get(sentence, ()))
        closest = (self._lookup.pairs[position] for position, _ in shared.most_common(3))
        return next((pair for pair in closest if lookup.may_be_edited_copy(pair, subject)), None)

    @cached_property
    def _by_sentence(self) -> dict[str, list[int]]:
        """The positions of the corpus's pairs by their sentences, without boilerplate."""
        positions = defaultdict(list)
        for position, pair in enumerate(self._lookup.pairs):
            for sentence in {*pair.source.sentences, *pair.target.sentences}:
                positions[sentence].append(position)
        return {sentence: found for sentence, found in positions.items() if len(found) <= 20}


def _instead_of(rival: Pair, subject: Pair) -> Pair:
    """Return `subject` as another source for the target of `rival`, with its scores there."""
    if rival.borrowed is not None or rival.target != subject.target:
        subject = replace(subject, target=rival.target, borrowed=rival.borrowed)
    for other in rival.runners_up:
        if other.id == subject.source.id:
            subject = replace(subject, similarity=other.similarity, probability=other.probability)
    if subject.id == rival.id and subject.source.id and subject.target.id:
        subject = replace(subject, id=pair_id(subject.source.id, subject.target.id))
    return subject


def _own_option(pair: Pair, settled: list[Option]) -> Option | None:
    """Return the option whose decisions are to be attached to the corpus's pair.

    A dispute goes there even when it is between other sources. The result is None if another source
    is accepted, unless the pair itself has been rejected.
    """
    own = next((option for option in settled if option.pair is pair), Option(pair))
    if records.opinions(own.decisions) or not settled:
        return own
    status = records.resolve(settled[0].decisions).status
    if status == "accepted":
        return None
    return settled[0] if status == "disputed" else own


def _corrected(pair: Pair, standing: Sequence[Decision]) -> Pair:
    """Return a pair of the corpus with these decisions in place of any that it had."""
    if {decision.id for decision in pair.decisions} == {decision.id for decision in standing}:
        return replace(pair, decisions=tuple(standing))
    before = pair.undecided()
    after = decisions.decided(before, standing)
    if after.outcome.status == "accepted":
        comparable = before.alignment if lookup.lined_up(before, after) else None
        return replace(after, overridden=comparable or NO_LINKS)
    return replace(after, overridden=NO_LINKS) if pair.alignment and not after.alignment else after


def _has_other_links(pair: Pair) -> bool:
    before = pair.automatic
    return before is not None and (before.links, before.inserted) != (pair.links, pair.inserted)
