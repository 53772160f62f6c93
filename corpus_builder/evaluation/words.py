"""The words that SARI counts."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal

from corpus_builder.text.cleaning import KANJI
from corpus_builder.text.mecab import split_words

Language = Literal["ja", "en"]

JAPANESE = re.compile(f"[ぁ-ゖァ-ヺｦ-ﾝ{KANJI}]")


def language_of(sentences: Iterable[str]) -> Language:
    """Japanese if most of the sentences hold kana or kanji."""
    votes = [bool(JAPANESE.search(sentence)) for sentence in sentences if sentence.strip()]
    return "ja" if 2 * sum(votes) > len(votes) else "en"


def words(sentence: str, language: Language) -> list[str]:
    """MeCab's words for Japanese; lower-cased 13a tokens for English."""
    if language == "ja":
        return split_words(sentence)
    return _tokenizer_13a()(sentence.lower()).split()


@cache
def _tokenizer_13a() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a  # Japanese needs none of it.

    return Tokenizer13a()
