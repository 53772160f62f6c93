"""JADOS's layout, which holds article numbers and offsets but no newspaper text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise
from pathlib import Path
from typing import Literal

import msgspec

from corpus_builder.annotations.sheets.cells import target_numbers
from corpus_builder.errors import UserError, placed_at
from corpus_builder.exports import published
from corpus_builder.exports.published import Record, public_id, record_without_text
from corpus_builder.exports.restoring import Restorer
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import parse_record, read_json
from corpus_builder.files.pairs import pair_to_record
from corpus_builder.operations import targets_by_source
from corpus_builder.records import SIDES, Pair, pair_id
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary

Discs = tuple[Paths, Paths]
"""The dumps of the source articles, and those of the targets."""

_FORMAT = 1
_REMEDY = "Give JADOS's mainichi_v0.0.0.json, or a file from `export --format jados`."
_ARTICLE_NUMBER = re.compile("[A-Z]?[0-9]{9,14}")
_WIDEN = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_DETAILS = ("id", *published.SCORES_AND_FLAGS, "runners_up", "forward", "backward", "automatic")
"""The keys of a pair's record that an export publishes beside JADOS's own."""


class _Article(msgspec.Struct):
    """One side of an entry."""

    id: str
    text: list[int | Literal["title"]]
    """Where each sentence starts."""


class _Annotations(msgspec.Struct):
    """The links and labels of an entry, with a first slot for the title."""

    alignment_ids: list[int | str]
    """The inserted targets, and then the targets of each source sentence."""
    simplification_labels: list[str]


class _Checksums(msgspec.Struct):
    """Those of one article. Exports before 0.3.0 have only the first two."""

    title: str
    sentences: str
    each_sentence: list[tuple[int, str]] = []
    text: str = ""


class _Additions(msgspec.Struct):
    """What our exports add to an entry."""

    source: _Checksums
    target: _Checksums
    pair: Record


class _Entry(msgspec.Struct):
    """One pair in JADOS's layout."""

    source: _Article
    target: _Article
    annotations: _Annotations
    corpus_builder: Record | None = None


def import_jados(
    path: str | Path, sources: Paths, targets: Paths, settings: Settings = DEFAULTS
) -> tuple[list[Pair], Summary]:
    """Restore the pairs of a file in JADOS's layout from the discs.

    The summary names every pair that the discs cannot restore, with the reason.
    """
    entries = read_json(Path(path), settings.encoding)
    if not isinstance(entries, list) or not entries:
        raise UserError("not a list of pairs in JADOS's layout", path, _REMEDY)
    records = []
    for number, entry in enumerate(entries, 1):
        with placed_at(f"{path}, entry {number}"):
            records.append(_entry_to_record(entry))

    summary = Summary("import-jados", "pairs")
    restored = _restored(records, (sources, targets), settings, summary)
    relabelled = [
        pair.id
        for entry, pair in zip(entries, restored, strict=True)
        if pair and _labels(pair) != entry["annotations"]["simplification_labels"][1:]
    ]
    published.name_pairs(summary, "kept with a label changed to follow from the links", relabelled)
    pairs = list(filter(None, restored))
    summary.kept = len(pairs)
    if not pairs:
        remedy = "Give the Mainichi discs of these years as --source, and Maishō's as --target."
        raise UserError(f"no pair could be restored\n{summary}", path, remedy)
    return pairs, summary


def jados_entries(pairs: Sequence[Pair], summary: Summary, discs: Discs | None) -> list[Record]:
    """Return the pairs in JADOS's layout, and name in `summary` those that it cannot express.

    If the `discs` are given, each pair is also restored from them as a test.
    """
    kept, failures = [], defaultdict(list)
    for pair in pairs:
        if reason := _obstacle(pair):
            failures[reason].append(pair.id)
        else:
            kept.append(pair)
    published.drop_pairs(summary, failures)
    if discs:
        records = [_entry_to_record(_pair_to_entry(pair)) | {"id": pair.id} for pair in kept]
        kept = list(compress(kept, _restored(records, discs, DEFAULTS, summary)))
    else:
        summary.notes.append("not checked against the discs; give --source and --target for that")
    if columns := published.other_columns(kept):
        summary.notes.append(f"keys left out, since they may hold text: {', '.join(columns)}")
    summary.notes.append("import-jados restores these pairs; JADOS's own script may not")
    summary.kept += len(kept)
    return list(map(_pair_to_entry, kept))


