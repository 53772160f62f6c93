"""Parquet with the same typed columns for every corpus, method and split."""

from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.json
from pyarrow.parquet import ParquetWriter

from corpus_builder.exports.published import Record
from corpus_builder.files.jsonl import json_line
from corpus_builder.records import SIDES

_ROWS_AT_ONCE = 250
_WORKING_KEYS = ("runners_up", "forward", "backward", "automatic", "decisions")
"""These say how a pair came about, which a data set does not need."""
_WITH_TEXT = {"title": pa.string(), "sentences": pa.list_(pa.string())}
_WITHOUT_TEXT = {"url": pa.string(), "offsets": pa.list_(pa.int32())}
_LABELS = {
    "links": pa.list_(pa.list_(pa.int32())),
    "inserted": pa.list_(pa.int32()),
    "borrowed": pa.list_(pa.struct({"target": pa.int32(), "id": pa.string()})),
    "operations": pa.list_(pa.string()),
    "similarity": pa.float64(),
    "probability": pa.float64(),
    "link_probabilities": pa.list_(pa.float64()),
    "confidence": pa.float64(),
    "doubt": pa.list_(pa.float64()),
    "alternatives": pa.list_(pa.list_(pa.int32())),
    "complete": pa.bool_(),
    "checked": pa.bool_(),
}
_EDIT_TEXTS = dict.fromkeys(["type", "source", "target"], pa.string())
_EDIT_OFFSETS = {f"{side}_{end}": pa.int32() for side in SIDES for end in ("start", "end")}
EXAMPLE_COLUMNS = {
    "id": pa.string(),
    **dict.fromkeys(["source_numbers", "target_numbers"], pa.list_(pa.int32())),
    **dict.fromkeys(["source", "target", "operation", "context"], pa.string()),
    "probability": pa.float64(),
    "checked": pa.bool_(),
    "unsupported": pa.list_(pa.string()),
    "edits": pa.list_(pa.struct(_EDIT_TEXTS | _EDIT_OFFSETS)),
}


def write_parquet(path: Path, records: Iterable[Record], with_text: bool = True) -> None:
    """Write pairs' records, with or without their text, as one Parquet file."""
    fields = {"id": pa.string(), "date": pa.date32()} | (_WITH_TEXT if with_text else _WITHOUT_TEXT)
    sides = dict.fromkeys(SIDES, pa.struct(fields))
    columns = {"id": pa.string(), **sides, **_LABELS, "extra": pa.string()}
    _write_table(path, (json_line(_row(record, columns, fields)) for record in records), columns)


def examples_to_parquet(path: Path) -> None:
    """Write a Parquet file beside a JSON Lines file of examples, with the same rows."""
    with path.open("rb") as lines:
        _write_table(path.with_suffix(".parquet"), lines, EXAMPLE_COLUMNS)


def _write_table(path: Path, lines: Iterator[bytes], columns: Mapping[str, pa.DataType]) -> None:
    """Write lines of JSON as a table that has these columns and no others."""
    schema = pa.schema(columns, metadata={"corpus_builder_format": "1"})
    # pyarrow parses JSON faster than it converts Python objects, for which it also imports pandas.
    parsing = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="ignore")
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file, ParquetWriter(file, schema) as writer:
        while batch := b"".join(islice(lines, _ROWS_AT_ONCE)):
            reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(batch))
            writer.write_table(pyarrow.json.read_json(pa.BufferReader(batch), reading, parsing))


def _row(record: Record, columns: Container[str], fields: Container[str]) -> Record:
    """Return a record as a row, with the keys that the schema lacks as JSON in `extra`."""
    row = {"checked": False, **record}
    extra = {key: row[key] for key in row if key not in columns and key not in _WORKING_KEYS}
    for side in SIDES:
        if others := {key: value for key, value in row[side].items() if key not in fields}:
            extra[side] = others
        if day := row[side].get("date"):
            since_1970 = date.fromisoformat(str(day)) - date(1970, 1, 1)
            row[side] = row[side] | {"date": since_1970.days}
    if borrowed := row.get("borrowed"):
        row["borrowed"] = [{"target": target, "id": article} for target, article in borrowed]
    return row | {"extra": orjson.dumps(extra).decode()}
