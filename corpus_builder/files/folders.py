"""The files behind the paths that users give, and which of a folder's files count."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128

from corpus_builder.errors import UserError
from corpus_builder.files.formats import PAGE_SUFFIXES

Paths = str | Path | Iterable[str | Path]
"""One file or folder, or several."""

MANIFEST, CHECKSUMS = "release.json", "SHA256SUMS"
"""The two files by which a release's folder is known."""

ABOUT_THE_DATA = re.compile(
    r"(?i)(?:.*[-_ ]|\d*)read[-_ ]?me(?:[-_. ].*)?|(?:licen[cs]e|copying|change(?:s|log))(?:\..*)?"
    r"|.*(?:お読みください|お読み下さい).*|はじめに\.txt|(?:meta|metadata|manifest|config|.*_info)\.json"
)
"""The names of readmes, licences and other files that come with a data set."""


class InputFile(NamedTuple):
    """A file that the user named, or that lies in a folder which the user named."""

    path: Path
    named: bool
    """It was given by name, so it must be readable. A stray file in a folder is only skipped."""
    folder: str = ""
    """The folder that the user gave, if the file was found in one."""
    beside_dumps: bool = False

    @property
    def is_hidden(self) -> bool:
        """Tell whether this is a hidden file or one of Excel's lock files."""
        return self.path.name.startswith((".", "~$"))

    @property
    def is_stray(self) -> bool:
        """Tell whether this is a file in a folder that, by its name, holds no data.

        Those are hidden files, readmes, licences, and what a browser saves with a page.
        """
        parent = self.path.parent
        belongs_to_a_page = parent.name.endswith(("_files", ".files")) and any(
            parent.with_name(parent.name[:-6] + suffix).exists() for suffix in PAGE_SUFFIXES
        )
        is_about_the_data = bool(ABOUT_THE_DATA.fullmatch(self.path.name))
        return not self.named and (self.is_hidden or belongs_to_a_page or is_about_the_data)


def list_files(paths: Paths) -> list[InputFile]:
    """Return each file once, in the order given. Folders are searched at any depth, by name."""
    files: dict[str, InputFile] = {}
    for given in paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]:
        if not isinstance(given, str | os.PathLike):
            raise UserError(f"a {type(given).__name__} is not a path", remedy="Give paths.")
        path = Path(given)
        if is_release(path):  # Its other files repeat or describe the splits.
            for split in sorted(path.glob("*.jsonl")):
                files[os.path.realpath(split)] = InputFile(split, named=False, folder=str(path))
        elif path.is_dir():
            for found, real in _walk(str(path), set()):
                files.setdefault(real, InputFile(Path(found), named=False, folder=str(path)))
        elif path.is_file():
            files[os.path.realpath(path)] = InputFile(path, named=True)
        else:
            raise UserError("no such file or folder", path, "Check the path.")
    return list(files.values())


def is_release(path: Path) -> bool:
    """Tell whether a path is the folder of a release."""
    return (path / MANIFEST).is_file() and (path / CHECKSUMS).is_file()


def fingerprint(path: Path) -> str:
    """Return a value that changes with a file's place and content, whatever its time stamps say."""
    with path.open("rb", buffering=0) as file:
        return f"{path.absolute()}:{hashlib.file_digest(file, xxh3_128).hexdigest()}"


def _walk(folder: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    """Yield the path of each file under a folder, and where that path leads through any links."""
    seen.add(real_folder := os.path.realpath(folder))
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        real = os.path.realpath(entry) if entry.is_symlink() else real_folder + os.sep + entry.name
        if entry.is_file():
            yield entry.path, real
        elif entry.is_dir() and real not in seen and not entry.name.startswith((".", "__MACOSX")):
            yield from _walk(entry.path, seen)
