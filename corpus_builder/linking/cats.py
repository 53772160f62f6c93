"""CATS (Štajner et al. 2018): cosines of sentences as log tf-idf vectors of character 3-grams."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from corpus_builder.arrays import Floats, Hashes, offsets, owners
from corpus_builder.linking.batches import batches, sentences_of
from corpus_builder.progress import progress
from corpus_builder.records import BestMatch, Pair
from corpus_builder.text.matching import matching_copies
from corpus_builder.text.terms import Characters


def align_sentences(pairs: Iterable[Pair]) -> list[Pair]:
    """Give each sentence its most similar one on the other side. Ties go to the first."""
    pairs = list(pairs)
    return [
        replace(pair, forward=_best_matches(cosines), backward=_best_matches(cosines.T))
        for pair, cosines in zip(pairs, sentence_similarities(pairs), strict=True)
    ]


def sentence_similarities(pairs: Sequence[Pair]) -> Iterator[Floats]:
    """Sources by targets for each pair. The idf is over all sentences of all the pairs."""
    counted = [(batch, *_count(batch)) for batch in progress(batches(pairs), "Counting 3-grams")]
    if not counted:
        return
    _, gram_ids = np.unique(np.concatenate([grams for _, grams, _ in counted]), return_inverse=True)
    frequencies = [np.bincount(c.indices, minlength=len(grams)) for _, grams, c in counted]
    frequency = np.bincount(gram_ids, np.concatenate(frequencies))
    idf = np.log1p(sum(counts.shape[0] for _, _, counts in counted) / frequency)[gram_ids]
    starts = offsets([len(grams) for _, grams, _ in counted])
    for (batch, _, counts), start in zip(counted, starts, strict=False):
        yield from _cosines(batch, counts, idf[start:])


def _count(batch: list[Pair]) -> tuple[Hashes, csr_array]:
    """A batch's distinct 3-grams, and their counts in each sentence."""
    texts = matching_copies(sentences_of(batch))
    trigrams = Characters(texts).terms.ngrams(3)
    grams, column = np.unique(trigrams.hashes, return_inverse=True)
    cells = trigrams.texts.astype(np.int32), column.astype(np.int32)
    return grams, csr_array((np.ones(len(column), np.int32), cells), (len(texts), len(grams)))


def _cosines(batch: list[Pair], counts: csr_array, idf: Floats) -> Iterator[Floats]:
    sentence = owners(np.diff(counts.indptr))
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    weights /= np.sqrt(np.bincount(sentence, weights**2))[sentence]

    # With a column per 3-gram and pair, one sparse product compares the sentences of every pair.
    sizes = [len(side.sentences) for pair in batch for side in (pair.source, pair.target)]
    side = owners(sizes)[sentence]
    columns, column = np.unique(side // 2 << 32 | counts.indices, return_inverse=True)
    sources, targets = (
        csr_array((weights[on], (sentence[on], column[on])), (counts.shape[0], len(columns)))
        for on in (side % 2 == 0, side % 2 == 1)
    )
    products, starts = sources @ targets.T, offsets(sizes).tolist()
    rows = owners(np.diff(products.indptr))
    for first, middle, stop in zip(starts[::2], starts[1::2], starts[2::2], strict=False):
        entries = slice(products.indptr[first], products.indptr[middle])
        cosines = np.zeros((middle - first, stop - middle))
        cosines[rows[entries] - first, products.indices[entries] - middle] = products.data[entries]
        yield cosines.round(6)


def _best_matches(cosines: Floats) -> tuple[BestMatch, ...]:
    if not cosines.size:
        return ((0, 0.0),) * len(cosines)
    return tuple(zip((cosines.argmax(1) + 1).tolist(), cosines.max(1).tolist(), strict=True))
