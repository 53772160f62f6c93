"""Delimited text, workbooks and JSON as rows of cells, whatever the columns mean."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import Note, encoding_of
from corpus_builder.files.formats import Format, InspectedFile, ignore, is_workbook, stream_lines
from corpus_builder.files.jsonl import read_json, read_jsonl

HEADER_SEARCH_ROWS = 50
BLANK = "\x1a \t\u3000\xa0"
"""The characters that a cell may hold and still be empty."""

_WRAPPER_DEPTH = 4
_SPREADSHEET_ROW = re.compile(r'(?:(?:"(?:[^"]|"")*+"|(?!")[^\t]*+)\t)++')

IsHeader = Callable[[list[str]], bool]
"""A test of whether a row is the header, given the `column_key` of each cell."""

Row = Sequence[object]
"""Cells: text, and from workbooks also numbers and dates. An empty cell is ""."""

NamedRow = tuple[str, int, dict[str, Any]]
"""A row's file with any worksheet, the row's number, and its cells by column name."""


class Table(NamedTuple):
    """The rows under a header, in one worksheet or one file of delimited text."""

    name: str
    """The worksheet's name, which is empty for delimited text."""
    header_row: int
    header: Row
    rows: Iterator[tuple[int, Row]]
    """The non-empty rows with their numbers, padded to the header's width."""


def read_tables(
    path: Path, is_header: IsHeader, encoding: str | None = None, warn: Note | None = None
) -> Iterator[Table]:
    """Yield each table of a workbook or of delimited text that has a header.

    A workbook gives at most one table per worksheet. In delimited text, the separator is the one
    under which a header appears.
    """
    encoding = encoding_of(path, encoding)
    if is_workbook(path):
        yield from filter(None, (_find_table(*sheet, is_header) for sheet in _worksheets(path)))
        return
    csv.field_size_limit(1 << 30)
    head = list(islice(stream_lines(path, encoding, warn and ignore), 4 * HEADER_SEARCH_ROWS))
    found = {
        separator: table
        for separator in "\t,;|"
        if (table := _find_table("", csv.reader(head, delimiter=separator), is_header))
    }
    if found:
        separator = min(found, key=lambda mark: (found[mark].header_row, -len(found[mark].header)))
        table = found[separator]
        body = _delimited(path, separator, encoding, warn, skip=table.header_row)
        yield table._replace(rows=_body(enumerate(body, table.header_row + 1), len(table.header)))


def tab_separated_rows(path: Path, encoding: str) -> Iterator[tuple[int, Row]]:
    """Yield the non-empty rows, with their numbers, of a file that has no header."""
    csv.field_size_limit(1 << 30)
    return _body(enumerate(_delimited(path, "\t", encoding), 1), 0)


def read_named_rows(
    file: InspectedFile, is_header: IsHeader, skip: Note = ignore, warn: Note | None = None
) -> Iterator[NamedRow]:
    """Yield every row of a table in any format. `skip` is told of worksheets that are left out.

    `is_header` finds the header, or the records inside a JSON wrapper. Where it finds none, one
    row comes with the names that the file does have, so that the caller's error can list them.
    """
    path, file_format, encoding, _ = file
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
        yield from _workbook_rows(path, is_header, skip)
    elif table := next(read_tables(path, is_header, encoding, warn), None):
        yield from _table_rows(str(path), table)
    else:
        guesses = (read_tables(path, test, encoding, warn) for test in (_has_several_cells, any))
        for table in islice(chain(*guesses), 1):
            yield str(path), table.header_row, dict.fromkeys(map(cell_text, table.header))


def cell_name(worksheet: str, row: int, column: int) -> str:
    """Return a cell's name in a spreadsheet, such as `Sheet1!C5`. Columns count from 0."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{worksheet}!{letters}{row}" if worksheet else f"{letters}{row}"


@lru_cache(maxsize=1 << 12)
def column_key(cell: object) -> str:
    """Return a column's name without differences of width, case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(cell)[:80]).lower()))


