"""Tables of sentences with their simple versions or their levels, with or without a header."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from corpus_builder.articles.columns import TableRow, TableSchema, has_header, read_table, text_of
from corpus_builder.errors import UserError, placed_at
from corpus_builder.files.formats import Format, inspect_file
from corpus_builder.files.tables import BLANK, HEADER_SEARCH_ROWS, tab_separated_rows

CEFR_LEVELS = {"A1": 1.0, "A2": 2.0, "B1": 3.0, "B2": 4.0, "C1": 5.0, "C2": 6.0}
SENTENCE_LAYOUTS = (
    "Give lines of hard<TAB>simple or sentence<TAB>level, or a table headed, say, hard,simple."
)

_SENTENCES = TableSchema(
    {
        "source": ["source", "sentence", "text"],
        "target": ["target"],
        "source_level": ["source_level", "level"],
        "target_level": ["target_level"],
        "article": ["article", "source_id", "pair_id"],
    },
    required=[["source"], ["target", "source_level"]],
)


class SentenceRow(NamedTuple):
    """A sentence, with whatever else its table says. Higher levels are harder."""

    text: str
    simple: str | None = None
    level: float | None = None
    simple_level: float | None = None
    article: str | None = None


def read_sentence_table(path: Path, encoding: str | None = None) -> Iterator[SentenceRow]:
    """Yield the sentences of a table, once for each simple version. They are not cleaned."""
    file = inspect_file(path, encoding)
    if file.format is Format.TEXT and not has_header(file, _SENTENCES):
        yield from _read_without_header(path, file.encoding)
        return
    for row in read_table(file, _SENTENCES):
        with placed_at(row.place):
            yield from _sentences_in(row)


def _sentences_in(row: TableRow) -> Iterator[SentenceRow]:
    """Yield a row's sentence with each of its simple versions, or alone if the table has none."""
    row.require("source")
    text, level, simple_level, article = (
        text_of(row.cell(field), field).strip(BLANK)
        for field in ("source", "source_level", "target_level", "article")
    )
    alone = SentenceRow(text, None, _mean_level(level), _mean_level(simple_level), article or None)
    if "target" not in row.columns:
        yield alone
        return
    for cell in row.simple_versions().values():
        yield alone._replace(simple=text_of(cell, "target").strip(BLANK))


def _read_without_header(path: Path, encoding: str) -> Iterator[SentenceRow]:
    """Read tab-separated lines, and tell their layout by the columns that hold levels.

    A title above the first tab is passed over, and so is a # comment that has no tab.
    """
    below_title = dropwhile(lambda row: len(row[1]) < 2, tab_separated_rows(path, encoding))
    rows = [
        (line, [str(cell).strip(BLANK) for cell in cells])
        for line, cells in below_title
        if len(cells) > 1 or not str(cells[0]).startswith("#")
    ]
    if not rows:
        raise UserError("no tabs and no header that names the columns", path, SENTENCE_LAYOUTS)
    sample = [cells for _, cells in rows[:HEADER_SEARCH_ROWS]]
    levels = [column for column in range(max(map(len, sample))) if _holds_levels(sample, column)]
    if 0 in levels:
        raise UserError("the first column holds numbers, not sentences", path, SENTENCE_LAYOUTS)
    for line, cells in rows:
        with placed_at(f"{path}:{line}"):
            if len(cells) < 2:
                raise UserError(f"no tab in {cells[0][:40]!r}", remedy=SENTENCE_LAYOUTS)
            if 1 in levels:
                ratings = [cell for column, cell in enumerate(cells) if column in levels]
                yield SentenceRow(cells[0], level=_mean_level(*ratings))
            elif levels[:2] == [2, 3]:
                level, simple_level = _mean_level(*cells[2:3]), _mean_level(*cells[3:4])
                yield SentenceRow(cells[0], cells[1], level, simple_level)
            else:
                yield SentenceRow(cells[0], cells[1])


def _holds_levels(rows: list[list[str]], column: int) -> bool:
    """Tell whether most of the rows have a level in this column."""
    levels = sum(column < len(cells) and _level(cells[column]) is not None for cells in rows)
    return 2 * levels > len(rows)


def _mean_level(*cells: str) -> float | None:
    """Return the mean level of the filled cells, or None if there are none."""
    levels = []
    for cell in filter(None, cells):
        if (level := _level(cell)) is None:
            remedy = "Give A1 to C2, or a number such as 2.5 that is higher for harder sentences."
            raise UserError(f"the level is {cell[:40]!r}", remedy=remedy)
        levels.append(level)
    return fmean(levels) if levels else None


def _level(cell: str) -> float | None:
    """Return the number or CEFR level in a cell, or None if it holds something else."""
    cell = unicodedata.normalize("NFKC", cell).upper()
    try:
        level = float(CEFR_LEVELS.get(cell, cell))
    except ValueError:
        return None
    return level if math.isfinite(level) else None
