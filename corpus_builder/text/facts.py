"""A text's facts, which here means its names and numbers, and those that another text lacks.

Facts are compared by value: １万人 is 10000名, 令和4年 is 2022年, and 米国 is アメリカ.
"""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from corpus_builder.text.characters import TO_HIRAGANA, folded
from corpus_builder.text.quantities import Quantity, quantities_in
from corpus_builder.text.wording import Word, spelled, words_of

_ABBREVIATED = "日本 中国 韓国 アメリカ イギリス フランス ドイツ イタリア ロシア オーストラリア"
_FULL_NAMES = dict(zip("日中韓米英仏独伊露豪", _ABBREVIATED.split(), strict=True)) | {
    "米国": "アメリカ",
    "全米": "アメリカ",
    "英国": "イギリス",
    "豪州": "オーストラリア",
    "欧州": "ヨーロッパ",
}
_IMPLIED_NAMES = {"国内": "日本", "全国": "日本", "都内": "東京", "道内": "北海道"}
_IMPLIED_NUMBERS = {"正午": (12, "時"), "時半": (30, "分"), "時間半": (30, "分")}
_ENGLISH_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ENGLISH_NUMBERS = {word: value for value, word in enumerate(_ENGLISH_NUMERALS.split())}
_GENERAL_COUNTERS = {"", "つ", "回", "件", "か所"}
_ROUGHLY_BEFORE = ("約", "およそ", "ほぼ", "だいたい", "about ", "around ", "over ", "than ")
_ROUGHLY_AFTER = re.compile(
    r"[^\d、。]{0,4}?(?:以[上下内]|[ぐく]らい|ほど|程度|前後|近[くい]|余|あまり|超|より|未満)"
)
# One letter, a mark, or a run of kana that MeCab failed to cut into words.
_NO_NAME = re.compile(r"[a-z]|\W+|[ぁぃぅぇぉっゃゅょんー].*|[ぁ-ん]{6,}")
_LARGEST_ROUNDING = 1 / 3


class Fact(NamedTuple):
    """A name or a number in a text."""

    text: str
    """The words as they are written."""
    value: str | Quantity
    """A name in lower case and plain widths, or a number with its unit."""
    is_rough: bool = False
    """Whether the text says that a number is not exact, as 約 and 以上 do."""
    reading: str = ""


def facts_in(words: Sequence[Word]) -> list[Fact]:
    """Return the names and numbers among a text's words, in order.

    A name is one of IPADIC's proper nouns, or a noun that it lacks. In English, it is a
    capitalised word inside a sentence.
    """
    candidates = [index for index, word in enumerate(words) if _may_be_fact(word)]
    if not candidates:
        return []
    facts, in_numbers = {}, set[int]()
    for span, number in _numbers(words):
        facts[span.start] = number
        in_numbers.update(range(span.start, span.stop))
    for index in candidates:
        word = words[index]
        name = _spelling(word.text).strip()
        if name in _ENGLISH_NUMBERS:
            facts[index] = Fact(word.text.strip(), (_ENGLISH_NUMBERS[name], ""))
        elif index not in in_numbers and _is_name(words, index):
            reading = word.reading.translate(TO_HIRAGANA)
            facts[index] = Fact(word.text.strip(), _FULL_NAMES.get(name, name), reading=reading)
    return [facts[index] for index in sorted(facts)]


