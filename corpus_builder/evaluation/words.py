"""The words and sentences that SARI and D-SARI count, in Japanese and in English."""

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
    """Return "ja" if most of the texts hold kana or kanji, and otherwise "en"."""
    votes = [bool(JAPANESE.search(text)) for text in texts if text.strip()]
    return "ja" if 2 * sum(votes) > len(votes) else "en"


def words_in(text: str, language: Language) -> list[str]:
    """Return MeCab's words for Japanese, and lower-cased 13a tokens for English."""
    if language == "ja":
        return split_words(text)
    return _tokenizer_13a()(text.lower()).split()


def sentences_in(text: str, language: Language) -> list[str]:
    """Return the sentences of a document."""
    return split_sentences(text) if language == "ja" else _ENGLISH_SENTENCE.findall(text)


def join_sentences(sentences: Iterable[str], language: Language) -> str:
    """Return sentences as one document, with spaces between them in English."""
    return ("" if language == "ja" else " ").join(sentences)


@cache
def _tokenizer_13a() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a  # Japanese needs none of it.

    return Tokenizer13a()
