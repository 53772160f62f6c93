"""Pair articles with the refined method, which gives each possible source a probability.

1. `shortlists` retrieves a few candidates for each target by their words.
2. A linear model compares their wording, and divides a probability of 1 among them and "no source".
3. The top candidates are linked sentence by sentence, and a reranker divides their share again.
4. With dates, the winner's inserted sentences are traced to any second sources (`borrowing`).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from more_itertools import chunked

from corpus_builder.arrays import Floats, offsets
from corpus_builder.pairing.known import overruled
from corpus_builder.pairing.selection import candidate_pair
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Candidate, Pair
from corpus_builder.refined.linking.linker import decide, score_links
from corpus_builder.refined.model import Model, load_model
from corpus_builder.refined.pairing.borrowing import is_worth_tracing, with_borrowed
from corpus_builder.refined.pairing.features import BATCH_SIZE, SourceEvidence, TopCandidates
from corpus_builder.refined.pairing.shortlist import Shortlist, shortlists
from corpus_builder.settings import Settings

_HOPELESS = 0.15  # Links hardly ever lift a target from below this, and then mostly wrongly.


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    """Yield each target of the windows with its best source, whatever its probability."""
    model = load_model(settings.model)
    adaptive = model.options.adaptive_shortlists
    lists = (listed for window in windows for listed in shortlists(window, adaptive=adaptive))
    return choose_sources(lists, model)


def choose_sources(lists: Iterable[Shortlist], model: Model) -> Iterator[Pair]:
    """Yield each target with its known or likeliest source and, unless that is hopeless, links."""
    for every_list in chunked(lists, BATCH_SIZE):
        batch = [listed for listed in every_list if listed.sources or listed.known]
        found = _likeliest([listed for listed in batch if listed.sources], model)
        chosen = (overruled(next(found) if s.sources else None, s.known) for s in batch)
        pairs = list(filter(None, chosen))
        if model.second_sources and every_list[0].dated:
            pairs = with_borrowed(_all_linked(pairs, model), batch, model.second_sources)
        yield from pairs


def _likeliest(lists: Sequence[Shortlist], model: Model) -> Iterator[Pair]:
    """Yield each target with its likeliest source. A top candidate keeps its links."""
    evidence, links = SourceEvidence(lists), {}
    wording, groups = evidence.features(), evidence.groups
    probabilities = model.articles.probabilities(wording, groups)  # [candidates]
    if model.reranker:
        link = partial(score_links, model=model)
        has_hope = np.bincount(groups, probabilities)[groups] >= _HOPELESS
        top = TopCandidates.find(lists, wording, probabilities * has_hope, link)
        links = dict(zip(top.cases, top.scores, strict=True))
        if links:
            # Rescale the top candidates' probabilities to the mass that the others leave.
            probabilities[top.cases] = 0
            left = 1 - np.bincount(groups, probabilities)[groups[top.cases]]
            reranked = model.reranker.probabilities(top.features, groups[top.cases])
            probabilities[top.cases] = left * reranked
    # Candidates that offer the target nearly the same text, such as two editions of one article,
    # do not compete: the best gets the probability of them all.
    pooled = np.bincount(groups, probabilities * evidence.editions_of_best(probabilities))
    bounds = offsets([len(listed.sources) for listed in lists])
    for listed, start, stop, best in zip(lists, bounds, bounds[1:], pooled, strict=False):
        pair = _ranked(listed, probabilities[start:stop], best)
        scores = links.get(start + probabilities[start:stop].argmax())
        yield pair if scores is None else replace(pair, alignment=decide(scores))


def _ranked(listed: Shortlist, probabilities: Floats, pooled: float) -> Pair:
    """Pair a target with its likeliest candidate, and list the others as runners-up."""
    order = (-probabilities).argsort(kind="stable").tolist()
    ranking = [
        Candidate(listed.sources[place].id, float(listed.cosines[place]), round(float(given), 4))
        for place, given in zip(order, [pooled, *probabilities[order[1:]]], strict=True)
    ]
    return candidate_pair(listed.sources[order[0]], listed.target, ranking + listed.spares)


def _all_linked(pairs: list[Pair], model: Model) -> list[Pair]:
    """Link the winners that were no top candidates: known sources, or one of many editions."""
    late = [pair for pair in pairs if not pair.alignment and is_worth_tracing(pair)]
    links = dict(zip((pair.id for pair in late), score_links(late, model), strict=True))
    return [replace(p, alignment=decide(links[p.id])) if p.id in links else p for p in pairs]
