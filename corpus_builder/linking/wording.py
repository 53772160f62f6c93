"""A sentence as words with their grammar, which is what edits are made of."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from corpus_builder.text.mecab import BUILT_IN_WORDS, Tagger
from corpus_builder.text.scripts import DIGITS, HIRAGANA, KANJI, KATAKANA, LATIN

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
    """The classes are IPADIC's. Words of other languages have none."""

    text: str
    """As written, with any space before it."""
    part: str = ""
    subclass: str = ""
    conjugation: str = ""
    form: str = ""
    base: str = ""
    reading: str = ""
    """Empty if the dictionary lacks the word."""

    @property
    def is_mark(self) -> bool:
        return not any(map(str.isalnum, self.text))

    @property
    def is_content(self) -> bool:
        if not self.part:
            return not self.is_mark
        dependent = self.subclass in ("非自立", "接尾") or self.base == "する"
        return self.part in _CONTENT and not dependent

    @property
    def inflects(self) -> bool:
        return self.part in ("動詞", "形容詞")

    @property
    def role(self) -> str:
        """What it asks of its neighbours: a function word itself, or a content word's class."""
        return self.part or "word" if self.is_content else self.base

    @property
    def is_number_or_name(self) -> bool:
        """A word that the dictionary lacks may well be a name."""
        if not self.part:
            return bool(_ENGLISH_NUMBER_OR_NAME.fullmatch(self.base))
        if self.subclass in ("数", "固有名詞") or _FIGURE_OR_LETTER.search(self.base):
            return True
        return self.part == "名詞" and not self.reading and not self.is_mark

    @property
    def negates(self) -> bool:
        if not self.part:
            return bool(_ENGLISH_NEGATOR.fullmatch(self.base))
        if self.part == "接頭詞":
            return self.base in "不無未非"
        return self.base in _NEGATORS or (self.base, self.part) == ("ん", "助動詞")


def words_of(sentence: str) -> list[Word]:
    """Words whose texts join back into `sentence`, but for any space at its end."""
    if not _JAPANESE.search(sentence):
        return [Word(text, base=text.strip()) for text in _OTHER_WORD.findall(sentence.rstrip())]
    words, start = [], 0
    for word in map(_parsed, _tagger().parse(sentence.replace("\0", " ")).split("\n")[:-1]):
        end = sentence.index(word.text, start) + len(word.text)
        spaced = end - start > len(word.text)
        words.append(word._replace(text=sentence[start:end]) if spaced else word)
        start = end
    return words


def spelled(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words)


def negations(words: Sequence[Word]) -> int:
    return sum(word.negates for word in words)


@cache
def _tagger() -> Tagger:
    return Tagger(_FIELDS + r"%f[6]\t%f[7]\n", _FIELDS + r"%m\n", None, BUILT_IN_WORDS)


@lru_cache(1 << 16)
def _parsed(line: str) -> Word:
    """A corpus shares one record for each word, which saves most of its memory."""
    return Word(*line.split("\t"))
