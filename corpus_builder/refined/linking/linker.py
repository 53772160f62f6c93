"""Link sentences with the refined method, which gives each possible link a probability.

1. `Cells` compares every source sentence with every target sentence, and picks the plausible ones.
2. A network scores each plausible cell on its own. Each further round sees the round before.
3. The last round chooses a set of sources for each target, as `source_sets` describes.
4. `decide` turns the probabilities into links and insertions, with a doubt for each target.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, tee
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce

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

_CELLS_AT_ONCE = 8_192  # Bounds the memory that a network needs for a very long pair.


class LinkScores(NamedTuple):
    """What the model makes of one pair, as three matrices of [sources, targets]."""

    links: Floats
    """The probability that two sentences are linked."""
    doubt: Floats
    """The chance that the target's set of sources is wrong."""
    alternative: Floats
    """1 where the source is in the target's likeliest other set."""


def link_sentences(pairs: Iterable[Pair], settings: Settings, cores: int | None) -> Iterator[Pair]:
    """Yield each pair with its links."""
    load_model(settings.model)  # Forked workers inherit it, and a bad file fails early.
    sent, kept = tee(batches(pairs))
    alignments = parallel_map(partial(_align, settings), sent, cores)
    for of_batch, batch in zip(progress(alignments, "Linking"), kept, strict=True):
        for pair, alignment in zip(batch, of_batch, strict=True):
            yield replace(pair, alignment=alignment)


def score_links(pairs: Iterable[Pair], model: Model) -> Iterator[LinkScores]:
    """Yield the scores of each pair's possible links."""
    for batch in batches(pairs):
        distinct = list(map(_without_repeats, batch)) if model.options.collapse_repeats else batch
        cells = Cells(distinct, model.lexicon, model.options.respell_numbers)
        if model.merges:
            *rounds, last_round = model.links
            sets = SourceSets(predict_links(cells, rounds))
            singles = last_round.logits(sets.single_features(last_round.features))
            merges = model.merges.logits(sets.merge_features(model.merges.features))
            links = sets.probabilities(singles, merges).round(4)
        else:  # Such a model judges each cell on its own, which is the same as merges of logit 0.
            last = predict_links(cells, model.links)
            sets, links = SourceSets(last), last.links.round(4)
            chances = last.links[sets.singles].clip(max=0.9999)
            singles, merges = np.log(chances / (1 - chances)), np.zeros(len(sets.first))
        scores = map(cells.grid.split, (links, *sets.doubts(links > 0.5, singles, merges)))
        for pair, *matrices in zip(batch, *scores, strict=True):
            yield LinkScores(*_with_repeats(pair, np.array(matrices)))


def predict_links(cells: Cells, rounds: Sequence[Network]) -> LinkProbabilities:
    """Score each plausible cell on its own with each network in turn, and return the last round."""
    previous = LinkProbabilities(cells, np.zeros(cells.grid.size))
    for network in rounds:
        links = np.zeros(cells.grid.size)
        for part in np.array_split(cells.plausible, len(cells.plausible) // _CELLS_AT_ONCE + 1):
            links[part] = network.probabilities(cell_features(network.features, previous, part))
        previous = LinkProbabilities(cells, links)
    return previous


def decide(scores: LinkScores) -> Alignment:
    """Link the cells above 0.5. Mark a target as inserted if it probably has no source at all."""
    probabilities = scores.links
    rows, columns = (probabilities > 0.5).nonzero()
    (inserted,) = ((1 - probabilities).prod(axis=0) > 0.5).nonzero()
    numbers = range(1, len(probabilities) + 1)
    return Alignment(
        links=tuple(zip((rows + 1).tolist(), (columns + 1).tolist(), strict=True)),
        inserted=tuple((inserted + 1).tolist()),
        probabilities=tuple(probabilities[rows, columns].tolist()),
        confidence=round(0.5 + float(abs(probabilities - 0.5).min(initial=0.5)), 4),
        doubt=tuple(scores.doubt.max(axis=0, initial=0).round(3).tolist()),
        alternatives=tuple(tuple(compress(numbers, row)) for row in scores.alternative.T.tolist()),
    )


def link_matrix(pair: Pair) -> Floats:
    """Return [sources, targets]: 1 where the pair has a link, else 0."""
    matrix = np.zeros((len(pair.source.sentences), len(pair.target.sentences)))
    for source, target in pair.links:
        matrix[source - 1, target - 1] = 1
    return matrix


def _align(settings: Settings, batch: Sequence[Pair]) -> list[Alignment]:
    return list(map(decide, score_links(batch, load_model(settings.model))))


def _without_repeats(pair: Pair) -> Pair:
    """Drop the sentences that a side repeats word for word, which no feature could tell apart."""
    sides = pair.source, pair.target
    if all(len(set(side.sentences)) == len(side.sentences) for side in sides):
        return pair
    source, target = (replace(s, sentences=tuple(dict.fromkeys(s.sentences))) for s in sides)
    return Pair(pair.id, source, target)


def _with_repeats(pair: Pair, scores: Floats) -> Floats:
    """Widen [matrices, sources, targets] of `_without_repeats(pair)` to all of its sentences.

    A target's nth copy gets the links to each source's nth copy, or else to its last.
    """
    shape = len(scores), len(pair.source.sentences), len(pair.target.sentences)
    if scores.shape == shape:
        return scores
    sources, full = _copies(pair.source.sentences), np.zeros(shape)
    for distinct, columns in enumerate(_copies(pair.target.sentences)):
        for copy, column in enumerate(columns):
            rows = [copies[min(copy, len(copies) - 1)] for copies in sources]
            full[:, rows, column] = scores[:, :, distinct]
    return full


def _copies(sentences: Sequence[str]) -> Iterable[list[int]]:
    """Return the positions of each distinct sentence."""
    return map_reduce(range(len(sentences)), lambda place: sentences[place]).values()
