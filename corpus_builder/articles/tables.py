"""The user's own articles, as JSON, JSON Lines, delimited text or a workbook."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.dates import DateColumn
from corpus_builder.files.jsonl import read_json, read_jsonl
from corpus_builder.files.tables import cell_text, column_key, read_tables
from corpus_builder.records import Article

# The names that each column goes by, best first.
_NAMES = {
    "id": ("id", "articleid", "docid", "記事id", "記事番号", "番号"),
    "date": ("date", "published", "publishedat", "pubdate", "日付", "掲載日", "発行日", "公開日"),
    "title": ("title", "headline", "タイトル", "見出し", "題名"),
    "text": ("text", "body", "content", "本文", "テキスト"),
}
_PlacedFields = tuple[str, int, dict[str, object]]
_REMEDY = "Each article needs an id and a text, and may have a date and a title."


@dataclass(frozen=True, slots=True)
class ArticleRow:
    """An article as the user wrote it, and where."""

    origin: str
    line: int
    article: Article


def has_article_columns(keys: Iterable[str]) -> bool:
    keys = set(keys)
    return not keys.isdisjoint(_NAMES["id"]) and not keys.isdisjoint(_NAMES["text"])


def read_jsonl_rows(path: Path) -> Iterator[ArticleRow]:
    return _rows(_jsonl_fields, path)


def read_array_rows(path: Path) -> Iterator[ArticleRow]:
    return _rows(_array_fields, path)


def read_table_rows(path: Path) -> Iterator[ArticleRow]:
    return _rows(_table_fields, path)


def _rows(read: Callable[[Path], Iterator[_PlacedFields]], path: Path) -> Iterator[ArticleRow]:
    dates = DateColumn(lambda: (fields.get("date") for _, _, fields in read(path)))
    for origin, line, fields in read(path):
        try:
            yield ArticleRow(origin, line, _article(fields, dates))
        except UserError as error:
            raise error.at(f"{origin}:{line}") from None


def _jsonl_fields(path: Path) -> Iterator[_PlacedFields]:
    for line, record in read_jsonl(path):
        yield str(path), line, _fields(map(column_key, record), record.values())


def _array_fields(path: Path) -> Iterator[_PlacedFields]:
    origin = f"{path}[item]"
    for number, record in enumerate(read_json(path), 1):
        if not isinstance(record, dict):
            raise UserError("not a JSON object", f"{origin}:{number}", _REMEDY)
        yield origin, number, _fields(map(column_key, record), record.values())


def _table_fields(path: Path) -> Iterator[_PlacedFields]:
    for table in read_tables(path, has_article_columns, None):
        origin = f"{path}[{table.name}]" if table.name else str(path)
        keys = [column_key(cell) for cell in table.header]
        for field, names in _NAMES.items():
            if any(keys.count(name) > 1 for name in names):
                place = f"{origin}:{table.header_row}"
                raise UserError(f"two columns are called {field}", place, "Rename one of them.")
        for line, cells in table.rows:
            if not table.name and any(str(cell).strip() for cell in cells[len(keys) :]):
                raise UserError(
                    "the row has more cells than the header",
                    f"{origin}:{line}",
                    "Put double quotes around text that contains the separator.",
                )
            if cells != table.header:  # Files joined end to end repeat their header.
                yield origin, line, _fields(keys, cells)


def _fields(keys: Iterable[str], values: Iterable[object]) -> dict[str, object]:
    given = dict(zip(keys, values, strict=False))
    return {
        field: given[name]
        for field, names in _NAMES.items()
        for name in reversed(names)
        if name in given
    }


def _article(fields: dict[str, object], dates: DateColumn) -> Article:
    if "text" not in fields:
        raise UserError("the article has no text", remedy=_REMEDY)
    for name, value in fields.items():
        if isinstance(value, list | dict):
            raise UserError(f"the {name} is not a string", remedy="Join paragraphs with \\n.")
    id_, title, text = (cell_text(fields.get(name)).strip() for name in ("id", "title", "text"))
    if text and not id_:
        raise UserError("the article has no id", remedy=_REMEDY)
    date = dates.parse(fields.get("date")) if text else None
    return Article(_restore_zeros(id_, date), date, title, text)


def _restore_zeros(id_: str, date: datetime.date | None) -> str:
    """Spreadsheets drop the zeros that start a disc number of 2000 to 2009; its date shows them."""
    padded = id_.zfill(9)
    return padded if date and id_.isdigit() and padded.startswith(f"{date:%y%m%d}") else id_
