"""Link the candidates that the wording leaves open, and see what their links say about them.

Stored models refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from corpus_builder.arrays import Floats, Ints, offsets, sums
from corpus_builder.articles.by_id import to_document
from corpus_builder.records import Pair
from corpus_builder.refined.model import Features
from corpus_builder.refined.overlap.grid import Grid
from corpus_builder.refined.overlap.matches import Matches
from corpus_builder.refined.pairing.batching import in_batches, joined
from corpus_builder.refined.pairing.features import READ_CHARACTERS
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.text.matching import normalize
from corpus_builder.text.quantities import quantity_terms

COUNT_AGAINST = ("only in rivals", "depth in source", "quantities: missing")
"""The endings of the features that may only count against a candidate."""
LEAST_TO_LINK = 0.02

_MOST = 3
_OPENING_DECAY = 0.7
_TERMS_OF_A_QUANTITY = 3

Linker = Callable[[Sequence[Pair]], Iterable[Floats]]


@dataclass(frozen=True)
class Finalists:
    cases: Ints
    """[finalists]: their places among the candidates of all shortlists."""
    links: list[Floats]
    """[sources, targets] for each."""
    features: Features
    """[finalists] each: those of their wording, and those of their links."""

    @classmethod
    def find(
        cls, lists: Sequence[Shortlist], wording: Features, chances: Floats, link: Linker
    ) -> "Finalists":
        """`wording` and `chances` are [candidates], through all shortlists."""
        cases, pairs, counts = [], [], []
        bounds = offsets([len(listed.sources) for listed in lists])
        for listed, start, stop in zip(lists, bounds, bounds[1:], strict=False):
            best = np.argsort(-chances[start:stop], kind="stable")[:_MOST]
            if places := [place for place in best if chances[start + place] >= LEAST_TO_LINK]:
                target = to_document(listed.target)
                pairs += [Pair("", to_document(listed.sources[place]), target) for place in places]
                cases += [start + place for place in places]
                counts.append(len(places))
        links = list(link(pairs))
        matrices = iter(links)
        linked = joined([dict(_link_features(list(islice(matrices, n)))) for n in counts])
        linked |= joined(map(_quantity_features, in_batches(pairs), in_batches(links)))
        chosen = np.array(cases, int)
        return cls(chosen, links, {name: wording[name][chosen] for name in wording} | linked)


def has_a_chance(pair: Pair) -> bool:
    """Some cut-off may keep it, so it is worth linking and tracing."""
    return pair.known or (pair.probability or 0) >= LEAST_TO_LINK


def _quantity_features(pairs: Sequence[Pair], links: list[Floats]) -> Features:
    """[pairs] each. Another day's report is linked to sentences whose figures it does not have.

    Figures are compared by value, and those of inserted sentences do not count.
    """
    texts, dates = [], []
    for source, target in ((pair.source, pair.target) for pair in pairs):
        texts += ["".join(source.sentences)[:READ_CHARACTERS], *target.sentences]
        dates += [source.date, *[target.date] * len(target.sentences)]
    grid = Grid([(1, len(pair.target.sentences)) for pair in pairs])
    matches = Matches(grid, quantity_terms([text.lower() for text in normalize(texts)], dates))
    explained = np.concatenate([matrix.max(axis=0, initial=0) for matrix in links])  # [cells]
    found, total = (
        sums(grid.pair, explained * terms, len(pairs)) / _TERMS_OF_A_QUANTITY
        for terms in (matches.weight, matches.target.total)
    )
    return {
        "quantities: share of linked": (found + 1) / (total + 1.3),
        "quantities: missing": np.log1p(total - found),
    }


def _link_features(matrices: Sequence[Floats]) -> Iterator[tuple[str, Floats]]:
    """[candidates] each, from one target's links with them as [sources, targets]."""
    # [candidates, targets]: how likely each sentence is to come from each candidate.
    explained = np.array([matrix.max(axis=0, initial=0) for matrix in matrices])
    ranked = np.sort(np.vstack([explained, np.zeros(explained.shape[1])]), axis=0)
    margin = explained - np.where(explained == ranked[-1], ranked[-2], ranked[-1])
    positions = np.arange(explained.shape[1])
    for name, weights in ("", np.ones(len(positions))), ("opening ", _OPENING_DECAY**positions):
        weights = weights / max(weights.sum(), 1)
        yield f"links: {name}explained", explained @ weights
        yield f"links: {name}only here", margin.clip(min=0) @ weights
        yield f"links: {name}only in rivals", (-margin).clip(min=0) @ weights
    yield "links: lead to lead", np.array([matrix[:2, :2].max(initial=0) for matrix in matrices])
    used = [matrix.max(axis=1, initial=0) for matrix in matrices]
    yield "links: source used", np.array([row.sum() / (len(row) + 1) for row in used])
    depths = [row @ np.log1p(np.arange(len(row))) / (row.sum() + 0.1) for row in used]
    yield "links: depth in source", np.array(depths)
