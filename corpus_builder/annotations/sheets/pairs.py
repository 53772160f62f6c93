"""Read an annotation sheet as pairs, with the decisions that its cells show.

The numbers in 対応ID make the links. A label that the annotator sets must follow from them, and
the texts may change only by moving a sentence boundary.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import orjson

from corpus_builder.annotations.decisions import decided
from corpus_builder.annotations.sheets import layout
from corpus_builder.annotations.sheets.cells import restored, shown, target_numbers
from corpus_builder.annotations.sheets.layout import Column, HiddenData, Label, Status
from corpus_builder.annotations.sheets.rows import Line, PairRows, gather_rows, refuse_faults
from corpus_builder.digests import decision_id
from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import parse_record
from corpus_builder.files.legacy import sheet_rejected_by
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.operations import Link, derive_operations
from corpus_builder.records import MAX_SENTENCES, SIDES, Alignment, Decision, Pair, Side, Verdict

_T = TypeVar("_T")
_NO_DATA = HiddenData()
_VERDICTS: dict[Status | None, Verdict] = {"rejected": "reject", "withdrawn": "withdraw"}


def read_sheet(path: Path, encoding: str | None = None, revision: int = 0) -> list[Pair] | None:
    """Return the pairs of a sheet, or None if the file is no annotation sheet.

    The decisions that were typed into it get this `revision`. One error lists every faulty cell.
    """
    if (gathered := gather_rows(path, encoding)) is None:
        return None
    # A name that is the only one in the sheet need be typed only once.
    everyone = {_annotator(rows) for _, rows in gathered} - {None}
    only_name = everyone.pop() if len(everyone) == 1 else None
    pairs = []
    for ordinal, (id_cell, rows) in enumerate(gathered, 1):
        reader = _PairReader(id_cell, rows, f"pair-{ordinal}")
        pairs.append(reader.read(only_name or _annotator(rows), revision))
    refuse_faults((rows for _, rows in gathered), path)
    return list(filter(None, pairs))


class _PairReader:
    """Reads the rows of one pair, and notes each faulty cell in its row."""

    def __init__(self, id_cell: str, rows: PairRows, default_id: str) -> None:
        self._id_cell, self._rows = id_cell, rows["source"] + rows["target"]
        self._source_row_count = len(rows["source"])
        headlines = [line for line in rows["source"] if line.numbers["source"] == 0]
        self._head = (headlines or self._rows)[0]
        self._data = _hidden_data(self._head) if headlines else _NO_DATA
        sizes = self._data.sentences or [_last_number(rows[side], side) for side in SIDES]
        self._sizes = dict(zip(SIDES, sizes, strict=True))
        self._lines = {side: self._by_number(rows[side], side) for side in SIDES}
        self._boundary_moved = False
        self._written = self._as_written(id_cell or default_id)
        self._prefilled = self._written.alignment if self._written else None
        self._status = _status(self._rows)

    def read(self, annotator: str | None, revision: int) -> Pair | None:
        """Return the pair with the decision that its cells show, or None if it is unreadable."""
        written, status, alignment = self._written, self._status, None
        if status in (None, "done", "model") and (self._prefilled or not self._is_blank()):
            alignment = self._typed_alignment()
        if not written:
            return None

        untouched = not alignment or (alignment == self._prefilled and not self._boundary_moved)
        unlinked = replace(written, alignment=None, decisions=())
        if untouched and status and status == layout.status_of(written):
            return decided(unlinked, written.decisions)
        if status == "pending" or (untouched and not status):
            method = self._data.started_from
            return replace(unlinked, alignment=alignment and replace(alignment, method=method))

        by = sheet_rejected_by(self._data.pair) if status == "rejected" else "person"
        decision = Decision(
            id="",
            verdict=_VERDICTS.get(status, "accept"),
            by="model" if status == "model" else by,
            source=written.source,
            target=written.target,
            alignment=alignment,
            annotator=annotator,
            at=self._data.written,
            started_from=self._data.started_from,
            replaces=self._data.replaces,
            revision=revision,
        )
        decision = replace(decision, id=decision_id(decision))
        if status == layout.status_of(written) == "model":
            # モデル was pre-filled, and a person has changed the links under it.
            decision = replace(decision, by="person")
        return decided(unlinked, [decision])

    def _by_number(self, rows: list[Line], side: Side) -> dict[int, Line]:
        """Return one side's rows by sentence number, and check that each sentence has one row."""
        column, size = layout.NUMBER_COLUMN[side], self._sizes[side]
        lines: dict[int, Line] = {}
        for line in rows:
            if (number := line.numbers[side]) is None:
                continue
            if number > size:
                line.fault(column, f"is past the article's {size:,} sentences")
            elif lines.setdefault(number, line) is not line:
                line.fault(column, f"repeats {lines[number].place(column)}")

        start = 0 if side == "source" and Column.DATA in self._rows[0].layout else 1
        missing = [str(number) for number in range(start, size + 1) if number not in lines]
        if missing and all(line.numbers[side] is not None for line in rows):
            which = ", ".join(missing[:10]) + (", …" if len(missing) > 10 else "")
            problem = f"belongs to a pair that lacks the row of {side} sentence {which}"
            self._rows[0].fault(Column.PAIR if self._id_cell else Column.SOURCE_NUMBER, problem)
        return dict(sorted(lines.items()))

    def _as_written(self, name: str) -> Pair | None:
        """Return the pair that was written into the sheet, with the text now in its cells."""
        record = self._data.pair or {"id": name}
        if self._id_cell and (owner := record.get("id")) and not _is_cell_of(name, str(owner)):
            problem = f"is that of pair {str(owner)[:60]}; sort whole rows, and keep their ペアID"
            self._head.fault(Column.DATA, problem)
        for side in SIDES:
            about = record.get(side)
            record[side] = (about if isinstance(about, dict) else {}) | self._texts(side)
        try:
            return pair_from_record(record, name)
        except UserError as error:
            if not any(line.faults for line in self._rows):  # Otherwise that may be the cause.
                column = Column.DATA if self._data.pair else Column.PAIR
                self._head.fault(column, f"is refused: {error.problem}")
            return None

    def _texts(self, side: Side) -> dict[str, Any]:
        """Return the title and the sentences of one side, as a record holds them."""
        texts, column = {}, layout.TEXT_COLUMN[side]
        for number, line in self._lines[side].items():
            data = self._data if line is self._head and number == 0 else _hidden_data(line)
            copy = getattr(data, side)
            text = restored(line.texts[column], copy)
            if text or text == copy:
                texts[number] = text
            elif number:
                line.fault(column, "is empty")
        title, sentences = texts.pop(0, None), list(texts.values())
        if side in self._data.checksums and len(sentences) == self._sizes[side]:
            self._check_text_is_unchanged(side, layout.text_checksums(title, sentences))
        return {"title": title, "sentences": sentences}

    def _check_text_is_unchanged(self, side: Side, checksums: list[str]) -> None:
        """Note each text cell that was edited, unless the edits only moved sentence boundaries."""
        expected = self._data.checksums[side]
        for number, (now, before) in enumerate(zip(checksums[:-1], expected, strict=False)):
            if now != before and number and checksums[-1] == expected[-1]:
                self._boundary_moved = True
            elif now != before and number in self._lines[side]:
                problem = "is not the text that was written there; only boundaries may be moved"
                self._lines[side][number].fault(layout.TEXT_COLUMN[side], problem)

    def _is_blank(self) -> bool:
        """Tell whether nobody has worked on the pair. Row 0's label never varies, so is ignored."""
        only_row = len(self._lines["source"]) == 1
        return self._status != "done" and not any(
            line.texts[Column.TARGETS] or (line.texts[Column.LABEL] and (number or only_row))
            for number, line in self._lines["source"].items()
        )

    def _typed_alignment(self) -> Alignment:
        """Return the links in 対応ID. Cells left as pre-filled give way to typed numbers."""
        head = self._head
        if not (self._status or head.texts[Column.DATA]) and Column.ANNOTATOR in head.layout:
            problem = "is empty, and without データ nothing shows whether the pair was read"
            head.fault(Column.STATUS, f"{problem}; choose 確認済 or 保留")

        listed: dict[int, tuple[int, ...]] = {}
        for number, line in self._lines["source"].items():
            try:
                listed[number] = target_numbers(line.texts[Column.TARGETS], self._sizes["target"])
            except UserError as error:
                line.fault(Column.TARGETS, error.problem)
        links = [(source, target) for source in listed if source for target in listed[source]]
        self._check_labels(listed, links)

        linked = {target for _, target in links}
        newly_linked = linked.intersection(self._prefilled.inserted if self._prefilled else ())
        inserted = [number for number in listed.get(0, ()) if number not in newly_linked]
        if both := linked.intersection(inserted):
            head.fault(Column.TARGETS, f"inserts sentence {min(both)}, which is linked")
        return Alignment(tuple(links), tuple(inserted))

    def _check_labels(self, listed: dict[int, tuple[int, ...]], links: list[Link]) -> None:
        """Note a fault for each typed label that contradicts the targets `listed` in its row."""
        size, prefilled = self._sizes["source"], self._prefilled
        expected: list[Label] = ["insert", *derive_operations(links, size)]
        given = ["insert", *derive_operations(prefilled.links, size)] if prefilled else None
        for number, line in self._lines["source"].items():
            label = _meaning(line, Column.LABEL, layout.LABELS, layout.LABEL_NAMES)
            right = expected[number]
            if number not in listed or (given and label in (given[number], None)):
                continue
            if len(listed) < self._source_row_count and (label, right) == ("merge", "edit"):
                continue  # An unreadable row may be the other half of the merge.
            if label and label != right:
                cell = f"対応ID {line.texts[Column.TARGETS]!r} in {line.place(Column.TARGETS)}"
                reason = f"by the pair's numbers, the label is {layout.LABEL_NAMES[right]}"
                line.fault(Column.LABEL, f"contradicts {cell}: {reason}")
            elif number and not (label or listed[number] or self._status):
                choice = "choose 文の削除, or set the pair's 判定 to 保留"
                line.fault(Column.LABEL, f"is empty in a pair that was begun; {choice}")


