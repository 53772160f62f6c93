"""Find the rows of a sheet, wherever its tables lie, and gather them by pair."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

from corpus_builder.annotations.sheets.cells import restored, sentence_number
from corpus_builder.annotations.sheets.layout import HEADERS, LABELS, NUMBER_COLUMN, Column
from corpus_builder.errors import UserError
from corpus_builder.files.tables import Table, cell_name, cell_text, column_key, read_tables
from corpus_builder.records import SIDES, Side

Layout = dict[Column, int]

_SOURCE_COLUMNS = (Column.LABEL, Column.TARGETS, Column.SOURCE_NUMBER, Column.SOURCE)
_TARGET_COLUMNS = (Column.TARGET_NUMBER, Column.TARGET)
_AS_TARGET = {Column.SOURCE_NUMBER: Column.TARGET_NUMBER, Column.SOURCE: Column.TARGET}
LAYOUT_REMEDY = (
    "A sheet has the columns ラベル, 対応ID, 文ID and 文, and 文ID and 文 again for the target."
)


@dataclass(frozen=True, slots=True)
class Line:
    """A row of a sheet, with the position of each column in the header above it."""

    worksheet: str
    row: int
    layout: Layout
    texts: defaultdict[Column, str]
    """The text in each column, which is empty if the table lacks that column."""

    def place(self, column: Column) -> str:
        """Return the name of the cell in a column, such as `Sheet1!C5`."""
        return cell_name(self.worksheet, self.row, self.layout.get(column, 0))


class Faults(dict[tuple[str, int, int], str]):
    """What is wrong with cells, by their positions, collected so that one message lists all."""

    def add(self, line: Line, column: Column, problem: str) -> None:
        """Note what is wrong with a cell. Only the first problem of each cell is kept."""
        value = line.texts[column]
        subject = f"{column} {value[:30]!r}" if value else column
        position = line.worksheet, line.row, line.layout.get(column, 0)
        self.setdefault(position, f"  {line.place(column)}: {subject} {problem}")

    def report(self, path: Path) -> None:
        """Raise one error that lists the faulty cells, if there are any."""
        if self:
            heading = f"{len(self):,} faulty cell{'s' * (len(self) > 1)}"
            listing = [message for _, message in sorted(self.items())]
            raise UserError("\n".join([heading, *listing]), path, "Correct the sheet and save it.")


Numbered = list[tuple[int | None, Line]]
"""The rows of one side with their sentence numbers; None where a number is faulty."""


PairRows = dict[Side, Numbered]
"""The rows of one pair, by side."""


def gather_rows(
    path: Path, encoding: str | None, faults: Faults
) -> list[tuple[str, PairRows]] | None:
    """Return each pair's id and rows, or None if the file holds nothing like an annotation table.

    The id is empty if the sheet has none.
    """
    pairs = defaultdict[str, PairRows](lambda: {"source": [], "target": []})
    tables = list(read_tables(path, _is_header, encoding))
    for table in tables:
        name = ""
        for line in _lines(table, path):
            name = line.texts[Column.PAIR] or name  # People write it once, or merge its cells.
            for side, columns in zip(SIDES, (_SOURCE_COLUMNS, _TARGET_COLUMNS), strict=True):
                number = sentence_number(line.texts[NUMBER_COLUMN[side]])
                if number is not None or any(map(line.texts.get, columns)):
                    pairs[name][side].append((number, line))
                    if number is None:
                        faults.add(line, NUMBER_COLUMN[side], "should be this sentence's number")
    if not tables:
        if any(read_tables(path, _has_label, encoding)):
            raise UserError("labels without a header row", path, LAYOUT_REMEDY)
        return None
    unnamed = pairs.pop("", {})
    sources, targets = (_blocks(unnamed.get(side, [])) for side in SIDES)
    if len(sources) != len(targets):
        faults.report(path)
        problem = f"{len(sources)} source and {len(targets)} target articles have no ペアID"
        remedy = f"{LAYOUT_REMEDY} With several pairs, keep their order or add a column ペアID."
        raise UserError(problem, path, remedy)
    found = [(restored(name), rows) for name, rows in pairs.items()]
    for source, target in zip(sources, targets, strict=True):
        found.append(("", {"source": source, "target": target}))
    return found


def _is_header(keys: list[str]) -> bool:
    found = {HEADERS.get(key) for key in keys}
    return len(found.intersection(_SOURCE_COLUMNS + _TARGET_COLUMNS)) >= 2


def _has_label(keys: list[str]) -> bool:
    return any(key in LABELS and not key.isascii() and len(keys) > 3 for key in keys)


def _lines(table: Table, path: Path) -> Iterator[Line]:
    """Yield the rows that hold sentences. A second header starts a second table."""
    layout: Layout = {}
    for number, cells in chain([(table.header_row, table.header)], table.rows):
        filled = ((column, n) for column, n in layout.items() if n < len(cells) and cells[n] != "")
        texts = defaultdict(str, {column: cell_text(cells[n]).strip() for column, n in filled})
        line = Line(table.name, number, layout, texts)
        numbers = {sentence_number(texts[column]) for column in NUMBER_COLUMN.values()} - {None}
        if not numbers and _is_header(keys := [column_key(cell) for cell in cells]):
            try:
                layout = _layout(keys)
            except UserError as error:
                raise error.at(f"{path}, {cell_name(table.name, number, 0)}") from None
        elif not _is_remark(line, numbers):
            yield line


def _layout(keys: list[str]) -> Layout:
    """Return the position of each column in a header.

    文ID and 文 are the target's when they stand without labels, or for a second time.
    """
    found = [(HEADERS[key], index) for index, key in enumerate(keys) if key in HEADERS]
    labels = [index for column, index in found if column in (Column.LABEL, Column.TARGETS)]
    layout: Layout = {}
    # The source's columns are those that follow its labels.
    for column, index in sorted(found, key=lambda item: item[1] < min(labels, default=0)):
        if column in layout or not labels:
            column = _AS_TARGET.get(column, column)
        if column in layout and column in _SOURCE_COLUMNS + _TARGET_COLUMNS:
            raise UserError(f"the column {column} appears twice", remedy="Rename one.")
        layout.setdefault(column, index)
    for columns in _SOURCE_COLUMNS, _TARGET_COLUMNS:
        missing = [column for column in columns if column not in layout]
        if 0 < len(missing) < len(columns):
            raise UserError(f"the header lacks {', '.join(missing)}", remedy=LAYOUT_REMEDY)
    return layout


def _is_remark(line: Line, numbers: set[int | None]) -> bool:
    """Tell whether a row is a caption, a total or a note, with no sentence, label or links."""
    return not (
        line.texts[Column.SOURCE]
        or line.texts[Column.TARGET]
        or column_key(line.texts[Column.LABEL]) in LABELS
        or 0 in numbers
        or (numbers and (line.texts[Column.TARGETS] or line.texts[Column.DATA]))
    )


def _blocks(rows: Numbered) -> list[Numbered]:
    """Divide rows that have no pair id into articles.

    They are one article in any order or, if a number repeats, several that each count up.
    """
    numbers = [number for number, _ in rows]
    if max(numbers.count(0), numbers.count(1)) < 2:
        return [rows] if rows else []
    blocks = [rows[:1]]
    for (before, _), (number, line) in pairwise(rows):
        if number is not None and before is not None and number <= before:
            blocks.append([])
        blocks[-1].append((number, line))
    return blocks
