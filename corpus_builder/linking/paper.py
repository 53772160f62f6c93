"""The paper's way of linking sentences: CATS similarities, and then four conditions.

CATS (Štajner et al. 2018) compares sentences as log tf-idf vectors of character 3-grams. The
conditions are those of Nagai et al.'s Table 5.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import scipy  # It loads scipy.sparse on first use, which pairs with best matches never need.

from corpus_builder.arrays import Floats, Hashes, offsets, owners
from corpus_builder.errors import list_of
from corpus_builder.linking.labelling import batches, sentences_of
from corpus_builder.progress import progress
from corpus_builder.records import Alignment, BestMatch, Pair
from corpus_builder.settings import Settings
from corpus_builder.text.matching import Characters, matching_copies


def link_sentences(pairs: Iterable[Pair], settings: Settings, cores: int | None) -> Iterator[Pair]:
    """Yield each pair with links, after finding the best matches unless all pairs have them."""
    pairs = list(pairs)
    if any(pair.forward is None or pair.backward is None for pair in pairs):
        pairs = align_sentences(pairs)
    for pair in pairs:
        alignment = _apply_conditions(pair.forward or (), pair.backward or (), settings)
        yield replace(pair, alignment=alignment)


def _apply_conditions(
    forward: Sequence[BestMatch], backward: Sequence[BestMatch], settings: Settings
) -> Alignment:
    """Turn the best matches of the sources and of the targets into links and insertions."""

    def close(matches: Sequence[BestMatch]) -> dict[int, int]:
        return {
            number: best
            for number, (best, cosine) in enumerate(matches, 1)
            if cosine >= settings.link_threshold and cosine > 0
        }

    best_target, best_source = close(forward), close(backward)
    mutual = {s: t for s, t in best_target.items() if best_source.get(t) == s}  # Condition 1
    mutual_targets = set(mutual.values())
    links = {(s, t) for t, s in best_source.items() if s in mutual}  # Conditions 1 and 2
    links |= {(s, t) for s, t in best_target.items() if t in mutual_targets}  # Condition 3
    linked = {target for _, target in links}
    inserted = [  # Condition 4
        target
        for target, (_, cosine) in enumerate(backward, 1)
        if cosine <= settings.insert_threshold and target not in linked
    ]
    return Alignment(tuple(sorted(links)), tuple(inserted))


def align_sentences(pairs: Iterable[Pair]) -> list[Pair]:
    """Return the pairs with each sentence's most similar one on the other side.

    The sources' matches are in `forward` and the targets' in `backward`. Ties go to the first.
    """
    pairs = list_of(pairs, Pair, "pairs")
    return [
        replace(pair, forward=_best_matches(cosines), backward=_best_matches(cosines.T))
        for pair, cosines in zip(pairs, sentence_similarities(pairs), strict=True)
    ]


def sentence_similarities(pairs: Iterable[Pair]) -> Iterator[Floats]:
    """Yield each pair's cosines, with a row per source sentence and a column per target sentence.

    The idf is computed over all sentences of all the pairs.
    """
    pairs = list_of(pairs, Pair, "pairs")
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


def _count(batch: list[Pair]) -> tuple[Hashes, "scipy.sparse.csr_array"]:
    """Return a batch's distinct 3-grams, and their counts in each sentence."""
    texts = matching_copies(sentences_of(batch))
    trigrams = Characters(texts).terms.ngrams(3)
    grams, column = np.unique(trigrams.hashes, return_inverse=True)
    cells = trigrams.texts.astype(np.int32), column.astype(np.int32)
    ones = np.ones(len(column), np.int32)
    return grams, scipy.sparse.csr_array((ones, cells), (len(texts), len(grams)))


def _cosines(batch: list[Pair], counts: "scipy.sparse.csr_array", idf: Floats) -> Iterator[Floats]:
    """Yield the cosines of each pair in a batch, given its 3-gram counts and their idf."""
    sentence = owners(np.diff(counts.indptr))
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    weights /= np.sqrt(np.bincount(sentence, weights**2))[sentence]

    # With a column per 3-gram and pair, one sparse product compares the sentences of every pair.
    sizes = [len(side.sentences) for pair in batch for side in (pair.source, pair.target)]
    side = owners(sizes)[sentence]
    columns, column = np.unique(side // 2 << 32 | counts.indices, return_inverse=True)
    shape = counts.shape[0], len(columns)
    sources, targets = (
        scipy.sparse.csr_array((weights[on], (sentence[on], column[on])), shape)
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
    """Return the number and cosine of each row's best column."""
    if not cosines.size:
        return ((0, 0.0),) * len(cosines)
    return tuple(zip((cosines.argmax(1) + 1).tolist(), cosines.max(1).tolist(), strict=True))
