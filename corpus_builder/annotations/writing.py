"""Write pairs as an annotation sheet, which is a styled xlsx workbook, TSV or CSV."""

import csv
import datetime
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal, get_args

from corpus_builder.annotations.decisions import starting_point
from corpus_builder.annotations.sheets import layout
from corpus_builder.annotations.sheets.cells import needs_copy, portable_json, shown
from corpus_builder.annotations.sheets.layout import LABEL_NAMES, Column, status_of, text_checksums
from corpus_builder.errors import UserError, list_of
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.pairs import decision_to_record
from corpus_builder.operations import targets_by_source
from corpus_builder.progress import progress
from corpus_builder.records import SIDES, Pair
from corpus_builder.settings import one_of, parse_value

SheetFormat = Literal["xlsx", "tsv", "csv"]
Fill = Literal["labels", "pending", "blank"]
"""Write the pairs' labels, write them but mark unchecked pairs as not done, or write none."""

_Row = dict[Column, str]
_COLUMNS = list(Column)


def write_sheet(
    path: str | Path,
    pairs: Iterable[Pair],
    format: SheetFormat | None = None,
    fill: Fill = "labels",
    annotator: str | None = None,
) -> None:
    """Write the pairs as one table. The format follows the file's name, or else is xlsx.

    Every row names its pair, so that the sheet survives being sorted or saved in another format.
    """
    pairs, suffix = list_of(pairs, Pair, "pairs"), Path(path).suffix.lower().lstrip(".")
    chosen = format or (suffix if suffix in get_args(SheetFormat) else "xlsx")
    chosen = parse_value("format", chosen, one_of(*get_args(SheetFormat)))
    fill = parse_value("fill", fill, one_of(*get_args(Fill)))
    for name, count in Counter(pair.id.strip() for pair in pairs).most_common(1):
        if count > 1:
            raise UserError(f"{count} pairs have the id {name!r}", remedy="Give each its own id.")
    typed = chosen == "xlsx"
    rows = (
        row for pair in progress(pairs, "Writing") for row in _rows(pair, fill, typed, annotator)
    )
    with atomic_path(Path(path)) as scratch:
        if typed:
            _write_workbook(scratch, rows)
            return
        # Excel reads UTF-8 only after a byte order mark.
        with scratch.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, _COLUMNS, delimiter="\t" if chosen == "tsv" else ",")
            writer.writeheader()
            writer.writerows(rows)


def _rows(pair: Pair, fill: Fill, typed: bool, annotator: str | None) -> Iterator[_Row]:
    """Yield a pair's rows. Row n has sentence n of each side, and row 0 has the headlines."""
    labels = _labels(pair) if pair.alignment and fill != "blank" else []
    sources, targets = ([side.title, *side.sentences] for side in (pair.source, pair.target))
    name = shown(pair.id, typed)
    for number, (source, target, label) in enumerate(zip_longest(sources, targets, labels)):
        cells: _Row = {Column.PAIR: name, **(label or {})}
        data = _hidden_data(pair, fill) if number == 0 else {}
        for side, text in ("source", source), ("target", target):
            if number == 0 or text is not None:
                cells[layout.NUMBER_COLUMN[side]] = str(number)
                cells[layout.TEXT_COLUMN[side]] = shown(text or "", typed)
            if text is not None and needs_copy(text):
                data[side] = text
        if number == 0:
            cells |= {Column.STATUS: _status(pair, fill), Column.ABOUT: _about(pair, fill)}
            cells[Column.ANNOTATOR] = shown(annotator or "", typed)
        yield cells | ({Column.DATA: portable_json(data)} if data else {})


def _labels(pair: Pair) -> list[_Row]:
    """Return the ラベル and 対応ID of each source row. Row 0 lists the inserted targets."""
    names = [LABEL_NAMES["insert"], *(LABEL_NAMES[operation] for operation in pair.operations)]
    targets = [list(pair.inserted), *targets_by_source(pair.links, len(pair.source.sentences))]
    return [
        {Column.LABEL: name, Column.TARGETS: ",".join(map(str, numbers))}
        for name, numbers in zip(names, targets, strict=True)
    ]


def _status(pair: Pair, fill: Fill) -> str:
    status = None if fill == "blank" else status_of(pair)
    if fill == "pending" and status in (None, "model"):
        status = "pending"
    return layout.STATUS_NAMES[status] if status else ""


def _about(pair: Pair, fill: Fill) -> str:
    """Return the 記事情報 cell, which informs the annotator and is never read back."""
    parts = ["判断が分かれています"] if pair.disputed and fill != "blank" else []
    if pair.similarity is not None:
        parts.append(f"類似度 {pair.similarity:.2f}")
    if pair.source.date and pair.target.date:
        parts.append(f"{pair.source.date} → {pair.target.date}")
    return "　".join(parts)


