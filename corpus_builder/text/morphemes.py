"""MeCab's analysis of many texts as arrays, which is much faster than reading it word by word."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from corpus_builder.arrays import (
    Flags,
    Hashes,
    Ints,
    code_points,
    hash_spans,
    offsets,
    owners,
    ranges,
)
from corpus_builder.text.characters import KANJI
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger


class Analysis:
    """The words of `texts`, from a tagger that prints `fields` lines for each word."""

    def __init__(self, tagger: Tagger, texts: Sequence[str], fields: int) -> None:
        self._outputs = list(map(cache(tagger.parse), texts))
        self._output = "".join(self._outputs)
        self._codes = code_points(self._output)
        self._line_starts = np.concatenate([[0], np.flatnonzero(self._codes == ord("\n")) + 1])
        self._fields = fields
        self._initials: dict[int, Ints] = {}

    @cached_property
    def texts(self) -> Ints:
        """Return the index of each word's text."""
        bounds = offsets([len(output) for output in self._outputs])
        return owners(np.diff(np.searchsorted(self._line_starts, bounds)) // self._fields)

    def spans(self, field: int) -> tuple[Ints, Ints]:
        """Return where a field of each word starts in the output, and its length."""
        starts = self._line_starts[field : -1 : self._fields]
        return starts, self._line_starts[field + 1 :: self._fields] - starts - 1

    def begins(self, field: int, *names: str) -> Flags:
        """Tell whether a field starts like any of the names. Only the first character counts."""
        if field not in self._initials:
            self._initials[field] = self._codes[self._line_starts[field : -1 : self._fields]]
        matches: Flags = np.logical_or.reduce([self._initials[field] == ord(n[0]) for n in names])
        return matches

    def hashes(self, field: int) -> Hashes:
        """Return the hash of a field of each word."""
        return hash_spans(self._codes, *self.spans(field))

    def strings(self, field: int, words: Ints) -> list[str]:
        """Return a field of each of these words."""
        starts, lengths = (array[words].tolist() for array in self.spans(field))
        return [self._output[at : at + length] for at, length in zip(starts, lengths, strict=True)]

    def characters(self, field: int) -> tuple[Ints, Ints]:
        """Return a field's code points for all words in order, and the word of each."""
        starts, lengths = self.spans(field)
        return self._codes[ranges(starts, lengths)], owners(lengths)


_PART, _SUBCLASS, _BASE, _READING = range(4)
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


@cache
def _tagger() -> Tagger:
    """Return a tagger with IPADIC, which refined models are fitted on whatever the settings."""
    return Tagger(r"%f[0]\n%f[1]\n%f[6]\n%f[7]\n", r"%f[0]\n%f[1]\n%m\n%m\n", None, BUILT_IN_WORDS)


@cache
def _reading_tagger() -> Tagger:
    return Tagger(r"%m\n%f[7]\n", r"%m\n%m\n")


def with_readings(text: str) -> list[tuple[str, str]]:
    """Return each word as written, paired with its reading in hiragana if it has kanji."""
    lines = _reading_tagger().parse(text).split("\n")
    return [
        (word, reading.translate(_HIRAGANA) if re.search(f"[{KANJI}]", word) else word)
        for word, reading in zip(lines[:-1:2], lines[1::2], strict=True)
    ]


class Morphemes:
    """The words of some texts. Arrays have an entry per word, but the sounds one per character."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._words = words = Analysis(_tagger(), texts, fields=4)
        self.texts = words.texts
        self.hashes = words.hashes(_BASE)
        dependent = words.begins(_SUBCLASS, "非自立") | (
            words.begins(_PART, "動詞") & words.begins(_SUBCLASS, "接尾")
        )
        self.is_content = words.begins(_PART, "名詞", "動詞", "形容詞", "副詞") & ~dependent
        self.is_name = words.begins(_SUBCLASS, "固有名詞")
        self.is_numeral_or_prefix = words.begins(_SUBCLASS, "数", "数接続")
        sounds, self.sound_words = words.characters(_READING)
        # A word that the dictionary lacks is read as it is written, but in katakana like the rest.
        self.sounds = np.where((sounds >= ord("ぁ")) & (sounds <= ord("ゖ")), sounds + 0x60, sounds)

    def content_words(self) -> list[tuple[int, str]]:
        """Return the index of each content word's text, with its base form."""
        content = np.flatnonzero(self.is_content)
        strings = self._words.strings(_BASE, content)
        return list(zip(self.texts[content].tolist(), strings, strict=True))
