"""The counts behind a corpus's statistics, taken in one pass over its pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np

from corpus_builder.annotations.sampling import sample_random
from corpus_builder.arrays import Floats, ratio
from corpus_builder.edits.changes import word_edits
from corpus_builder.linking.groups import linked_groups
from corpus_builder.linking.labelling import batches
from corpus_builder.records import SIDES, Pair
from corpus_builder.text.kinds import sentence_kind
from corpus_builder.text.readability import TextCounts, count_characters, readability

_SAMPLE_SIZE = 2_000


class HarderPair(NamedTuple):
    """A pair whose simple side scores as the harder one, with each side's readability."""

    id: str
    position: int
    """The pair's place in its corpus, counted from 1."""
    source: float
    target: float


@dataclass(frozen=True)
class CorpusCounts:
    """Everything that the tables and charts of one corpus, or of one split, are made from."""

    ids: list[str]
    texts: dict[str, TextCounts]
    """The character counts of each side, in the order of `ids`."""
    tally: Counter[str]
    """Pairs and sentences of each kind, as `_count_batch` and `_tally_links` name them."""
    delays: list[int]
    """The days from the source to the target, for each pair that has both dates."""
    second_sources: Counter[str]
    """How many sentences were borrowed from each article."""
    sample: list[Pair] = field(default_factory=list)
    """The first pairs with links in the corpus's random order."""
    sample_size: int = _SAMPLE_SIZE
    """The number of groups in which edits are counted, since aligning words is slow."""

    @classmethod
    def of(cls, pairs: Iterable[Pair], sample_size: int = _SAMPLE_SIZE) -> "CorpusCounts":
        """Count the pairs of a corpus, leaving out rejected ones."""
        parts, sample = [_count_batch([])], list[Pair]()
        for batch in batches(pair for pair in pairs if not pair.rejected):
            parts.append(_count_batch(batch))
            linked = (pair for pair in batch if pair.alignment and pair.links)
            sample = sample_random([*sample, *linked], sample_size)
        return replace(cls.total(parts), sample=sample, sample_size=sample_size)

    @classmethod
    def total(cls, parts: Sequence["CorpusCounts"]) -> "CorpusCounts":
        """Return the counts of several parts taken as one corpus."""
        texts: dict[str, TextCounts] = {
            side: {key: np.concatenate([part.texts[side][key] for part in parts]) for key in keys}
            for side, keys in parts[0].texts.items()
        }
        sample = sample_random(pair for part in parts for pair in part.sample)
        whole = cls([], texts, Counter(), [], Counter(), sample)
        for part in parts:
            whole.ids.extend(part.ids)
            whole.tally.update(part.tally)
            whole.delays.extend(part.delays)
            whole.second_sources.update(part.second_sources)
        return whole

    def edit_types(self) -> list[list[str]]:
        """Return the types of the edits in each of the sample's first groups."""
        groups = islice(chain.from_iterable(map(linked_groups, self.sample)), self.sample_size)
        return [_edit_types(group.source, group.target) for group in groups]

    @cached_property
    def pooled(self) -> list[TextCounts]:
        """Return the counts of all the sources, and of all the targets, each taken as one text."""
        return [{key: side[key].sum() for key in side} for side in self.texts.values()]

    @cached_property
    def readability(self) -> dict[str, Floats]:
        """Return each pair's readability, by side."""
        return {side: readability(counts) for side, counts in self.texts.items()}

    @property
    def compression(self) -> Any:
        """Return each pair's target length over its source length, in characters."""
        return ratio(self.texts["target"]["characters"], self.texts["source"]["characters"])

    @cached_property
    def harder_pairs(self) -> list[HarderPair]:
        """Return the pairs whose simple side scores as the harder one, the worst first."""
        source, target = (self.readability[side] for side in SIDES)
        gains = target - source
        harder = sorted(np.flatnonzero(gains < 0).tolist(), key=gains.item)
        scores = np.column_stack([source, target]).round(2)
        return [HarderPair(self.ids[i], i + 1, *scores[i].tolist()) for i in harder]


@lru_cache(4 * _SAMPLE_SIZE)
def _edit_types(source: str, target: str) -> list[str]:
    """List a group's edits by type. Two methods, or a split and the whole, share many groups."""
    return [edit.type for edit in word_edits(source, target)]


def _count_batch(pairs: Sequence[Pair]) -> CorpusCounts:
    tally = defaultdict[str, int](int)  # This is quicker to add to than a Counter.
    for pair in pairs:
        for flag in "complete", "checked", "model_labelled", "disputed", "known", "borrowed":
            tally[flag] += bool(getattr(pair, flag))
        tally["searched for borrowing"] += pair.borrowed is not None
        _tally_kinds(pair, tally)
        if pair.alignment:
            _tally_links(pair, tally)
    dates = ((pair.source.date, pair.target.date) for pair in pairs)
    return CorpusCounts(
        [pair.id for pair in pairs],
        {side: count_characters([getattr(p, side).sentences for p in pairs]) for side in SIDES},
        Counter(tally),
        [(target - source).days for source, target in dates if source and target],
        Counter(article for pair in pairs for _, article in pair.borrowed or ()),
    )


def _tally_kinds(pair: Pair, tally: dict[str, int]) -> None:
    """Add a pair's sentences, headings, list items and URLs to the tally."""
    operations = pair.operations if pair.alignment else ()
    for kind, operation in zip_longest(map(sentence_kind, pair.source.sentences), operations):
        tally[f"source {kind}"] += 1
        tally[f"deleted {kind}"] += operation == "delete"
    for kind in map(sentence_kind, pair.target.sentences):
        tally[f"target {kind}"] += 1


def _tally_links(pair: Pair, tally: dict[str, int]) -> None:
    """Add a labelled pair's operations, merges, splits and reorderings to the tally."""
    operations, targets = pair.operations, pair.target.sentences
    insertions = [("insert", targets[number - 1]) for number in pair.inserted]
    for label, sentence in *zip(operations, pair.source.sentences, strict=True), *insertions:
        tally[label] += 1
        tally[f"{label} characters"] += len(sentence)

    first_source: dict[int, int] = {}
    merges, splits = defaultdict(list), defaultdict(list)
    for source, target in pair.links:
        first_source.setdefault(target, source)
        if operations[source - 1] == "merge":
            merges[target].append(source)
        elif operations[source - 1] == "split":
            splits[source].append(target)
    steps_back = [a > b for (_, a), (_, b) in pairwise(sorted(first_source.items()))]

    tally["labelled pairs"] += 1
    tally["unaligned"] += len(targets) - len(first_source) - len(insertions)
    tally["merge events"] += len(merges)
    tally["adjacent merges"] += sum(map(_has_no_gap, merges.values()))
    tally["consecutive splits"] += sum(map(_has_no_gap, splits.values()))
    tally["reordered pairs"] += any(steps_back)
    tally["steps"] += len(steps_back)
    tally["steps back"] += sum(steps_back)


def _has_no_gap(numbers: list[int]) -> bool:
    return max(numbers) - min(numbers) == len(numbers) - 1
