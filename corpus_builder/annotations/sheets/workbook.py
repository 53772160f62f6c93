"""Write the rows of an annotation sheet as a styled xlsx workbook."""

import datetime
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from corpus_builder.annotations.sheets.layout import LABEL_NAMES, STATUS_NAMES, TEXT_COLUMN, Column
from corpus_builder.errors import UserError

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
_ALWAYS_WRITTEN = list(Column)[: list(Column).index(Column.STATUS)]


def write_workbook(path: Path, rows: Iterable[Mapping[Column, str]]) -> None:
    """Write the rows under a header, with drop-downs for the labels and verdicts.

    Every cell is formatted as text, also those still empty, so that a typed `1-2` stays `1-2`.
    """
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # Same input, same bytes.
        sheet = book.add_worksheet("アノテーション")
        plain, headline = [], []
        for index, column in enumerate(Column):
            width, style = _WIDTHS_AND_STYLES[column]
            plain.append(book.add_format(_TEXT | _RULED | style))
            headline.append(book.add_format(_TEXT | _HEADLINE | style))
            options = {"hidden": column is Column.DATA}
            sheet.set_column(index, index, width, book.add_format(_TEXT | style), options)
            sheet.write_string(0, index, column, book.add_format(_TEXT | _HEADER))
        columns, number = list(Column), 0
        for number, row in enumerate(rows, 1):
            opens_pair = Column.STATUS in row
            sheet.set_row(number, _height(row))
            styles = headline if opens_pair else plain
            for index, column in enumerate(columns):
                if text := row.get(column):
                    if sheet.write_string(number, index, text, styles[index]):
                        problem = f"pair {row[Column.PAIR][:60]} is past {_LIMITS}"
                        raise UserError(problem, remedy="Write TSV, or take a sample.")
                elif opens_pair or column in _ALWAYS_WRITTEN:
                    sheet.write_blank(number, index, None, styles[index])
        _add_controls(sheet, number)
    path.write_bytes(content.getbuffer())


def _height(row: Mapping[Column, str]) -> int:
    """Return the points that a row's wrapped sentences need, since LibreOffice fits no rows."""
    # A full-width character takes two units of a column's width.
    widths = {column: _WIDTHS_AND_STYLES[column][0] for column in TEXT_COLUMN.values()}
    lines = max(len(row.get(column, "")) * 2 // width + 1 for column, width in widths.items())
    return min(lines * 17 + 3, 409)


def _add_controls(sheet: Any, last_row: int) -> None:
    for column, names in (Column.LABEL, LABEL_NAMES), (Column.STATUS, STATUS_NAMES):
        index = list(Column).index(column)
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
