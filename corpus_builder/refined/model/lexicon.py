"""What the linker knows about words: their simpler wordings, and how telling each is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Floats, Hashes, Ints, hash_strings, offsets, owners, ranges


@dataclass(frozen=True)
class Lexicon:
    paraphrases: Mapping[str, Mapping[str, float]]
    """For a hard word, the chance that each simple word appears in its place."""
    common_words: Mapping[str, float] = field(default_factory=dict)
    """How much a match of each counts, from 0 to 1. Other words count 1."""

    def paraphrase(self, words: Hashes) -> tuple[Ints, Hashes, Floats]:
        """For every paraphrase of every word: that word's index, the paraphrase, and its chance."""
        hard, starts, lengths, simple, chances = self._paraphrase_arrays
        rows = hard.rows(words)
        entries = ranges(starts[rows], lengths[rows])
        return owners(lengths[rows]), simple[entries], chances[entries]

    def rarity(self, words: Hashes) -> Floats:
        common, weights = self._rarity_arrays
        return weights[common.rows(words)]

    @cached_property
    def _paraphrase_arrays(self) -> tuple["_WordList", Ints, Ints, Hashes, Floats]:
        rows = self.paraphrases.values()
        lengths = np.array([*map(len, rows), 0])
        return (
            _WordList(self.paraphrases),
            offsets(lengths),
            lengths,
            hash_strings([word for row in rows for word in row]),
            np.array([chance for row in rows for chance in row.values()], float),
        )

    @cached_property
    def _rarity_arrays(self) -> tuple["_WordList", Floats]:
        return _WordList(self.common_words), np.array([*self.common_words.values(), 1.0])


class _WordList:
    def __init__(self, words: Iterable[str]) -> None:
        hashes = hash_strings(list(words))
        self._rows = np.append(np.argsort(hashes), len(hashes))
        self._sorted = np.append(hashes, np.uint64(0))[self._rows]

    def rows(self, words: Hashes) -> Ints:
        """Each word's position in the list. Words that it lacks get its length."""
        distinct, inverse = np.unique(words, return_inverse=True)  # Sorted look-ups are faster.
        found = np.searchsorted(self._sorted[:-1], distinct)
        return np.where(self._sorted[found] == distinct, self._rows[found], self._rows[-1])[inverse]
