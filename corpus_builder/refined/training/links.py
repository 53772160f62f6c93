"""Fit the sentence linker: its lexicon, a network for each round, and one for merges."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.linking.labelling import batches
from corpus_builder.records import Pair
from corpus_builder.refined.linking import features
from corpus_builder.refined.linking.cells import Cells
from corpus_builder.refined.linking.linker import link_matrix, predict_links
from corpus_builder.refined.linking.source_sets import SourceSets
from corpus_builder.refined.model import Features, Model, Network, wording_hash
from corpus_builder.refined.training.fitting import Choices, fit_ensemble, fit_near
from corpus_builder.refined.training.lexicon import Rewrites, learn_lexicons
from corpus_builder.refined.training.made_up_pairs import assembled_pairs, augmented_pairs

_MADE_UP_WEIGHT = 0.5
_ADAPTING_PENALTY = 100.0

# The features that a new linker is fitted on. Each kind of term costs time in every run.
_FIRST_KINDS = (
    "kanji",
    "bigram",
    "bigram beyond title",
    "6-gram",
    "reading",
    "word",
    "paraphrase",
    "quantity",
)
_KINDS = *_FIRST_KINDS, "word pair", "name", "predicate"
_COVERING_KINDS = "kanji", "bigram", "word", "word pair", "paraphrase"
_ROLES = "first", "second"
_OF_TARGET = "target length", "target commas", "first target"
_OF_EACH_SOURCE = (
    "link",
    "score",
    "other targets",
    "source length",
    "source number",
    "first source",
    "crosses best links",
    "link at +0 -1",
    "link at +0 +1",
    "source continues",
    "source quotes",
    "paraphrase: left in source",
    "paraphrase: share of source",
    "bigram: share of source",
)


def _each(kinds: Iterable[str], measures: Iterable[str]) -> list[str]:
    return [f"{kind}: {measure}" for kind in kinds for measure in measures]


def _added(*amounts: str) -> list[str]:
    return [f"{amount} added by {role}" for amount in amounts for role in _ROLES]


_OF_CELLS = [*features.OF_TEXTS, *_each(_FIRST_KINDS, features.OVERLAP)]
_OF_TERMS = _each(_KINDS, features.OVERLAP) + _each(_KINDS, features.LEFTOVERS)
_OF_SOURCES = [*features.OF_TEXTS, *features.OF_LINKS, *_OF_TERMS]
_OF_MERGES = [
    *(f"{role}'s {name}" for role in _ROLES for name in _OF_EACH_SOURCE),
    *(f"first's {name}" for name in _OF_SOURCES if name.startswith("pair's") or name in _OF_TARGET),
    *_each(_KINDS, _added("weight", "share")),
    *_each(_COVERING_KINDS, _added("share of the rest", "rest not")),
    "comes next",
    "comes just before",
    "comes later",
    "distance",
]


class _Batch(NamedTuple):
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
    """Return `base` with its linker adapted to annotated pairs, or fitted anew on them.

    Given hard and simple sentences as `rewrites`, the lexicon is learned anew too: from them, from
    the annotated links, and from the `unlabelled` pairs, which belong together but have no links.
    """
    seen = frozenset(map(wording_hash, pairs))
    lexicon, parts = base.lexicon, [(pairs, base.lexicon)]
    if rewrites.changes:
        unlabelled = [pair for pair in unlabelled if wording_hash(pair) not in seen]
        seen = seen.union(map(wording_hash, unlabelled))
        lexicon, parts = learn_lexicons(pairs, unlabelled, rewrites)

    weighted = [(part, unseen, 1.0) for part, unseen in parts]
    if from_scratch:
        weighted += [(augmented_pairs(part), unseen, _MADE_UP_WEIGHT) for part, unseen in parts]
        weighted.append((assembled_pairs(rewrites.sentences), lexicon, _MADE_UP_WEIGHT))
    respell, data = from_scratch or base.options.respell_numbers, []
    for part, unseen, weight in weighted:
        for batch in batches(part):
            labels = np.concatenate([link_matrix(pair).ravel() for pair in batch])
            data.append(_Batch(Cells(batch, unseen, respell), labels, weight))
    if from_scratch:
        return replace(_fitted_anew(base, data), lexicon=lexicon, trained_on=seen)
    return replace(_adapted(base, data), lexicon=lexicon, trained_on=seen | base.trained_on)


def _fitted_anew(base: Model, data: list[_Batch]) -> Model:
    """Return `base` with new networks: one round that scores cells, and one that chooses sets."""
    [first] = fit_ensemble(*_cell_choices(data, [], _OF_CELLS), members=2, epochs=5, batch_size=512)
    tables, choices = _set_choices(data, [first], _OF_SOURCES, _OF_MERGES)
    singles, merges = fit_ensemble(tables, choices, members=5, epochs=6, batch_size=192)
    options = replace(base.options, respell_numbers=True, collapse_repeats=True)
    return replace(base, links=(first, singles), merges=merges, options=options)


def _adapted(base: Model, data: list[_Batch]) -> Model:
    """Return `base` with the networks that it has, each fitted close to its present weights."""
    rounds: list[Network] = []
    for prior in base.links[:-1] if base.merges else base.links:
        rounds += fit_near([prior], *_cell_choices(data, rounds, prior.features), _ADAPTING_PENALTY)
    if not base.merges:
        return replace(base, links=tuple(rounds))
    tables, choices = _set_choices(data, rounds, base.links[-1].features, base.merges.features)
    singles, merges = fit_near([base.links[-1], base.merges], tables, choices, _ADAPTING_PENALTY)
    return replace(base, links=(*rounds, singles), merges=merges)


def _cell_choices(
    data: list[_Batch], earlier: list[Network], names: Sequence[str]
) -> tuple[list[Features], Choices]:
    """Return the named features after the `earlier` rounds, and a choice per plausible cell."""
    tables, labels = [], []
    for cells, linked, _ in data:
        tables.append(features.cell_features(names, predict_links(cells, earlier), cells.plausible))
        labels.append(linked[cells.plausible])
    weights = np.repeat([batch.weight for batch in data], list(map(len, labels)))
    return [_stack(tables)], Choices(np.ones(len(weights), int), weights, [np.concatenate(labels)])


def _set_choices(
    data: list[_Batch],
    earlier: list[Network],
    singles: Sequence[str],
    merges: Sequence[str],
) -> tuple[list[Features], Choices]:
    """Return the named features of sources and of merges, and each target's choice of a set."""
    sets = [SourceSets(predict_links(batch.cells, earlier)) for batch in data]
    single_features = _stack([each.single_features(singles) for each in sets])
    merge_features = _stack([each.merge_features(merges) for each in sets])
    labelled = [(each, batch.labels) for each, batch in zip(sets, data, strict=True)]
    single_labels = np.concatenate([labels[each.singles] for each, labels in labelled])
    merge_labels = np.concatenate([each.merge_weights(labels) for each, labels in labelled])
    sizes = np.concatenate([each.sizes for each in sets])
    weights = np.repeat([batch.weight for batch in data], [len(each.sizes) for each in sets])
    return [single_features, merge_features], Choices(sizes, weights, [single_labels, merge_labels])


def _stack(tables: Sequence[Features]) -> Features:
    """Concatenate the batches' features, in single precision to save memory."""
    return {name: np.concatenate([t[name] for t in tables], dtype=np.float32) for name in tables[0]}
