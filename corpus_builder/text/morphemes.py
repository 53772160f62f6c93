"""Every word of many sentences with its base form and reading, as arrays."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from corpus_builder.text.analysis import Analysis
from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger
from corpus_builder.text.scripts import KANJI

_PART, _SUBCLASS, _BASE, _READING = range(4)
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


@cache
def _tagger() -> Tagger:
    """Always IPADIC, which the refined model was fitted on. Unknown words stand for themselves."""
    return Tagger(r"%f[0]\n%f[1]\n%f[6]\n%f[7]\n", r"%f[0]\n%f[1]\n%m\n%m\n", None, BUILT_IN_WORDS)


@cache
def _reading_tagger() -> Tagger:
    return Tagger(r"%m\n%f[7]\n", r"%m\n%m\n")


def with_readings(text: str) -> list[tuple[str, str]]:
    """Each word as written, and in hiragana if it has kanji."""
    lines = _reading_tagger().parse(text).split("\n")
    return [
        (word, reading.translate(_HIRAGANA) if re.search(f"[{KANJI}]", word) else word)
        for word, reading in zip(lines[:-1:2], lines[1::2], strict=True)
    ]


class Morphemes:
    """Each array has one entry per word, except that the sounds have one per character."""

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
        """Each content word's text and base form."""
        content = np.flatnonzero(self.is_content)
        strings = self._words.strings(_BASE, content)
        return list(zip(self.texts[content].tolist(), strings, strict=True))
