"""Article pairs by retrieval, then a choice among the candidates that may be "none of them"."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from corpus_builder.arrays import Floats, Ints
from corpus_builder.articles.by_id import to_document
from corpus_builder.pairing.candidates import candidate_pair
from corpus_builder.pairing.known import overruled
from corpus_builder.pairing.windows import TARGETS_AT_ONCE, Window
from corpus_builder.records import Candidate, Pair
from corpus_builder.refined.linking.linker import decide, link_probabilities
from corpus_builder.refined.model.file import Model, load_model
from corpus_builder.refined.model.network import Features
from corpus_builder.refined.pairing.borrowing import BORROWING, with_borrowed
from corpus_builder.refined.pairing.features import SourceEvidence
from corpus_builder.refined.pairing.linked import link_features
from corpus_builder.refined.pairing.shortlist import Shortlist, shortlists
from corpus_builder.settings import Settings

BY_LINKS = "articles by links"
"""The name of the network that judges the candidates that `Model.articles` leaves open."""

_BATCH_TARGETS = 2 * TARGETS_AT_ONCE
_LEAST_TO_LINK, _MOST_LINKED = 0.02, 3

Item = TypeVar("Item")
Linker = Callable[[Sequence[Pair]], Iterable[Floats]]


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    model = load_model(settings.model)
    lists = (listed for w in windows for listed in shortlists(w, plainly=not model.judges))
    return choose_sources(lists, model)


def choose_sources(retrieved: Iterable[Shortlist], model: Model) -> Iterator[Pair]:
    """Each target that has a candidate with its likeliest one, and their links if it is likely."""
    link = partial(link_probabilities, model=model)
    for batch in in_batches(listed for listed in retrieved if listed.sources or listed.known):
        contested = [listed for listed in batch if listed.sources]
        found = iter(_choose(contested, model, link) if contested else ())
        chosen = (overruled(next(found) if s.sources else None, s.known) for s in batch)
        pairs = list(filter(None, chosen))
        if BORROWING in model.judges:
            unlinked = [pair for pair in pairs if pair.known and not pair.alignment]
            late = {pair.id: decide(m) for pair, m in zip(unlinked, link(unlinked), strict=True)}
            pairs = [replace(p, alignment=late[p.id]) if p.id in late else p for p in pairs]
            pairs = with_borrowed(pairs, batch, model.judges[BORROWING])
        yield from pairs


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    return iter(lambda: list(islice(items, _BATCH_TARGETS)), [])


@dataclass(frozen=True)
class Finalists:
    """The candidates that are still open after a first look at their wording, with their links."""

    cases: Ints
    """[finalists]: their places among all candidates."""
    links: list[Floats]
    """[sources, targets] for each."""
    features: Features

    @classmethod
    def find(
        cls, batch: Sequence[Shortlist], features: Features, chances: Floats, link: Linker
    ) -> "Finalists":
        """`features` and `chances` are [candidates], through all shortlists."""
        cases, pairs, sizes, start = [], [], [], 0
        for listed in batch:
            ranked = np.argsort(-chances[start : start + len(listed.sources)], kind="stable")
            places = [p for p in ranked[:_MOST_LINKED] if chances[start + p] >= _LEAST_TO_LINK]
            if places:
                target = to_document(listed.target)
                pairs += [Pair("", to_document(listed.sources[p]), target) for p in places]
                cases += [start + place for place in places]
                sizes.append(len(places))
            start += len(listed.sources)
        links = list(link(pairs))
        matrices = iter(links)
        wording = {name: values[cases] for name, values in features.items()}
        linked = link_features([list(islice(matrices, n)) for n in sizes]) if cases else {}
        return cls(np.array(cases, int), links, {**wording, **linked})


def _choose(batch: Sequence[Shortlist], model: Model, link: Linker) -> Iterator[Pair]:
    evidence, judge = SourceEvidence(batch), model.judges.get(BY_LINKS)
    features, groups = evidence.features(model.articles.features), evidence.groups
    each, links = model.articles.probabilities(features, groups), {}
    if judge and len((finalists := Finalists.find(batch, features, each, link)).cases):
        cases, links = finalists.cases, dict(zip(finalists.cases, finalists.links, strict=True))
        each[cases] = 0
        left = 1 - np.bincount(groups, each)[groups[cases]]
        each[cases] = left * judge.probabilities(finalists.features, groups[cases])
    # Editions of one article do not compete: the best gets the probability of them all.
    pooled = np.bincount(groups, each * evidence.editions_of_best(each))
    start = 0
    for listed, best in zip(batch, pooled, strict=True):
        probabilities = each[start : start + len(listed.sources)]
        order = np.argsort(-probabilities, kind="stable").tolist()
        probabilities[order[0]] = best
        ranking = [
            Candidate(
                listed.sources[i].id, float(listed.cosines[i]), round(float(probabilities[i]), 4)
            )
            for i in order
        ]
        pair = candidate_pair(listed.sources[order[0]], listed.target, ranking)
        matrix = links.get(start + order[0])
        yield pair if matrix is None else replace(pair, alignment=decide(matrix))
        start += len(listed.sources)
