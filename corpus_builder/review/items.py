"""The items that the page lists: each target, its possible sources and the decisions on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from corpus_builder.annotations import corrections, lookup
from corpus_builder.annotations.corrections import ArticleLookup, Outdated, automatic_labels
from corpus_builder.annotations.decisions import Option, with_subjects
from corpus_builder.digests import content_id
from corpus_builder.records import Decision, Pair

Place = Literal["corpus", "short", "compared"]
"""In the corpus or decided on; short of the cut-off; or only in the corpus compared with."""


@dataclass
class Choice(Option):
    """A source that the annotator can choose for a target, with the decisions on that pair."""

    automatic: bool = False
    """The pair's links are the method's, and not an annotator's."""
    outdated: list[Outdated] = field(default_factory=list)
    compared: Pair | None = None
    """The same pair in the other corpus."""


@dataclass
class Item:
    """One target, which is one row of the page's list."""

    place: Place
    choices: list[Choice]
    """The method's choice comes first."""
    found: bool = False
    """The method put the first choice into the corpus."""


def gather_items(
    corpus: Sequence[Pair],
    annotations: Sequence[Pair],
    compare: Iterable[Pair],
    candidates: Sequence[Sequence[Pair]],
    articles: ArticleLookup | None,
) -> tuple[list[Item], int]:
    """Return an item for each target: the corpus and what annotators added, and then the rest.

    `candidates` has the ranked sources of each target, with the method's links. Also return the
    number of decisions that are left out, because their articles are not in the input.
    """
    corpus = list({pair_key(pair): pair for pair in corpus}.values())
    items = _ItemIndex(filter(None, map(automatic_labels, corpus)))
    for best, *others in candidates:
        item, _ = items.locate(best, "short", automatic=True)
        item.choices += [Choice(pair, automatic=True) for pair in others]
    for pair in corpus:
        if not automatic_labels(pair):
            items.locate(pair, "corpus")[0].place = "corpus"

    # A candidate that is not in the corpus has the input's text too, so decisions can match it.
    corpus_ids = {pair.id for pair in corpus}
    unpaired = [best for best, *_ in candidates if best.id not in corpus_ids]
    matched = corrections.match_decisions(corpus + unpaired, annotations, articles)
    for decision, subject in with_subjects(matched.found + matched.added):
        items.add_decision(decision, subject)
    for outdated in matched.outdated:
        if outdated.pair:
            items.add_decision(outdated.decision, outdated.pair)
    for pair in matched.found:  # A release says that a pair is disputed, but not by whom.
        if disputes := [decision for decision in pair.decisions if decision.verdict == "dispute"]:
            items.locate(pair, "corpus")[1].decisions += disputes

    for pair in compare:
        items.locate(pair, "compared", automatic=not pair.corrected)[1].compared = pair
    return sorted(items.all, key=_rank), sum(not outdated.pair for outdated in matched.outdated)


def pair_key(pair: Pair) -> str:
    """Return a hash of a pair's id and sentences, which names it on the pages of any release."""
    return content_id([pair.id, pair.source.sentences, pair.target.sentences])


class _ItemIndex:
    """A list of items, in which a pair is found by the rule for when two records are the same."""

    def __init__(self, found: Iterable[Pair]) -> None:
        self._found: dict[str, Item] = {}
        for pair in found:
            # A sheet or a review file has only the annotator's links.
            choice = Choice(pair, automatic=pair.corrected or not pair.outcome.by)
            self._found[pair_key(pair)] = Item("corpus", [choice], found=True)
        self.all = list(self._found.values())
        self._lookup = lookup.PairLookup()

    def locate(self, pair: Pair, place: Place, automatic: bool = False) -> tuple[Item, Choice]:
        """Return the item of a pair's target and its choice of that pair, adding either if new."""
        if item := self._found.get(pair_key(pair)):  # This spares most pairs the lookup.
            return item, item.choices[0]
        for item in self.all[len(self._lookup.pairs) :]:
            self._lookup.add(item.choices[0].pair)
        # The best candidate of a target that is not here is new, even if another has its text.
        positions = self._lookup.target_positions(pair)
        position = self._lookup.position(pair) if positions or place != "short" else None
        if position is not None:
            return self.all[position], self.all[position].choices[0]
        if not positions:
            self.all.append(Item(place, []))
        item = self.all[positions[0] if positions else -1]
        for choice in item.choices:
            if lookup.same_pair(choice.pair, pair):
                return item, choice
        item.choices.append(Choice(pair, automatic=automatic))
        return item, item.choices[-1]

    def add_decision(self, decision: Decision, pair: Pair) -> None:
        """Put a decision on the choice of `pair`, and list a target that it decides as a pair."""
        item, choice = self.locate(pair, "corpus")
        seen = replace(pair, source=decision.source, target=decision.target)
        if lookup.same_text_on_both_sides(seen, choice.pair):
            choice.attach(decision)
        else:
            choice.outdated.append(Outdated(decision, choice.pair))
        if decision.alignment or (decision.verdict == "reject" and choice is item.choices[0]):
            item.place = "corpus"


def _rank(item: Item) -> tuple[int, float, float]:
    """Keep the corpus in its order, and put the most promising of the other targets first."""
    if item.place == "corpus":
        return 0, 0, 0
    best = item.choices[0].pair
    return 1 if item.place == "short" else 2, -(best.probability or 0), -(best.similarity or 0)
