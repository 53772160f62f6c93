"""Dates as people and spreadsheets write them."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from corpus_builder.errors import UserError

_ERA_OFFSETS = {"昭和": 1925, "平成": 1988, "令和": 2018, "S": 1925, "H": 1988, "R": 2018}
_YEAR_FIRST = re.compile(
    r"(?:(昭和|平成|令和|[SHR]) ?(\d\d?|元)|(\d{4}))"
    r" ?[-/.年 ] ?(\d\d?) ?[-/.月 ] ?(\d\d?)(?!\d)"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0|T?\d{6}Z?)?")
_SHORT_FIRST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{1,4})(?!\S)")
_ORDERS = "%d %m %Y", "%m %d %Y", "%y %m %d", "%d %m %y", "%m %d %y"
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_REMEDY = "Write the year first, as in 2019-04-02."


def parse_date(value: object) -> datetime.date | None:
    """The day that `value` names, or None if it is empty. An ambiguous spelling is an error."""
    text = "" if value is None else str(value).strip()
    return _parse(unicodedata.normalize("NFKC", text)) if text else None


class DateColumn:
    """A table's dates. 01/02/2019 has a meaning if the other rows leave only one order possible."""

    def __init__(self, read_column: Callable[[], Iterable[object]]) -> None:
        self._read_column = read_column

    def parse(self, value: object) -> datetime.date | None:
        if _three_numbers(value):
            readings = {_in_order(value, order) for order in self._possible_orders}
            if len(readings) == 1:
                return readings.pop()
        return parse_date(value)

    @cached_property
    def _possible_orders(self) -> list[str]:
        values = set(filter(_three_numbers, self._read_column()))
        return [order for order in _ORDERS if all(_in_order(value, order) for value in values)]


def _three_numbers(value: object) -> re.Match[str] | None:
    return _SHORT_FIRST.match(unicodedata.normalize("NFKC", str(value).strip()))


@lru_cache(maxsize=1 << 16)
def _in_order(value: object, order: str) -> datetime.date | None:
    numbers = match.groups() if (match := _three_numbers(value)) else ()
    try:
        return datetime.datetime.strptime(" ".join(numbers), order).date()
    except ValueError:
        return None


@lru_cache(maxsize=1 << 14)
def _parse(text: str) -> datetime.date:
    try:
        if match := _YEAR_FIRST.match(text):
            era, era_year, year, month, day = match.groups()
            year = year or _ERA_OFFSETS[era] + int(era_year.replace("元", "1"))
            return datetime.date(int(year), int(month), int(day))
        if match := _COMPACT.fullmatch(text):
            return datetime.date(*map(int, match.groups()))
        if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):  # A spreadsheet's day number, 1954 to 2091.
            return _EXCEL_EPOCH + datetime.timedelta(int(float(text)))
        return _parse_western(text)
    except (ValueError, OverflowError):
        raise UserError(f"{text[:40]!r} is not a date", remedy=_REMEDY) from None


def _parse_western(text: str) -> datetime.date:
    """Accept spellings such as `2 Apr 2019` when every way of reading them agrees."""
    from dateutil.parser import parse

    readings: set[datetime.date] = {
        parse(text, default=default, dayfirst=day_first, yearfirst=year_first, ignoretz=True).date()
        for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
        for day_first in (False, True)
        for year_first in (False, True)
    }
    if len(readings) > 1:
        raise UserError(f"the date {text[:40]!r} is ambiguous or incomplete", remedy=_REMEDY)
    return readings.pop()
