"""An annotation sheet to pairs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_builder.annotations.sheets.cells import restored, shown
from corpus_builder.annotations.sheets.data import read_data
from corpus_builder.annotations.sheets.labels import is_blank, read_alignment
from corpus_builder.annotations.sheets.layout import (
    STATUS_NAMES,
    STATUSES,
    Column,
    Status,
)
from corpus_builder.annotations.sheets.rows import Faults, Line, Numbered, PairRows, gather_rows
from corpus_builder.annotations.sheets.verdicts import with_verdict
from corpus_builder.errors import UserError
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.records import MAX_SENTENCES, Pair


@dataclass(frozen=True, slots=True)
class _Side:
    name: str
    number_column: Column
    text_column: Column


_SOURCE = _Side("source", Column.SOURCE_NUMBER, Column.SOURCE)
_TARGET = _Side("target", Column.TARGET_NUMBER, Column.TARGET)


def read_sheet(path: Path, encoding: str | None = None) -> list[Pair] | None:
    """Its pairs, or None if the file is no annotation sheet.

    A pair that nobody has decided has no decisions. One error lists every faulty cell.
    """
    faults = Faults()
    if (gathered := gather_rows(path, encoding, faults)) is None:
        return None
    names = [_annotator(rows) for rows in gathered]
    # A name that is the only one in the sheet need be typed only once.
    everyone = set(names) - {None}
    only_name = everyone.pop() if len(everyone) == 1 else None
    pairs = []
    for ordinal, (rows, annotator) in enumerate(zip(gathered, names, strict=True), 1):
        if pair := _read_pair(rows, rows.name or f"pair-{ordinal}", annotator or only_name, faults):
            pairs.append(pair)
    faults.report(path)
    return pairs


def _read_pair(rows: PairRows, name: str, annotator: str | None, faults: Faults) -> Pair | None:
    known_faults = len(faults)
    first = (rows.sources or rows.targets)[0][1]
    sources = _by_number(rows.sources, _SOURCE, faults)
    targets = _by_number(rows.targets, _TARGET, faults)
    details = read_data(sources[0], faults) if 0 in sources else {}
    if rows.name and (owner := details.get("pair", {}).get("id")) and not _names(name, str(owner)):
        problem = f"is that of pair {str(owner)[:60]}; sort whole rows, and leave ペアID as it is"
        faults.add(sources[0], Column.DATA, problem)
    sizes = details.get("sentences") or [max([1, *side]) for side in (sources, targets)]
    record = details.get("pair", {"id": name})
    for side, lines, size, listed in (
        (_SOURCE, sources, sizes[0], rows.sources),
        (_TARGET, targets, sizes[1], rows.targets),
    ):
        start = 0 if side is _SOURCE and Column.DATA in first.layout else 1
        missing = [str(number) for number in range(start, size + 1) if number not in lines]
        if missing and all(number is not None for number, _ in listed):
            which = ", ".join(missing[:10]) + ", …" * (len(missing) > 10)
            problem = f"belongs to a pair that lacks the row of {side.name} sentence {which}"
            faults.add(first, Column.PAIR if rows.name else Column.SOURCE_NUMBER, problem)
        record[side.name] = record.get(side.name, {}) | _texts(lines, size, side, faults)

    written = None
    try:
        written = pair_from_record(record, name)
    except UserError as error:
        if len(faults) == known_faults and all(
            n is not None for n, _ in rows.sources + rows.targets
        ):
            column = Column.DATA if details else Column.PAIR
            faults.add(first, column, f"is refused: {error.problem}")

    status, alignment = _status(rows, faults), None
    prefilled = written.alignment if written else None
    if status in (None, "done", "model") and (prefilled or not is_blank(sources, status)):
        alignment = read_alignment(rows.sources, (sizes[0], sizes[1]), status, prefilled, faults)
        head = sources.get(0, first)
        if not (status or head.text(Column.DATA)) and Column.ANNOTATOR in head.layout:
            problem = "is empty, and without データ nothing shows whether the pair was read"
            faults.add(head, Column.STATUS, f"{problem}; choose 確認済 or 保留")
    return written and with_verdict(written, details, status, alignment, annotator)


def _annotator(rows: PairRows) -> str | None:
    cells = (line.text(Column.ANNOTATOR) for _, line in rows.sources)
    return next(map(restored, filter(None, cells)), None)


def _names(cell: str, pair_id: str) -> bool:
    as_written = (restored(shown(pair_id, typed)) for typed in (True, False))
    return restored(cell, pair_id) == pair_id or cell in as_written


def _by_number(rows: Numbered, side: _Side, faults: Faults) -> dict[int, Line]:
    lines: dict[int, Line] = {}
    for number, line in rows:
        if number is None:
            continue
        if number > MAX_SENTENCES:
            faults.add(line, side.number_column, f"is past the limit of {MAX_SENTENCES:,}")
        elif lines.setdefault(number, line) is not line:
            faults.add(
                line, side.number_column, f"repeats {lines[number].place(side.number_column)}"
            )
    return lines


def _texts(lines: dict[int, Line], size: int, side: _Side, faults: Faults) -> dict[str, Any]:
    """The title and sentences of one side."""
    texts = {}
    for number, line in sorted(lines.items()):
        copy = read_data(line, faults).get(side.name)
        text = restored(line.cell(side.text_column), copy)
        if number > size:
            faults.add(line, side.number_column, f"is past the article's {size} sentences")
        elif text or text == copy:
            texts[number] = text
        elif number:
            faults.add(line, side.text_column, "is empty")
    return {"title": texts.pop(0, None), "sentences": list(texts.values())}


def _status(rows: PairRows, faults: Faults) -> Status | None:
    """The verdict on the pair, which may stand on any of its rows."""
    verdict = None
    for _, line in rows.sources + rows.targets:
        if text := line.text(Column.STATUS):
            status = STATUSES.get(column_key(text))
            verdict = verdict or status
            if not status:
                faults.add(line, Column.STATUS, f"is none of {', '.join(STATUS_NAMES.values())}")
            elif verdict and status != verdict:
                faults.add(line, Column.STATUS, f"contradicts the pair's {STATUS_NAMES[verdict]}")
    return verdict
