"""Parquet with the same typed columns for every corpus, method and split."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from corpus_builder.files.atomic import atomic_path
from corpus_builder.records import Document, Pair

_DOCUMENT = pa.struct(
    {
        "id": pa.string(),
        "date": pa.date32(),
        "title": pa.string(),
        "sentences": pa.list_(pa.string()),
    }
)
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "source": _DOCUMENT,
        "target": _DOCUMENT,
        "links": pa.list_(pa.list_(pa.int32())),
        "inserted": pa.list_(pa.int32()),
        "operations": pa.list_(pa.string()),
        "similarity": pa.float64(),
        "probability": pa.float64(),
        "link_probabilities": pa.list_(pa.float64()),
        "confidence": pa.float64(),
        "complete": pa.bool_(),
        "checked": pa.bool_(),
        "extra": pa.string(),
    },
    metadata={"corpus_builder_format": "1"},
)


def write_parquet(path: str | Path, pairs: Sequence[Pair]) -> None:
    table = pa.Table.from_pylist(list(map(_row, pairs)), SCHEMA)
    with atomic_path(Path(path)) as scratch, scratch.open("wb") as file:
        pq.write_table(table, file, row_group_size=10_000)


def _row(pair: Pair) -> dict[str, Any]:
    sides = {"source": pair.source, "target": pair.target}
    extra = {**pair.extra, **{name: side.extra for name, side in sides.items() if side.extra}}
    row: dict[str, Any] = {
        "id": pair.id,
        **{name: _document(side) for name, side in sides.items()},
        "similarity": pair.similarity,
        "probability": pair.probability,
        "complete": pair.complete,
        "checked": pair.checked,
        "extra": orjson.dumps(extra).decode(),
    }
    if pair.alignment:
        row |= {
            "links": pair.links,
            "inserted": pair.inserted,
            "operations": pair.operations,
            "link_probabilities": pair.alignment.probabilities,
            "confidence": pair.alignment.confidence,
        }
    return row


def _document(document: Document) -> dict[str, Any]:
    return {field.name: getattr(document, field.name) for field in _DOCUMENT}
