"""Tables for a terminal."""

from collections.abc import Iterable, Sequence


def text_table(rows: Iterable[Sequence[object]], markdown: bool = False) -> str:
    """The first row is the heading. The first column is aligned left and the others right.

    Cells are shown as `str` gives them, and None is blank. Wide characters take two columns.
    """
    from tabulate import tabulate  # Commands that print JSON start sooner without it.

    heading, *body = ([("" if cell is None else str(cell)) for cell in row] for row in rows)
    alignment = ["left", *["right"] * (len(heading) - 1)] if body else None
    layout = "pipe" if markdown else "plain"
    return str(tabulate(body, heading, layout, disable_numparse=True, colalign=alignment))
