"""Spreadsheets and delimited text as rows of cells."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import Note, encoding_of, ignore, stream_lines
from corpus_builder.files.formats import is_workbook

_SPREADSHEET_ROW = re.compile(r'(?:(?:"(?:[^"]|"")*+"|(?!")[^\t]*+)\t)++')
HEADER_SEARCH_ROWS = 50
_HEAD_LINES = 4 * HEADER_SEARCH_ROWS

IsHeader = Callable[[list[str]], bool]
"""Judges a row by the `column_key` of each cell."""

Row = Sequence[object]
"""Text from delimited files; from workbooks also numbers and dates. An empty cell is ""."""


@dataclass(frozen=True)
class Table:
    name: str
    """The worksheet's name; empty for delimited text."""
    header_row: int
    header: Row
    rows: Iterator[tuple[int, Row]]
    """The non-empty rows below the header with their numbers, padded to the header's width."""


def read_tables(
    path: Path,
    is_header: IsHeader,
    encoding: str | None = None,
    warn: Note | None = None,
) -> Iterator[Table]:
    """Each table in a file: the rows under the first row whose `column_key`s pass `is_header`.

    A workbook gives at most one table per worksheet. For delimited text, the separator is the
    one under which a header appears.
    """
    if is_workbook(path):
        for name, rows in worksheets(path):
            if table := find_table(name, rows, is_header):
                yield table
        return
    encoding = encoding_of(path, encoding)
    csv.field_size_limit(1 << 30)
    head = list(islice(stream_lines(path, encoding, warn and ignore), _HEAD_LINES))
    found = {
        separator: table
        for separator in "\t,;|"
        if (table := find_table("", csv.reader(head, delimiter=separator), is_header))
    }
    if found:
        separator = min(found, key=lambda s: (found[s].header_row, -len(found[s].header)))
        table = found[separator]
        body = _delimited(path, separator, encoding, warn, skip=table.header_row)
        yield replace(table, rows=_body(enumerate(body, table.header_row + 1), len(table.header)))


def tab_separated_rows(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Row]]:
    """The non-empty rows, with their numbers, of a file that may have no header."""
    csv.field_size_limit(1 << 30)
    return _body(enumerate(_delimited(path, "\t", encoding_of(path, encoding)), 1), 0)


def cell_name(worksheet: str, row: int, column: int) -> str:
    """A cell as a spreadsheet names it, such as `Sheet1!C5`. Columns count from 0."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{worksheet}!{letters}{row}" if worksheet else f"{letters}{row}"


@lru_cache(maxsize=1 << 12)
def column_key(cell: object) -> str:
    """A column name without the differences of width, case and spacing that people introduce."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(cell)[:80]).lower()))


def cell_text(cell: object) -> str:
    """A cell as the text that its author typed: the number 1.0 was `1`."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def find_table(name: str, rows: Iterable[Row], is_header: IsHeader) -> Table | None:
    numbered = enumerate(rows, 1)
    for number, header in islice(numbered, HEADER_SEARCH_ROWS):
        if is_header([column_key(cell) for cell in header]):
            return Table(name, number, header, _body(numbered, len(header)))
    return None


def _body(rows: Iterator[tuple[int, Row]], width: int) -> Iterator[tuple[int, Row]]:
    for number, row in rows:
        if any(str(cell).strip("\x1a \t\u3000\xa0") for cell in row):
            yield number, [*row, *[""] * (width - len(row))]


def _delimited(
    path: Path, separator: str, encoding: str, warn: Note | None = None, skip: int = 0
) -> Iterator[Row]:
    """The rows after the first `skip`. A stray quote, which would swallow rows, is an error."""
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
        raise UserError(
            "a double quote opens a cell but does not close it",
            f"{path}:{number + 1}",
            'Put the whole cell in double quotes, and write each " inside it twice.',
        ) from None


def _quotes_are_text(lines: Iterable[str]) -> bool:
    """Scripts join cells with tabs and quote nothing, so each line with a quote is a whole row."""
    widths, widths_with_quotes, stray = set(), set(), False
    for line in lines:
        widths.add(width := line.count("\t"))
        if '"' in line and (width or max(widths)):
            widths_with_quotes.add(width)
            stray = stray or not _SPREADSHEET_ROW.fullmatch(line.rstrip("\r\n") + "\t")
    return stray and widths_with_quotes == {max(widths)}


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Every further line of the cell starts like a row: with an id, and then the other cells."""
    start = rf"(?a)[\w-]{{0,40}}\d[\w-]{{0,40}}{re.escape(separator)}(?!\d{{3}}\b)"
    lines = cell.split("\n")[1:]
    return all(line.count(separator) >= width - 1 and re.match(start, line) for line in lines)


def worksheets(path: Path) -> Iterator[tuple[str, Sequence[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                yield name, sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise UserError(f"not a readable workbook ({error})", path, "Save it again.") from None
