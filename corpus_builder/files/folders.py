"""The files behind the paths that users give."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from corpus_builder.errors import UserError

Paths = str | Path | Iterable[str | Path]
"""One file or folder, or several."""


@dataclass(frozen=True)
class InputFile:
    path: Path
    named: bool
    """Given by name, so it must be readable. A stray file in a folder is only skipped."""


def list_files(paths: Paths) -> list[InputFile]:
    """Each file once, in the order given, with folders searched recursively in name order."""
    files: dict[Path, InputFile] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if path.is_dir():
            for found in sorted(_walk(path)):
                files.setdefault(found.resolve(), InputFile(found, named=False))
        elif path.is_file():
            files[path.resolve()] = InputFile(path, named=True)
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


def _walk(folder: Path) -> Iterable[Path]:
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        yield from (path for name in names if (path := Path(parent, name)).is_file())


def _raise(error: OSError) -> None:
    raise error
