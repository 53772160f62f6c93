"""What the page lists: each target, with its possible sources and the decisions on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from corpus_builder.annotations.corrections import automatic_labels, with_decisions
from corpus_builder.annotations.decisions import decided, with_subjects
from corpus_builder.annotations.lookup import PairLookup, same_pair
from corpus_builder.records import Decision, Pair, opinions

Place = Literal["corpus", "short", "compared"]
"""In the corpus or decided on; short of the cut-off; or only in the corpus compared with."""


@dataclass(slots=True)
class Option:
    """A source for the item's target."""

    pair: Pair
    """With the method's labels, or else with those that it came with."""
    automatic: bool
    earlier: list[Decision] = field(default_factory=list)
    compared: Pair | None = None
    """The same pair in the other corpus."""


@dataclass(slots=True)
class Item:
    place: Place
    options: list[Option]
    """The method's choice comes first."""
    found: bool = False
    """The method put the first option into the corpus."""


def gather_items(
    corpus: Sequence[Pair],
    annotations: Sequence[Pair] = (),
    compare: Iterable[Pair] = (),
    candidates: Iterable[Sequence[Pair]] = (),
) -> list[Item]:
    """The corpus and what annotators added or rejected; then the rest, most promising first.

    `candidates` has the ranked sources of each target, labelled by the method.
    """
    items = _Items()
    once = {(pair.id, pair.source.sentences, pair.target.sentences): pair for pair in corpus}
    for pair in filter(None, map(automatic_labels, once.values())):
        # A sheet or a review file has only the annotator's links.
        automatic = pair.corrected or pair.disputed or not opinions(pair.decisions)
        items.all.append(Item("corpus", [Option(pair, automatic)], found=True))
    for best, *others in candidates:
        item, _ = items.locate(best, "short", automatic=True)
        item.options += [Option(pair, automatic=True) for pair in others]
    for pair in once.values():
        if not automatic_labels(pair):
            items.locate(pair, "corpus")[0].place = "corpus"
    for decision, subject in with_subjects(with_decisions(once.values(), annotations)):
        item, option = items.locate(decided(subject, [decision]), "corpus")
        option.earlier.append(decision)
        if decision.alignment or (opinions([decision]) and option is item.options[0]):
            item.place = "corpus"
    for pair in compare:
        items.locate(pair, "compared", automatic=not pair.corrected)[1].compared = pair
    return sorted(items.all, key=_rank)


class _Items:
    """Items, to be found by the rule for when two records are the same pair."""

    def __init__(self) -> None:
        self.all: list[Item] = []
        self._by_first_pair: dict[int, Item] = {}
        self._lookup = PairLookup()

    def locate(self, pair: Pair, place: Place, automatic: bool = False) -> tuple[Item, Option]:
        """The item of the pair's target and its option for that pair, each made if need be."""
        for item in self.all[len(self._by_first_pair) :]:  # A plain corpus never needs the index.
            self._lookup.add(item.options[0].pair)
            self._by_first_pair[id(item.options[0].pair)] = item
        if first := self._lookup.find(pair):
            item = self._by_first_pair[id(first)]
            return item, item.options[0]
        if rivals := self._lookup.same_target(pair):
            item = self._by_first_pair[id(rivals[0])]
        else:
            self.all.append(item := Item(place, []))
        for option in item.options:
            if same_pair(option.pair, pair):
                return item, option
        item.options.append(Option(pair, automatic))
        return item, item.options[-1]


def _rank(item: Item) -> tuple[int, float, float]:
    if item.place == "corpus":
        return 0, 0, 0
    best = item.options[0].pair
    return 1 if item.place == "short" else 2, -(best.probability or 0), -(best.similarity or 0)