def _restored(
    records: list[Record], discs: Discs, settings: Settings, summary: Summary
) -> list[Pair | None]:
    """Return a pair for each record without text, or None for one that `summary` then names."""
    restorer = Restorer(records, "on the discs", columns=())
    restorer.read_discs(discs, settings)
    return restorer.pairs(summary)


def _pair_to_entry(pair: Pair) -> Record:
    """Return a pair in JADOS's layout, which must be able to express it."""
    record = pair_to_record(replace(pair, extra={})) | record_without_text(pair, ())
    for candidate in record.get("runners_up", ()):
        candidate["id"] = public_id(candidate["id"])
    source, target = record["source"], record["target"]
    linked = targets_by_source(pair.links, len(pair.source.sentences))
    targets = [list(pair.inserted), *linked]
    slots = [slot[0] if len(slot) == 1 else ",".join(map(str, slot)) for slot in targets]
    date = pair.source.date or pair.target.date
    return {
        "year": date and date.year,
        "source": {"id": source["id"].translate(_WIDEN), "text": ["title", *source["offsets"]]},
        "target": {"id": target["id"].translate(_WIDEN), "text": target["offsets"]},
        "annotations": {"alignment_ids": slots, "simplification_labels": ["I", *_labels(pair)]},
        "corpus_builder": {
            "format": _FORMAT,
            "source": source["checksums"],
            "target": target["checksums"],
            "pair": {key: record[key] for key in _DETAILS if key in record},
        },
    }


def _entry_to_record(value: object) -> Record:
    """Check an entry, and return it as a pair's record without text."""
    entry = parse_record(value, _Entry, remedy=_REMEDY)
    record: Record = {"checked": True}
    if additions := entry.corpus_builder:
        if additions.get("format") != _FORMAT:
            raise UserError("written by a newer release", remedy="Upgrade corpus-builder.")
        record = dict(parse_record(additions, _Additions).pair)
    for side, article in zip(SIDES, (entry.source, entry.target), strict=True):
        offsets = [offset for offset in article.text if offset != "title"]
        if any(start >= end for start, end in pairwise([-1, *offsets])):
            raise UserError(f'the "text" of the {side} is not a rising list of offsets')
        number = unicodedata.normalize("NFKC", article.id).strip()
        checksums = additions[side] if additions else {}
        record[side] = {"id": number, "offsets": offsets, "checksums": checksums}

    slots, labels = entry.annotations.alignment_ids, entry.annotations.simplification_labels
    if not len(slots) == len(labels) == len(record["source"]["offsets"]) + 1:
        raise UserError("the title and each source sentence need one alignment id and one label")
    count = len(record["target"]["offsets"])
    try:
        inserted, *linked = (target_numbers(slot, count) for slot in slots)
    except UserError as error:
        raise UserError(f"an alignment id {error.problem}") from None
    links = [[source, target] for source, listed in enumerate(linked, 1) for target in listed]
    id_ = record.get("id") or pair_id(record["source"]["id"], record["target"]["id"])
    return record | {"id": str(id_), "links": links, "inserted": inserted}


def _obstacle(pair: Pair) -> str | None:
    """Return why article numbers and offsets cannot express a pair, if that is so."""
    for side, document in ("source", pair.source), ("target", pair.target):
        if not _ARTICLE_NUMBER.fullmatch(document.id or ""):
            return f"the {side}'s id is not a number from the discs"
        if any(not text or text != text.strip() or "\n" in text for text in document.sentences):
            return f"a {side} sentence is empty, or has a line break or white space at an end"
    return None


def _labels(pair: Pair) -> list[str]:
    """Return JADOS's letter for the operation of each source sentence."""
    return [operation[0].upper() for operation in pair.operations]
