"""The words and sentences that the scores of a simplification count, in Japanese and in English."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from corpus_builder.text.characters import KANJI
from corpus_builder.text.mecab import split_words
from corpus_builder.text.sentences import split_sentences

Language = Literal["ja", "en"]

JAPANESE = re.compile(f"[ぁ-ゖァ-ヺｦ-ﾝ{KANJI}]")
TOKENIZERS = {"ja": "mecab-ipadic|norm:nfkc", "en": "13a"}
# A full stop that follows a single letter belongs to an initial or to an abbreviation such as U.S.
_ENGLISH_SENTENCE = re.compile(r"""\S.*?(?:(?:[?!]|(?<!\b[A-Za-z])\.)["'”’)]*+(?=\s)|$)""", re.M)


def language_of(texts: Iterable[str]) -> Language:
    """Return "ja" if most of the texts hold kana or kanji, and otherwise "en"."""
    votes = [bool(JAPANESE.search(text)) for text in texts if text.strip()]
    return "ja" if 2 * sum(votes) > len(votes) else "en"


def normalised(text: str, language: Language) -> str:
    """Return a text on one line and, if it is Japanese, in NFKC, so that ３０ｋｍ is 30km."""
    text = " ".join(text.split())
    return unicodedata.normalize("NFKC", text) if language == "ja" else text


@lru_cache(maxsize=64)
def words_in(text: str, language: Language, lower: bool = False) -> Sequence[str]:
    """Return MeCab's words for normalised Japanese, and lower-cased 13a tokens for English.

    With `lower`, Japanese is lower-cased too. The cache lets several scores share the words.
    """
    text = normalised(text, language)
    if language == "ja":
        return split_words(text.lower() if lower else text)
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a  # Japanese needs none of it.

    return str(Tokenizer13a()(text.lower())).split()


def sentences_in(text: str, language: Language) -> list[str]:
    """Return the sentences of a document, normalised."""
    text = normalised(text, language)
    return split_sentences(text) if language == "ja" else _ENGLISH_SENTENCE.findall(text)
