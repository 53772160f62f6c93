"""The content words by which articles are compared, and their counts in each article."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from corpus_builder.arrays import Floats, Hashes, Ints, concatenated, offsets, ranges
from corpus_builder.errors import UserError
from corpus_builder.files.formats import read_lines
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.content_dictionary import write_content_dictionary
from corpus_builder.text.matching import matching_copies, normalize
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger
from corpus_builder.text.morphemes import hashed_words

COUNT_BITS = 18
"""Enough for the count of a word in the longest article allowed."""


@dataclass(frozen=True)
class WordCounts:
    """A sparse matrix of how often each text (a row) has each word, stored row by row.

    Words are known by their hashes, so that batches can be counted apart and joined later.
    SciPy's matrices are not used, because importing them would slow the start of every search.
    """

    vocabulary: Hashes
    """The hash of each word, sorted."""
    row_lengths: Ints
    """The number of distinct words in each text."""
    words: Ints
    """Each text's words in turn, as sorted indices into the vocabulary."""
    counts: Ints
    """How often the text has the word, for each entry of `words`."""

    @classmethod
    def stack(cls, parts: Sequence["WordCounts"]) -> "WordCounts":
        """Return the rows of all the parts, over their joint vocabulary."""
        hashes = concatenated([part.vocabulary for part in parts], np.uint64)
        vocabulary, numbers = np.unique(hashes, return_inverse=True)
        starts = offsets([len(part.vocabulary) for part in parts])
        words = [
            numbers[start:].take(part.words) for start, part in zip(starts, parts, strict=False)
        ]
        return cls(
            vocabulary,
            concatenated([part.row_lengths for part in parts], np.int64),
            concatenated(words, np.int64),
            concatenated([part.counts for part in parts], np.int32),
        )

    def __len__(self) -> int:
        return len(self.row_lengths)

    def row(self, row: int) -> tuple[Ints, Ints]:
        """Return one text's words and their counts."""
        entries = slice(self._starts[row], self._starts[row + 1])
        return self.words[entries], self.counts[entries]

    def take(self, rows: Ints | range) -> "WordCounts":
        """Return some of the rows. A range of them is not copied."""
        entries: Ints | slice
        if isinstance(rows, range):
            lengths = self.row_lengths[rows.start : rows.stop]
            entries = slice(self._starts[rows.start], self._starts[rows.stop])
        else:
            lengths = self.row_lengths[rows]
            entries = ranges(self._starts[rows], lengths)
        return WordCounts(self.vocabulary, lengths, self.words[entries], self.counts[entries])

    def frequencies(self) -> Ints:
        """Return for each word how many of the texts have it."""
        return np.bincount(self.words, minlength=len(self.vocabulary))

    def norms(self, idf: Floats) -> Floats:
        """Return the length of each text's tf-idf vector, or 1 for a text without words."""
        weights, squares = idf.take(self.words), np.ones(len(self))
        weights *= self.counts
        np.square(weights, out=weights)
        has_words = self.row_lengths > 0
        squares[has_words] = np.add.reduceat(weights, self._starts[:-1][has_words])
        return np.sqrt(squares)

    def postings(self) -> Ints:
        """Return every entry as `row << COUNT_BITS | count`, sorted by word and then by row."""
        bits = len(self).bit_length() + COUNT_BITS
        # One sort of packed integers is much faster than `argsort`.
        packed = (np.arange(len(self)) << COUNT_BITS).repeat(self.row_lengths)
        packed |= self.words.astype(np.int64, copy=False) << bits
        packed |= self.counts
        packed.sort()
        packed &= (1 << bits) - 1
        return packed

    @cached_property
    def _starts(self) -> Ints:
        return offsets(self.row_lengths)


class ContentWords:
    """A tokeniser that keeps verbs, adjectives and nouns of two or more characters, as base forms.

    Numerals, dependent verbs and words that the dictionary lacks are left out.
    """

    def __init__(self, settings: Settings = DEFAULTS) -> None:
        listed = _read_user_words(settings.user_words, settings) if settings.user_words else []
        words = [*BUILT_IN_WORDS, *normalize(listed)]
        self._tagger = Tagger("%H", "", settings.dictionary, words, write_content_dictionary)
        if settings.dictionary and (found := self("走った")) != ["走る"]:
            raise UserError(
                f"this dictionary gives {found} as the base form of 走っ, not 走る",
                settings.dictionary,
                "Give one in IPADIC's layout, such as NEologd. UniDic has another layout.",
            )

    def __call__(self, text: str) -> list[str]:
        """Return the content words of a text, in order."""
        return self._tagger.parse(matching_copies([text])[0]).split("\n")[:-1]

    def count(self, texts: Sequence[str]) -> WordCounts:
        """Count the content words of each text."""
        rows, hashes = hashed_words(self._tagger, matching_copies(texts))
        vocabulary, words = np.unique(hashes, return_inverse=True)
        cells, counts = np.unique(rows << 32 | words, return_counts=True)
        row_lengths = np.bincount(cells >> 32, minlength=len(texts))
        return WordCounts(vocabulary, row_lengths, cells.astype(np.int32), counts.astype(np.int32))


def _read_user_words(path: Path, settings: Settings) -> list[str]:
    """Read one word a line, ignoring further columns, blank lines and # comments."""
    lines = read_lines(path, settings.encoding)
    words = (re.split("[,，\t]", line)[0].strip().strip('"') for line in lines)
    return [word for word in words if word and not word.startswith("#")]
