"""Fit the networks of the article pairing to trials, given a model whose linker is fitted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpus_builder.arrays import Floats, Ints, owners
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import link_probabilities
from corpus_builder.refined.model import Features, Model, Network
from corpus_builder.refined.pairing import borrowing, features
from corpus_builder.refined.pairing.features import TopCandidates, concatenate_features, in_batches
from corpus_builder.refined.training.borrowing import Traced, traced_insertions
from corpus_builder.refined.training.fitting import Cases, fit_new, refit
from corpus_builder.refined.training.trials import Trial

_PENALTY, _REFIT_PENALTY = 3.0, 10.0
_COUNT_AGAINST = features.COUNT_AGAINST + borrowing.COUNT_AGAINST


def fit_pairing(base: Model, trials: Sequence[Trial], from_scratch: bool) -> Model:
    """`base` with its pairing fitted anew or adapted. Adapting adds no network that it lacks."""

    def fit(start: Network | None, cases: Cases | None) -> Network | None:
        if cases and from_scratch:
            return fit_new(cases, _PENALTY)
        return refit(start, cases, _REFIT_PENALTY) if cases and start else start

    wanted = () if from_scratch else base.articles.features
    lists = [trial.shortlist for trial in trials]
    wording = concatenate_features(
        [features.SourceEvidence(batch).features(wanted) for batch in in_batches(lists)]
    )
    groups = owners([len(listed.sources) for listed in lists])
    labels = np.concatenate([trial.labels for trial in trials])
    weights = np.array([trial.weight for trial in trials])[groups]
    first = fit(base.articles, _cases(wording, labels, weights, groups)) or base.articles
    if not from_scratch and not (base.reranker or base.second_sources):
        return replace(base, articles=first)

    link = _RememberingLinker(base)
    linked = TopCandidates.find(lists, wording, first.probabilities(wording, groups), link)
    kept = linked.cases
    reranker = fit(
        base.reranker, _cases(linked.features, labels[kept], weights[kept], groups[kept])
    )
    second = fit(base.second_sources, _borrowing_cases(list(traced_insertions(trials, link))))
    options = replace(base.options, adaptive_shortlists=True)
    return replace(base, articles=first, reranker=reranker, second_sources=second, options=options)


class _RememberingLinker:
    """The same two articles meet under several conditions, and are linked once."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._links: dict[tuple[tuple[str, ...], ...], Floats] = {}

    def __call__(self, pairs: Sequence[Pair]) -> list[Floats]:
        keys = [(pair.source.sentences, pair.target.sentences) for pair in pairs]
        new = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self._links}
        self._links.update(zip(new, link_probabilities(new.values(), self._model), strict=True))
        return [self._links[key] for key in keys]


def _borrowing_cases(traced: Sequence[Traced]) -> Cases | None:
    if not traced:
        return None
    shown = [case.insertion for case in traced]
    evidence = borrowing.borrowing_features(shown)
    labels = [mention is case.answer for case in traced for mention in case.insertion.mentions]
    groups = owners([len(insertion.mentions) for insertion in shown])
    weights = np.array([case.weight for case in traced])[groups]
    return _cases(evidence, np.array(labels), weights, groups)


def _cases(evidence: Features, labels: Ints, weights: Floats, groups: Ints) -> Cases | None:
    # Free signs fit the training publisher's quirks, and mislead on the next publisher.
    signs = {name: -1 if name.endswith(_COUNT_AGAINST) else 1 for name in evidence}
    return Cases(evidence, labels.astype(float), weights, groups, signs) if len(labels) else None
