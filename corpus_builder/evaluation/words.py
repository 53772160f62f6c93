"""The words that SARI counts."""

import re
from collections.abc import Iterable
from typing import Literal

from corpus_builder.text.cleaning import KANJI
from corpus_builder.text.mecab import split_words

Language = Literal["ja", "en"]

JAPANESE = re.compile(f"[ぁ-ゖァ-ヺｦ-ﾝ{KANJI}]")
_ENTITIES = {"<skipped>": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
# The rules of mteval-v13a, in order. Apostrophes stay, and so do . and , between digits.
_SEPARATORS = [
    (re.compile(r"""([!"#$%&()*+/:;<=>?@\[\\\]^_`{|}~])"""), r" \1 "),
    (re.compile(r"([^0-9])([.,])"), r"\1 \2 "),
    (re.compile(r"([.,])([^0-9])"), r" \1 \2"),
    (re.compile(r"([0-9])-"), r"\1 - "),
]


def language_of(sentences: Iterable[str]) -> Language:
    """Japanese if most of the sentences hold kana or kanji."""
    votes = [bool(JAPANESE.search(sentence)) for sentence in sentences if sentence.strip()]
    return "ja" if 2 * sum(votes) > len(votes) else "en"


def words(sentence: str, language: Language) -> list[str]:
    """MeCab's words for Japanese; lower-cased 13a tokens for English."""
    if language == "ja":
        return split_words(sentence)
    text = f" {sentence.lower()} "
    for entity, character in _ENTITIES.items():
        text = text.replace(entity, character)
    for pattern, replacement in _SEPARATORS:
        text = pattern.sub(replacement, text)
    return text.split()
