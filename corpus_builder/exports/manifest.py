"""A release's manifest, by which it is checked and restored, and its next version is split."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec

from corpus_builder.digests import checksum, file_checksum
from corpus_builder.errors import UserError
from corpus_builder.exports.published import public_id
from corpus_builder.exports.splits import ArticleMarks, Splitter, Splitting
from corpus_builder.files.corpus import SPLITS
from corpus_builder.files.folders import CHECKSUMS, MANIFEST
from corpus_builder.files.jsonl import parse_record, read_json, write_jsonl
from corpus_builder.files.legacy import renewed_text_checksums, upgrade_manifest
from corpus_builder.records import POSITIONAL_ID, Pair

SPLIT_FILES = [f"{split}.jsonl" for split in SPLITS]

_FORMAT = 2
_REMEDY = "Give a folder that `corpus-builder release` wrote, with its data files unchanged."
_LEAST_CARRIED_OVER = 0.25
"""The share of the smaller of two versions that must be known from the other."""


@dataclass(slots=True)
class ManifestEntry:
    """A pair that some version has held, without any of its text."""

    id: str
    """Its `public_id`, since a later version may be one without text."""
    split: Annotated[str, msgspec.Meta(pattern=f"^({'|'.join(SPLITS)})$")]
    text: str
    """A checksum of both articles' wording, which finds the pair again under another id."""
    content: str
    """A checksum of its ids, titles, dates, sentences and labels, which shows a change."""
    articles: list[str]
    """The marks of all articles that it has drawn on, which stay reserved for its split."""
    removed: bool = False


