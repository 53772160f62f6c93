"""Dates as people, spreadsheets and servers write them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

from corpus_builder.errors import UserError

_JAPAN = datetime.timezone(datetime.timedelta(hours=9))

_ERA_OFFSETS = {"昭和": 1925, "平成": 1988, "令和": 2018, "S": 1925, "H": 1988, "R": 2018}
_ZONE_HOURS = {"": 9, "JST": 9, "Z": 0, "UT": 0, "UTC": 0, "GMT": 0}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
_IN_BRACKETS = r"\([^()]{1,20}\)"
_YEAR_FIRST = (
    r"(?:(昭和|平成|令和|[SHR])[ .]?(\d\d?|元)|(\d{4}))"
    r" ?[-/.年 ] ?(\d\d?) ?[-/.月 ] ?(\d\d?)(?!\d)"
)
_COMPACT = r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0|[Tt_ ]?(\d\d)(\d\d)?(\d\d)?([Zz]|[+-]\d{4})?)?"
_UNIX = r"([6-9]\d{8}|1\d{9})(?:\d{3}){0,3}(?:\.\d+)?"  # Seconds to nanoseconds, from 1989 on.
_CLOCK = (
    r"(?i)(?<![\d:+])(\d\d?)(?:[:時](\d\d?)(?:分|:(\d\d)(?:[.,]\d+)?)?|時|(?= ?[ap]m(?! ?\d)))"
    r" ?(?:[ap]m)? ?(Z|UTC?|GMT|(?-i:[A-Z]{2,3}T))? ?(?:([+-])(\d\d?):?(\d\d)?)?"
)
_HALF_OF_DAY = r"(?i)(午後|(?<![a-z])pm)|午前|(?<![a-z])am(?![a-z])"
_SHORT_FIRST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{1,4})(?!\S)"
_MONTH_NAME = r"(?i)\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d{4}"
_SHORT_YEAR_FIRST = "%y %m %d"  # Never chosen, since the year may be an era's.
_ORDERS = "%d %m %Y", "%m %d %Y", _SHORT_YEAR_FIRST, "%d %m %y", "%m %d %y"
_EXCEL_EPOCH = datetime.datetime(1899, 12, 30, tzinfo=_JAPAN)
_NO_DAY = re.compile(r"(?i)|nan|nat|null|none|(?:1[89]|20)\d\d(?:\.0|年度?)?|\D\D(?:\d\d?|元)年度?")
_LABEL = "(?:公開|掲載|投稿|配信|更新|(?<![一-龥])(?:作成|登録|発表)|(?i:published|posted))"
_SHOWN = rf"(?P<date>{_YEAR_FIRST}日?(?: ?(?:午[前後])?\d\d?[:時]\d\d?分?)?)"
_LABELLED = rf"{_LABEL}(?:年?月?日[時付]?| on)?\W*{_SHOWN}", rf"{_SHOWN}\W*{_LABEL}(?!\w)"
_REMEDY = "Write the year first and in full, as in 2019-04-02."


def parse_date(value: object) -> datetime.date | None:
    """Return the day that `value` names, or None if it is empty or only a year.

    An ambiguous date is refused.
    """
    instant = parse_instant(value)
    return instant and instant.date()


def parse_instant(value: object) -> datetime.datetime | None:
    """Return the moment that `value` names, in Japan's time. That is also the default zone."""
    text = _plain(value)
    return None if _NO_DAY.fullmatch(text) else _parse(text)


def is_spelled_as_date(value: object) -> bool:
    """Tell whether a value looks like a date by itself, which a bare number does not."""
    text = _plain(value)
    return len(text) < 50 and bool(
        re.fullmatch(rf"(?:{_YEAR_FIRST}|{_SHORT_FIRST})[ -~日時分秒午前後頃更新配信]*", text)
        or re.fullmatch(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\.0|T?\d{4}|T?\d{6}Z?)?", text)
        or (text.isascii() and re.search(_MONTH_NAME, text) and len(text.split()) < 8)
    )


def names_a_day(value: object) -> bool:
    """Tell whether a value is spelled as a date, and `parse_date` accepts it."""
    with suppress(UserError):
        return is_spelled_as_date(value) and bool(parse_date(value))
    return False


def shown_date(line: str, unlabelled: bool = False) -> str:
    """Return the date in a line such as 更新日：2019年4月2日, or "" if it is no such line.

    The date must be alone, or labelled as one of publication or update: 開催日 is the day of an
    event. With `unlabelled`, any date in the line counts.
    """
    text = _plain(line.strip("()（）"))
    for pattern in *_LABELLED, _SHOWN if unlabelled else rf"^\W*{_SHOWN}\W*$":
        match = len(text) < 80 and "。" not in text and re.search(pattern, text)
        if match and names_a_day(match["date"]):
            return match["date"]
    return text if names_a_day(text) else ""


