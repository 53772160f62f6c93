"""The files behind the paths that users give."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from corpus_builder.errors import UserError

Paths = str | Path | Iterable[str | Path]
"""One file or folder, or several."""


class InputFile(NamedTuple):
    path: Path
    named: bool
    """Given by name, so it must be readable. A stray file in a folder is only skipped."""
    folder: str = ""
    """The folder that the user gave, if the file was found in one."""
    beside_dumps: bool = False

    @property
    def name_in_folder(self) -> str:
        """`name_of` the file, after the subfolders that lead to it."""
        relative = self.path.relative_to(self.folder) if self.folder else Path(self.path.name)
        return _as_text(relative.with_suffix("").as_posix())


def name_of(path: Path) -> str:
    """A file's name without its suffix. A site's index.html goes by its folder."""
    return _as_text(path.absolute().parent.name if path.name == "index.html" else path.stem)


def _as_text(name: str) -> str:
    """macOS stores が as two characters, and unzipping can leave bytes that are not UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def list_files(paths: Paths) -> list[InputFile]:
    """Each file once, in the order given, with folders searched recursively in name order."""
    files: dict[str, InputFile] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if path.is_dir():
            for found, real in sorted(_walk(path), key=lambda entry: entry[0].replace("/", "\0")):
                files.setdefault(real, InputFile(Path(found), named=False, folder=str(path)))
        elif path.is_file():
            files[os.path.realpath(path)] = InputFile(path, named=True)
        else:
            raise UserError("no such file or folder", path, "Check the path.")
    return list(files.values())


def fingerprint(path: Path) -> str:
    """Changes with the file's place and content, whatever its size and time stamps say."""
    from xxhash import xxh3_128

    content = xxh3_128()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 18):
            content.update(block)
    return f"{path.absolute()}:{content.hexdigest()}"


def _walk(top: Path) -> Iterator[tuple[str, str]]:
    """Each file's path, and where it leads through any links."""
    seen, folders = set(), [str(top)]
    while folders:
        if (real := os.path.realpath(folder := folders.pop())) in seen:
            continue
        seen.add(real)
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name, reverse=True):
            if entry.is_file():
                linked = entry.is_symlink() and os.path.realpath(entry)
                yield entry.path, linked or f"{real}{os.sep}{entry.name}"
            elif entry.is_dir() and not entry.name.startswith((".", "__MACOSX")):
                folders.append(entry.path)
