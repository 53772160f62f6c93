"""A release without text, and the articles that it points to, back to the splits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpus_builder.digests import checksum
from corpus_builder.errors import UserError
from corpus_builder.exports.omissions import drop_pairs, name_pairs
from corpus_builder.exports.outlines import Outline, public_id
from corpus_builder.exports.release.copies import Copy, copies_in_collection, copies_in_pairs
from corpus_builder.exports.release.manifest import SPLIT_FILES, read_manifest
from corpus_builder.exports.release.records import Record, text_checksum
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.decoding import UTF8
from corpus_builder.files.folders import Paths
from corpus_builder.files.guard import Replaces
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import PAIR_KEYS, pair_from_record, write_pairs
from corpus_builder.records import Pair, pair_id
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary

_SIDES = ("source", "target")
_POINTER_KEYS = ("id", "date", "offsets", "checksums")


def restore_release(
    release: str | Path,
    folder: str | Path,
    sources: Paths = (),
    targets: Paths = (),
    *,
    pairs: Paths = (),
    settings: Settings = DEFAULTS,
    force: bool = False,
) -> Summary:
    """Write the splits with their text, from both collections or from a table of `pairs`.

    The summary names each pair that does not fit, with the reason.
    """
    release = Path(release)
    if bool(sources) != bool(targets) or bool(sources) == bool(pairs):
        raise UserError("which articles?", remedy="Give --source and --target, or else --pairs.")
    if read_manifest(release).with_text:
        raise UserError("this release already has its text", release, "Use its splits as they are.")
    splits = {
        name: [record for _, record in read_jsonl(release / name, UTF8)]
        for name in SPLIT_FILES.values()
    }
    records = [record for split in splits.values() for record in split]
    summary, misfits, retitled = Summary("restore", "pairs"), defaultdict(list), []
    replaces: Replaces = "anything" if force else "nothing"
    with atomic_folder(Path(folder), [*splits], replaces, [release]) as scratch:
        searches = {side: _Search([record[side] for record in records]) for side in _SIDES}
        for (side, search), paths in zip(searches.items(), (sources, targets), strict=True):
            ids = [record[side].get("id", "") for record in records]
            search.read(
                copies_in_pairs(pairs, side, settings)
                if pairs
                else copies_in_collection(paths, ids, settings)
            )
        for name, split in splits.items():
            restored = []
            for record in split:
                try:
                    restored.append(pair := _pair(record, searches))
                except UserError as error:
                    misfits[error.problem].append(record["id"])
                    continue
                titles = (checksum(getattr(pair, side).title) for side in _SIDES)
                if list(titles) != [record[side]["checksums"]["title"] for side in _SIDES]:
                    retitled.append(pair.id)
            write_pairs(scratch / name, restored)
            summary.kept += len(restored)
        drop_pairs(summary, misfits)
        name_pairs(summary, "restored under another headline than the release had", retitled)
        if not summary.kept:
            remedy = "Give the articles that the release's README.md describes."
            raise UserError(f"no pair could be restored\n{summary}", release, remedy)
    return summary


class _Search:
    """Looks through one side's articles for those that a release points to."""

    def __init__(self, pointers: list[Record]) -> None:
        self.real_ids: dict[str, str] = {}
        """Of the articles whose ids are published as checksums."""
        self._count = len(pointers)
        self._wanted: defaultdict[object, list[Record]] = defaultdict(list)
        self._seen: set[int] = set()
        self._found: defaultdict[int, list[tuple[Copy, tuple[str, ...]]]] = defaultdict(list)
        for pointer in pointers:
            for key in {pointer.get("id"), pointer.get("url"), pointer["checksums"]["text"]}:
                self._wanted[key].append(pointer)

    def read(self, passes: Iterable[Iterator[Copy]]) -> None:
        """Each pass reads the articles in another way, and is made only if some are missing."""
        for copies in passes:
            for copy in copies:
                self._offer(copy)
            if len(self._found) == self._count:
                return

    def copies(self, pointer: Record, side: str) -> list[tuple[Copy, tuple[str, ...]]]:
        """Those that fit with their sentences, the one with the published id first."""
        if id(pointer) not in self._found:
            problem = "has other text" if id(pointer) in self._seen else "is not among the articles"
            raise UserError(f"the {side} {problem}")
        named = pointer.get("id")
        return sorted(self._found[id(pointer)], key=lambda it: public_id(it[0].id) != named)

    def _offer(self, copy: Copy) -> None:
        if (published := public_id(copy.id)) != copy.id:
            self.real_ids[published] = copy.id
        keys = {published, str(copy.extra.get("url")), *map(text_checksum, copy.bodies)}
        pointers = {id(pointer): pointer for key in keys for pointer in self._wanted.get(key, ())}
        for key, pointer in pointers.items():
            self._seen.add(key)
            if (sentences := _outline(pointer).sentences_in(copy.bodies)) is not None:
                self._found[key].append((replace(copy, bodies=()), sentences))


def _pair(record: Record, searches: Mapping[str, _Search]) -> Pair:
    found = {side: search.copies(record[side], side) for side, search in searches.items()}
    sides = {side: _document(record[side], *found[side][0], searches[side]) for side in _SIDES}
    rows = [copy.pair for copy, _ in found["target"] if copy.pair]
    rows.sort(key=lambda row: public_id(row.id) != record["id"])
    ids = [pair_id(*(sides[side].get("id", "") for side in _SIDES)), *(row.id for row in rows)]
    known = {
        key: value for key, value in record.items() if key in (*PAIR_KEYS, "labelled_by")
    } | sides
    known["id"] = next((id_ for id_ in ids if public_id(id_) == record["id"]), record["id"])
    if "borrowed" in record:
        real_ids = searches["source"].real_ids
        known["borrowed"] = [[n, real_ids.get(id_, id_)] for n, id_ in record["borrowed"]]
    return pair_from_record(known | _extra(record, PAIR_KEYS, [row.extra for row in rows]))


def _document(pointer: Record, copy: Copy, sentences: tuple[str, ...], search: _Search) -> Record:
    title = _outline(pointer).title_among([*copy.titles, None, ""])
    document = {"date": pointer.get("date"), "title": title, "sentences": sentences}
    if "id" in pointer:
        document["id"] = search.real_ids.get(pointer["id"], pointer["id"])
    return document | _extra(pointer, _POINTER_KEYS, [copy.extra])


def _extra(record: Record, known: Iterable[str], offers: list[Mapping[str, Any]]) -> Record:
    """The other keys: those of the user's copy if they are the same, and else the published."""
    for offer in map(dict, offers):
        if checksum(offer) == record["checksums"]["extra"]:
            return offer
    return {key: value for key, value in record.items() if key not in (*known, "checksums")}


def _outline(pointer: Record) -> Outline:
    checksums = pointer["checksums"]
    return Outline(tuple(pointer["offsets"]), checksums["title"], checksums["sentences"])
