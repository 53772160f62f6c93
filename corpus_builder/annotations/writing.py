"""Pairs to an annotation sheet."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from corpus_builder.annotations.identity import survives_saving
from corpus_builder.annotations.sheets.cells import needs_copy, shown
from corpus_builder.annotations.sheets.layout import (
    LABEL_NAMES,
    SHEET_VERSION,
    STATUS_NAMES,
    Column,
)
from corpus_builder.annotations.sheets.workbook import write_workbook
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.operations import targets_by_source
from corpus_builder.progress import progress
from corpus_builder.records import Document, Pair

SheetFormat = Literal["xlsx", "tsv", "csv"]
Fill = Literal["labels", "pending", "blank"]
"""Write the pairs' labels, write them but mark unchecked pairs as not done, or write none."""

Cells = dict[Column, str]


def write_sheet(
    path: str | Path, pairs: Sequence[Pair], format: SheetFormat = "xlsx", fill: Fill = "labels"
) -> None:
    """One table in which every row names its pair, so that it survives sorting and CSV."""
    for name, count in Counter(pair.id.strip() for pair in pairs).most_common(1):
        if count > 1:
            raise UserError(f"{count} pairs have the id {name!r}", remedy="Give each its own id.")
    typed = format == "xlsx"
    rows = (row for pair in progress(pairs, "Writing") for row in _rows(pair, fill, typed))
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


def _rows(pair: Pair, fill: Fill, typed: bool) -> Iterator[Cells]:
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
            cells |= {Column.STATUS: _status(pair, fill), Column.ABOUT: _about(pair)}
        yield cells | ({Column.DATA: _portable_json(data)} if data else {})


def _labels(pair: Pair) -> list[Cells]:
    names = [LABEL_NAMES["insert"], *(LABEL_NAMES[operation] for operation in pair.operations)]
    targets = [list(pair.inserted), *targets_by_source(pair.links, len(pair.source.sentences))]
    return [
        {Column.LABEL: name, Column.TARGETS: ",".join(map(str, numbers))}
        for name, numbers in zip(names, targets, strict=True)
    ]


def _status(pair: Pair, fill: Fill) -> str:
    if fill == "blank":
        return ""
    if pair.rejected:
        return STATUS_NAMES["rejected"]
    if pair.checked and not pair.model_labelled:
        return STATUS_NAMES["done"]
    if fill == "pending":
        return STATUS_NAMES["pending"]
    return STATUS_NAMES["model"] if pair.model_labelled else ""


def _about(pair: Pair) -> str:
    """For the annotator's eyes only."""
    parts = [] if pair.similarity is None else [f"類似度 {pair.similarity:.2f}"]
    if pair.source.date and pair.target.date:
        parts.append(f"{pair.source.date} → {pair.target.date}")
    return "　".join(parts)


def _details(pair: Pair, fill: Fill) -> dict[str, Any]:
    """The pair's record without its text and links."""

    def side(document: Document) -> dict[str, Any]:
        date = document.date and document.date.isoformat()
        return {"id": document.id, "date": date, **document.extra}

    record: dict[str, Any] = {"id": pair.id, "similarity": pair.similarity}
    record |= {"probability": pair.probability, **pair.extra}
    record |= {"source": side(pair.source), "target": side(pair.target)}
    if pair.model_labelled and (fill == "blank" or not pair.rejected):
        del record["labelled_by"]  # The status cell says it, where an annotator can change it.
    sizes = [len(pair.source.sentences), len(pair.target.sentences)]
    return {"sheet": SHEET_VERSION, "sentences": sizes, "pair": record}


def _portable_json(value: object) -> str:
    """JSON in which each character that saving could damage is an escape."""

    def escape(match: re.Match[str]) -> str:
        return match[0] if survives_saving(match[0]) else json.dumps(match[0])[1:-1]

    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # Workbooks have an escape of their own, _x000D_, which not every program keeps apart.
    return re.sub("[^ -~ぁ-んァ-ヶ]", escape, text).replace("_x", r"\u005fx")
