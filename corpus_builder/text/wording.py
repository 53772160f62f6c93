"""Sentences as words with their parts of speech, from which edits are built."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from corpus_builder.text.characters import DIGITS, HIRAGANA, KANJI, KATAKANA, LATIN
from corpus_builder.text.mecab import BUILT_IN_WORDS, shared_tagger

_JAPANESE = re.compile(f"[{HIRAGANA}{KATAKANA}{KANJI}]")
_OTHER_WORD = re.compile(r"\s*+(?:\w+(?:['’]\w+)*|\S)")
_FIELDS = r"%m\t%f[0]\t%f[1]\t%f[4]\t%f[5]\t"
_CONTENT = {"名詞", "動詞", "形容詞", "副詞", "連体詞", "接頭詞", "接続詞", "感動詞"}

_FIGURE_OR_LETTER = re.compile(f"[{DIGITS}{LATIN}]|^[一二三四五六七八九十][つ人日]$")
_NEGATORS = {"ない", "無い", "ぬ", "まい", "なし", "無し", "なくなる", "無くなる"}
_ENGLISH_NEGATOR = re.compile(r"(?i)no(?:t|r|ne|thing|body)?|never|neither|without|cannot|.*n['’]t")
_ENGLISH_NUMBER_OR_NAME = re.compile(
    r"[A-Z].*|.*\d.*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|half"
)


class Word(NamedTuple):
    """A word with IPADIC's grammatical classes. A word of another language has no classes."""

    text: str
    """The word as it is written, with any space before it."""
    part: str = ""
    subclass: str = ""
    conjugation: str = ""
    form: str = ""
    base: str = ""
    reading: str = ""
    """The reading in katakana, which is empty if the dictionary lacks the word."""

    @property
    def is_mark(self) -> bool:
        """Tell whether this is punctuation or a symbol."""
        return not any(map(str.isalnum, self.text))

    @property
    def is_content(self) -> bool:
        """Tell whether this is a content word, as opposed to a function word or a mark."""
        if not self.part:
            return not self.is_mark
        dependent = self.subclass in ("非自立", "接尾") or self.base == "する"
        return self.part in _CONTENT and not dependent

    @property
    def inflects(self) -> bool:
        """Tell whether this is a verb or an adjective."""
        return self.part in ("動詞", "形容詞")

    @property
    def role(self) -> str:
        """Return a content word's part of speech, or a function word's dictionary form.

        An edit that was made beside one word is taken to fit beside any word of the same role.
        """
        return (self.part or "word") if self.is_content else self.base

    @property
    def is_number_or_name(self) -> bool:
        """Tell whether this is a number, a name, or an unknown noun, which is often a name."""
        if not self.part:
            return bool(_ENGLISH_NUMBER_OR_NAME.fullmatch(self.base))
        if self.subclass in ("数", "固有名詞") or _FIGURE_OR_LETTER.search(self.base):
            return True
        return self.part == "名詞" and not self.reading and not self.is_mark

    @property
    def negates(self) -> bool:
        """Tell whether this is a negation, such as ない, 不 or "never"."""
        if not self.part:
            return bool(_ENGLISH_NEGATOR.fullmatch(self.base))
        if self.part == "接頭詞":
            return self.base in "不無未非"
        return self.base in _NEGATORS or (self.base, self.part) == ("ん", "助動詞")


@lru_cache(64)
def words_of(sentence: str) -> list[Word]:
    """Split a sentence into words whose texts join back into it, but for space at its end.

    The list is shared with the next caller, so it must not be changed.
    """
    if not _JAPANESE.search(sentence):
        return [Word(text, base=text.strip()) for text in _OTHER_WORD.findall(sentence.rstrip())]
    tagger = shared_tagger(_FIELDS + r"%f[6]\t%f[7]\n", _FIELDS + r"%m\n", words=BUILT_IN_WORDS)
    words = list(map(_parsed, tagger.parse(sentence.replace("\0", " ")).split("\n")[:-1]))
    if spelled(words) != sentence:  # MeCab has dropped spaces.
        start = 0
        for index, word in enumerate(words):
            end = sentence.index(word.text, start) + len(word.text)
            words[index], start = word._replace(text=sentence[start:end]), end
    return words


def spelled(words: Iterable[Word]) -> str:
    """Join words back into text."""
    return "".join([word.text for word in words])


def negations(words: Sequence[Word]) -> int:
    """Count the words that negate."""
    return sum(word.negates for word in words)


@lru_cache(1 << 16)
def _parsed(line: str) -> Word:
    """Turn a line of MeCab's output into a word.

    The cache makes all uses of a word share one record, which saves most of a corpus's memory.
    """
    return Word(*line.split("\t"))
