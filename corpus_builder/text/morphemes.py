"""MeCab's analysis of many texts as arrays, which is much faster than reading it word by word."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from corpus_builder.arrays import Hashes, Ints, code_points, hash_spans, offsets, owners, ranges
from corpus_builder.text.characters import KANJI, TO_HIRAGANA
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger, shared_tagger

_BASE, _READING = 6, 7  # IPADIC's features start with the part of speech (0) and its subclass (1).
_WORD_AND_READING = re.compile(r"(?m)^(.+)\t(?:(?:[^,\n]*,){7}([^,]*))?")


def _analyse(tagger: Tagger, texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Return the code points of a tagger's output for all the texts, and each text's offset."""
    outputs = list(map(cache(tagger.parse), texts))
    return code_points("".join(outputs)), offsets(list(map(len, outputs)))


def hashed_words(tagger: Tagger, texts: Sequence[str]) -> tuple[Ints, Hashes]:
    """Return the index of each word's text and the word's hash, given a tagger of a word a line."""
    codes, bounds = _analyse(tagger, texts)
    starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
    hashes = hash_spans(codes, starts[:-1], np.diff(starts) - 1)
    return owners(np.diff(starts.searchsorted(bounds))), hashes


def _tagger(words: Sequence[str] = ()) -> Tagger:
    """Return a tagger with IPADIC, which refined models are fitted on whatever the settings.

    It prints a line for each word: the word, a tab, and its features with commas between them.
    That is MeCab's default format, which it writes much faster than any other.
    """
    return shared_tagger(r"%m\t%H\n", r"%m\t%H\n", words=words, options=("-E", r"EOS\n"))


def with_readings(text: str) -> list[tuple[str, str]]:
    """Return each word as written, paired with its reading in hiragana if it has kanji."""
    return [
        (word, (reading or word).translate(TO_HIRAGANA) if re.search(f"[{KANJI}]", word) else word)
        for word, reading in _WORD_AND_READING.findall(_tagger().parse(text))
    ]


class Morphemes:
    """The words of some texts. Arrays have an entry per word, but the sounds one per character."""

    def __init__(self, texts: Sequence[str]) -> None:
        codes, bounds = _analyse(_tagger(BUILT_IN_WORDS), texts)
        separators = np.flatnonzero((codes == ord(",")) | (codes <= ord("\n")))
        marks = codes.take(separators)
        first = np.flatnonzero(marks == ord("\t"))  # Each word's tab, among the separators.
        tabs, newlines = separators.take(first), separators[marks == ord("\n")]
        # The line of a word that the dictionary lacks ends before the reading.
        unknown = np.flatnonzero(marks.take(first + _READING) == ord("\n"))
        unknown_starts = np.append(0, newlines + 1)[newlines.searchsorted(tabs[unknown])]

        def spans(field: int) -> tuple[Ints, Ints]:
            """Return the starts and lengths of a feature. An unknown word stands for its own."""
            starts, stops = separators.take(first + field) + 1, separators.take(first + field + 1)
            starts[unknown], stops[unknown] = unknown_starts, tabs[unknown]
            return starts, stops - starts

        self.texts = owners(np.diff(tabs.searchsorted(bounds)))
        self._codes, self._bases = codes, spans(_BASE)
        self.hashes = hash_spans(codes, *self._bases)
        part, subclass = codes.take(tabs + 1), codes.take(separators.take(first + 1) + 1)
        is_dependent = _is(subclass, "非自立") | (_is(part, "動詞") & _is(subclass, "接尾"))
        self.is_content = _is(part, "名詞", "動詞", "形容詞", "副詞") & ~is_dependent
        self.is_name = _is(subclass, "固有名詞")
        self.is_numeral_or_prefix = _is(subclass, "数", "数接続")
        starts, lengths = spans(_READING)
        sounds, self.sound_words = codes.take(ranges(starts, lengths)), owners(lengths)
        # A word that the dictionary lacks is read as it is written, but in katakana like the rest.
        self.sounds = np.where((sounds >= ord("ぁ")) & (sounds <= ord("ゖ")), sounds + 0x60, sounds)

    def content_words(self) -> list[tuple[int, str]]:
        """Return the index of each content word's text, with its base form."""
        output = self._codes.tobytes().decode("utf-32-le")
        words = np.column_stack([self.texts, *self._bases])[self.is_content].tolist()
        return [(text, output[start : start + length]) for text, start, length in words]


def _is(initials: Ints, *names: str) -> NDArray[np.bool_]:
    """Tell whether features are any of the names, given the first character of each."""
    return np.asarray(np.any([initials == ord(name[0]) for name in names], axis=0))
