"""Numbers, dates, eras and units by value, so that 平成30年, 2018年 and 去年 can be equal."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from corpus_builder.arrays import owners
from corpus_builder.digests import text_hash
from corpus_builder.text.matching import Terms

Quantity = tuple[float, str]
"""A number and its unit. Each unit that is known here has one spelling, and any other is empty."""

_DIGITS = str.maketrans("〇一二三四五六七八九・", "0123456789.", ",")
_PLACES, _MYRIADS = {"十": 10, "百": 100, "千": 1000}, {"万": 1e4, "億": 1e8, "兆": 1e12}
_YEAR_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_SPELLINGS: dict[Quantity, str] = {
    (1, "m"): "メートル m",
    (1e3, "m"): "キロメートル km",
    (1e-2, "m"): "センチメートル センチ cm",
    (1e-3, "m"): "ミリメートル ミリ mm",
    (1, "g"): "グラム g",
    (1e3, "g"): "キログラム kg",
    (1e6, "g"): "トン t",
    (1e3, ""): "キロ",
    (1, "m2"): "平方メートル m2",
    (1e4, "m2"): "ヘクタール ha",
    (1e6, "m2"): "平方キロメートル 平方キロ km2",
    (1, "l"): "リットル l",
    (1, "%"): "パーセント %",
    (10, "%"): "割",
    (1, "度"): "度 °c",
    (1, "人"): "人 名",
    (1, "歳"): "歳 才",
    (1, "位"): "位 番",
    (1, "軒"): "軒 棟 戸 世帯",
    (1, "年"): "年 年度",
    (1, "か月"): "か月 カ月 ヶ月 ケ月 ヵ月",
    (1, "か所"): "か所 カ所 ヶ所 ケ所 ヵ所 箇所",
    (1, "か国"): "か国 カ国 ヶ国 ケ国 ヵ国",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()} | {
    word: (1, word)
    for word in ("月", "日", "週間", "時間", "時", "分", "秒", "円", "ドル", "倍", "回", "件", "つ")
}
_FROM_TODAY = {
    word: (offset, unit)
    for unit, days in {
        "年": ["おととし 一昨年", "去年 昨年", "ことし 今年", "来年", "再来年"],
        "月": ["先々月", "先月", "今月", "来月", "再来月"],
        "日": ["おととい 一昨日", "きのう 昨日", "今日", "あした 明日", "あさって 明後日"],
    }.items()
    for offset, words in enumerate(days, -2)
    for word in words.split()
}
_UNIT = f"(?:{'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![a-z])"
_NUMBER = r"\d{1,20}(?:,\d{3}){0,6}(?:[.・]\d{1,20})?"  # Vertical print has 3・5 for 3.5.
_INITIALS = "".join({word[0] for word in [*_YEAR_BEFORE_ERA, *_FROM_TODAY]})
_KANJI_NUMERAL = "〇一二三四五六七八九十百千"
_MENTION = re.compile(
    # The look-ahead lets the engine pass quickly over the rest of the text.
    rf"(?=[0-9{_KANJI_NUMERAL}{_INITIALS}半])(?:{'|'.join(_FROM_TODAY)}|半分|半数"
    rf"|(?:(?P<era>{'|'.join(_YEAR_BEFORE_ERA)})|(?P<whole>\d{{1,9}})分の)?"
    rf"(?P<number>(?:{_NUMBER}[百千万億兆]{{0,2}}){{1,4}}|(?<=[治正和成])元(?=年)"
    # Without a unit, kanji numerals are mostly parts of words: 一部, 九州, and also 十分.
    rf"|(?<![\d数何])(?!十分[^間])[{_KANJI_NUMERAL}][{_KANJI_NUMERAL}万億兆]{{0,15}}(?={_UNIT}))"
    rf"(?P<unit>{_UNIT})?)"
)
_MENTION_OR_NUMERALS = re.compile(
    f"{_MENTION.pattern}|(?P<numerals>[{_KANJI_NUMERAL}][{_KANJI_NUMERAL}万億兆]{{0,15}})"
)


def quantities_in(text: str, today: datetime.date | None) -> Iterator[tuple[slice, Quantity]]:
    """Yield the span and the value of each quantity in a normalised, lower-case text.

    Words such as 去年 count only if the date is given. Kanji numerals without a unit count too,
    so the caller must tell 三本 from 三重.
    """
    for found in _MENTION_OR_NUMERALS.finditer(text):
        span, mention = slice(*found.span()), found[0]
        if found["numerals"]:
            yield span, (_value(mention), "")
        elif mention not in _FROM_TODAY:
            yield span, _read(mention)
        elif today:
            yield span, _from_today(*_FROM_TODAY[mention], today)


def respelt(text: str, today: datetime.date | None) -> str:
    """Give each quantity in a normalised, lower-case text one spelling: 平成30年 becomes 2018年."""
    return _scan(text, today)[0]


def quantity_terms(texts: Sequence[str], dates: Sequence[datetime.date | None]) -> Terms:
    """Return the quantities of normalised, lower-case texts as terms.

    Each quantity gives a few terms, so that equal ones share all and rounded ones share some.
    """
    hashes: list[int] = []
    bounds = [0]
    for text, today in zip(texts, dates, strict=True):
        # No mention reaches past a 。, so the lines that end in one can be scanned apart.
        for part in text.replace("。\n", "。\0").split("\0"):
            hashes += _scan(part, today)[1]
        bounds.append(len(hashes))
    return Terms(owners(np.diff(bounds)), np.array(hashes, np.uint64), np.ones(len(hashes)))


@lru_cache(maxsize=1 << 12)
def _scan(text: str, today: datetime.date | None) -> tuple[str, Sequence[int]]:
    """Return a text respelt, and its terms. Several steps of pairing read the same sentences."""
    all_hashes: list[int] = []

    def respell(found: re.Match[str]) -> str:
        mention = found[0]  # Most mentions need no date, and are then cached for every day.
        spelling, hashes = _spelling_and_terms(mention, today if mention in _FROM_TODAY else None)
        all_hashes.extend(hashes)
        return spelling

    return _MENTION.sub(respell, text), all_hashes


@lru_cache(maxsize=1 << 14)
def _spelling_and_terms(mention: str, today: datetime.date | None) -> tuple[str, Sequence[int]]:
    """Return a mention's one spelling and its terms. Give the date only for words such as 去年."""
    if mention in _FROM_TODAY and not today:
        return mention, [text_hash("{:+}{}".format(*_FROM_TODAY[mention]))]
    value, unit = _from_today(*_FROM_TODAY[mention], today) if today else _read(mention)
    myriads = [(size, name) for name, size in _MYRIADS.items() if value >= size]
    size, name = max(myriads, default=(1, ""))
    return f"{value / size:.12g}{name}{unit}", list(map(text_hash, _keys(value, unit)))


