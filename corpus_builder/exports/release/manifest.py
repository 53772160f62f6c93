"""What a release records about itself, so that it can be checked, restored and continued."""

from dataclasses import dataclass
from pathlib import Path

from corpus_builder.digests import file_checksum
from corpus_builder.errors import UserError
from corpus_builder.exports.splits import SPLITS, Shares
from corpus_builder.files.atomic import write_text
from corpus_builder.files.jsonl import json_line, read_json

FORMAT = 1
MANIFEST, CHECKSUMS, CARD = "release.json", "SHA256SUMS", "README.md"
SPLIT_FILES = {split: f"{split}.jsonl" for split in SPLITS}
_REMEDY = "Give a folder that `corpus-builder release` wrote, with its data files unchanged."


@dataclass(frozen=True, slots=True)
class Splitting:
    """How pairs get their split. A release passes this on to the next."""

    shares: Shares | None = None
    """None is 80/10/10, with room made for checked pairs."""
    seed: int = 0
    by_date: bool = False
    first_days: dict[str, str] | None = None
    """By date: the day on which validation and test begin."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A pair that some version has held. It has no text."""

    id: str
    split: str
    text: str
    """A checksum of both articles, which finds the pair again under another id."""
    content: str
    """A checksum of what a change to the pair would change."""
    articles: list[str]
    """Marks of all articles that it has drawn on. They stay reserved for its split."""
    removed: bool = False


@dataclass(frozen=True, slots=True)
class Manifest:
    version: int
    with_text: bool
    splitting: Splitting
    entries: list[Entry]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write it, and the checksums of all files but the card, which its authors will edit."""
    names = ("version", "with_text", "splitting", "entries")
    record = {"format": FORMAT} | {name: getattr(manifest, name) for name in names}
    write_text(folder / MANIFEST, json_line(record).decode())
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / CARD)
    lines = (f"{file_checksum(path)}  {path.relative_to(folder).as_posix()}\n" for path in files)
    write_text(folder / CHECKSUMS, "".join(lines))


def read_manifest(folder: Path) -> Manifest:
    """The manifest of a release whose splits are whole."""
    needed = [MANIFEST, *SPLIT_FILES.values()]
    for name in *needed, CHECKSUMS:
        if not (folder / name).is_file():
            raise UserError(f"not a whole release: it has no {name}", folder, _REMEDY)
    listed = (folder / CHECKSUMS).read_bytes().splitlines()
    for name in needed:
        if f"{file_checksum(folder / name)}  {name}".encode() not in listed:
            raise UserError(f"damaged: it does not match {CHECKSUMS}", folder / name, _REMEDY)
    record = read_json(folder / MANIFEST)
    try:
        if record["format"] > FORMAT:
            raise UserError("written by a newer release", folder, "Upgrade corpus-builder.")
        entries = [Entry(**entry) for entry in record["entries"]]
        shares = record["splitting"].pop("shares")
        splitting = Splitting(shares and tuple(shares), **record["splitting"])
        return Manifest(record["version"], record["with_text"], splitting, entries)
    except (KeyError, TypeError, AttributeError):
        raise UserError("damaged", folder / MANIFEST, _REMEDY) from None
