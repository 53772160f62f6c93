"""The one way to write: outputs pass the guard, and appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corpus_builder.files import guard
from corpus_builder.files.guard import Replaces

PARTIAL = ".partial-"
"""The start of the name of a folder in which an output is being written."""


@contextmanager
def atomic_path(path: Path, replaces: Replaces = "results") -> Iterator[Path]:
    """Yield a scratch path for a file, and move the file to `path` on success.

    Any other writer can fill the scratch path, so only the outermost one says what it `replaces`.
    Devices and pipes are written to directly.
    """
    guard.check_output(path, replaces)
    if not guard.is_stream(path):
        path = path.resolve()
        with _scratch(path.parent, path) as scratch:
            yield scratch
            if path.is_file():
                shutil.copymode(path, scratch)
            scratch.replace(path)
    elif path.is_file() and (number := guard.descriptor(path)) is not None:
        # Opening the path again would empty the file, even after the shell's >>.
        with _scratch(None, path) as scratch:
            yield scratch
            with scratch.open("rb") as written, open(number, "wb", closefd=False) as stream:
                shutil.copyfileobj(written, stream)
    else:
        yield path


@contextmanager
def atomic_folder(
    folder: Path, patterns: Sequence[str], replaces: Replaces, inputs: Sequence[Path] = ()
) -> Iterator[Path]:
    """Yield an empty scratch folder, whose files become those of `folder` on success.

    The glob `patterns` match every file that this kind of output can have. Earlier ones all go
    before a new one arrives, so that two versions never mix. Other files stay, and none of the
    `inputs` is replaced. The scratch folder lies outside `folder`, which may be published, so that
    not even a kill leaves a hidden file there.
    """
    guard.check_not_inputs(guard.check_output_folder(folder, patterns, replaces), inputs)
    folder = folder.resolve()
    no_room_beside = folder.exists() and not os.access(folder.parent, os.W_OK)
    with _scratch(None if no_room_beside else folder.parent, folder) as scratch:
        scratch.mkdir()
        yield scratch
        if not folder.exists():
            shutil.move(scratch, folder)
            return
        names = [file.relative_to(scratch) for file in scratch.rglob("*") if file.is_file()]
        for name in names:
            guard.check_replacing(folder / name, replaces)
        for earlier in guard.check_output_folder(folder, patterns, replaces):
            earlier.unlink()
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(scratch / name, folder / name)


def write_text(
    path: Path, text: str, encoding: str = "utf-8", replaces: Replaces = "results"
) -> None:
    """Write a text file through `atomic_path`, with its line ends as they are."""
    with atomic_path(path, replaces) as scratch:
        scratch.write_text(text, encoding, newline="")


@contextmanager
def _scratch(parent: Path | None, output: Path) -> Iterator[Path]:
    """Yield an unused path under `parent`, or else in the system's temporary folder.

    An error about that path names the `output` instead, which is the path that the user knows.
    """
    try:
        if parent:
            parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=parent) as scratch:
            yield Path(scratch, output.name)
    except Exception as error:
        # XlsxWriter wraps the system's error in one of its own.
        cause = error.args[0] if error.args and isinstance(error.args[0], OSError) else error
        if isinstance(cause, OSError) and (not cause.filename or PARTIAL in str(cause.filename)):
            raise OSError(cause.errno, cause.strerror or str(cause), str(output)) from error
        raise
