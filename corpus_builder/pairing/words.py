"""The words by which articles are compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpus_builder.arrays import Hashes, Ints
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import read_lines
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.content_dictionary import write_content_dictionary
from corpus_builder.text.matching import matching_copies, normalize
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger
from corpus_builder.text.morphemes import Analysis


@dataclass(frozen=True)
class WordCounts:
    """A sparse matrix of texts by words. Words are hashes, so batches need no shared table."""

    vocabulary: Hashes
    """Sorted."""
    row_lengths: Ints
    words: Ints
    """Indices into the vocabulary, sorted within each row."""
    counts: Ints


class ContentWords:
    """Verbs, adjectives and nouns of two or more characters, as base forms.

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
        return self._tagger.parse(matching_copies([text])[0]).split("\n")[:-1]

    def count(self, texts: Sequence[str]) -> WordCounts:
        analysis = Analysis(self._tagger, matching_copies(texts), fields=1)
        vocabulary, words = np.unique(analysis.hashes(0), return_inverse=True)
        cells = analysis.texts << 32 | words
        cells, counts = np.unique(cells, return_counts=True)
        row_lengths = np.bincount(cells >> 32, minlength=len(texts))
        return WordCounts(vocabulary, row_lengths, cells.astype(np.int32), counts.astype(np.int32))


def _read_user_words(path: Path, settings: Settings) -> list[str]:
    """One word per line. Columns after a comma or tab, blank lines and # comments are ignored."""
    lines = read_lines(path, settings.encoding)
    words = (re.split("[,，\t]", line)[0].strip().strip('"') for line in lines)
    return [word for word in words if word and not word.startswith("#")]
