"""Read an annotation sheet as pairs, with the decisions that its cells show.

The numbers in 対応ID make the links. A label that the annotator sets must follow from them, and
the texts may change only by moving a sentence boundary.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from corpus_builder.annotations.decisions import decided
from corpus_builder.annotations.sheets import layout
from corpus_builder.annotations.sheets.cells import restored, shown, target_numbers
from corpus_builder.annotations.sheets.layout import Column, HiddenData, Label, Status
from corpus_builder.annotations.sheets.rows import Faults, Line, PairRows, gather_rows
from corpus_builder.digests import decision_id
from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import parse_record
from corpus_builder.files.legacy import upgrade_sheet_data
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import column_key
from corpus_builder.operations import derive_operations
from corpus_builder.records import MAX_SENTENCES, SIDES, Alignment, Decision, Pair, Side, Verdict

_VERDICTS: dict[Status | None, Verdict] = {"rejected": "reject", "withdrawn": "withdraw"}
_REASONS: dict[Label, str] = {
    "edit": "one target, which is no other sentence's only target,",
    "split": "more than one target",
    "merge": "one target, which is also another sentence's only target,",
    "delete": "no target",
    "insert": "row 0",
}


def read_sheet(path: Path, encoding: str | None = None, revision: int = 0) -> list[Pair] | None:
    """Return the pairs of a sheet, or None if the file is no annotation sheet.

    The decisions that were typed into it get this `revision`. One error lists every faulty cell.
    """
    faults = Faults()
    if (gathered := gather_rows(path, encoding, faults)) is None:
        return None
    names = [_annotator(rows) for _, rows in gathered]
    # A name that is the only one in the sheet need be typed only once.
    everyone = set(names) - {None}
    only_name = everyone.pop() if len(everyone) == 1 else None
    pairs = []
    for ordinal, ((name, rows), annotator) in enumerate(zip(gathered, names, strict=True), 1):
        reader = _PairReader(name, rows, faults)
        if pair := reader.read(name or f"pair-{ordinal}", annotator or only_name, revision):
            pairs.append(pair)
    faults.report(path)
    return pairs


class _PairReader:
    """Reads the rows of one pair, and notes each faulty cell."""

    def __init__(self, id_cell: str, rows: PairRows, faults: Faults) -> None:
        self._id_cell, self._rows = id_cell, rows
        self._faults, self._earlier_faults = faults, len(faults)
        self._lines = {side: self._by_number(side) for side in SIDES}
        self._sources = self._lines["source"]
        self._first_line = (rows["source"] or rows["target"])[0][1]
        self._data = self._hidden_data(self._sources[0]) if 0 in self._sources else HiddenData()
        sizes = self._data.sentences or [max([1, *self._lines[side]]) for side in SIDES]
        self._sizes = dict(zip(SIDES, sizes, strict=True))
        self._boundary_moved = False

    def read(self, name: str, annotator: str | None, revision: int) -> Pair | None:
        """Return the pair with the decision that its cells show, or None if it is unreadable."""
        written, status, alignment = self._as_written(name), self._status(), None
        prefilled = written.alignment if written else None
        if status in (None, "done", "model") and (prefilled or not self._is_blank(status)):
            alignment = self._typed_alignment(status, prefilled)
        if not written:
            return None

        untouched = not alignment or (alignment == prefilled and not self._boundary_moved)
        unlinked = replace(written, alignment=None, decisions=())
        if untouched and status and status == layout.status_of(written):
            return decided(unlinked, written.decisions)
        if status == "pending" or (untouched and not status):
            method = self._data.started_from
            return replace(unlinked, alignment=alignment and replace(alignment, method=method))

        by = self._data.rejected_by if status == "rejected" else "person"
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

    def _as_written(self, name: str) -> Pair | None:
        """Return the pair that was written into the sheet, with the text now in its cells."""
        record = self._data.pair or {"id": name}
        if self._id_cell and (owner := record.get("id")) and not _is_cell_of(name, str(owner)):
            problem = f"is that of pair {str(owner)[:60]}; sort whole rows, and keep their ペアID"
            self._faults.add(self._sources[0], Column.DATA, problem)
        numbered = [side for side in SIDES if all(n is not None for n, _ in self._rows[side])]
        for side in SIDES:
            if side in numbered:
                self._check_no_row_is_missing(side)
            about = record.get(side)
            record[side] = (about if isinstance(about, dict) else {}) | self._texts(side)
        try:
            return pair_from_record(record, name)
        except UserError as error:
            # A faulty cell that has been noted already may be the cause.
            if len(self._faults) == self._earlier_faults and len(numbered) == len(SIDES):
                column = Column.DATA if self._data.pair else Column.PAIR
                self._faults.add(self._first_line, column, f"is refused: {error.problem}")
            return None

    def _by_number(self, side: Side) -> dict[int, Line]:
        """Return the rows of one side by their sentence numbers."""
        lines, column = dict[int, Line](), layout.NUMBER_COLUMN[side]
        for number, line in self._rows[side]:
            if number is None:
                continue
            if number > MAX_SENTENCES:
                self._faults.add(line, column, f"is past the limit of {MAX_SENTENCES:,}")
            elif lines.setdefault(number, line) is not line:
                self._faults.add(line, column, f"repeats {lines[number].place(column)}")
        return lines

    def _hidden_data(self, line: Line) -> HiddenData:
        """Return what a row's データ cell holds, which is nothing if it is empty or faulty."""
        if not (text := line.texts[Column.DATA]):
            return HiddenData()
        try:
            record = parse_record(orjson.loads(text), dict[str, Any])
            data = parse_record(upgrade_sheet_data(record), HiddenData)
            if data.sheet <= layout.SHEET_VERSION:
                return data
            problem = "is from a newer release; upgrade corpus-builder"
        except (orjson.JSONDecodeError, UserError):
            problem = "is damaged; copy it from the sheet as first written, or empty it"
        self._faults.add(line, Column.DATA, problem)
        return HiddenData()

    def _check_no_row_is_missing(self, side: Side) -> None:
        start = 0 if side == "source" and Column.DATA in self._first_line.layout else 1
        numbers = range(start, self._sizes[side] + 1)
        if missing := [str(number) for number in numbers if number not in self._lines[side]]:
            which = ", ".join(missing[:10]) + (", …" if len(missing) > 10 else "")
            problem = f"belongs to a pair that lacks the row of {side} sentence {which}"
            column = Column.PAIR if self._id_cell else Column.SOURCE_NUMBER
            self._faults.add(self._first_line, column, problem)

    def _texts(self, side: Side) -> dict[str, Any]:
        """Return the title and the sentences of one side, as a record holds them."""
        texts, size = {}, self._sizes[side]
        for number, line in sorted(self._lines[side].items()):
            copy = getattr(self._hidden_data(line), side)
            text = restored(line.texts[layout.TEXT_COLUMN[side]], copy)
            if number > size:
                problem = f"is past the article's {size} sentences"
                self._faults.add(line, layout.NUMBER_COLUMN[side], problem)
            elif text or text == copy:
                texts[number] = text
            elif number:
                self._faults.add(line, layout.TEXT_COLUMN[side], "is empty")
        title, sentences = texts.pop(0, None), list(texts.values())
        if side in self._data.checksums and len(sentences) == size:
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
                self._faults.add(self._lines[side][number], layout.TEXT_COLUMN[side], problem)

    def _status(self) -> Status | None:
        """Return the pair's 判定, which may stand on any of its rows."""
        found = None
        for _, line in self._rows["source"] + self._rows["target"]:
            if not (text := line.texts[Column.STATUS]):
                continue
            status = layout.STATUSES.get(column_key(text))
            found = found or status
            if not status:
                names = ", ".join(layout.STATUS_NAMES.values())
                self._faults.add(line, Column.STATUS, f"is none of {names}")
            elif found and status != found:
                problem = f"contradicts the pair's {layout.STATUS_NAMES[found]}"
                self._faults.add(line, Column.STATUS, problem)
        return found

    def _is_blank(self, status: Status | None) -> bool:
        """Tell whether nobody has worked on the pair. Row 0's label never varies, so is ignored."""
        only_row = len(self._sources) == 1
        return status != "done" and not any(
            line.texts[Column.TARGETS] or (line.texts[Column.LABEL] and (number or only_row))
            for number, line in self._sources.items()
        )

    def _typed_alignment(self, status: Status | None, prefilled: Alignment | None) -> Alignment:
        """Return the links in 対応ID. Cells left as pre-filled give way to typed numbers."""
        head = self._sources.get(0, self._first_line)
        if not (status or head.texts[Column.DATA]) and Column.ANNOTATOR in head.layout:
            problem = "is empty, and without データ nothing shows whether the pair was read"
            self._faults.add(head, Column.STATUS, f"{problem}; choose 確認済 or 保留")

        listed: dict[int, list[int]] = {}
        for number, line in self._rows["source"]:
            if line.texts[Column.LABEL] and _label(line) is None:
                names = ", ".join(layout.LABEL_NAMES.values())
                self._faults.add(line, Column.LABEL, f"is none of {names}")
            try:
                targets = target_numbers(line.texts[Column.TARGETS], self._sizes["target"])
            except UserError as error:
                self._faults.add(line, Column.TARGETS, error.problem)
                continue
            if number is not None and number <= self._sizes["source"]:
                listed.setdefault(number, targets)
        links = sorted((source, target) for source in listed if source for target in listed[source])

        linked = {target for _, target in links}
        newly_linked = linked.intersection(prefilled.inserted if prefilled else ())
        inserted = [number for number in listed.get(0, ()) if number not in newly_linked]
        alignment = Alignment(tuple(links), tuple(inserted))
        self._check_labels(listed, alignment, status, prefilled)
        if both := sorted(linked.intersection(inserted)):
            self._faults.add(head, Column.TARGETS, f"inserts sentence {both[0]}, which is linked")
        return alignment

    def _check_labels(
        self,
        listed: dict[int, list[int]],
        alignment: Alignment,
        status: Status | None,
        prefilled: Alignment | None,
    ) -> None:
        """Note a fault for each typed label that contradicts the targets `listed` in its row."""
        size = self._sizes["source"]
        expected: list[Label] = ["insert", *derive_operations(alignment.links, size)]
        given = ["insert", *derive_operations(prefilled.links, size)] if prefilled else None
        some_unreadable = len(listed) < len(self._rows["source"])
        for number, targets in listed.items():
            line, right = self._sources[number], expected[number]
            label = _label(line)
            if given and label in (given[number], None):
                continue
            if some_unreadable and (label, right) == ("merge", "edit"):
                continue  # The unreadable cell may be the other half of the merge.
            if label and label != right:
                cell = f"対応ID {line.texts[Column.TARGETS]!r} in {line.place(Column.TARGETS)}"
                reason = f"{_REASONS[right]} means {layout.LABEL_NAMES[right]}"
                self._faults.add(line, Column.LABEL, f"contradicts {cell}: {reason}")
            elif number and not (label or targets or status):
                choice = "choose 文の削除, or set the pair's 判定 to 保留"
                self._faults.add(line, Column.LABEL, f"is empty in a pair that was begun; {choice}")


def _annotator(rows: PairRows) -> str | None:
    cells = (line.texts[Column.ANNOTATOR] for _, line in rows["source"])
    return next(map(restored, filter(None, cells)), None)


def _is_cell_of(cell: str, pair_id: str) -> bool:
    """Tell whether a ペアID cell is what writing, and perhaps saving, made of this id."""
    as_written = (restored(shown(pair_id, typed)) for typed in (True, False))
    return restored(cell, pair_id) == pair_id or cell in as_written


def _label(line: Line) -> Label | None:
    return layout.LABELS.get(column_key(line.texts[Column.LABEL]))
