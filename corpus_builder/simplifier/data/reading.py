"""Examples from a corpus, a table of pairs, or a table of labelled sentences."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import read_lines, undecodable_at
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.tables import (
    HEADER_SEARCH_ROWS,
    WORKBOOK_SUFFIXES,
    cell_text,
    column_key,
    read_tables,
)
from corpus_builder.linking.groups import group_texts
from corpus_builder.simplifier.data.examples import CEFR_LEVELS, Example
from corpus_builder.summary import Summary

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
_LAYOUTS = (
    "Give corpus.jsonl, or lines of hard<TAB>simple or sentence<TAB>level."
    " Other tables need a header, such as hard,simple."
)
_SPREADSHEET_ROW = re.compile(r'(?:(?:"(?:[^"]|"")*+"|[^"\t]*+)\t)++')
_BLANK = "\x1a \t\u3000\xa0"

Rows = list[tuple[int, list[str]]]
Columns = dict[str, list[int]]
"""The columns that hold each field of an example. Several labels are averaged."""


def read_examples(*paths: str | Path, summary: Summary | None = None) -> list[Example]:
    """The distinct examples of the files. `summary` counts what was dropped, and why."""
    summary = summary or Summary("simplifier", "examples")
    examples: dict[Example, None] = {}
    for path in map(Path, paths):
        for example in _read_file(path, summary):
            if not example.text or example.simple == "":
                summary.dropped["an empty side"] += 1
            elif example in examples:
                summary.dropped["a repeat"] += 1
            else:
                examples[example] = None
    if not examples:
        raise UserError("no examples", ", ".join(map(str, paths)), _LAYOUTS)
    summary.kept += len(examples)
    return list(examples)


def read_sentences(path: str | Path) -> list[str]:
    """One sentence per line. Blank lines stay, so that results line up with the file."""
    lines = read_lines(Path(path))
    for number, line in enumerate(lines, 1):
        if (damage := undecodable_at(line)) is not None:
            problem = f"a damaged character after {line[:damage][-20:]!r}"
            raise UserError(problem, f"{path}:{number}", "Correct it, and save the file as UTF-8.")
    return lines


def _read_file(path: Path, summary: Summary) -> Iterator[Example]:
    lines = [] if path.suffix.lower() in WORKBOOK_SUFFIXES else read_sentences(path)
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(_BLANK)]
    if filled and re.match(r'\s*\{\s*"', filled[0][1]):
        yield from _from_corpus(path, summary)
    elif any("\t" in line for _, line in filled[:HEADER_SEARCH_ROWS]):
        yield from _from_rows(path, *_find_columns(_tab_separated(filled)))
    elif tables := [
        list(_from_rows(path, _named(map(column_key, table.header)), _as_text(table.rows)))
        for table in read_tables(path, lambda keys: bool(_named(keys)))
    ]:
        yield from (example for table in tables for example in table)
    else:
        raise UserError("no tabs and no header that names the columns", path, _LAYOUTS)


def _from_corpus(path: Path, summary: Summary) -> Iterator[Example]:
    """Each connected group of links is one pair."""
    for pair in stream_pairs(path):
        if pair.rejected:
            summary.dropped["in a rejected article pair"] += len(group_texts(pair))
        elif pair.alignment is None:
            remedy = "Run `corpus-builder label-ops` on it first."
            raise UserError(f"pair {pair.id} has no links", path, remedy)
        else:
            article = pair.source.id or "".join(pair.source.sentences)
            for hard, simple in group_texts(pair):
                yield Example(hard.strip(), simple.strip(), article=article)


def _tab_separated(lines: list[tuple[int, str]]) -> Rows:
    """Quotation marks are text, unless a spreadsheet put them around every cell that has one."""
    quoted = all(_SPREADSHEET_ROW.fullmatch(line + "\t") for _, line in lines if '"' in line)

    def cells(line: str) -> list[str]:
        return (
            next(csv.reader([line], delimiter="\t")) if quoted and '"' in line else line.split("\t")
        )

    return _as_text((number, cells(line)) for number, line in lines)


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
    """The columns by the header, or else by which hold levels; and the rows of examples."""
    for index, (_, row) in enumerate(rows[:HEADER_SEARCH_ROWS]):
        if columns := _named(map(column_key, row)):
            return columns, rows[index + 1 :]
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
        raise UserError("the first column holds numbers, not sentences", path, _LAYOUTS)
    for number, row in rows:
        try:
            yield _example(row, columns)
        except UserError as error:
            raise error.at(f"{path}:{number}") from None


def _example(row: list[str], columns: Columns) -> Example:
    if len(row) < 2:
        raise UserError(f"no tab in {row[0][:40]!r}", remedy=_LAYOUTS)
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
