"""The words by which articles are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from corpus_builder.arrays import Flags, Hashes, Ints, code_points, hash_spans, offsets
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.matching import matching_copies, normalize
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger, read_user_words

# Three lines a word: part of speech, its subclass, and the base form (empty where it is *).
_FORMAT = r"%f[0]\n%f[1]\n%f[6]\n"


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
        analysis = self._tagger.parse(matching_copies([text])[0])
        starts, lengths = _content_words(code_points(analysis))
        return [analysis[at : at + length] for at, length in zip(starts, lengths, strict=True)]

    def count(self, texts: Sequence[str]) -> WordCounts:
        analyses = [self._tagger.parse(text) for text in matching_copies(texts)]
        codes = code_points("".join(analyses))
        starts, lengths = _content_words(codes)
        vocabulary, words = np.unique(hash_spans(codes, starts, lengths), return_inverse=True)
        per_text = np.diff(np.searchsorted(starts, offsets([len(text) for text in analyses])))
        cells = np.repeat(np.arange(len(texts)) << 32, per_text) | words
        cells, counts = np.unique(cells, return_counts=True)
        row_lengths = np.bincount(cells >> 32, minlength=len(texts))
        return WordCounts(vocabulary, row_lengths, cells.astype(np.int32), counts.astype(np.int32))


@cache
def content_words_for(settings: Settings, files_version: object = None) -> ContentWords:
    """One tagger per process, since a tagger cannot be sent to another."""
    return ContentWords(settings)


def _content_words(codes: Ints) -> tuple[Ints, Ints]:
    """Where each content word's base form starts in MeCab's output, and its length."""
    line_starts = np.concatenate([[0], np.flatnonzero(codes == ord("\n")) + 1])
    base_starts = line_starts[2::3]
    lengths = line_starts[3::3] - base_starts - 1
    part, subclass = codes[line_starts[:-1:3]], codes[line_starts[1::3]]

    def starts_with(first_characters: Ints, name: str) -> Flags:
        """In IPADIC, one character tells these classes from their siblings."""
        return np.asarray(first_characters == ord(name[0]))

    keep = (lengths >= 2) & (
        (starts_with(part, "名詞") & ~starts_with(subclass, "数"))
        | (starts_with(part, "動詞") & ~starts_with(subclass, "非自立"))
        | starts_with(part, "形容詞")
    )
    return base_starts[keep], lengths[keep]
