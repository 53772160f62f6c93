"""The user's articles, one to a row of JSON, JSON Lines, delimited text or a workbook."""

import datetime
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from corpus_builder.articles.columns import (
    ARTICLE_NAMES,
    URL_NAMES,
    Names,
    chosen_columns,
    id_of,
    match_columns,
    missing_column,
    other_columns,
    text_of,
    with_choices,
)
from corpus_builder.articles.duplicates import id_from_text
from corpus_builder.errors import UserError
from corpus_builder.files.dates import DateColumn, is_spelled_as_date, parse_instant
from corpus_builder.files.decoding import Note, ignore
from corpus_builder.files.folders import name_of
from corpus_builder.files.formats import Format, is_named_like_a_table
from corpus_builder.files.rows import NamedRow, read_rows
from corpus_builder.files.tables import IsHeader, column_key
from corpus_builder.records import Article
from corpus_builder.settings import Settings

_SAMPLE_ROWS = 200
_RECORD_KEYS = ("id", "date", "title", "text", "sentences")
_PUBLICATION = "date|time|publi|post|掲載|発行|公開|配信|投稿|日付|日時"


class ArticleRow(NamedTuple):
    """An article as the user wrote it, and where."""

    origin: str
    line: int
    article: Article
    made: datetime.datetime | None = None
    """When this copy was crawled or, if that is unknown, published."""

    @property
    def place(self) -> str:
        return f"{self.origin}:{self.line}"

    @property
    def newness(self) -> float:
        return self.made.timestamp() if self.made else -math.inf


def header_test(path: Path, file_format: Format, settings: Settings) -> IsHeader:
    """A word such as 本文 alone on a line is a header only where the file must be a table."""
    names = _names(settings.column)
    is_table = file_format is not Format.TEXT or is_named_like_a_table(path)
    others = {*names["id"], *names["date"], *names["title"]}

    def is_header(keys: list[str]) -> bool:
        has_text = any(key in names["text"] for key in keys)
        return has_text and (is_table or not others.isdisjoint(keys))

    return is_header


def read_article_rows(
    path: Path, file_format: Format, encoding: str | None, settings: Settings, note: Note
) -> Iterator[ArticleRow]:
    read = partial(read_rows, path, file_format, header_test(path, file_format, settings), encoding)
    for origin, rows in groupby(read(note, note), lambda row: row.origin):
        sample = list(islice(rows, _SAMPLE_ROWS))
        try:
            column = _complete_choices(sample, settings.column, note)
        except UserError as error:
            raise error.at(origin) from None
        alone = len(sample) == 1 and path.suffix.lower() == ".json"
        dates = DateColumn(partial(_dates, read, column))
        for row in chain(sample, rows):
            try:
                yield _article_row(row, column, dates, name_of(path) if alone else "", settings)
            except UserError as error:
                raise error.at(row.place) from None


@lru_cache(maxsize=16)
def _names(column: tuple[str, ...]) -> Names:
    return with_choices(ARTICLE_NAMES, column)


@lru_cache(maxsize=1 << 10)
def _columns(column: tuple[str, ...], header: tuple[str, ...]) -> dict[str, str]:
    return match_columns(_names(column), header)


def _dates(read: Callable[..., Iterator[NamedRow]], column: tuple[str, ...]) -> Iterator[object]:
    for row in read(ignore, ignore):
        yield row.cells.get(_columns(column, tuple(row.cells)).get("date", "\0"))


def _complete_choices(
    sample: Sequence[NamedRow], column: tuple[str, ...], note: Note
) -> tuple[str, ...]:
    """The `column` setting for one table, with its dates' column if that has an unusual name."""
    origin, header = sample[0].origin, [*{name: None for row in sample for name in row.cells}]
    columns, keys = _columns(column, tuple(header)), set(map(column_key, header))
    for field in ARTICLE_NAMES:
        chosen = chosen_columns(column, field)
        if chosen and all(chosen) and keys.isdisjoint(map(column_key, chosen)):
            error = missing_column(field, header, " or ".join(chosen))
            if field not in columns:
                raise error
            note(f"took the {field} from {columns[field]} in {origin}: {error.problem}")
    if "text" not in columns:
        raise missing_column("text", header)
    if "date" in columns or not _names(column)["date"]:
        return column
    dated = [name for name in header if name not in columns.values() and _holds_dates(sample, name)]
    if len(dated) == 1 and re.search(_PUBLICATION, column_key(dated[0])):
        note(f"took the dates from {dated[0]} in {origin}")
        return (*column, f"date={dated[0]}")
    if dated:
        raise UserError(
            f"no column is called date, but dates fill {' and '.join(dated)}",
            remedy=f"Pass --column date={dated[0]}, or --column date= to read no dates.",
        )
    if "crawled" in columns:
        note(f"took no dates from {origin}: {columns['crawled']} is not a date of publication")
    return column


def _holds_dates(sample: Sequence[NamedRow], name: str) -> bool:
    values = [value for row in sample if (value := row.cells.get(name)) not in ("", None)]
    timed = re.search(f"{_PUBLICATION}|_at$", name.lower())
    dates = sum(
        is_spelled_as_date(value) or bool(timed and re.fullmatch(r"1\d{9,12}(\.\d+)?", str(value)))
        for value in values
    )
    return dates > 0.8 * len(values)


def _article_row(
    row: NamedRow, column: tuple[str, ...], dates: DateColumn, file_id: str, settings: Settings
) -> ArticleRow:
    columns = _columns(column, tuple(row.cells))
    fields: dict[str, Any] = {field: row.cells[name] for field, name in columns.items()}
    title, text = (text_of(fields.get(field), field) for field in ("title", "text"))
    if "text" not in fields and "。" in str(row.cells):  # Without one, the scraper found no body.
        raise missing_column("text", row.cells)
    if not text.strip():
        return ArticleRow(row.origin, row.line, Article("", None, title, ""))
    made = dates.parse(fields.get("date"))
    date = made and made.date()
    if "id" not in fields:
        id_ = file_id or id_from_text(f"{date}{title}{text}")
    elif not (id_ := id_of(fields["id"], date)):
        raise UserError("the article has no id", remedy="Give it one, or pass --column id=NAME.")
    used = {
        name
        for field, name in columns.items()
        if field != "crawled" and column_key(name) not in URL_NAMES.split()
    }
    if settings.keep_newest:
        made = parse_instant(fields.get("crawled")) or made
    extra = other_columns(row.cells, used, _RECORD_KEYS)
    for name in [name for name in extra if column_key(name) == "sourceid"]:
        extra["source_id"] = id_of(extra.pop(name))
    return ArticleRow(row.origin, row.line, Article(id_, date, title, text, extra), made)
