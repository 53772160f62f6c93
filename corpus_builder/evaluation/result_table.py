"""The one table of results, which renders as text, Markdown, CSV and LaTeX.

The report draws its `blocks` as HTML.
"""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    | {"[": "{[}", "*": "{*}"}  # Either would be an argument of the line break before it.
    | dict.fromkeys(map(chr, range(0x20)), " ")
)


class Cell(NamedTuple):
    """A number, or None for a missing one, with its format and its 95% interval if it has one."""

    value: float | None = None
    format: str = ""
    """By default, a count is shown with commas and any other number with three decimals."""
    interval: Sequence[float] | None = None

    @classmethod
    def of(cls, value: Any, format: str = ",.1f") -> "Cell":
        """Return a cell for a Python or numpy number. NaN is a missing value."""
        return cls(None if math.isnan(value) else float(value), format)

    @property
    def number(self) -> str:
        """Return the formatted value, or a dash if it is missing."""
        default = "," if isinstance(self.value, int) else ".3f"
        return "–" if self.value is None else format(self.value, self.format or default)

    @property
    def bounds(self) -> str:
        """Return the interval in brackets, or an empty string if there is none."""
        ends = [format(end, self.format or ".3f") for end in self.interval or ()]
        return f"[{', '.join(ends)}]" if ends else ""

    def __str__(self) -> str:
        return f"{self.number} {self.bounds}".rstrip()


TableRows = Mapping[str, Sequence[Cell]]
"""The cells of each row, by the row's name."""


@dataclass(frozen=True)
class ResultTable:
    """Named rows of numbers for one or more groups, such as splits, methods or systems."""

    title: str
    subject: str
    """The heading above the rows' names."""
    columns: Sequence[str]
    """If there are none, each row has one cell, and each group is a column."""
    groups: Mapping[str, TableRows]
    note: str = ""
    group_heading: str = "Split"

    @property
    def blocks(self) -> list[tuple[str, Sequence[str], TableRows]]:
        """Return the name, column headings and rows of each part that is drawn.

        Groups that stand side by side form one nameless part, without the rows that all lack.
        """
        if self.columns:
            return [(name, self.columns, rows) for name, rows in self.groups.items()]
        side_by_side = {}
        for name in next(iter(self.groups.values())):
            cells = [rows.get(name, [Cell()])[0] for rows in self.groups.values()]
            if any(cell.value is not None for cell in cells):
                side_by_side[name] = cells
        return [("", list(self.groups), side_by_side)]

    def __str__(self) -> str:
        return f"{self.title}\n{self.text()}"

    def text(self, markdown: bool = False) -> str:
        """Return the heading and the rows, aligned for a terminal or as a Markdown table."""
        rows = [row for block in self._grid(str) for row in block]
        if len(self.blocks) > 1:  # Only the first column is aligned left.
            rows = [[f"{group}: {name}", *cells] for group, name, *cells in rows]
        return text_table(rows, markdown)

    def csv(self) -> str:
        """Return the table as CSV, in which shares are fractions and a missing value is empty."""
        grid = self._grid(lambda cell: "" if cell.value is None else str(round(cell.value, 6)))
        file = io.StringIO()
        # A spreadsheet would run a split's name that looks like a formula.
        csv.writer(file, lineterminator="\n").writerows(
            [re.sub(r"^(?=[=+@]|-(?![\d.]+$))", "'", cell) for cell in row]
            for block in grid
            for row in block
        )
        return file.getvalue()

    def latex(self, label: str) -> str:
        """Return the table as a LaTeX float that needs no package, labelled `tab:LABEL`."""
        grid = self._grid(str)
        alignment = ("ll" if len(self.blocks) > 1 else "l").ljust(len(grid[0][0]), "r")
        lines = [r"\begin{table}[tbp]", r"\centering\small", rf"\begin{{tabular}}{{{alignment}}}"]
        for block in grid:
            lines.append(r"\hline")
            for row in block:
                lines.append(" & ".join(cell.translate(_LATEX_ESCAPES) for cell in row) + r" \\")
        caption = f"{self.title}. {self.note}".translate(_LATEX_ESCAPES)
        lines += [r"\hline", r"\end{tabular}", rf"\caption{{{caption}}}", rf"\label{{tab:{label}}}"]
        return "\n".join([*lines, r"\end{table}", ""])

    def _grid(self, text_of: Callable[[Cell], str]) -> list[list[list[str]]]:
        """Return the heading and then each part as rows of text. Several parts are named."""
        blocks = self.blocks
        named = len(blocks) > 1
        heading = [self.group_heading, self.subject] if named else [self.subject]
        grid = [[[*heading, *blocks[0][1]]]]
        for group, _, rows in blocks:
            lead = [group] if named else []
            grid.append([[*lead, name, *map(text_of, cells)] for name, cells in rows.items()])
        return grid


class TableLayout(NamedTuple):
    """A `ResultTable` before its numbers are known, with the function that makes a group's rows."""

    rows_of: Callable[[Any], TableRows]
    title: str
    note: str
    subject: str
    columns: Sequence[str] = ()

    def filled(self, data_by_group: Mapping[str, Any]) -> ResultTable:
        """Return the table for each group's data. A group that gives no rows is left out."""
        groups = {name: self.rows_of(data) for name, data in data_by_group.items()}
        groups = {name: rows for name, rows in groups.items() if rows}
        return ResultTable(self.title, self.subject, self.columns, groups, self.note)


def text_table(rows: Iterable[Sequence[object]], markdown: bool = False) -> str:
    """Align rows of any values under the first, with names on the left and the rest on the right.

    Values are shown as `str` gives them, and None is blank. Wide characters take two columns.
    """
    from tabulate import tabulate  # Commands that print JSON start sooner without it.

    heading, *body = ([("" if cell is None else str(cell)) for cell in row] for row in rows)
    alignment = ["left", *["right"] * (len(heading) - 1)] if body else None
    layout = "pipe" if markdown else "plain"
    return str(tabulate(body, heading, layout, disable_numparse=True, colalign=alignment))
