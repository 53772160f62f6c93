"""Fit the linker's networks to annotated cells: one for each round, and one for merges."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.linking.labelling import batches
from corpus_builder.records import Pair
from corpus_builder.refined.linking.cells import Cells
from corpus_builder.refined.linking.features import cell_features
from corpus_builder.refined.linking.linker import link_matrix, predict_links
from corpus_builder.refined.linking.source_sets import SourceSets
from corpus_builder.refined.model import Features, Lexicon, Model, Network
from corpus_builder.refined.training import link_features
from corpus_builder.refined.training.choices import Choices, Descent
from corpus_builder.refined.training.fitting import refit_together

_REFIT_PENALTY = 100.0
_FIRST = Descent(hidden=32, members=2, epochs=5, batch=512)
_SETS = Descent(hidden=32, members=5, epochs=6, batch=192)

Networks = tuple[tuple[Network, ...], Network | None]
"""A model's `links` and `merges`."""


@dataclass(frozen=True)
class AnnotatedBatch:
    cells: Cells
    labels: Floats
    """1 for each linked cell."""
    weight: float


def annotated_batches(
    pairs: Iterable[Pair], lexicon: Lexicon, weight: float, respell: bool = True
) -> Iterator[AnnotatedBatch]:
    for batch in batches(pairs):
        labels = np.concatenate([link_matrix(pair).ravel() for pair in batch])
        yield AnnotatedBatch(Cells(batch, lexicon, respell), labels, weight)


def fit_networks(data: Sequence[AnnotatedBatch]) -> Networks:
    (first,) = _FIRST.fit(*_cell_choices(data, (), link_features.OF_CELLS))
    names = link_features.OF_SOURCES, link_features.OF_MERGES
    singles, merges = _SETS.fit(*_set_choices(data, [first], *names))
    return (first, singles), merges


def adapt_networks(data: Sequence[AnnotatedBatch], base: Model) -> Networks:
    """The same networks, held close to `base`. One of format 1 stays without sets."""
    rounds: list[Network] = []
    for network in base.links[:-1] if base.merges else base.links:
        tables, choices = _cell_choices(data, rounds, network.features)
        rounds += refit_together([network], tables, choices.loss, _REFIT_PENALTY)
    if not base.merges:
        return tuple(rounds), None
    last = base.links[-1]
    tables, choices = _set_choices(data, rounds, last.features, base.merges.features)
    singles, merges = refit_together([last, base.merges], tables, choices.loss, _REFIT_PENALTY)
    return (*rounds, singles), merges


def _cell_choices(
    data: Sequence[AnnotatedBatch], earlier: Sequence[Network], names: Sequence[str]
) -> tuple[list[Features], Choices]:
    """Each plausible cell on its own, as the `earlier` rounds leave it."""
    tables = [
        cell_features(names, predict_links(b.cells, earlier), b.cells.plausible) for b in data
    ]
    labels = [batch.labels[batch.cells.plausible] for batch in data]
    weights = np.repeat([batch.weight for batch in data], list(map(len, labels)))
    return [_joined(tables)], Choices(np.ones(len(weights), int), weights, [np.concatenate(labels)])


def _set_choices(
    data: Sequence[AnnotatedBatch],
    earlier: Sequence[Network],
    singles: Sequence[str],
    merges: Sequence[str],
) -> tuple[list[Features], Choices]:
    sets = [SourceSets(predict_links(batch.cells, earlier)) for batch in data]
    labelled = [(batch.labels, of_batch) for batch, of_batch in zip(data, sets, strict=True)]
    tables = [
        _joined([s.single_features(singles) for s in sets]),
        _joined([s.merge_features(merges) for s in sets]),
    ]
    return tables, Choices(
        np.concatenate([s.sizes for s in sets]),
        np.repeat([batch.weight for batch in data], [len(s.sizes) for s in sets]),
        [
            np.concatenate([labels[s.singles] for labels, s in labelled]),
            np.concatenate([s.merge_weights(labels) for labels, s in labelled]),
        ],
    )


def _joined(tables: Sequence[Features]) -> Features:
    return {name: np.concatenate([t[name] for t in tables], dtype=np.float32) for name in tables[0]}
