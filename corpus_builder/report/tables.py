"""A table of numbers, and its forms as text, CSV and LaTeX. The page has its own template."""

import csv
import io
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from corpus_builder.evaluation.text_table import text_table

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    | {"[": "{[}", "*": "{*}"}  # Either would be an argument of the line break before it.
    | dict.fromkeys(map(chr, range(0x20)), " ")
)


class Cell(NamedTuple):
    value: float | None = None
    format: str = ","
    interval: Sequence[float] | None = None

    def __str__(self) -> str:
        return "–" if self.value is None else format(self.value, self.format)


def decimal(value: Any, format: str = ",.1f") -> Cell:
    """None and NaN are missing values."""
    return Cell(None if value is None or math.isnan(value) else float(value), format)


def mean(total: Any, count: Any, format: str = ",.1f") -> Cell:
    return decimal(total / count if count else None, format)


def share(part: Any, whole: Any) -> Cell:
    return mean(part, whole, ".1%")


Rows = Mapping[str, Sequence[Cell]]
Data = TypeVar("Data")


class Block(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Rows


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    subject: str
    """What the rows are."""
    columns: Sequence[str]
    """Without any, each row has one cell, and the groups stand side by side."""
    groups: Mapping[str, Rows]
    """The rows of each split, or method."""

    def beside(self, name: str, rows: Rows) -> "Table":
        return replace(self, groups={**self.groups, name: rows})

    @property
    def blocks(self) -> list[Block]:
        """One for each group or, side by side, one in all, without the rows that nobody has."""
        if self.columns:
            return [Block(name, self.columns, rows) for name, rows in self.groups.items()]
        names = next(iter(self.groups.values()))
        rows = {n: [it.get(n, [Cell()])[0] for it in self.groups.values()] for n in names}
        filled = {n: cells for n, cells in rows.items() if any(c.value is not None for c in cells)}
        return [Block("", list(self.groups), filled)]

    def text(self, markdown: bool = False) -> str:
        rows = [row for block in self._grid(str) for row in block]
        if self._names_groups:  # Only the first column is aligned left.
            rows = [[f"{group}: {name}", *cells] for group, name, *cells in rows]
        return text_table(rows, markdown)

    def csv(self) -> str:
        """Shares are fractions, and a missing value is empty."""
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
        """A float that needs no package."""
        grid = self._grid(str)
        alignment = ("ll" if self._names_groups else "l").ljust(len(grid[0][0]), "r")
        lines = [r"\begin{table}[tbp]", r"\centering\small", rf"\begin{{tabular}}{{{alignment}}}"]
        for block in grid:
            lines.append(r"\hline")
            lines += [" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in block]
        caption = f"{self.title}. {self.note}".translate(_LATEX)
        lines += [r"\hline", r"\end{tabular}", rf"\caption{{{caption}}}", rf"\label{{tab:{label}}}"]
        return "\n".join([*lines, r"\end{table}", ""])

    @property
    def _names_groups(self) -> bool:
        return len(self.blocks) > 1

    def _grid(self, text: Callable[[Cell], str]) -> list[list[list[str]]]:
        """The heading and then each block, as rows of text."""
        blocks = self.blocks
        grid = [[["Split", self.subject, *blocks[0].columns]]]
        for block in blocks:
            grid.append([[block.title, name, *map(text, it)] for name, it in block.rows.items()])
        return grid if self._names_groups else [[row[1:] for row in block] for block in grid]


@dataclass(frozen=True)
class TableLayout(Generic[Data]):
    """A `Table` before its numbers are known."""

    rows: Callable[[Data], Rows]
    title: str
    note: str
    subject: str
    columns: Sequence[str] = ()

    def filled(self, groups: Mapping[str, Data]) -> Table:
        """A group without rows is left out."""
        filled = {name: rows for name, data in groups.items() if (rows := self.rows(data))}
        return Table(self.title, self.note, self.subject, self.columns, filled)
