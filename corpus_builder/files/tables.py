"""Spreadsheets and delimited text as rows of cells."""

import csv
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import open_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
HEADER_SEARCH_ROWS = 50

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
    path: Path, is_header: Callable[[list[str]], bool], strict: bool = False
) -> Iterator[Table]:
    """Each table in a file: the rows under the first row whose `column_key`s pass `is_header`.

    A workbook gives at most one table per worksheet. For delimited text, the separator is the
    one under which a header appears. `strict` refuses a stray double quote, which would swallow
    the rows after it.
    """
    if is_workbook(path):
        for name, rows in _worksheets(path):
            if table := _find_table(name, rows, is_header):
                yield table
        return
    for separator in "\t,;|":
        if table := _find_table("", _delimited(path, separator), is_header):
            if strict:
                rows = enumerate(_delimited(path, separator, strict_after=table.header_row), 1)
                body = _body(islice(rows, table.header_row, None), len(table.header))
                table = replace(table, rows=body)
            yield table
            return


def is_workbook(path: Path) -> bool:
    """By name or, since outputs can be given any name, by the signature of a zip file."""
    with path.open("rb") as file:
        return path.suffix.lower() in WORKBOOK_SUFFIXES or file.read(4) == b"PK\x03\x04"


def cell_name(worksheet: str, row: int, column: int) -> str:
    """A cell as a spreadsheet names it, such as `Sheet1!C5`. Columns count from 0."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{worksheet}!{letters}{row}" if worksheet else f"{letters}{row}"


def column_key(cell: object) -> str:
    """A column name without the differences of width, case and spacing that people introduce."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(cell)[:80]).lower()))


def cell_text(cell: object) -> str:
    """A cell as the text that its author typed: the number 1.0 was `1`."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def _find_table(
    name: str, rows: Iterable[Row], is_header: Callable[[list[str]], bool]
) -> Table | None:
    numbered = enumerate(rows, 1)
    for number, header in islice(numbered, HEADER_SEARCH_ROWS):
        if is_header([column_key(cell) for cell in header]):
            return Table(name, number, header, _body(numbered, len(header)))
    return None


def _body(rows: Iterator[tuple[int, Row]], width: int) -> Iterator[tuple[int, Row]]:
    for number, row in rows:
        if any(str(cell).strip("\x1a \t\u3000\xa0") for cell in row):
            yield number, [*row, *[""] * (width - len(row))]


def _delimited(path: Path, separator: str, strict_after: int | None = None) -> Iterator[Row]:
    csv.field_size_limit(1 << 30)
    with open_text(path, newline="") as file:
        yield from islice(csv.reader(file, delimiter=separator), strict_after)
        number = strict_after or 0
        try:
            for row in csv.reader(file, delimiter=separator, strict=True):
                number += 1
                yield row
        except csv.Error:
            raise UserError(
                "a double quote opens a cell but does not close it",
                f"{path}:{number + 1}",
                'Put the whole cell in double quotes, and write each " inside it twice.',
            ) from None


def _worksheets(path: Path) -> Iterator[tuple[str, Iterable[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                yield name, sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise UserError(f"not a readable workbook ({error})", path, "Save it again.") from None
