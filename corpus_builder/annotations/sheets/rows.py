"""Find the rows of a sheet, wherever its tables lie, and gather them by pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

from corpus_builder.annotations.sheets.cells import restored, sentence_number
from corpus_builder.annotations.sheets.layout import HEADERS, LABELS, NUMBER_COLUMN, Column
from corpus_builder.errors import UserError, placed_at
from corpus_builder.files.tables import Table, cell_name, cell_text, column_key, read_tables
from corpus_builder.records import SIDES, Side

Layout = dict[Column, int]

_SOURCE_COLUMNS = (Column.LABEL, Column.TARGETS, Column.SOURCE_NUMBER, Column.SOURCE)
_TARGET_COLUMNS = (Column.TARGET_NUMBER, Column.TARGET)
_AS_TARGET = {Column.SOURCE_NUMBER: Column.TARGET_NUMBER, Column.SOURCE: Column.TARGET}
_EMPTY_ROW = dict.fromkeys(Column, "")
LAYOUT_REMEDY = (
    "A sheet has the columns ラベル, 対応ID, 文ID and 文, and 文ID and 文 again for the target."
)


@dataclass(slots=True)
class Line:
    """A row of a sheet, with the position of each column in the header above it."""

    worksheet: str
    row: int
    layout: Layout
    texts: dict[Column, str]
    """The text in each column, which is empty if the table lacks that column."""
    numbers: dict[Side, int | None]
    """The sentence number on each side, or None where the cell holds no number."""
    faults: dict[tuple[str, int, int], str] = field(default_factory=dict)
    """What is wrong with its cells, by position, collected so that one message lists all."""

    def place(self, column: Column) -> str:
        """Return the name of the cell in a column, such as `Sheet1!C5`."""
        return cell_name(self.worksheet, self.row, self.layout.get(column, 0))

    def fault(self, column: Column, problem: str) -> None:
        """Note what is wrong with a cell. Only the first problem of each cell is kept."""
        value = self.texts[column]
        subject = f"{column} {value[:30]!r}" if value else column
        position = self.worksheet, self.row, self.layout.get(column, 0)
        self.faults.setdefault(position, f"  {self.place(column)}: {subject} {problem}")


PairRows = dict[Side, list[Line]]
"""The rows of one pair, by side. A row that has a sentence of each side is in both lists."""


def refuse_faults(pairs: Iterable[PairRows], path: Path) -> None:
    """Raise one error that lists the faulty cells of these pairs, if there are any."""
    faults = {}
    for rows in pairs:
        for line in rows["source"] + rows["target"]:
            faults.update(line.faults)
    if listing := [faults[position] for position in sorted(faults)]:
        heading = f"{len(listing):,} faulty cell{'s' * (len(listing) > 1)}"
        raise UserError("\n".join([heading, *listing]), path, "Correct the sheet and save it.")


def gather_rows(path: Path, encoding: str | None) -> list[tuple[str, PairRows]] | None:
    """Return each pair's id and rows, or None if the file holds nothing like an annotation table.

    The id is empty if the sheet has none.
    """
    if not (tables := list(read_tables(path, _is_header, encoding))):
        if any(read_tables(path, _has_label, encoding)):
            raise UserError("labels without a header row", path, LAYOUT_REMEDY)
        return None
    pairs = defaultdict[str, PairRows](lambda: {"source": [], "target": []})
    for table in tables:
        name = ""
        for line in _lines(table, path):
            name = line.texts[Column.PAIR] or name  # People write it once, or merge its cells.
            for side, columns in zip(SIDES, (_SOURCE_COLUMNS, _TARGET_COLUMNS), strict=True):
                if any(map(line.texts.get, columns)):
                    pairs[name][side].append(line)
                    if line.numbers[side] is None:
                        line.fault(NUMBER_COLUMN[side], "should be this sentence's number")
    sources, targets = (_articles(pairs[""][side], side) for side in SIDES)
    if len(sources) != len(targets):
        refuse_faults(pairs.values(), path)
        problem = f"{len(sources)} source and {len(targets)} target articles have no ペアID"
        remedy = f"{LAYOUT_REMEDY} With several pairs, keep their order or add a column ペアID."
        raise UserError(problem, path, remedy)
    found = [(restored(name), rows) for name, rows in pairs.items() if name]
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
    for row, cells in chain([(table.header_row, table.header)], table.rows):
        texts = _EMPTY_ROW.copy()
        for column, index in layout.items():
            if index < len(cells) and cells[index] != "":
                texts[column] = cell_text(cells[index]).strip()
        numbers = {side: sentence_number(texts[NUMBER_COLUMN[side]]) for side in SIDES}
        found = set(numbers.values()) - {None}
        if not found and _is_header(keys := [column_key(cell) for cell in cells]):
            with placed_at(f"{path}, {cell_name(table.name, row, 0)}"):
                layout = _layout(keys)
        elif not _is_remark(texts, found):
            yield Line(table.name, row, layout, texts, numbers)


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


def _is_remark(texts: dict[Column, str], numbers: set[int | None]) -> bool:
    """Tell whether a row is a caption, a total or a note, with no sentence, label or links."""
    has_text = texts[Column.SOURCE] or texts[Column.TARGET]
    has_label = column_key(texts[Column.LABEL]) in LABELS
    has_links = numbers and (texts[Column.TARGETS] or texts[Column.DATA])
    return not (has_text or has_label or has_links or 0 in numbers)


def _articles(lines: list[Line], side: Side) -> list[list[Line]]:
    """Divide one side's rows that have no pair id into articles.

    They are one article in any order or, if a number repeats, several that each count up.
    """
    numbers = [line.numbers[side] for line in lines]
    if max(numbers.count(0), numbers.count(1)) < 2:
        return [lines] if lines else []
    articles = [lines[:1]]
    for line, (before, number) in zip(lines[1:], pairwise(numbers), strict=True):
        if number is not None and before is not None and number <= before:
            articles.append([])
        articles[-1].append(line)
    return articles