def _hidden_data(pair: Pair, fill: Fill) -> dict[str, Any]:
    """Return the `HiddenData` of a pair's first row."""
    record: dict[str, Any] = {
        "id": pair.id,
        "similarity": pair.similarity,
        "probability": pair.probability,
        "borrowed": pair.borrowed,
        **pair.extra,
    }
    documents = dict(zip(SIDES, (pair.source, pair.target), strict=True))
    for side, document in documents.items():
        date = document.date and document.date.isoformat()
        record[side] = {"id": document.id, "date": date, **document.extra}

    started_from, replaces = starting_point(pair)
    if fill == "blank":
        # The annotator sees no opinion, so replaces only what was withdrawn or replaced already.
        unseen = {decision.id for decision in pair.decisions if decision.verdict != "withdraw"}
        started_from, replaces = "nothing", tuple(name for name in replaces if name not in unseen)
    else:
        shown_decisions = pair.outcome.decisions if status_of(pair) else ()
        record["decisions"] = [
            decision_to_record(replace(decision, source=pair.source, target=pair.target), pair)
            for decision in shown_decisions
        ]
        if pair.alignment:
            record |= {"links": pair.links, "inserted": pair.inserted}
    return {
        "sheet": layout.SHEET_VERSION,
        "sentences": [len(document.sentences) for document in documents.values()],
        "checksums": {side: text_checksums(d.title, d.sentences) for side, d in documents.items()},
        "written": datetime.date.today().isoformat(),
        "started_from": started_from,
        "replaces": replaces,
        "pair": record,
    }


# Workbooks

_TEXT = {"num_format": "@", "font_name": "Yu Gothic", "font_size": 10, "valign": "top"}
_RULED = {"bottom": 1, "bottom_color": "#DDE1E6"}
_TO_FILL = {"align": "center", "bg_color": "#FFFBEA"}
_WIDTHS_AND_STYLES: dict[Column, tuple[int, dict[str, Any]]] = {
    Column.PAIR: (12, {"font_color": "#8A9199", "font_size": 8, "shrink": True}),
    Column.LABEL: (12, _TO_FILL),
    Column.TARGETS: (10, _TO_FILL),
    Column.SOURCE_NUMBER: (8, {"align": "center", "font_color": "#5B636B"}),
    Column.SOURCE: (62, {"text_wrap": True}),
    Column.TARGET_NUMBER: (11, {"align": "center", "bold": True, "font_color": "#1F5FA8"}),
    Column.TARGET: (54, {"text_wrap": True}),
    Column.STATUS: (9, {"align": "center"}),
    Column.DATA: (9, {}),
    Column.ABOUT: (32, {"font_color": "#5B636B", "font_size": 9, "bold": False}),
    Column.NOTE: (30, {}),
    Column.ANNOTATOR: (14, {}),
}
_HEADLINE = {"bold": True, "bg_color": "#E4EDF7", "top": 1, "top_color": "#34495E"}
_HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#34495E"}
_LIMITS = "a workbook's limit of 32,767 characters in a cell or 1,048,576 rows"
_ALWAYS_WRITTEN = _COLUMNS[: _COLUMNS.index(Column.STATUS)]


def _write_workbook(path: Path, rows: Iterable[_Row]) -> None:
    """Write the rows under a header, with drop-downs for the labels and verdicts.

    Every cell is formatted as text, also those still empty, so that a typed `1-2` stays `1-2`.
    """
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # Same input, same bytes.
        sheet = book.add_worksheet("アノテーション")
        plain, headline = [], []
        for index, column in enumerate(_COLUMNS):
            width, style = _WIDTHS_AND_STYLES[column]
            plain.append(book.add_format(_TEXT | _RULED | style))
            headline.append(book.add_format(_TEXT | _HEADLINE | style))
            options = {"hidden": column is Column.DATA}
            sheet.set_column(index, index, width, book.add_format(_TEXT | style), options)
            sheet.write_string(0, index, column, book.add_format(_TEXT | _HEADER))
        number = 0
        for number, row in enumerate(rows, 1):
            opens_pair = Column.STATUS in row
            sheet.set_row(number, _height(row))
            styles = headline if opens_pair else plain
            for index, column in enumerate(_COLUMNS):
                if text := row.get(column):
                    if sheet.write_string(number, index, text, styles[index]):
                        problem = f"pair {row[Column.PAIR][:60]} is past {_LIMITS}"
                        raise UserError(problem, remedy="Write TSV, or take a sample.")
                elif opens_pair or column in _ALWAYS_WRITTEN:
                    sheet.write_blank(number, index, None, styles[index])
        _add_controls(sheet, number)
    path.write_bytes(content.getbuffer())


def _height(row: _Row) -> int:
    """Return the points that a row's wrapped sentences need, since LibreOffice fits no rows."""
    # A full-width character takes two units of a column's width.
    widths = {column: _WIDTHS_AND_STYLES[column][0] for column in layout.TEXT_COLUMN.values()}
    lines = max(len(row.get(column, "")) * 2 // width + 1 for column, width in widths.items())
    return min(lines * 17 + 3, 409)


def _add_controls(sheet: Any, last_row: int) -> None:
    for column, names in (Column.LABEL, LABEL_NAMES), (Column.STATUS, layout.STATUS_NAMES):
        index = _COLUMNS.index(column)
        # Without the error box, short labels such as E can be typed too.
        choices = {"validate": "list", "source": list(names.values()), "show_error": False}
        sheet.data_validation(1, index, max(last_row, 1), index, choices)
    sheet.autofilter(0, 0, last_row, len(Column) - 1)
    sheet.freeze_panes(1, 0)
    sheet.hide_gridlines(2)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
