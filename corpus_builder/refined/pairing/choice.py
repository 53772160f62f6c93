"""Article pairs by retrieval, then a choice among the candidates that may be "none of them"."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from corpus_builder.pairing.candidates import candidate_pair
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Candidate, Pair
from corpus_builder.refined.model.file import load_model
from corpus_builder.refined.model.network import Network
from corpus_builder.refined.pairing.features import SourceEvidence
from corpus_builder.refined.pairing.shortlist import Shortlist, shortlists
from corpus_builder.settings import Settings

_BATCH_TARGETS = 64


def pair_articles(windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
    retrieved = (shortlist for window in windows for shortlist in shortlists(window))
    return verify(retrieved, load_model(settings.model).articles)


def verify(retrieved: Iterable[Shortlist], network: Network) -> Iterator[Pair]:
    """Each target with its likeliest source."""
    for batch in in_batches(retrieved):
        yield from _choose(batch, network)


def in_batches(retrieved: Iterable[Shortlist]) -> Iterator[list[Shortlist]]:
    retrieved = iter(retrieved)
    return iter(lambda: list(islice(retrieved, _BATCH_TARGETS)), [])


def _choose(batch: Sequence[Shortlist], network: Network) -> Iterator[Pair]:
    evidence = SourceEvidence(batch)
    each = network.probabilities(evidence.features, evidence.groups)
    # Editions of one article do not compete: the best gets the probability of them all.
    pooled = np.bincount(evidence.groups, each * evidence.editions_of_best(each))
    by_target = np.split(each, np.flatnonzero(np.diff(evidence.groups)) + 1)
    for shortlist, probabilities, best in zip(batch, by_target, pooled, strict=True):
        order = np.argsort(-probabilities, kind="stable").tolist()
        probabilities[order[0]] = best
        ranking = [
            Candidate(
                shortlist.sources[i].id,
                float(shortlist.cosines[i]),
                round(float(probabilities[i]), 4),
            )
            for i in order
        ]
        yield candidate_pair(shortlist.sources[order[0]], shortlist.target, ranking)
