"""An inverted index, searched by a text's rarest words, in a time that its size does not change."""

import numpy as np
from scipy.sparse import csr_array

from corpus_builder.arrays import Floats, Ints, ranges, sums

_MOST_POSTINGS = 10_000


class RareWords:
    def __init__(self, counts: csr_array) -> None:
        """`counts` is [articles, words]."""
        by_word = counts.tocsc()
        self._starts, self._articles = by_word.indptr, by_word.indices

    def search(
        self, words: Ints, weights: Floats, rows: range, count: int, sizes: Floats | None = None
    ) -> Ints:
        """The `count` articles among `rows` that have most of the words' weight for their size.

        `words` and `weights` are [words], `sizes` is [rows], and the result is best first. Words
        are taken from the rarest on, for as long as their articles are few enough to visit.
        """
        lengths = self._starts[words + 1] - self._starts[words]
        order = np.argsort(lengths, kind="stable")
        taken = order[np.cumsum(lengths[order]) - lengths[order] < _MOST_POSTINGS]
        visited = np.minimum(lengths[taken], _MOST_POSTINGS)
        articles = self._articles[ranges(self._starts[words[taken]], visited)]
        inside = (articles >= rows.start) & (articles < rows.stop)
        found, places = np.unique(articles[inside], return_inverse=True)
        totals = sums(places, np.repeat(weights[taken], visited)[inside])
        if sizes is not None:
            totals /= sizes[found - rows.start]
        return np.asarray(found[np.argsort(-totals, kind="stable")[:count]])
