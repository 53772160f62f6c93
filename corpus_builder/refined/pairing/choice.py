"""Article pairs by retrieval, then a choice among the candidates that may be "none of them"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from corpus_builder.arrays import Floats, offsets
from corpus_builder.pairing.known import overruled
from corpus_builder.pairing.selection import candidate_pair
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Candidate, Pair
from corpus_builder.refined.linking.linker import decide, link_probabilities
from corpus_builder.refined.model import Model, load_model
from corpus_builder.refined.pairing.borrowing import with_borrowed
from corpus_builder.refined.pairing.features import (
    SourceEvidence,
    TopCandidates,
    has_a_chance,
    in_batches,
)
from corpus_builder.refined.pairing.shortlist import Shortlist, shortlists
from corpus_builder.settings import Settings


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    model = load_model(settings.model)
    plainly = not model.options.adaptive_shortlists
    lists = (listed for w in windows for listed in shortlists(w, plainly=plainly))
    return choose_sources(lists, model)


def choose_sources(lists: Iterable[Shortlist], model: Model) -> Iterator[Pair]:
    """Each target with its known or likeliest source and, unless that is hopeless, their links."""
    for batch in in_batches(listed for listed in lists if listed.sources or listed.known):
        found = _likeliest([listed for listed in batch if listed.sources], model)
        chosen = (overruled(next(found) if s.sources else None, s.known) for s in batch)
        pairs = list(filter(None, chosen))
        if network := model.second_sources:
            pairs = with_borrowed(_all_linked(pairs, model), batch, network)
        yield from pairs


def _likeliest(lists: Sequence[Shortlist], model: Model) -> Iterator[Pair]:
    evidence, links = SourceEvidence(lists), {}
    wording, groups = evidence.features(model.articles.features), evidence.groups
    chances = model.articles.probabilities(wording, groups)  # [candidates]
    if judge := model.reranker:
        finalists = TopCandidates.find(
            lists, wording, chances, partial(link_probabilities, model=model)
        )
        if links := dict(zip(cases := finalists.cases, finalists.links, strict=True)):
            # They share with "none" what the other candidates leave.
            chances[cases] = 0
            left = 1 - np.bincount(groups, chances)[groups[cases]]
            chances[cases] = left * judge.probabilities(finalists.features, groups[cases])
    # Editions of one article do not compete: the best gets the probability of them all.
    pooled = np.bincount(groups, chances * evidence.editions_of_best(chances))
    bounds = offsets([len(listed.sources) for listed in lists])
    for listed, start, stop, best in zip(lists, bounds, bounds[1:], pooled, strict=False):
        pair = _ranked(listed, chances[start:stop], best)
        matrix = links.get(start + chances[start:stop].argmax())
        yield pair if matrix is None else replace(pair, alignment=decide(matrix))


def _ranked(listed: Shortlist, chances: Floats, best_chance: float) -> Pair:
    order = np.argsort(-chances, kind="stable").tolist()
    ranking = [
        Candidate(listed.sources[place].id, float(listed.cosines[place]), round(float(chance), 4))
        for place, chance in zip(order, [best_chance, *chances[order[1:]]], strict=True)
    ]
    return candidate_pair(listed.sources[order[0]], listed.target, ranking + listed.spares)


def _all_linked(pairs: list[Pair], model: Model) -> list[Pair]:
    """A known source, or one of many editions, may not have been among the finalists."""
    late = [pair for pair in pairs if not pair.alignment and has_a_chance(pair)]
    links = dict(zip((pair.id for pair in late), link_probabilities(late, model), strict=True))
    return [replace(p, alignment=decide(links[p.id])) if p.id in links else p for p in pairs]
