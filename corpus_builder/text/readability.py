"""How hard Japanese texts are to read, from the scripts and school grades of their characters."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from kanji_lists import JOYO, KYOIKU

from corpus_builder.arrays import Floats, Ints, code_points, owners, ratio
from corpus_builder.text.characters import DIGITS, HIRAGANA, KANJI, KATAKANA, LATIN

TextCounts = Mapping[str, Ints]
"""Arrays with a count for each document, under "characters", "sentences", each kind of character
such as "kanji", the runs of each kind such as "kanji runs", and each of `GRADES`."""

SCHOOL_GRADES = tuple(f"Grade {grade}" for grade in range(1, 7))
GRADES = (*SCHOOL_GRADES, "Other joyo", "Not joyo")

_KINDS = ("other", "blank", "digit", "comma", "stop", "letter", "hiragana", "katakana", "kanji")
_OTHER, _BLANK, _DIGIT = range(3)
# Where two patterns hold a character, the later one decides.
_PATTERNS = {
    "digit": DIGITS,
    "comma": "、､，,",
    "stop": "。｡．",
    "letter": LATIN,
    "hiragana": HIRAGANA,
    "katakana": f"{KATAKANA}ーｦ-ﾟ",
    "kanji": KANJI,
    "blank": " \xa0\u3000\u3099\u309a",
}
_IN_NUMBERS = ",，．"
_UNGRADED = "々〆〇ヶ〓"
_RUN_WEIGHTS = {"letter": -1.37, "hiragana": 7.4, "kanji": -23.18, "katakana": -5.4}


def count_characters(documents: Sequence[Sequence[str]]) -> TextCounts:
    """Count the characters of documents, each given as its sentences, by kind and by grade.

    A run of one kind ends with its sentence, but not at a space.
    """
    texts = ["\n".join(sentences) + "\n" for sentences in documents]
    kind_of, grade_of = _character_tables()
    codes = code_points("".join(texts))
    visible = kind_of.take(codes) != _BLANK
    codes, owner = codes[visible], owners(list(map(len, texts)))[visible]
    kinds = kind_of.take(codes)
    between_digits = np.flatnonzero((kinds[:-2] == _DIGIT) & (kinds[2:] == _DIGIT)) + 1
    kinds[between_digits[np.isin(codes[between_digits], code_points(_IN_NUMBERS))]] = _OTHER
    starts = np.flatnonzero(kinds != np.roll(kinds, 1))

    def per_document(names: Sequence[str], owner: Ints, values: Ints) -> dict[str, Ints]:
        table = np.bincount(owner * len(names) + values, minlength=len(texts) * len(names))
        return dict(zip(names, table.reshape(-1, len(names)).T, strict=True))

    return {
        "characters": np.array([sum(map(len, sentences)) for sentences in documents], int),
        "sentences": np.array(list(map(len, documents)), int),
        **per_document(_KINDS, owner, kinds),
        **per_document([f"{kind} runs" for kind in _KINDS], owner[starts], kinds[starts]),
        **per_document(["ungraded", *GRADES], owner, grade_of.take(codes)),
    }


def readability(counts: TextCounts) -> Floats:
    """Return each document's RS' (Tateisi, Ono and Yamada 1988), for which higher is easier.

    A document without kana or kanji gets NaN.
    """
    # A text without full stops still has sentences.
    stops = np.where(counts["stop"], counts["stop"], counts["sentences"])
    score = 115.79 - 0.12 * sentence_length(counts) - 4.67 * ratio(counts["comma"], stops)
    for script, weight in _RUN_WEIGHTS.items():
        score += weight * counts[script] / np.maximum(counts[f"{script} runs"], 1)
    return np.where(counts["hiragana"] + counts["katakana"] + counts["kanji"], score, np.nan)


def sentence_length(counts: TextCounts) -> Any:
    """Return the mean number of characters in a sentence."""
    return ratio(counts["characters"], counts["sentences"])


def kanji_share(counts: TextCounts) -> Any:
    """Return the share of all characters that are kanji."""
    return ratio(counts["kanji"], counts["characters"])


def advanced_kanji_share(counts: TextCounts) -> Any:
    """Return the share of all characters that are kanji which primary school does not teach."""
    return ratio(counts["Other joyo"] + counts["Not joyo"], counts["characters"])


@cache
def _character_tables() -> tuple[Ints, Ints]:
    """Return, by code point, the index in `_KINDS` and the place in `GRADES` from 1, or 0."""
    kinds = np.zeros(0x110000, np.uint8)
    basic_plane = np.arange(0x10000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for kind, pattern in _PATTERNS.items():
        for found in re.finditer(f"[{pattern}]+", basic_plane):
            kinds[found.start() : found.end()] = _KINDS.index(kind)
    kinds[0x20000:0x40000] = _KINDS.index("kanji")  # The two planes of ideographs.
    kinds[0xFE00:0xFE10] = kinds[0xE0100:0xE01F0] = _BLANK  # Variation selectors.

    grades = np.where(kinds == _KINDS.index("kanji"), np.uint8(len(GRADES)), np.uint8(0))
    grades[code_points(_UNGRADED)] = 0
    grades[code_points("".join(JOYO.HEISEI22))] = len(GRADES) - 1
    for grade in range(1, len(SCHOOL_GRADES) + 1):
        grades[code_points("".join(getattr(KYOIKU.REIWA2, f"GRADE{grade}")))] = grade
    return kinds, grades