def missing_facts(text: str, other: str, date: datetime.date | None = None) -> list[Fact]:
    """Return each distinct name and number of `text` that `other` lacks, in order.

    `other` may spell a name in kana. A rough number may be rounded, so 3268人 gives 3200人以上 but
    not 3200人. With the `date` of `other`, its 去年 is a year, and its 29日 lies in that month.
    """
    facts = distinct_facts(text)
    if not facts:
        return []
    known = {fact.value for fact in distinct_facts(other)}
    known.update(name for word, name in _IMPLIED_NAMES.items() if word in other)
    unknown = [fact for fact in facts if fact.value not in known]
    if not unknown:
        return []
    plain = folded(other)
    numbers = {value for value in known if not isinstance(value, str)}
    numbers.update(number for _, number in quantities_in(plain, date) if number[1])
    numbers.update(number for word, number in _IMPLIED_NUMBERS.items() if word in plain)
    numbers.update([(7 * value, "日") for value, unit in numbers if unit == "週間"])
    if date and any(unit == "日" for _, unit in numbers):
        numbers.update([(date.year, "年"), (date.month, "月")])
    in_kana = plain.translate(TO_HIRAGANA)
    in_words = "".join(f"\0{_spelling(word.text)}" for word in words_of(other))

    def is_given(fact: Fact) -> bool:
        if not isinstance(fact.value, str):
            return any(_same_number(fact.value, number, fact.is_rough) for number in numbers)
        if (name := folded(fact.text)) in plain:
            return _has_name(plain, in_words, name)
        return len(fact.reading) > 2 and fact.reading in in_kana

    return [fact for fact in unknown if not is_given(fact)]


@lru_cache(maxsize=64)
def distinct_facts(text: str) -> Sequence[Fact]:
    """Return a text's names and numbers in order, each value once.

    The cache serves a source or a reference that is compared with several outputs in turn.
    """
    return tuple({fact.value: fact for fact in facts_in(words_of(text))}.values())


# The same few thousand words come again and again.
_spelling = lru_cache(maxsize=1 << 16)(folded)
_may_be_fact = lru_cache(maxsize=1 << 16)(attrgetter("is_number_or_name"))


def _numbers(words: Sequence[Word]) -> Iterator[tuple[slice, Fact]]:
    """Yield each number with the span of its words. The numerals in 一部 or 四日市 are none."""
    spellings = [_spelling(word.text) for word in words]
    text, starts = "".join(spellings), list(accumulate(map(len, spellings), initial=0))
    for letters, quantity in quantities_in(text, None):
        span = slice(bisect_right(starts, letters.start) - 1, bisect_left(starts, letters.stop))
        has_numeral = any(_may_be_fact(w) and w.subclass != "固有名詞" for w in words[span])
        if has_numeral or any(map(str.isdigit, text[letters])):
            is_rough = text.endswith(_ROUGHLY_BEFORE, 0, letters.start)
            is_rough |= bool(_ROUGHLY_AFTER.match(text, letters.stop))
            yield span, Fact(spelled(words[span]).strip(), quantity, is_rough)


def _is_name(words: Sequence[Word], index: int) -> bool:
    """Tell whether a word that may be a fact is a name. A capital that starts a sentence is not."""
    word = words[index]
    if word.subclass == "数" or _NO_NAME.fullmatch(_spelling(word.text).strip()):
        return False
    is_japanese = bool(word.part)  # Only MeCab's words have a part of speech.
    return is_japanese or (index > 0 and words[index - 1].base not in '.?!"“')


def _has_name(text: str, in_words: str, name: str) -> bool:
    """Tell whether a text that has a name's letters has the name.

    `in_words` is the text with a NUL before each word. A name may lie inside a longer word, as 日本
    does in 東日本, or run on from a word's start. But 京都 is not in 東京|都.
    """
    if name.isascii():
        return bool(re.search(f"(?<![a-z]){re.escape(name)}(?![a-z])", text))
    return name in in_words or bool(re.search("\0" + "\0?".join(map(re.escape, name)), in_words))


def _same_number(stated: Quantity, given: Quantity, is_rough: bool) -> bool:
    """Tell whether a stated number is a given one or, if it is rough, a rounding of it."""
    (value, unit), (exact, other_unit) = stated, given
    if unit != other_unit and not _GENERAL_COUNTERS & {unit, other_unit}:
        return False
    if unit == "年" and min(value, exact) < 100 < 1000 < max(value, exact):
        return value % 100 == exact % 100  # Newspapers shorten 2018年 to 18年.
    if unit == other_unit == "時":
        return value % 12 == exact % 12
    if is_rough and value:  # 3200 may be off by less than 100, the place of its last telling digit.
        digits, exponent = f"{value:.11e}".split("e")
        last_place = 10.0 ** (int(exponent) - len(digits.rstrip("0")) + 2)
        return abs(value - exact) < min(last_place, _LARGEST_ROUNDING * exact)
    return value == exact
