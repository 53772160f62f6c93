"""An annotation sheet to pairs."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import orjson

from corpus_builder.annotations.sheets.cells import restored
from corpus_builder.annotations.sheets.labels import is_blank, read_alignment
from corpus_builder.annotations.sheets.layout import (
    SHEET_VERSION,
    STATUS_NAMES,
    STATUSES,
    Column,
    Status,
)
from corpus_builder.annotations.sheets.rows import Faults, Line, Numbered, PairRows, gather_rows
from corpus_builder.errors import UserError
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.records import MAX_SENTENCES, Pair

_SWALLOWED_ROW = re.compile(r"\n(?:[^\n\t]*+\t|[0-9]++,)")
_DAMAGED = "is damaged; copy it from the sheet as first written, or empty it"


@dataclass(frozen=True, slots=True)
class _Side:
    name: str
    number_column: Column
    text_column: Column


_SOURCE = _Side("source", Column.SOURCE_NUMBER, Column.SOURCE)
_TARGET = _Side("target", Column.TARGET_NUMBER, Column.TARGET)


def read_sheet(path: Path) -> list[tuple[Pair, str]] | None:
    """Each pair with its place, or None if the file is no annotation sheet.

    A pair that is blank or not yet done has no alignment. One error lists every faulty cell.
    """
    faults = Faults()
    if (gathered := gather_rows(path, faults)) is None:
        return None
    pairs = []
    for ordinal, rows in enumerate(gathered, 1):
        first = (rows.sources or rows.targets)[0][1]
        if pair := _read_pair(rows, first, rows.name or f"pair-{ordinal}", faults):
            pairs.append((pair, f"{path}, {first.place(Column.PAIR)}"))
    faults.report(path)
    return pairs


def _read_pair(rows: PairRows, first: Line, name: str, faults: Faults) -> Pair | None:
    sources = _by_number(rows.sources, _SOURCE, faults)
    targets = _by_number(rows.targets, _TARGET, faults)
    details = _data(sources[0], faults) if 0 in sources else {}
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

    status, alignment = _status(rows, faults), None
    if status not in ("pending", "rejected") and not is_blank(sources, status):
        alignment = read_alignment(rows.sources, sizes[0], sizes[1], status, faults)
    if status == "model":
        record["labelled_by"] = "model"
    try:
        pair = pair_from_record(record, name)
    except UserError as error:
        faults.add(first, Column.DATA if details else Column.PAIR, f"is refused: {error.problem}")
        return None
    return replace(pair, alignment=alignment, rejected=status == "rejected")


def _names(cell: str, pair_id: str) -> bool:
    return restored(cell, pair_id) == pair_id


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
        copy = _data(line, faults).get(side.name)
        text = restored(line.cell(side.text_column), copy)
        if number > size:
            faults.add(line, side.number_column, f"is past the article's {size} sentences")
        elif copy is None and _SWALLOWED_ROW.search(text):
            faults.add(line, side.text_column, "runs into the next rows; close or remove its quote")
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


def _data(line: Line, faults: Faults) -> dict[str, Any]:
    if not (text := line.text(Column.DATA)):
        return {}
    problem = _DAMAGED
    with suppress(orjson.JSONDecodeError):
        if isinstance(data := orjson.loads(text), dict):
            if data.get("sheet", SHEET_VERSION) != SHEET_VERSION:
                problem = "is from a newer release; upgrade corpus-builder"
            elif _is_sound(data):
                return data
    faults.add(line, Column.DATA, problem)
    return {}


def _is_sound(data: dict[str, Any]) -> bool:
    record, sizes = data.get("pair", {}), data.get("sentences", [0, 0])
    return (
        isinstance(record, dict)
        and isinstance(sizes, list)
        and len(sizes) == 2
        and all(type(size) is int and 0 <= size <= MAX_SENTENCES for size in sizes)
        and all(
            isinstance(data.get(side, ""), str) and isinstance(record.get(side, {}), dict)
            for side in ("source", "target")
        )
    )
