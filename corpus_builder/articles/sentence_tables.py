"""Tables of sentences with their simple versions or their levels, with or without a header."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import dropwhile, zip_longest
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from more_itertools import spy

from corpus_builder.articles.columns import TableRow, TableSchema, has_header, read_table, text_of
from corpus_builder.errors import UserError, placed_at
from corpus_builder.files.formats import Format, InspectedFile, inspect_file
from corpus_builder.files.tables import BLANK, HEADER_SEARCH_ROWS, Row, delimited_rows, filled_rows

CEFR_LEVELS = {"A1": 1.0, "A2": 2.0, "B1": 3.0, "B2": 4.0, "C1": 5.0, "C2": 6.0}
SENTENCE_LAYOUTS = (
    "Give lines of hard<TAB>simple or sentence<TAB>level, or a table headed, say, hard,simple."
)

_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:E[-+]?\d\d?)?")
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
    lacks_header = file.format is Format.TEXT and not has_header(file, _SENTENCES)
    for row in _rows_without_header(file) if lacks_header else read_table(file, _SENTENCES):
        with placed_at(row.place):
            row.require("source")
            text, article = _text(row.cell("source")), _text(row.cell("article")) or None
            levels = _mean_level(row, "source_level"), _mean_level(row, "target_level")
            for cell in row.simple_versions().values():
                simple = _text(cell) if "target" in row.columns else None
                yield SentenceRow(text, simple, *levels, article)


def _text(cell: object) -> str:
    return text_of(cell, "cell").strip(BLANK)


def _rows_without_header(file: InspectedFile) -> Iterator[TableRow]:
    """Yield tab-separated lines as rows, whose cells are named by their positions.

    A title above the first tab is passed over, and so is a # comment that has no tab.
    """
    numbered = filled_rows(enumerate(delimited_rows(file, "\t"), 1))
    sample, rows = spy(dropwhile(lambda row: len(row[1]) < 2, numbered), HEADER_SEARCH_ROWS)
    with placed_at(file.path):
        columns = _layout([cells for _, cells in sample if len(cells) > 1])
    for line, cells in rows:
        place, first = f"{file.path}:{line}", _text(cells[0])
        if len(cells) > 1:
            yield TableRow(place, {str(at): cell for at, cell in enumerate(cells)}, columns)
        elif not first.startswith("#"):
            raise UserError(f"no tab in {first[:40]!r}", place, SENTENCE_LAYOUTS)


def _layout(sample: list[Row]) -> dict[str, list[str]]:
    """Return the columns of each field, which follow from where most rows have levels."""
    if not sample:
        raise UserError("no tabs and no header that names the columns", remedy=SENTENCE_LAYOUTS)
    counts = (sum(_level(cell) is not None for cell in cells) for cells in zip_longest(*sample))
    levels = [str(at) for at, count in enumerate(counts) if count > len(sample) / 2]
    if "0" in levels:
        raise UserError("the first column holds numbers, not sentences", remedy=SENTENCE_LAYOUTS)
    if "1" in levels:
        return {"source": ["0"], "source_level": levels}
    if levels[:2] == ["2", "3"]:
        return {"source": ["0"], "target": ["1"], "source_level": ["2"], "target_level": ["3"]}
    return {"source": ["0"], "target": ["1"]}


def _mean_level(row: TableRow, field: str) -> float | None:
    """Return the mean level in a field's filled cells, or None if there are none."""
    cells = (_text(row.cells.get(name)) for name in row.columns.get(field, ()))
    levels = []
    for cell in filter(None, cells):
        if (level := _level(cell)) is None:
            remedy = "Give A1 to C2, or a number such as 2.5 that is higher for harder sentences."
            raise UserError(f"the level is {cell[:40]!r}", remedy=remedy)
        levels.append(level)
    return fmean(levels) if levels else None


def _level(cell: object) -> float | None:
    """Return the number or CEFR level in a cell, or None if it holds something else."""
    text = unicodedata.normalize("NFKC", _text(cell)).upper()
    return float(text) if _NUMBER.fullmatch(text) else CEFR_LEVELS.get(text)
