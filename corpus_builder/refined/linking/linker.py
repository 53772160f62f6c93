"""Sentence links from networks that judge every (source, target) cell, in rounds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import tee

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.linking.labelling import batches
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Alignment, Pair
from corpus_builder.refined.linking.cells import Cells, LinkProbabilities
from corpus_builder.refined.linking.features import cell_features
from corpus_builder.refined.linking.source_sets import SourceSets
from corpus_builder.refined.model import Model, Network, load_model
from corpus_builder.settings import Settings


def link_sentences(pairs: Iterable[Pair], settings: Settings, cores: int | None) -> Iterator[Pair]:
    load_model(settings.model)  # Forked workers inherit it, and a bad file fails early.
    sent, kept = tee(batches(pairs))
    alignments = parallel_map(partial(_align, settings), sent, cores)
    for of_batch, batch in zip(progress(alignments, "Linking"), kept, strict=True):
        for pair, alignment in zip(batch, of_batch, strict=True):
            yield replace(pair, alignment=alignment)


def link_probabilities(pairs: Iterable[Pair], model: Model) -> Iterator[Floats]:
    """For each pair, sources by targets: the probability that the two sentences are linked."""
    for batch in batches(pairs):
        distinct = list(map(without_repeats, batch)) if model.options.collapse_repeats else batch
        cells = Cells(distinct, model.lexicon, model.options.respell_numbers)
        if model.merges:
            links = _judge_sets(
                predict_links(cells, model.links[:-1]), model.links[-1], model.merges
            )
        else:
            links = predict_links(cells, model.links).links
        yield from map(with_repeats, batch, cells.grid.split(links.round(4)))


def predict_links(cells: Cells, rounds: Sequence[Network]) -> LinkProbabilities:
    """Judge each plausible cell on its own, in each round by what the last one believed."""
    beliefs = LinkProbabilities(cells, np.zeros(cells.grid.size))
    for network in rounds:
        features = cell_features(network.features, beliefs, cells.plausible)
        links = np.zeros(cells.grid.size)
        links[cells.plausible] = network.probabilities(features)
        beliefs = LinkProbabilities(cells, links)
    return beliefs


def _judge_sets(beliefs: LinkProbabilities, singles: Network, merges: Network) -> Floats:
    sets = SourceSets(beliefs)
    of_singles = singles.logits(sets.single_features(singles.features))
    of_merges = merges.logits(sets.merge_features(merges.features))
    return sets.probabilities(of_singles, of_merges)


def decide(probabilities: Floats) -> Alignment:
    """Link what is more likely than not. A target that probably has no source is inserted."""
    linked = probabilities > 0.5
    return Alignment(
        links=tuple((row + 1, column + 1) for row, column in np.argwhere(linked).tolist()),
        inserted=tuple((np.flatnonzero((1 - probabilities).prod(axis=0) > 0.5) + 1).tolist()),
        probabilities=tuple(probabilities[linked].tolist()),
        confidence=round(0.5 + float(abs(probabilities - 0.5).min(initial=0.5)), 4),
    )


def link_matrix(pair: Pair) -> Floats:
    """Sources by targets: 1 where the pair has a link, else 0."""
    matrix = np.zeros((len(pair.source.sentences), len(pair.target.sentences)))
    for source, target in pair.links:
        matrix[source - 1, target - 1] = 1
    return matrix


def _align(settings: Settings, batch: Sequence[Pair]) -> list[Alignment]:
    return list(map(decide, link_probabilities(batch, load_model(settings.model))))


def without_repeats(pair: Pair) -> Pair:
    source, target = (
        replace(side, sentences=tuple(dict.fromkeys(side.sentences)))
        for side in (pair.source, pair.target)
    )
    return Pair(pair.id, source, target)


def with_repeats(pair: Pair, links: Floats) -> Floats:
    """Sources by targets of `pair`, from those of `without_repeats(pair)`.

    A target's nth copy gets the links to each source's nth copy, or to its last.
    """
    shape = len(pair.source.sentences), len(pair.target.sentences)
    if links.shape == shape:
        return links
    sources, full = _copies(pair.source.sentences), np.zeros(shape)
    for columns, column_links in zip(_copies(pair.target.sentences), links.T, strict=True):
        for copy, column in enumerate(columns):
            full[[rows[min(copy, len(rows) - 1)] for rows in sources], column] = column_links
    return full


def _copies(sentences: Sequence[str]) -> list[list[int]]:
    """Where each distinct sentence stands."""
    places = defaultdict(list)
    for place, sentence in enumerate(sentences):
        places[sentence].append(place)
    return list(places.values())
