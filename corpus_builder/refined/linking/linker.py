"""Sentence links from networks that judge every (source, target) cell, in rounds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import tee

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.linking.batches import batches
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Alignment, Pair
from corpus_builder.refined.linking.features import LinkEvidence
from corpus_builder.refined.model.file import Model, load_model
from corpus_builder.settings import Settings


def link_sentences(pairs: Iterable[Pair], settings: Settings, cores: int | None) -> Iterator[Pair]:
    load_model(settings.model)  # Forked workers inherit it, and a bad file fails early.
    sent, kept = tee(batches(pairs))
    alignments = parallel_map(partial(_align, settings), sent, cores)
    for own, batch in zip(progress(alignments, "Linking"), kept, strict=True):
        for pair, alignment in zip(batch, own, strict=True):
            yield replace(pair, alignment=alignment)


def link_probabilities(pairs: Iterable[Pair], model: Model) -> Iterator[Floats]:
    """For each pair, sources by targets: the probability that the two sentences are linked."""
    for batch in batches(pairs):
        evidence, links = LinkEvidence(batch, model.lexicon), None
        for network in model.links:
            links = evidence.spread(network.probabilities(evidence.features(links)))
        yield from evidence.grid.split(np.round(np.asarray(links), 4))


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
