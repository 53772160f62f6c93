"""Pairs as the JSON Lines records that users see."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_jsonl, write_jsonl
from corpus_builder.files.pair_parsing import DECISION_FORMAT
from corpus_builder.files.pair_parsing import LABEL_KEYS as LABEL_KEYS
from corpus_builder.files.pair_parsing import PAIR_KEYS as PAIR_KEYS
from corpus_builder.files.pair_parsing import pair_from_record as pair_from_record
from corpus_builder.records import (
    Alignment,
    Candidate,
    Decision,
    Document,
    Pair,
)
from corpus_builder.settings import DEFAULTS, Settings

if TYPE_CHECKING:
    from pandas import DataFrame


def read_pairs(path: str | Path, settings: Settings = DEFAULTS, links: bool = True) -> list[Pair]:
    """The pairs of a JSON Lines file. With `links` false, any links in it are ignored."""
    return list(stream_pairs(Path(path), settings, links))


def stream_pairs(path: Path, settings: Settings = DEFAULTS, links: bool = True) -> Iterator[Pair]:
    for ordinal, (line, record) in enumerate(read_jsonl(path, settings.encoding), 1):
        if not links:
            record = {key: record[key] for key in record if key not in LABEL_KEYS}
        try:
            yield pair_from_record(record, f"pair-{ordinal}", settings)
        except UserError as error:
            raise error.at(f"{path}:{line}") from None


def write_pairs(path: str | Path, pairs: Iterable[Pair]) -> None:
    write_jsonl(Path(path), map(pair_to_record, pairs))


def to_dataframe(pairs: Iterable[Pair]) -> "DataFrame":
    """One row per pair, with columns such as `source.id` and `operations`. Ids stay strings."""
    import pandas

    return pandas.json_normalize(list(map(pair_to_record, pairs)), max_level=1)


def pair_to_record(pair: Pair) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": pair.id,
        "similarity": pair.similarity,
        "probability": pair.probability,
        "known": pair.known or None,
        "complete": pair.complete,
        "source": _document_to_record(pair.source),
        "target": _document_to_record(pair.target),
        "runners_up": [_candidate_to_record(candidate) for candidate in pair.runners_up] or None,
        "forward": pair.forward,
        "backward": pair.backward,
    }
    if pair.alignment:
        record |= _alignment_to_record(pair.alignment) | {"operations": pair.operations}
    record["borrowed"] = pair.borrowed
    if pair.checked or (pair.alignment and not pair.alignment.unmarked):
        record["checked"] = pair.checked
    record = _present(
        record | {"rejected": pair.rejected or None, "disputed": pair.disputed or None}
    )
    if pair.decisions:
        record["decisions"] = [decision_to_record(decision, pair) for decision in pair.decisions]
    if pair.corrected:
        record["automatic"] = pair.automatic and _present(_alignment_to_record(pair.automatic))
    return {**record, **pair.extra}


def decision_to_record(decision: Decision, pair: Pair) -> dict[str, Any]:
    """The articles and links are left out where they are those of `pair`."""
    record: dict[str, Any] = {
        "format": DECISION_FORMAT,
        "id": decision.id,
        "verdict": decision.verdict,
        "by": decision.by,
        "annotator": decision.annotator,
        "at": decision.at,
        "started_from": decision.started_from,
        "replaces": decision.replaces,
    }
    if decision.source != pair.source:
        record["source"] = _document_to_record(decision.source)
    if decision.target != pair.target:
        record["target"] = _document_to_record(decision.target)
    if decision.alignment and (decision.alignment != pair.alignment or pair.disputed):
        record |= _present(_alignment_to_record(decision.alignment))
    return record


def _alignment_to_record(alignment: Alignment) -> dict[str, Any]:
    return {
        "links": alignment.links,
        "link_probabilities": alignment.probabilities,
        "confidence": alignment.confidence,
        "inserted": alignment.inserted,
    }


def _document_to_record(document: Document) -> dict[str, Any]:
    date = document.date and document.date.isoformat()
    known = {"id": document.id, "date": date, "title": document.title}
    return {**_present(known), "sentences": document.sentences, **document.extra}


def _candidate_to_record(candidate: Candidate) -> dict[str, Any]:
    scores = {"similarity": candidate.similarity, "probability": candidate.probability}
    return {"id": candidate.id, **_present(scores)}


def _present(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value is not None}
