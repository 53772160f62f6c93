"""Delimited text, workbooks, JSON, Parquet and WikiExtractor's output as rows of cells.

What the columns mean is left to the caller.
"""

import csv
import html
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from more_itertools import split_before

from corpus_builder.errors import UserError
from corpus_builder.files import formats
from corpus_builder.files.decoding import Note, refusing_damage
from corpus_builder.files.formats import Format, InspectedFile, ignore, stream_lines
from corpus_builder.files.jsonl import read_json, read_jsonl

HEADER_SEARCH_ROWS = 50
BLANK = "\x1a \t\u3000\xa0"
"""The characters that a cell may hold and still be empty."""

csv.field_size_limit(formats.MOST_AT_ONCE)

_WRAPPER_DEPTH = 4
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|>$)')  # A title's quotes are not escaped.
_SPREADSHEET_ROW = re.compile(r'(?:(?:"(?:[^"]|"")*+"|(?!")[^\t]*+)\t)++')

IsHeader = Callable[[list[str]], bool]
"""A test of whether a row is the header, given the `column_key` of each cell."""

IsRecord = Callable[[dict[str, Any]], bool]
"""A test of whether a JSON object is a row, and not a wrapper around rows."""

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
    file = formats.inspect_file(path, encoding)
    if file.format is Format.WORKBOOK:
        found = (_find_table(sheet.name, sheet.rows, is_header) for sheet in _worksheets(path))
        yield from filter(None, found)
        return
    head = list(islice(stream_lines(path, file.encoding, warn and ignore), 4 * HEADER_SEARCH_ROWS))
    ranks = {}
    for separator in "\t,;|":
        if table := _find_table("", csv.reader(head, delimiter=separator), is_header):
            ranks[separator] = table.header_row, -len(table.header)
    rows = delimited_rows(file, min(ranks, key=ranks.__getitem__), warn) if ranks else ()
    if table := _find_table("", rows, is_header):
        yield table


def read_named_rows(
    file: InspectedFile, is_header: IsHeader, is_record: IsRecord, skip: Note, warn: Note | None
) -> Iterator[NamedRow]:
    """Yield every row of a table in any format. `skip` is told of worksheets that are left out.

    `is_header` finds the header, and `is_record` the records inside a JSON wrapper. Where there is
    none, one row comes with the names that the file does have, so that an error can list them.
    """
    path, file_format, encoding, _ = file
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
    elif file_format is Format.PARQUET:
        yield from _parquet_rows(path)
    elif file_format is Format.WIKI:
        yield from _wiki_rows(path, stream_lines(path, encoding, warn))
    elif file_format in formats.BINARY:
        raise UserError(f"a {file_format} is no table", path, "Give it as --source or --target.")
    elif table := next(read_tables(path, is_header, encoding, warn), None):
        yield from _table_rows(str(path), table)
    else:
        guesses = (read_tables(path, test, encoding, warn) for test in (_has_several_cells, any))
        for table in islice(chain(*guesses), 1):
            yield str(path), table.header_row, dict.fromkeys(map(cell_text, table.header))


def cell_name(worksheet: str, row: int, column: int) -> str:
    """Return a cell's name in a spreadsheet, such as `Sheet1!C5`. Columns count from 0."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    cell: str = xl_rowcol_to_cell(row - 1, column)
    return f"{worksheet}!{cell}" if worksheet else cell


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
    """Return the table under the first of the top rows that is a header, if there is one."""
    numbered = enumerate(rows, 1)
    for number, header in islice(numbered, HEADER_SEARCH_ROWS):
        if is_header([column_key(cell) for cell in header]):
            return Table(name, number, header, filled_rows(numbered, len(header)))
    return None


def filled_rows(rows: Iterator[tuple[int, Row]], width: int = 0) -> Iterator[tuple[int, Row]]:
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


def delimited_rows(file: InspectedFile, separator: str, warn: Note | None = None) -> Iterator[Row]:
    """Yield every row of a text file. Refuse a stray quote that would swallow rows."""
    lines, number = stream_lines(file.path, file.encoding, warn), 0
    if separator == "\t" and _quotes_are_text(stream_lines(file.path, file.encoding, ignore)):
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
        raise UserError(problem, f"{file.path}:{number + 1}", remedy) from None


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


class _Worksheet(NamedTuple):
    """One worksheet of a workbook."""

    name: str
    rows: list[list[Any]]
    is_hidden: bool
    merged: list[tuple[tuple[int, int], tuple[int, int]]]
    """The row and column, counted from 0, at which each merged cell starts and ends."""


def _worksheets(path: Path) -> Iterator[_Worksheet]:
    """Yield each worksheet, hidden or not."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:  # An .xls is no zip file.
        size = max((part.file_size for part in archive.infolist()), default=0)
        formats.check_size(size // 3, formats.MOST_AT_ONCE, path)  # Three bytes to a character.
    knows_merges = path.suffix.lower() != ".ods"
    with refusing_damage(path, "workbook"), CalamineWorkbook.from_path(path) as workbook:
        for about in workbook.sheets_metadata:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=knows_merges)
            merged = sheet.merged_cell_ranges if knows_merges else []
            is_hidden = about.visible != SheetVisibleEnum.Visible
            yield _Worksheet(about.name, sheet.to_python(skip_empty_area=False), is_hidden, merged)