@dataclass(frozen=True)
class Manifest:
    """The content of release.json."""

    version: int
    with_text: bool
    columns: list[str] | None
    """The other columns that the user named. None means that every column was released."""
    splitting: Splitting
    entries: list[ManifestEntry]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write the manifest, and then the checksums of all files that the folder has so far."""
    write_jsonl(folder / MANIFEST, [{"format": _FORMAT, **vars(manifest)}])
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    lines = (f"{file_checksum(path)}  {path.relative_to(folder).as_posix()}\n" for path in files)
    (folder / CHECKSUMS).write_text("".join(lines), "utf-8", newline="")


def read_manifest(folder: Path) -> Manifest:
    """Return the manifest of a release, after checking it and the splits against the checksums."""
    for name in MANIFEST, CHECKSUMS, *SPLIT_FILES:
        if not (folder / name).is_file():
            raise UserError(f"not a whole release: it has no {name}", folder, _REMEDY)
    listed = (folder / CHECKSUMS).read_bytes().splitlines()
    for name in MANIFEST, *SPLIT_FILES:
        if f"{file_checksum(folder / name)}  {name}".encode() not in listed:
            raise UserError(f"damaged: it does not match {CHECKSUMS}", folder / name, _REMEDY)
    record = upgrade_manifest(read_json(folder / MANIFEST))
    if isinstance(record, dict) and record.get("format") != _FORMAT:
        raise UserError("written by a newer release", folder, "Upgrade corpus-builder.")
    return parse_record(record, Manifest, folder / MANIFEST, _REMEDY)


# The next version

_MATCHING_KEYS: list[Callable[[ManifestEntry], Hashable]] = [
    lambda entry: (entry.id, entry.text),
    lambda entry: entry.text,
    lambda entry: entry.text if POSITIONAL_ID.fullmatch(entry.id) else entry.id,
]
"""What a pair is recognised by, the surest first. An id that is only a place in a file is not."""


class NextVersion(Splitter):
    """A corpus in splits, in which no pair or article leaves the split of an `earlier` entry.

    The earlier entries are taken over, and changed in place.
    """

    def __init__(
        self, pairs: list[Pair], earlier: list[ManifestEntry], splitting: Splitting
    ) -> None:
        super().__init__(pairs, splitting)
        self.entries: list[ManifestEntry] = []
        """The entries of all pairs that this or an earlier version has."""
        self.changes: dict[str, list[str]] = {"added": [], "changed": [], "removed": []}
        """The ids of the pairs that differ from the last version."""
        self._earlier = earlier
        self._current = list(map(_unplaced_entry, pairs, self.marks))

        stored = {entry.text: entry.articles for entry in earlier}
        renewed = renewed_text_checksums(stored, pairs, (entry.text for entry in self._current))
        for entry in earlier:
            entry.id = public_id(entry.id)  # An earlier manifest may have left more ids readable.
            entry.text = renewed.get(entry.text, entry.text)
        self._matches = _match(self._current, earlier)
        self._reserve_articles()
        self._require_carry_over()
        kept = {position: earlier[match].split for position, match in self._matches.items()}
        self.splits = self.split(kept)
        self._record_entries()

    def count_changes(self) -> str:
        """Return a phrase such as "3 added, 1 changed, 0 removed"."""
        return ", ".join(f"{len(ids):,} {change}" for change, ids in self.changes.items())

    def _reserve_articles(self) -> None:
        """Give each earlier article to its split, but not ids that now name other known articles.

        After rows are renumbered, an id that was in train may name an article that stays in test.
        """
        reused: set[str] = set()
        for position, match in self._matches.items():
            if self._current[position].text == self._earlier[match].text:
                reused |= set(self.marks[position].names) - set(self._earlier[match].articles)
        for entry in self._earlier:
            entry.articles = [mark for mark in entry.articles if mark not in reused]
            self.owners.update(dict.fromkeys(entry.articles, entry.split))

    def _require_carry_over(self) -> None:
        """Refuse a corpus that is hardly recognised, since its old test pairs could go to train."""
        tied = filter(self.tied_to, range(len(self.pairs)))
        known = len({*self._matches, *tied})
        count = min(len(self.pairs), sum(not entry.removed for entry in self._earlier))
        if known < _LEAST_CARRIED_OVER * count:
            problem = f"only {known:,} of {count:,} pairs are known from the previous version"
            remedy = "Give the pairs their earlier ids or texts, or start anew without --previous."
            raise UserError(f"{problem}, so its splits cannot be kept", remedy=remedy)

    def _record_entries(self) -> None:
        """List the entries of the placed pairs and then of the absent ones, and note changes."""
        absent = dict(enumerate(self._earlier))
        for position, split in sorted(self.split_of.items()):
            entry = self._current[position]
            old = absent.pop(self._matches[position]) if position in self._matches else None
            articles = sorted({*entry.articles, *(old.articles if old else ())})
            self.entries.append(replace(entry, split=split, articles=articles))
            if not old or old.removed:
                self.changes["added"].append(self.pairs[position].id)
            elif old.content != entry.content:
                self.changes["changed"].append(self.pairs[position].id)
        self.changes["removed"] = [entry.id for entry in absent.values() if not entry.removed]
        self.entries += [replace(entry, removed=True) for entry in absent.values()]


def _unplaced_entry(pair: Pair, marks: ArticleMarks) -> ManifestEntry:
    """Return a pair's entry, with its split still empty."""
    sides = pair.source, pair.target
    texts = checksum(["".join(side.sentences) for side in sides])
    articles = [(side.id, side.date, side.title, list(map(len, side.sentences))) for side in sides]
    labels = pair.links, pair.inserted, pair.borrowed or (), pair.checked
    content = checksum([pair.id, texts, articles, labels])
    return ManifestEntry(public_id(pair.id), "", checksum(marks.wordings), content, marks.all)


def _match(current: Sequence[ManifestEntry], earlier: Sequence[ManifestEntry]) -> dict[int, int]:
    """Map the position of each recognised entry to its position among the earlier ones."""
    matches: dict[int, int] = {}
    for key in _MATCHING_KEYS:
        taken = set(matches.values())
        free = {key(entry): match for match, entry in enumerate(earlier) if match not in taken}
        for position, entry in enumerate(current):
            if position not in matches and key(entry) in free:
                matches[position] = free.pop(key(entry))
    return matches
