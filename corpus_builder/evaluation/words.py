"""The words and sentences that SARI and D-SARI count."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal

from corpus_builder.text.characters import KANJI
from corpus_builder.text.mecab import split_words
from corpus_builder.text.sentences import split_sentences

Language = Literal["ja", "en"]

JAPANESE = re.compile(f"[ぁ-ゖァ-ヺｦ-ﾝ{KANJI}]")
TOKENIZERS = {"ja": "mecab-ipadic", "en": "13a"}
# A full stop that follows a single letter belongs to an initial or to an abbreviation such as U.S.
_ENGLISH_SENTENCE = re.compile(r"""\S.*?(?:(?:[?!]|(?<!\b[A-Za-z])\.)["'”’)]*+(?=\s)|$)""", re.M)


def language_of(texts: Iterable[str]) -> Language:
    """Japanese if most of the texts hold kana or kanji."""
    votes = [bool(JAPANESE.search(text)) for text in texts if text.strip()]
    return "ja" if 2 * sum(votes) > len(votes) else "en"


def words(sentence: str, language: Language) -> list[str]:
    """MeCab's words for Japanese; lower-cased 13a tokens for English."""
    if language == "ja":
        return split_words(sentence)
    return _tokenizer_13a()(sentence.lower()).split()


def sentences(text: str, language: Language) -> list[str]:
    return split_sentences(text) if language == "ja" else _ENGLISH_SENTENCE.findall(text)


def joined(parts: Iterable[str], language: Language) -> str:
    return ("" if language == "ja" else " ").join(parts)


@cache
def _tokenizer_13a() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a  # Japanese needs none of it.

    return Tokenizer13a()
