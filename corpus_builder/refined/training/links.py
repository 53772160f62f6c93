"""Fit the link networks to annotated pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.linking.batches import batches
from corpus_builder.records import Pair
from corpus_builder.refined.linking.features import LinkEvidence
from corpus_builder.refined.linking.linker import link_matrix
from corpus_builder.refined.model.digests import pair_digest
from corpus_builder.refined.model.file import Model
from corpus_builder.refined.model.lexicon import Lexicon
from corpus_builder.refined.model.network import Network
from corpus_builder.refined.training.fitting import Cases, fit_new, refit
from corpus_builder.refined.training.lexicon import fit_lexicon
from corpus_builder.refined.training.rewrites import Rewrites
from corpus_builder.refined.training.variations import variations

_ROUNDS, _HIDDEN, _MEMBERS = 2, 16, 4
_PENALTY, _REFIT_PENALTY = 25.0, 100.0
_VARIATION_WEIGHT = 0.4


def fit_linker(
    base: Model,
    pairs: Sequence[Pair],
    unlabelled: Sequence[Pair],
    rewrites: Rewrites,
    from_scratch: bool,
) -> Model:
    """`base` with its linker fitted to annotated pairs, and to true pairs that have no links."""
    lexicon = fit_lexicon(rewrites.changes) if rewrites.changes else base.lexicon
    links = fit_links([*pairs, *rewrites.documents], lexicon, None if from_scratch else base.links)
    seen = frozenset(map(pair_digest, [*pairs, *unlabelled]))
    trained_on = seen if from_scratch else seen | base.trained_on
    return replace(base, links=links, lexicon=lexicon, trained_on=trained_on)


def fit_links(
    pairs: Sequence[Pair], lexicon: Lexicon, start: Sequence[Network] | None = None
) -> tuple[Network, ...]:
    """One network per round: new ones, or those of `start` adapted to these pairs."""
    varied = [] if start else [variation for pair in pairs for variation in variations(pair)]
    evidence, labels, weights = [], [], []
    for group, weight in (pairs, 1.0), (varied, _VARIATION_WEIGHT):
        for batch in batches(group):
            evidence.append(own := LinkEvidence(batch, lexicon))
            labels.append(np.concatenate([link_matrix(p).ravel() for p in batch])[own.plausible])
            weights.append(np.full(len(own.plausible), weight))

    networks: list[Network] = []
    links: Sequence[Floats | None] = [None] * len(evidence)
    for round_ in range(len(start) if start else _ROUNDS):
        parts = [own.features(believed) for own, believed in zip(evidence, links, strict=True)]
        features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        cases = Cases(features, np.concatenate(labels), np.concatenate(weights))
        networks.append(
            refit(start[round_], cases, _REFIT_PENALTY)
            if start
            else fit_new(cases, _PENALTY, _HIDDEN, _MEMBERS)
        )
        links = [
            own.spread(networks[-1].probabilities(part))
            for own, part in zip(evidence, parts, strict=True)
        ]
    return tuple(networks)