def _workbook_rows(path: Path, is_header: IsHeader, skip: Note) -> Iterator[NamedRow]:
    """Yield the rows of every visible worksheet but those with neither the header nor sentences.

    A cell that is merged over several rows counts in each of them.
    """
    sheets = {f"{path}[{sheet.name}]": sheet for sheet in _worksheets(path)}
    any_fits = any(_find_table("", sheet.rows, is_header) for sheet in sheets.values())
    for origin, (name, rows, is_hidden, merged) in sheets.items():
        if is_hidden:
            skip(f"skipped {origin}: this worksheet is hidden")
        elif table := _find_table(name, rows, is_header):
            for (top, column), (bottom, _) in merged:
                if top >= table.header_row and column < len(table.header):
                    for row in rows[top + 1 : bottom + 1]:
                        row[column] = rows[top][column]
            yield from _table_rows(origin, table)
        elif rows and (not any_fits or any(map(_holds_sentences, rows))):
            header = next(filter(_has_several_cells, rows), rows[0])
            yield origin, 1, dict.fromkeys(map(cell_text, header))
        elif rows:
            skip(f"skipped {origin}: this worksheet has no table of texts")


def _holds_sentences(row: Row) -> bool:
    return _has_several_cells(row) and any(re.search("[。．]|\\.$", str(cell)) for cell in row)


# Research sets


def _parquet_rows(path: Path) -> Iterator[NamedRow]:
    """Yield the rows of a Parquet file, a few at a time, with the values that JSON would give."""
    from pyarrow.parquet import ParquetFile

    with refusing_damage(path, Format.PARQUET), ParquetFile(path) as file:
        rows = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(256))
        for number, cells in enumerate(rows, 1):
            yield str(path), number, orjson.loads(orjson.dumps(cells, default=str))


def _wiki_rows(path: Path, lines: Iterator[str]) -> Iterator[NamedRow]:
    """Yield the attributes and text of each `<doc>`, whose first line repeats the title."""
    numbered = dropwhile(lambda entry: not entry[1].strip(), enumerate(lines, 1))
    for (number, tag), *rest in split_before(numbered, lambda entry: entry[1].startswith("<doc ")):
        text, end, _ = "".join(line for _, line in rest).rpartition("</doc>")
        if not end:
            raise UserError("not a whole <doc>", f"{path}:{number}", "Extract the file again.")
        cells = {key: html.unescape(value) for key, value in _ATTRIBUTE.findall(tag.strip())}
        first, _, body = text.partition("\n")
        has_title = html.unescape(first.strip()) == cells.get("title")
        yield str(path), number, cells | {"text": body if has_title else text}


# JSON


def _object_row(origin: str, line: int, cells: object) -> NamedRow:
    if not isinstance(cells, dict):
        raise UserError("not a JSON object", f"{origin}:{line}", "Give one {…} object to a row.")
    return origin, line, cells


def _unwrap(value: Any, is_record: IsRecord, depth: int = 0) -> list[Any]:
    """Return the records inside a JSON value and the items beside them, or [] if it has none."""
    if depth > _WRAPPER_DEPTH or not isinstance(value, list | dict):
        return []
    if isinstance(value, list):
        found = [_unwrap(item, is_record, depth + 1) for item in value]
        kept = (records or [item] for records, item in zip(found, value, strict=True))
        return [record for records in kept for record in records] if any(found) else []
    if is_record(value):
        return [value]
    if len(value) > 1 and all(isinstance(v, dict) and is_record(v) for v in value.values()):
        return [{**item, "key": key} for key, item in value.items()]  # Records keyed by id.
    return [record for item in value.values() for record in _unwrap(item, is_record, depth + 1)]