def cell_text(cell: object) -> str:
    """Return a cell as the text that its author typed. The number 1.0 was typed as `1`."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def _find_table(name: str, rows: Iterable[Row], is_header: IsHeader) -> Table | None:
    """Return the table under the first of the top rows that is a header."""
    numbered = enumerate(rows, 1)
    for number, header in islice(numbered, HEADER_SEARCH_ROWS):
        if is_header([column_key(cell) for cell in header]):
            return Table(name, number, header, _body(numbered, len(header)))
    return None


def _body(rows: Iterator[tuple[int, Row]], width: int) -> Iterator[tuple[int, Row]]:
    """Yield the numbered rows that are not empty, padded to `width`."""
    for number, row in rows:
        if any(str(cell).strip(BLANK) for cell in row):
            yield number, [*row, *[""] * (width - len(row))]


def _table_rows(origin: str, table: Table) -> Iterator[NamedRow]:
    """Name each cell of a table after its column."""
    names = [cell_text(cell).strip() for cell in table.header]
    for index, name in enumerate(names):
        if name and name in names[:index]:
            names[index] = name + "_" * index  # Its key stays the same, so a clash still shows.
    for line, cells in table.rows:
        if not table.name and any(str(cell).strip() for cell in cells[len(names) :]):
            remedy = "Put double quotes around text that contains the separator."
            raise UserError("the row has more cells than the header", f"{origin}:{line}", remedy)
        # Files that were joined end to end repeat their header.
        if [str(cells[0]).removeprefix("\ufeff"), *cells[1:]] != table.header:
            yield origin, line, dict(zip(names, cells, strict=False))


def _has_several_cells(cells: Iterable[object]) -> bool:
    return sum(cell != "" for cell in cells) > 1


# Delimited text


def _delimited(
    path: Path, separator: str, encoding: str, warn: Note | None = None, skip: int = 0
) -> Iterator[Row]:
    """Yield the rows after the first `skip`. Refuse a stray quote that would swallow rows."""
    lines = stream_lines(path, encoding, warn)
    number = sum(1 for _ in islice(csv.reader(lines, delimiter=separator), skip))
    if separator == "\t" and _quotes_are_text(stream_lines(path, encoding, ignore)):
        yield from csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
        return
    try:
        for row in csv.reader(lines, delimiter=separator, strict=True):
            if any(_holds_rows(cell, separator, len(row)) for cell in row if "\n" in cell):
                raise csv.Error
            number += 1
            yield row
    except csv.Error:
        problem = "a double quote opens a cell but does not close it"
        remedy = 'Put the whole cell in double quotes, and write each " inside it twice.'
        raise UserError(problem, f"{path}:{number + 1}", remedy) from None


def _quotes_are_text(lines: Iterable[str]) -> bool:
    """Tell whether a script joined these cells with tabs and quoted nothing.

    Each line with a quote is then a whole row, and some quote is not as a spreadsheet writes it.
    """
    widths, widths_with_quotes, stray = set(), set(), False
    for line in lines:
        widths.add(width := line.count("\t"))
        if '"' in line and (width or max(widths)):
            widths_with_quotes.add(width)
            stray = stray or not _SPREADSHEET_ROW.fullmatch(line.rstrip("\r\n") + "\t")
    return stray and widths_with_quotes == {max(widths)}


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Tell whether each further line of a cell looks like a row: an id, then the other cells."""
    start = rf"(?a)[\w-]{{0,40}}\d[\w-]{{0,40}}{re.escape(separator)}(?!\d{{3}}\b)"
    lines = cell.split("\n")[1:]
    return all(line.count(separator) >= width - 1 and re.match(start, line) for line in lines)


# Workbooks


def _worksheets(path: Path) -> Iterator[tuple[str, Sequence[Row]]]:
    """Yield the name and the rows of each worksheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                yield name, sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise UserError(f"not a readable workbook ({error})", path, "Save it again.") from None


def _workbook_rows(path: Path, is_header: IsHeader, skip: Note) -> Iterator[NamedRow]:
    """Yield the rows of every worksheet but those with neither the header nor sentences."""
    sheets = [(name, rows, _find_table(name, rows, is_header)) for name, rows in _worksheets(path)]
    none_fits = not any(table for _, _, table in sheets)
    for name, rows, table in sheets:
        if table:
            yield from _table_rows(f"{path}[{name}]", table)
        elif rows and (none_fits or any(map(_holds_sentences, rows))):
            header = next(filter(_has_several_cells, rows), rows[0])
            yield f"{path}[{name}]", 1, dict.fromkeys(map(cell_text, header))
        elif rows:
            skip(f"skipped {path}[{name}]: this worksheet has no table of texts")


def _holds_sentences(row: Row) -> bool:
    return _has_several_cells(row) and any(re.search("[。．]|\\.$", str(cell)) for cell in row)


# JSON


def _object_row(origin: str, line: int, cells: object) -> NamedRow:
    if not isinstance(cells, dict):
        raise UserError("not a JSON object", f"{origin}:{line}", "Give one {…} object to a row.")
    return origin, line, cells


def _unwrap(value: Any, is_record: Callable[[tuple[str, ...]], bool], depth: int = 0) -> list[Any]:
    """Return the records inside a JSON value and the items beside them, or [] if it has none."""
    if depth > _WRAPPER_DEPTH or not isinstance(value, list | dict):
        return []
    if isinstance(value, list):
        found = [_unwrap(item, is_record, depth + 1) for item in value]
        kept = (records or [item] for records, item in zip(found, value, strict=True))
        return [record for records in kept for record in records] if any(found) else []
    if is_record(tuple(key for key, item in value.items() if not _lists_objects(item))):
        return [value]
    if len(value) > 1 and all(isinstance(v, dict) and is_record(tuple(v)) for v in value.values()):
        return [{**item, "key": key} for key, item in value.items()]  # Records keyed by id.
    return [record for item in value.values() for record in _unwrap(item, is_record, depth + 1)]


def _lists_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
