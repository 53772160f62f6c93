"""The words by which articles are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from corpus_builder.arrays import Hashes, Ints
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.analysis import Analysis
from corpus_builder.text.matching import matching_copies, normalize
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger, read_user_words

# Three lines a word: part of speech, its subclass, and the base form (empty where it is *).
_FORMAT = r"%f[0]\n%f[1]\n%f[6]\n"
_PART, _SUBCLASS, _BASE = range(3)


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
        words = normalize(read_user_words(settings.user_words)) if settings.user_words else []
        self._tagger = Tagger(_FORMAT, "", settings.dictionary, [*BUILT_IN_WORDS, *words])

    def __call__(self, text: str) -> list[str]:
        analysis, content = self._analyse([text])
        return analysis.strings(_BASE, content)

    def count(self, texts: Sequence[str]) -> WordCounts:
        analysis, content = self._analyse(texts)
        vocabulary, words = np.unique(analysis.hashes(_BASE, content), return_inverse=True)
        cells = analysis.texts[content] << 32 | words
        cells, counts = np.unique(cells, return_counts=True)
        row_lengths = np.bincount(cells >> 32, minlength=len(texts))
        return WordCounts(vocabulary, row_lengths, cells.astype(np.int32), counts.astype(np.int32))

    def _analyse(self, texts: Sequence[str]) -> tuple[Analysis, Ints]:
        words = Analysis(self._tagger, matching_copies(texts), fields=3)
        content = (
            (words.begins(_PART, "名詞") & ~words.begins(_SUBCLASS, "数"))
            | (words.begins(_PART, "動詞") & ~words.begins(_SUBCLASS, "非自立"))
            | words.begins(_PART, "形容詞")
        )
        return words, np.flatnonzero(content & (words.spans(_BASE)[1] >= 2))


@cache
def content_words_for(settings: Settings, files_version: object = None) -> ContentWords:
    """One tagger per process, since a tagger cannot be sent to another."""
    return ContentWords(settings)