class DateColumn:
    """The dates of one table, whose rows may settle the order of day and month in 01/02/2019.

    `cells` gives all of the table's dates. It is read only if such a spelling occurs.
    """

    def __init__(self, cells: Iterable[object]) -> None:
        self._cells = cells

    def parse(self, value: object) -> datetime.datetime | None:
        """Return the moment that a cell names, as `parse_instant` does."""
        if _three_numbers(value) and self._possible_orders != [_SHORT_YEAR_FIRST]:
            readings = {_in_order(value, order) for order in self._possible_orders}
            if len(readings) == 1 and (day := readings.pop()):
                value = re.sub(_SHORT_FIRST, day.isoformat(), _plain(value), count=1)
        return parse_instant(value)

    @cached_property
    def _possible_orders(self) -> list[str]:
        """Return the orders of day, month and year that fit every date of the table."""
        values = set(filter(_three_numbers, self._cells))
        return [order for order in _ORDERS if all(_in_order(value, order) for value in values)]


def _plain(value: object) -> str:
    """Return a value as half-width text, without a weekday or a second name for the year."""
    text = "" if value is None else unicodedata.normalize("NFKC", str(value))
    return (re.sub(_IN_BRACKETS, "", text) if "(" in text else text).strip()


def _three_numbers(value: object) -> re.Match[str] | None:
    """Match a date that starts with a short number, such as 1/2/2019."""
    return re.match(_SHORT_FIRST, _plain(value))


@lru_cache(maxsize=1 << 16)
def _in_order(value: object, order: str) -> datetime.date | None:
    """Return the date that three numbers spell in this order, if they spell one."""
    numbers = match.groups() if (match := _three_numbers(value)) else ()
    try:
        return datetime.datetime.strptime(" ".join(numbers), order).date()
    except ValueError:
        return None


@lru_cache(maxsize=1 << 14)
def _parse(text: str) -> datetime.datetime:
    """Return the moment that half-width text names."""
    text = re.sub(r"(?i)(?<=[ap])\.m\.?", "m", text)
    try:
        if match := re.fullmatch(_COMPACT, text):
            year, month, day, *time, zone = match.groups("")
            text = f"{year}-{month}-{day} {':'.join(part or '00' for part in time)}{zone}"
        elif match := re.fullmatch(_UNIX, text):
            return datetime.datetime.fromtimestamp(int(match[1]), _JAPAN)
        elif re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):  # A spreadsheet's days, 1954 to 2091.
            return _EXCEL_EPOCH + datetime.timedelta(float(text))
        return _with_clock(_day(text), text)
    except (ValueError, OverflowError, KeyError):
        raise UserError(f"{text[:40]!r} is not a date", remedy=_REMEDY) from None


def _with_clock(day: datetime.date, text: str) -> datetime.datetime:
    """Return the moment on `day` that the text's time and zone name, or else midnight."""
    midnight = datetime.datetime.combine(day, datetime.time(), _JAPAN)
    if not (clock := re.search(_CLOCK, text)):
        return midnight
    hour, minute, second, zone, sign, zone_hours, zone_minutes = clock.groups("")
    half = re.search(_HALF_OF_DAY, text)
    hours = int(hour) % 12 + 12 * bool(half[1]) if half else int(hour)
    offset = 60 * int(zone_hours or _ZONE_HOURS[zone.upper()]) + int(zone_minutes or 0)
    minutes = int(minute or 0) + 9 * 60 - (-offset if sign == "-" else offset)
    return midnight + datetime.timedelta(hours=hours, minutes=minutes, seconds=int(second or 0))


def _day(text: str) -> datetime.date:
    """Return the day in a text. Accept `2 Apr 2019` and the like if all readings agree."""
    if match := re.match(_YEAR_FIRST, text):
        era, era_year, year, month, day = match.groups()
        year = year or _ERA_OFFSETS[era] + int(era_year.replace("元", "1"))
        return datetime.date(int(year), int(month), int(day))
    ambiguous = UserError(f"the date {text[:40]!r} is ambiguous or incomplete", remedy=_REMEDY)
    if _in_order(text, _SHORT_YEAR_FIRST) or re.match(r"\d\d?年|\d{6}$", text):
        raise ambiguous

    from dateutil.parser import parse

    readings: set[datetime.date] = {
        parse(text, default=default, dayfirst=day_first, yearfirst=year_first, ignoretz=True).date()
        for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
        for day_first in (False, True)
        for year_first in (False, True)
    }
    if len(readings) > 1:
        raise ambiguous
    return readings.pop()