def _keys(value: float, unit: str) -> tuple[str, ...]:
    """Return the terms of one quantity: its exact value and, for an amount, its roundings."""
    if unit == "年" and value > 1000:  # Newspapers shorten 2018年 to 18年.
        return f"{value:.12g}", f"{value % 100:g}年"
    if unit in ("年", "月", "日", "時") or value <= 0:
        return f"{value:g}{unit}", f"{value:g}{unit}!"
    step = 10 ** (math.floor(math.log10(value)) - 1)
    rounded = {f"~{math.floor(value / step + half + 1e-9) * step:g}" for half in (0, 0.5)}
    return f"{value:.12g}{unit}!", f"~{value:.0e}{unit}", *sorted(rounded)


def _from_today(steps: int, unit: str, today: datetime.date) -> Quantity:
    """Return the year, month or day of the month that lies some steps from today."""
    if unit == "年":
        return today.year + steps, unit
    if unit == "月":
        return (today.month + steps - 1) % 12 + 1, unit
    day = np.clip(today.toordinal() + steps, 1, datetime.date.max.toordinal())
    return datetime.date.fromordinal(day).day, unit


def _read(mention: str) -> Quantity:
    """Return what a mention of a number or of a half stands for."""
    parts = _MENTION.match(mention)
    if not parts or not parts["number"]:
        return 50, "%"
    value = _value(parts["number"])
    if parts["era"] and parts["unit"] in ("年", "年度"):
        return _YEAR_BEFORE_ERA[parts["era"]] + value, "年"
    if parts["whole"] and int(parts["whole"]):
        return 100 * value / int(parts["whole"]), "%"
    scale, unit = _UNITS.get(parts["unit"], (1, ""))
    return round(value * scale, 9), unit


def _value(number: str) -> float:
    """Return the value of digits and kanji numerals in any mix, such as 1億2千万 or 二〇一九."""
    total = group = digits = 0.0
    for part in re.findall(r"[\d.]+|\D", number.replace("元", "1").translate(_DIGITS)):
        if part in _MYRIADS:
            total, group, digits = total + (group + digits) * _MYRIADS[part], 0, 0
        elif part in _PLACES:
            group, digits = group + (digits or 1) * _PLACES[part], 0
        else:
            digits = float(".".join(part.split(".")[:2]))
    return total + group + digits
