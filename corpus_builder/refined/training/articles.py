"""Fit the three networks of the article pairing to trials, given a model with a fitted linker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from corpus_builder.arrays import Floats, Ints, owners
from corpus_builder.articles.loading import to_document
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import LinkScores, decide, score_links
from corpus_builder.refined.model import Features, Model, Network, concatenate_features
from corpus_builder.refined.pairing import borrowing, features
from corpus_builder.refined.pairing.borrowing import Insertion
from corpus_builder.refined.pairing.features import Linker, SourceEvidence, TopCandidates
from corpus_builder.refined.pairing.shortlist import Mention
from corpus_builder.refined.training.fitting import Choices, blank_network, fit_near
from corpus_builder.refined.training.trials import Trial

_NEW_PENALTY, _ADAPTING_PENALTY = 3.0, 10.0
_COUNT_AGAINST = features.COUNT_AGAINST + borrowing.COUNT_AGAINST_BORROWING
# The weights of inserted sentences, beside 1 for a borrowed sentence in a dated round-up.
_WITHOUT_ITS_ARTICLE, _FROM_NOWHERE = 0.2, 2.0
_TWO_REPORTS, _UNDATED = 0.3, 0.7


class _TracedInsertion(NamedTuple):
    insertion: Insertion
    answer: Mention | None
    """The mention in the article that the sentence comes from, if that is among them."""
    weight: float


def fit_pairing(base: Model, trials: Sequence[Trial], from_scratch: bool) -> Model:
    """Return `base` with its pairing adapted to the trials, or fitted anew on them.

    Adapting adds no network that `base` lacks.
    """

    def fit(prior: Network | None, evidence: Features, choices: Choices) -> Network | None:
        if not len(choices.sizes) or not (prior or from_scratch):
            return prior
        start = prior if prior and not from_scratch else blank_network(evidence)
        penalty = _NEW_PENALTY if from_scratch else _ADAPTING_PENALTY
        # Free signs would fit the quirks of this publisher, and mislead on the next.
        signs = {name: -1 if name.endswith(_COUNT_AGAINST) else 1 for name in evidence}
        return fit_near([start], [evidence], choices, penalty, signs)[0]

    lists = [trial.shortlist for trial in trials]
    batches = chunked(lists, features.BATCH_SIZE)
    wording = concatenate_features(SourceEvidence(batch).features() for batch in batches)
    if from_scratch:
        del wording[features.RETIRED]
    groups = owners([len(listed.sources) for listed in lists])
    labels = np.concatenate([trial.labels for trial in trials])
    weights = np.array([trial.weight for trial in trials])
    first = fit(base.articles, wording, _choices(groups, labels, weights)) or base.articles
    if not (from_scratch or base.reranker or base.second_sources):
        return replace(base, articles=first)

    link = _caching_linker(base)
    top = TopCandidates.find(lists, wording, first.probabilities(wording, groups), link)
    choices = _choices(groups[top.cases], labels[top.cases], weights)
    reranker = fit(base.reranker, top.features, choices)
    second = base.second_sources
    if traced := list(_traced_insertions(trials, link)):
        second = fit(second, *_insertion_choices(traced))
    options = replace(base.options, adaptive_shortlists=True)
    return replace(base, articles=first, reranker=reranker, second_sources=second, options=options)


def _choices(groups: Ints, labels: Floats, weights: Floats) -> Choices:
    """Return a choice for each group that has candidates. `weights` has one for every group."""
    present, sizes = np.unique(groups, return_counts=True)
    return Choices(sizes, weights[present], [labels])


def _caching_linker(model: Model) -> Linker:
    """Return a linker that links two articles once, in however many trials they meet."""
    cache: dict[tuple[tuple[str, ...], ...], LinkScores] = {}

    def link(pairs: Sequence[Pair]) -> list[LinkScores]:
        keys = [(pair.source.sentences, pair.target.sentences) for pair in pairs]
        new = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in cache}
        cache.update(zip(new, score_links(new.values(), model), strict=True))
        return [cache[key] for key in keys]

    return link


def _insertion_choices(traced: Sequence[_TracedInsertion]) -> tuple[Features, Choices]:
    """Return the features of each insertion's mentions, and its choice among them."""
    insertions, _, weights = zip(*traced, strict=True)
    labels = [mention is case.answer for case in traced for mention in case.insertion.mentions]
    sizes = np.array([len(insertion.mentions) for insertion in insertions])
    choices = Choices(sizes, np.array(weights), [np.array(labels)])
    return borrowing.borrowing_features(insertions), choices


def _traced_insertions(trials: Sequence[Trial], link: Linker) -> Iterator[_TracedInsertion]:
    """Yield the inserted sentences of the trials that have a second source, with their origins.

    An article explains a sentence if it holds the source sentence that the true pair links it to.
    """
    drawn = [
        (trial, Pair("", to_document(source), to_document(trial.shortlist.target)), second)
        for trial in trials
        for source in trial.shortlist.sources
        if (second := trial.second_source) and source.id == trial.answer
    ]
    made_links = link([pair for _, pair, _ in drawn])
    true_links = link([second for _, _, second in drawn])
    for (trial, pair, second), made, true in zip(drawn, made_links, true_links, strict=True):
        origins = _origins(second, true)
        weight = _TWO_REPORTS if second is trial.pair else 1 if trial.shortlist.dated else _UNDATED
        linked = replace(pair, alignment=decide(made))
        for insertion in borrowing.insertions(linked, trial.shortlist):
            if origin := origins.get(insertion.sentence):
                yield from _with_origin(insertion, origin, weight)
            else:  # A few do come from another article, but far more only resemble one.
                yield _TracedInsertion(insertion, None, _FROM_NOWHERE * weight)


def _with_origin(insertion: Insertion, origin: str, weight: float) -> Iterator[_TracedInsertion]:
    """Yield the insertion with its right article, and without, as a collection may lack it."""
    right = [mention for mention in insertion.mentions if origin in mention.article.text]
    wrong = [mention for mention in insertion.mentions if mention not in right]
    if right:
        yield _TracedInsertion(replace(insertion, mentions=[right[0], *wrong]), right[0], weight)
    if wrong:
        weight *= _WITHOUT_ITS_ARTICLE
        yield _TracedInsertion(replace(insertion, mentions=wrong), None, weight)


def _origins(pair: Pair, scores: LinkScores) -> dict[str, str]:
    """Return the likeliest source sentence of each linked target sentence."""
    columns = {target - 1 for _, target in decide(scores).links}
    sources, targets = pair.source.sentences, pair.target.sentences
    return {targets[column]: sources[scores.links[:, column].argmax()] for column in columns}
