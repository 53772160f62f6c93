"""A release's folder, and the manifest by which it is checked, restored and continued."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from corpus_builder.digests import file_checksum
from corpus_builder.errors import UserError
from corpus_builder.exports.splits import SPLITS, Splitting
from corpus_builder.files.jsonl import parse_record, read_json, write_jsonl
from corpus_builder.files.legacy_exports import upgrade_manifest

MANIFEST, CHECKSUMS, CARD = "release.json", "SHA256SUMS", "README.md"
SPLIT_FILES = {split: f"{split}.jsonl" for split in SPLITS}
RELEASE_FILES = (
    *(*SPLIT_FILES.values(), MANIFEST, CHECKSUMS, CARD),
    *("parquet/*.parquet", "statistics/*.csv", "statistics/*.tex", "statistics/*.svg"),
)
"""Glob patterns for all files that a release writes."""

_FORMAT = 2
_AUTHORS_FILES = (".git", ".gitattributes", ".gitignore", ".DS_Store", "LICEN[CS]E*", "CITATION*")
_REMEDY = "Give a folder that `corpus-builder release` wrote, with its data files unchanged."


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
    needed = [MANIFEST, *SPLIT_FILES.values()]
    for name in *needed, CHECKSUMS:
        if not (folder / name).is_file():
            raise UserError(f"not a whole release: it has no {name}", folder, _REMEDY)
    listed = (folder / CHECKSUMS).read_bytes().splitlines()
    for name in needed:
        if f"{file_checksum(folder / name)}  {name}".encode() not in listed:
            raise UserError(f"damaged: it does not match {CHECKSUMS}", folder / name, _REMEDY)
    record = upgrade_manifest(read_json(folder / MANIFEST))
    if isinstance(record, dict) and record.get("format") != _FORMAT:
        raise UserError("written by a newer release", folder, "Upgrade corpus-builder.")
    return parse_record(record, Manifest, folder / MANIFEST, _REMEDY)


def refuse_inside_release(path: Path) -> None:
    """Refuse an output that is a release's folder or lies in one, where it would be published."""
    for folder in path.resolve(), *path.resolve().parents:
        if (folder / MANIFEST).is_file() and (folder / CHECKSUMS).is_file():
            problem = f"would be published with the release in {folder}"
            raise UserError(problem, path, "Choose an output path outside that folder.")


def refuse_foreign_files(folder: Path) -> None:
    """Refuse to release into a folder that holds anything else, which might carry text.

    A git repository, a licence and a citation file may stay.
    """
    expected = {path for name in (*RELEASE_FILES, *_AUTHORS_FILES) for path in folder.glob(name)}
    expected |= {*folder.glob("parquet/"), *folder.glob("statistics/")}
    present = {*folder.glob("*"), *folder.glob("parquet/*"), *folder.glob("statistics/*")}
    if foreign := sorted(str(path.relative_to(folder)) for path in present - expected):
        problem = f"holds files that would be published with the release: {', '.join(foreign[:5])}"
        raise UserError(problem, folder, "Move them away, or choose a new folder.")