def _hidden_data(line: Line) -> HiddenData:
    """Return what a row's データ cell holds, which is nothing if it is empty or faulty."""
    if text := line.texts[Column.DATA]:
        try:
            data = parse_record(orjson.loads(text), HiddenData)
            if data.sheet <= layout.SHEET_VERSION:
                return data
            line.fault(Column.DATA, "is from a newer release; upgrade corpus-builder")
        except (orjson.JSONDecodeError, UserError):
            remedy = "copy it from the sheet as first written, or empty it"
            line.fault(Column.DATA, f"is damaged; {remedy}")
    return _NO_DATA


def _last_number(rows: list[Line], side: Side) -> int:
    """Return the number of sentences that a side has if no データ cell says so."""
    numbers = [line.numbers[side] or 0 for line in rows]
    return max([1, *(number for number in numbers if number <= MAX_SENTENCES)])


def _status(rows: list[Line]) -> Status | None:
    """Return a pair's 判定, which may stand on any of its rows."""
    found = None
    for line in rows:
        status = _meaning(line, Column.STATUS, layout.STATUSES, layout.STATUS_NAMES)
        if found and status and status != found:
            line.fault(Column.STATUS, f"contradicts the pair's {layout.STATUS_NAMES[found]}")
        found = found or status
    return found


def _meaning(line: Line, column: Column, words: dict[str, _T], names: dict[_T, str]) -> _T | None:
    """Return the meaning of a cell's word. If it is not among `words`, the fault lists `names`."""
    meaning = words.get(column_key(line.texts[column]))
    if line.texts[column] and not meaning:
        line.fault(column, f"is none of {', '.join(names.values())}")
    return meaning


def _annotator(rows: PairRows) -> str | None:
    """Return the first name in a pair's 判定者 cells."""
    cells = (line.texts[Column.ANNOTATOR] for line in rows["source"])
    return next(map(restored, filter(None, cells)), None)


def _is_cell_of(cell: str, pair_id: str) -> bool:
    """Tell whether a ペアID cell is what writing, and perhaps saving, made of this id."""
    as_written = (restored(shown(pair_id, typed)) for typed in (True, False))
    return restored(cell, pair_id) == pair_id or cell in as_written
