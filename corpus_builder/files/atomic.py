"""The one way out: outputs pass the guard, and appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corpus_builder.files.guard import (
    Replaces,
    check_output,
    check_output_folder,
    descriptor,
    is_stream,
)

PARTIAL = ".partial-"
"""Starts the name of a folder in which an output is being written."""


@contextmanager
def atomic_path(path: Path, replaces: Replaces = "results") -> Iterator[Path]:
    """Yield a scratch path for a file, and move the file to `path` on success.

    Any other writer can fill the scratch path, so only the outermost one says what it `replaces`.
    """
    check_output(path, replaces)
    if not is_stream(path):
        path = path.resolve()
        with _scratch(path.parent, path) as scratch:
            yield scratch
            if path.is_file():
                shutil.copymode(path, scratch)
            scratch.replace(path)
    elif path.is_file() and (number := descriptor(path)) is not None:
        # Opening the path again would empty the file, even after the shell's >>.
        with _scratch(Path(tempfile.gettempdir()), path) as scratch:
            yield scratch
            with scratch.open("rb") as written, open(number, "wb", closefd=False) as stream:
                shutil.copyfileobj(written, stream)
    else:
        yield path


@contextmanager
def atomic_folder(folder: Path, patterns: Sequence[str], replaces: Replaces) -> Iterator[Path]:
    """Yield an empty scratch folder, whose files become those of `folder` on success.

    The glob `patterns` match every file that this kind of output can have. Earlier ones all go
    before a new one arrives, so that two versions never mix. Other files stay.
    """
    check_output_folder(folder, patterns, replaces)
    folder = folder.resolve()
    with _scratch(folder if folder.exists() else folder.parent, folder) as scratch:
        scratch.mkdir()
        yield scratch
        if not folder.exists():
            scratch.replace(folder)
            return
        names = [file.relative_to(scratch) for file in scratch.rglob("*") if file.is_file()]
        for name in names:
            check_output(folder / name, replaces)
        for earlier in check_output_folder(folder, patterns, replaces):
            earlier.unlink()
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).replace(folder / name)


def write_text(
    path: Path, text: str, encoding: str = "utf-8", replaces: Replaces = "results"
) -> None:
    with atomic_path(path, replaces) as scratch:
        scratch.write_text(text, encoding, newline="")


@contextmanager
def _scratch(parent: Path, output: Path) -> Iterator[Path]:
    """An unused path under `parent`. Errors about it name the `output` instead."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=parent) as scratch:
            yield Path(scratch, output.name)
    except OSError as error:
        if error.filename is None or PARTIAL in os.fspath(error.filename):
            error.filename = str(output)
        raise
