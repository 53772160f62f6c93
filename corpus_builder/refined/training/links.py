"""Fit the linker: its lexicon, then a network for each round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.linking.batches import batches
from corpus_builder.records import Pair
from corpus_builder.refined.linking.cells import Cells
from corpus_builder.refined.linking.features import cell_features
from corpus_builder.refined.linking.linker import judge_cells, link_matrix
from corpus_builder.refined.linking.source_sets import SourceSets
from corpus_builder.refined.model.digests import pair_digest
from corpus_builder.refined.model.file import Model
from corpus_builder.refined.model.lexicon import Lexicon
from corpus_builder.refined.model.network import Features, Network
from corpus_builder.refined.training import link_features
from corpus_builder.refined.training.choices import Choices, Descent
from corpus_builder.refined.training.fitting import refit_together
from corpus_builder.refined.training.lexicon import (
    closest_sentences,
    learn_common_words,
    learn_paraphrases,
    word_changes,
)
from corpus_builder.refined.training.rewrites import Rewrites
from corpus_builder.refined.training.variations import variations

_REFIT_PENALTY = 100.0
_MADE_UP_WEIGHT, _REWRITE_WEIGHT = 0.4, 0.5
_FIRST = Descent(hidden=24, members=1, epochs=5, batch=512)
_SETS = Descent(hidden=32, members=3, epochs=8, batch=192, decay=1.5)


@dataclass(frozen=True)
class _Batch:
    cells: Cells
    labels: Floats
    """1 for each linked cell."""
    weight: float


def fit_linker(
    base: Model,
    pairs: Sequence[Pair],
    unlabelled: Sequence[Pair],
    rewrites: Rewrites,
    from_scratch: bool,
) -> Model:
    """`base` with its linker fitted to annotated pairs, and to true pairs that have no links."""
    annotated = frozenset(map(pair_digest, pairs))
    # Words learnt from an annotated pair would explain it better than they explain new text.
    unlabelled = [pair for pair in unlabelled if pair_digest(pair) not in annotated]
    lexicon = _fit_lexicon(base.lexicon, pairs, unlabelled, rewrites, from_scratch)
    given = _batches(pairs, lexicon, 1.0)
    seen = annotated.union(map(pair_digest, unlabelled))
    if from_scratch:
        made_up = _batches([*variations(pairs), *rewrites.documents], lexicon, _MADE_UP_WEIGHT)
        links, merges = _fit_networks(given + made_up)
    else:
        links, merges = _adapt_networks(given, base)
        seen |= base.trained_on
    return replace(base, links=links, merges=merges, lexicon=lexicon, trained_on=seen)


def _fit_lexicon(
    base: Lexicon,
    pairs: Sequence[Pair],
    unlabelled: Sequence[Pair],
    rewrites: Rewrites,
    from_scratch: bool,
) -> Lexicon:
    if not rewrites.changes:
        return base
    common = learn_common_words([*pairs, *unlabelled]) if from_scratch else base.common_words
    changes, weights = list(rewrites.changes), [_REWRITE_WEIGHT] * len(rewrites.changes)
    lexicon = Lexicon(learn_paraphrases(changes, weights), common)
    if found := word_changes(closest_sentences(unlabelled, lexicon)):
        return Lexicon(learn_paraphrases(changes + found, weights + [1] * len(found)), common)
    return lexicon


def _batches(pairs: Iterable[Pair], lexicon: Lexicon, weight: float) -> list[_Batch]:
    return [
        _Batch(
            Cells(batch, lexicon), np.concatenate([link_matrix(p).ravel() for p in batch]), weight
        )
        for batch in batches(pairs)
    ]


def _fit_networks(data: Sequence[_Batch]) -> tuple[tuple[Network, ...], Network | None]:
    (first,) = _FIRST.fit(*_cell_choices(data, (), link_features.OF_CELLS))
    names = link_features.OF_SOURCES, link_features.OF_MERGES
    singles, merges = _SETS.fit(*_set_choices(data, [first], *names))
    return (first, singles), merges


def _adapt_networks(
    data: Sequence[_Batch], base: Model
) -> tuple[tuple[Network, ...], Network | None]:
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
    data: Sequence[_Batch], earlier: Sequence[Network], names: Sequence[str]
) -> tuple[list[Features], Choices]:
    """Each plausible cell on its own, as the `earlier` rounds leave it."""
    tables = [cell_features(names, judge_cells(b.cells, earlier), b.cells.plausible) for b in data]
    labels = [batch.labels[batch.cells.plausible] for batch in data]
    weights = np.repeat([batch.weight for batch in data], list(map(len, labels)))
    return [_joined(tables)], Choices(np.ones(len(weights), int), weights, [np.concatenate(labels)])


def _set_choices(
    data: Sequence[_Batch],
    earlier: Sequence[Network],
    singles: Sequence[str],
    merges: Sequence[str],
) -> tuple[list[Features], Choices]:
    sets = [SourceSets(judge_cells(batch.cells, earlier)) for batch in data]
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
            np.concatenate([labels[s.first] * labels[s.second] for labels, s in labelled]),
        ],
    )


def _joined(tables: Sequence[Features]) -> Features:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
