"""Simpler wordings of hard words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Floats, Hashes, Ints, hash_strings, offsets, owners, ranges


@dataclass(frozen=True)
class Lexicon:
    paraphrases: Mapping[str, Mapping[str, float]]
    """For a hard word, the chance that each simple word appears in its place."""

    def paraphrase(self, words: Hashes) -> tuple[Ints, Hashes, Floats]:
        """For every paraphrase of every word: that word's index, the paraphrase, and its chance."""
        known, starts, lengths, simple, chances = self._arrays
        distinct, inverse = np.unique(words, return_inverse=True)  # Sorted look-ups are faster.
        rows = np.searchsorted(known[:-1], distinct)[inverse]
        counts = np.where(known[rows] == words, lengths[rows], 0)
        entries = ranges(starts[rows], counts)
        return owners(counts), simple[entries], chances[entries]

    @cached_property
    def _arrays(self) -> tuple[Hashes, Ints, Ints, Hashes, Floats]:
        """Rows in the order of their words' hashes, then an empty one for words past the last."""
        hashes, rows = hash_strings(list(self.paraphrases)), list(self.paraphrases.values())
        order = np.append(np.argsort(hashes), len(rows))
        lengths = np.array([*map(len, rows), 0])
        return (
            np.append(hashes, np.uint64(0))[order],
            offsets(lengths)[order],
            lengths[order],
            hash_strings([word for row in rows for word in row]),
            np.array([chance for row in rows for chance in row.values()], float),
        )
