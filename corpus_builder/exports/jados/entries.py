"""Read and check the entries of a file in JADOS's layout."""

import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from corpus_builder.annotations.sheets.cells import target_numbers
from corpus_builder.errors import UserError
from corpus_builder.exports.outlines import Outline
from corpus_builder.files.jsonl import read_json
from corpus_builder.records import pair_id

ADDED_KEY = "corpus_builder"
"""The one key that our exports add to an entry."""
FORMAT = 1

_REMEDY = "Give JADOS's mainichi_v0.0.0.json, or a file from `export --format jados`."


@dataclass(frozen=True, slots=True)
class Side:
    id: str
    """The article number, half-width."""
    offsets: tuple[int, ...]
    """Where each sentence starts."""
    outline: Outline | None = None
    """The offsets with checksums, in our exports only."""


@dataclass(frozen=True, slots=True)
class Entry:
    source: Side
    target: Side
    targets: tuple[list[int], ...]
    """The inserted targets, then the targets of each source sentence."""
    labels: tuple[str, ...]
    details: dict[str, Any]
    """Further keys of the pair's record."""

    @property
    def id(self) -> str:
        return str(self.details.get("id") or pair_id(self.source.id, self.target.id))


def read_entries(path: str | Path, encoding: str | None = None) -> list[Entry]:
    records = read_json(Path(path), encoding)
    if not isinstance(records, list) or not records:
        raise UserError("not a list of pairs in JADOS's layout", path, _REMEDY)
    entries = []
    for number, record in enumerate(records, 1):
        try:
            entries.append(parse_entry(record))
        except UserError as error:
            raise UserError(
                error.problem, f"{path}, entry {number}", error.remedy or _REMEDY
            ) from None
    return entries


def parse_entry(record: Any) -> Entry:
    added = (
        _get(record, ADDED_KEY, dict) if isinstance(record, dict) and ADDED_KEY in record else None
    )
    if added is not None and added.get("format") != FORMAT:
        raise UserError("written by a newer release", remedy="Upgrade corpus-builder.")
    source, target = (_side(record, name, added) for name in ("source", "target"))
    annotations = _get(record, "annotations", dict)
    slots = _get(annotations, "alignment_ids", list)
    labels = _get(annotations, "simplification_labels", list)
    if not len(slots) == len(labels) == len(source.offsets) + 1:
        raise UserError("the title and each source sentence need one alignment id and one label")
    targets = []
    for slot in slots:
        try:
            targets.append(target_numbers(slot, len(target.offsets)))
        except UserError as error:
            raise UserError(f"the alignment id {str(slot)[:30]!r} {error.problem}") from None
    details = {"checked": True} if added is None else _get(added, "pair", dict)
    return Entry(source, target, tuple(targets), tuple(map(str, labels)), details)


def _side(record: Any, name: str, added: dict[str, Any] | None) -> Side:
    side = _get(record, name, dict)
    offsets = _get(side, "text", list)
    if offsets[:1] == ["title"]:
        offsets = offsets[1:]
    if not (
        all(type(offset) is int and offset >= 0 for offset in offsets)
        and all(start < end for start, end in pairwise(offsets))
    ):
        raise UserError(f'the "text" of the {name} is not a rising list of offsets')
    number = unicodedata.normalize("NFKC", _get(side, "id", str)).strip()
    if added is None:
        return Side(number, tuple(offsets))
    sums = _get(added, name, dict)
    outline = Outline(tuple(offsets), _get(sums, "title", str), _get(sums, "sentences", str))
    return Side(number, outline.offsets, outline)


def _get(record: Any, key: str, kind: type) -> Any:
    if not (isinstance(record, dict) and isinstance(record.get(key), kind)):
        raise UserError(f'"{key}" is missing or of the wrong type')
    return record[key]
