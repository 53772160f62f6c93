"""Examples from a table of pairs or of labelled sentences, with or without a header."""

import math
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import stream_lines
from corpus_builder.files.formats import is_workbook
from corpus_builder.files.tables import (
    HEADER_SEARCH_ROWS,
    cell_text,
    column_key,
    read_tables,
    tab_separated_rows,
)
from corpus_builder.simplifier.examples import CEFR_LEVELS, Example

_HARD = ["hard", "source", "src", "complex", "original", "sentence", "text", "日本語原文", "原文"]
_SIMPLE = ["simple", "target", "tgt", "easy", "simplified", "やさしい日本語", "平易文"]
_LABEL = ["level", "label", "cefr", "grade", "difficulty"]
_COLUMN_NAMES = {
    "text": [side + word for side in [*_HARD, "難解文"] for word in ("", "sentence", "text")],
    "simple": [side + word for side in _SIMPLE for word in ("", "sentence", "text")],
    "label": [side + word for side in [*_HARD, ""] for word in _LABEL],
    "simple_label": [side + word for side in _SIMPLE for word in _LABEL],
    "article": ["article", "articleid", "sourceid", "pair", "pairid"],
}
LAYOUTS = (
    "Give a release, corpus.jsonl, or lines of hard<TAB>simple or sentence<TAB>level."
    " Other tables need a header, such as hard,simple."
)
_BLANK = "\x1a \t\u3000\xa0"

Rows = list[tuple[int, list[str]]]
Columns = dict[str, list[int]]
"""The columns that hold each field of an example. Several labels are averaged."""


def table_examples(path: Path, encoding: str | None) -> Iterator[Example]:
    tables = [
        (_named(map(column_key, table.header)), _as_text(table.rows))
        for table in read_tables(path, lambda keys: bool(_named(keys)), encoding)
    ]
    if not tables:
        head = [] if is_workbook(path) else islice(stream_lines(path, encoding), HEADER_SEARCH_ROWS)
        if not any("\t" in line and line.strip() for line in head):
            raise UserError("no tabs and no header that names the columns", path, LAYOUTS)
        tables = [_find_columns(_as_text(tab_separated_rows(path, encoding)))]
    for columns, rows in tables:
        yield from _from_rows(path, columns, rows)


def _as_text(rows: Iterable[tuple[int, Iterable[object]]]) -> Rows:
    return [(number, [cell_text(cell).strip(_BLANK) for cell in row]) for number, row in rows]


def _named(keys: Iterable[str]) -> Columns:
    """The columns that a header names; none if it is not a header."""
    positions = {key: index for index, key in enumerate(keys)}
    columns = {
        field: found[:1]
        for field, names in _COLUMN_NAMES.items()
        if (found := [positions[name] for name in names if name in positions])
    }
    return columns if "text" in columns and columns.keys() & {"simple", "label"} else {}


def _find_columns(rows: Rows) -> tuple[Columns, Rows]:
    """Without a header: the columns, by which of them hold levels, and the rows below any title."""
    rows = rows[next(index for index, (_, row) in enumerate(rows) if len(row) > 1) :]
    sample = [row for _, row in rows[:HEADER_SEARCH_ROWS]]
    numeric = [
        column
        for column in range(max(map(len, sample)))
        if 2 * sum(_level(cell) is not None for row in sample for cell in row[column : column + 1])
        > len(sample)
    ]
    if 0 in numeric:
        return {}, rows
    if 1 in numeric:
        return {"text": [0], "label": numeric}, rows
    labels = {"label": [2], "simple_label": [3]} if numeric[:2] == [2, 3] else {}
    return {"text": [0], "simple": [1], **labels}, rows


def _from_rows(path: Path, columns: Columns, rows: Rows) -> Iterator[Example]:
    if not columns:
        raise UserError("the first column holds numbers, not sentences", path, LAYOUTS)
    for number, row in rows:
        try:
            yield _example(row, columns)
        except UserError as error:
            raise error.at(f"{path}:{number}") from None


def _example(row: list[str], columns: Columns) -> Example:
    if len(row) < 2:
        raise UserError(f"no tab in {row[0][:40]!r}", remedy=LAYOUTS)
    cells = {
        field: [row[index] if index < len(row) else "" for index in indices]
        for field, indices in columns.items()
    }
    return Example(
        cells["text"][0],
        cells["simple"][0] if "simple" in cells else None,
        _label(cells.get("label", [])),
        _label(cells.get("simple_label", [])),
        cells.get("article", [""])[0] or None,
    )


def _label(cells: list[str]) -> float | None:
    levels = []
    for cell in filter(None, cells):
        if (level := _level(cell)) is None:
            remedy = "Give A1 to C2, or a number such as 2.5 that is higher for harder sentences."
            raise UserError(f"the level is {cell[:40]!r}", remedy=remedy)
        levels.append(level)
    return fmean(levels) if levels else None


def _level(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell).upper()
    try:
        level = float(CEFR_LEVELS.get(cell, cell))
    except ValueError:
        return None
    return level if math.isfinite(level) else None
