"""Tables of any format as rows of named cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import Note
from corpus_builder.files.formats import Format
from corpus_builder.files.jsonl import read_json, read_jsonl
from corpus_builder.files.tables import (
    IsHeader,
    Row,
    Table,
    cell_text,
    column_key,
    find_table,
    read_tables,
    worksheets,
)

_WRAPPER_DEPTH = 4


class NamedRow(NamedTuple):
    origin: str
    """The file, with the worksheet if it has them."""
    line: int
    cells: dict[str, Any]

    @property
    def place(self) -> str:
        return f"{self.origin}:{self.line}"


def read_rows(
    path: Path,
    file_format: Format,
    is_header: IsHeader,
    encoding: str | None,
    note: Note,
    warn: Note | None = None,
) -> Iterator[NamedRow]:
    """Every row of a file. `is_header` finds the header, or the records inside a JSON wrapper.

    Where it finds none, a row comes with the names that the file does have, so that the caller's
    refusal can list them.
    """
    is_record = lru_cache(1 << 10)(lambda names: is_header(list(map(column_key, names))))
    if file_format is Format.JSON_LINES:
        for line, record in read_jsonl(path, encoding, warn):
            for cells in _unwrap(record, is_record) or [record]:
                yield _object_row(str(path), line, cells)
    elif file_format is Format.JSON:
        value = read_json(path, encoding, warn)
        items = _unwrap(value, is_record) or (value if isinstance(value, list) else [value])
        for number, cells in enumerate(items, 1):
            yield _object_row(f"{path}[item]", number, cells)
    elif file_format is Format.WORKBOOK:
        yield from _workbook_rows(path, is_header, note)
    elif table := next(read_tables(path, is_header, encoding, warn), None):
        yield from _table_rows(str(path), table)
    else:
        tables = chain(*(read_tables(path, t, encoding, warn) for t in (_has_several_cells, any)))
        for table in islice(tables, 1):
            yield NamedRow(str(path), table.header_row, dict.fromkeys(map(cell_text, table.header)))


def _has_several_cells(keys: Iterable[object]) -> bool:
    return sum(key != "" for key in keys) > 1


def _object_row(origin: str, line: int, cells: object) -> NamedRow:
    if not isinstance(cells, dict):
        raise UserError("not a JSON object", f"{origin}:{line}", "Give one {…} object to a row.")
    return NamedRow(origin, line, cells)


def _unwrap(value: Any, is_record: Callable[[tuple[str, ...]], bool], depth: int = 0) -> list[Any]:
    """The records in a JSON value, with the items beside them. Empty if it holds none."""
    if depth > _WRAPPER_DEPTH or not isinstance(value, list | dict):
        return []
    if isinstance(value, list):
        found = [_unwrap(item, is_record, depth + 1) for item in value]
        kept = (records or [item] for records, item in zip(found, value, strict=True))
        return [record for records in kept for record in records] if any(found) else []
    if is_record(tuple(key for key, item in value.items() if not _lists_objects(item))):
        return [value]
    if len(value) > 1 and all(isinstance(v, dict) and is_record(tuple(v)) for v in value.values()):
        return [{**item, "key": key} for key, item in value.items()]
    return [record for item in value.values() for record in _unwrap(item, is_record, depth + 1)]


def _lists_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _workbook_rows(path: Path, is_header: IsHeader, note: Note) -> Iterator[NamedRow]:
    """A worksheet without the header is skipped only if it has no table of sentences."""
    sheets = [(name, rows, find_table(name, rows, is_header)) for name, rows in worksheets(path)]
    none_fits = not any(table for _, _, table in sheets)
    for name, rows, table in sheets:
        if table:
            yield from _table_rows(f"{path}[{name}]", table)
        elif rows and (none_fits or any(map(_holds_sentences, rows))):
            header = next(filter(_has_several_cells, rows), rows[0])
            yield NamedRow(f"{path}[{name}]", 1, dict.fromkeys(map(cell_text, header)))
        elif rows:
            note(f"skipped {path}[{name}]: this worksheet has no table of texts")


def _holds_sentences(row: Row) -> bool:
    return _has_several_cells(row) and any(re.search("[。．]|\\.$", str(cell)) for cell in row)


def _table_rows(origin: str, table: Table) -> Iterator[NamedRow]:
    names = [cell_text(cell).strip() for cell in table.header]
    for index, name in enumerate(names):
        if name and name in names[:index]:
            names[index] = name + "_" * index  # Its key stays the same, so a clash still shows.
    for line, cells in table.rows:
        if not table.name and any(str(cell).strip() for cell in cells[len(names) :]):
            raise UserError(
                "the row has more cells than the header",
                f"{origin}:{line}",
                "Put double quotes around text that contains the separator.",
            )
        # Files joined end to end repeat their header.
        if [str(cells[0]).removeprefix("\ufeff"), *cells[1:]] != table.header:
            yield NamedRow(origin, line, dict(zip(names, cells, strict=False)))
