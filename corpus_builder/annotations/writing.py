"""Pairs to an annotation sheet."""

import csv
import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from corpus_builder.annotations.decisions import decisions_on, starting_point
from corpus_builder.annotations.sheets.cells import needs_copy, shown
from corpus_builder.annotations.sheets.data import portable_json
from corpus_builder.annotations.sheets.layout import (
    LABEL_NAMES,
    SHEET_VERSION,
    STATUS_NAMES,
    Column,
)
from corpus_builder.annotations.sheets.verdicts import shown_decisions, status_of
from corpus_builder.annotations.sheets.workbook import write_workbook
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.pairs import decision_to_record
from corpus_builder.operations import targets_by_source
from corpus_builder.progress import progress
from corpus_builder.records import Document, Pair

SheetFormat = Literal["xlsx", "tsv", "csv"]
Fill = Literal["labels", "pending", "blank"]
"""Write the pairs' labels, write them but mark unchecked pairs as not done, or write none."""

Cells = dict[Column, str]

_SIDES = ("source", "target")


def write_sheet(
    path: str | Path,
    pairs: Sequence[Pair],
    format: SheetFormat = "xlsx",
    fill: Fill = "labels",
    annotator: str | None = None,
) -> None:
    """One table in which every row names its pair, so that it survives sorting and CSV."""
    for name, count in Counter(pair.id.strip() for pair in pairs).most_common(1):
        if count > 1:
            raise UserError(f"{count} pairs have the id {name!r}", remedy="Give each its own id.")
    typed = format == "xlsx"
    rows = (
        row for pair in progress(pairs, "Writing") for row in _rows(pair, fill, typed, annotator)
    )
    with atomic_path(Path(path)) as scratch:
        if typed:
            write_workbook(scratch, rows)
        else:
            _write_delimited(scratch, rows, "\t" if format == "tsv" else ",")


def _write_delimited(path: Path, rows: Iterable[Cells], separator: str) -> None:
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(Column), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)


def _rows(pair: Pair, fill: Fill, typed: bool, annotator: str | None) -> Iterator[Cells]:
    """Row n holds sentence n of each side. Row 0 holds the headlines and the insertions."""
    labels = _labels(pair) if pair.alignment and fill != "blank" else []
    sources, targets = ([side.title, *side.sentences] for side in (pair.source, pair.target))
    name = shown(pair.id, typed)
    for number, (source, target, label) in enumerate(zip_longest(sources, targets, labels)):
        cells: Cells = {Column.PAIR: name, **(label or {})}
        data = _details(pair, fill) if number == 0 else {}
        for side, text, number_column, column in (
            ("source", source, Column.SOURCE_NUMBER, Column.SOURCE),
            ("target", target, Column.TARGET_NUMBER, Column.TARGET),
        ):
            if number == 0 or text is not None:
                cells |= {number_column: str(number), column: shown(text or "", typed)}
            if text is not None and needs_copy(text):
                data[side] = text
        if number == 0:
            cells |= {Column.STATUS: _status(pair, fill), Column.ABOUT: _about(pair, fill)}
            cells[Column.ANNOTATOR] = shown(annotator or "", typed)
        yield cells | ({Column.DATA: portable_json(data)} if data else {})


def _labels(pair: Pair) -> list[Cells]:
    names = [LABEL_NAMES["insert"], *(LABEL_NAMES[operation] for operation in pair.operations)]
    targets = [list(pair.inserted), *targets_by_source(pair.links, len(pair.source.sentences))]
    return [
        {Column.LABEL: name, Column.TARGETS: ",".join(map(str, numbers))}
        for name, numbers in zip(names, targets, strict=True)
    ]


def _status(pair: Pair, fill: Fill) -> str:
    status = None if fill == "blank" else status_of(shown_decisions(pair))
    if fill == "pending" and status in (None, "model"):
        status = "pending"
    return STATUS_NAMES[status] if status else ""


def _about(pair: Pair, fill: Fill) -> str:
    """For the annotator's eyes only."""
    parts = ["判断が分かれています"] if pair.disputed and fill != "blank" else []
    if pair.similarity is not None:
        parts.append(f"類似度 {pair.similarity:.2f}")
    if pair.source.date and pair.target.date:
        parts.append(f"{pair.source.date} → {pair.target.date}")
    return "　".join(parts)


def _details(pair: Pair, fill: Fill) -> dict[str, Any]:
    """The pair's record without its text, and what a decision on it starts from."""

    def side(document: Document) -> dict[str, Any]:
        date = document.date and document.date.isoformat()
        return {"id": document.id, "date": date, **document.extra}

    record: dict[str, Any] = {"id": pair.id, "similarity": pair.similarity}
    record |= {"probability": pair.probability, "borrowed": pair.borrowed, **pair.extra}
    record |= {"source": side(pair.source), "target": side(pair.target)}
    record.pop("labelled_by", None)  # The status cell says it, where an annotator can change it.
    started_from, replaces = starting_point(pair)
    if fill == "blank":
        # It shows no opinion, so it comes only after what is withdrawn or replaced already.
        unseen = {decision.id for decision in decisions_on(pair) if decision.verdict != "withdraw"}
        started_from, replaces = "nothing", tuple(name for name in replaces if name not in unseen)
    else:
        record["decisions"] = [
            {
                key: value
                for key, value in decision_to_record(decision, pair).items()
                if key not in _SIDES
            }
            for decision in shown_decisions(pair)
        ]
        if pair.alignment:
            record |= {"links": pair.links, "inserted": pair.inserted}
    return {
        "sheet": SHEET_VERSION,
        "sentences": [len(pair.source.sentences), len(pair.target.sentences)],
        "written": datetime.date.today().isoformat(),
        "started_from": started_from,
        "replaces": replaces,
        "pair": record,
    }
