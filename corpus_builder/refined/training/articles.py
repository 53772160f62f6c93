"""Fit the networks of the article pairing to trials, given a model whose linker is fitted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpus_builder.arrays import Floats, Ints, owners
from corpus_builder.articles.by_id import to_document
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import decide, link_probabilities
from corpus_builder.refined.model.file import Model
from corpus_builder.refined.model.network import Features, Network
from corpus_builder.refined.pairing import borrowing, features, linked
from corpus_builder.refined.pairing.borrowing import BORROWING, Insertion, insertions
from corpus_builder.refined.pairing.choice import BY_LINKS, Finalists, in_batches
from corpus_builder.refined.training.fitting import Cases, fit_new, refit
from corpus_builder.refined.training.trials import Trial

_PENALTY, _REFIT_PENALTY = 3.0, 10.0
_COUNT_AGAINST = features.COUNT_AGAINST + linked.COUNT_AGAINST + borrowing.COUNT_AGAINST


def fit_pairing(base: Model, trials: Sequence[Trial], from_scratch: bool) -> Model:
    """`base` with its pairing fitted anew or adapted. Adapting adds no network that it lacks."""

    def fit(start: Network | None, cases: Cases | None) -> Network | None:
        if cases and from_scratch:
            return fit_new(cases, _PENALTY)
        return refit(start, cases, _REFIT_PENALTY) if cases and start else start

    wanted = () if from_scratch else base.articles.features
    lists = [trial.shortlist for trial in trials]
    wording = _joined(
        [features.SourceEvidence(batch).features(wanted) for batch in in_batches(lists)]
    )
    groups = owners([len(listed.sources) for listed in lists])
    labels = np.concatenate([trial.labels for trial in trials])
    weights = np.array([trial.weight for trial in trials])[groups]
    first = fit(base.articles, _cases(wording, labels, weights, groups)) or base.articles
    if not from_scratch and not base.judges:
        return replace(base, articles=first)

    link = _RememberingLinker(base)
    finalists = Finalists.find(lists, wording, first.probabilities(wording, groups), link)
    kept = finalists.cases
    cases = {
        BY_LINKS: _cases(finalists.features, labels[kept], weights[kept], groups[kept]),
        BORROWING: _borrowing_cases(trials, link),
    }
    judges = {name: fit(base.judges.get(name), cases[name]) for name in cases}
    return replace(base, articles=first, judges={k: judge for k, judge in judges.items() if judge})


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


def _borrowing_cases(trials: Sequence[Trial], link: _RememberingLinker) -> Cases | None:
    """An article explains a sentence if it has the one to which that is linked in its true pair.

    Any other insertion is taken to come from no article.
    """
    drawn = [
        (trial, Pair("", to_document(source), to_document(trial.shortlist.target)), trial.lender)
        for trial in trials
        for source in trial.shortlist.sources
        if trial.lender and source.id == trial.answer
    ]
    shown: list[Insertion] = []
    labels, weights = [], []
    for (trial, pair, lender), links, true_links in zip(
        drawn, link([pair for _, pair, _ in drawn]), link([true for *_, true in drawn]), strict=True
    ):
        origins = _origins(lender, true_links)
        for insertion in insertions(replace(pair, alignment=decide(links)), trial.shortlist):
            origin = origins.get(insertion.sentence)
            right = [m for m in insertion.mentions if origin and origin in m.article.text]
            wrong = [mention for mention in insertion.mentions if mention not in right]
            # Each is also shown without the right article, which a collection may lack.
            for mentions, weight in (
                (right[:1] + wrong, 1.0 if right else 0),
                (wrong, 0.3 if origin else 3.0),
            ):
                if mentions and weight:
                    shown.append(replace(insertion, mentions=mentions))
                    labels += [mention in right for mention in mentions]
                    weights += [weight * (trial.weight if origin else 1)] * len(mentions)
    if not shown:
        return None
    evidence = _joined([borrowing.borrowing_features(batch) for batch in in_batches(shown)])
    groups = owners([len(insertion.mentions) for insertion in shown])
    return _cases(evidence, np.array(labels), np.array(weights), groups)


def _cases(evidence: Features, labels: Ints, weights: Floats, groups: Ints) -> Cases | None:
    # Free signs fit the training publisher's quirks, and mislead on the next publisher.
    signs = {name: -1 if name.endswith(_COUNT_AGAINST) else 1 for name in evidence}
    return Cases(evidence, labels.astype(float), weights, groups, signs) if len(labels) else None


def _joined(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _origins(pair: Pair, links: Floats) -> dict[str, str]:
    """For each linked target sentence, its likeliest source sentence."""
    linked_targets = {target - 1 for _, target in decide(links).links}
    sources, targets = pair.source.sentences, pair.target.sentences
    return {targets[column]: sources[links[:, column].argmax()] for column in linked_targets}
