"""Outputs appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus_builder.errors import UserError


def refuse_existing(path: Path) -> None:
    """Guard a file that may hold an annotator's work."""
    if path.exists():
        raise UserError(
            "already exists", path, "Choose another name, or pass --force to replace it."
        )


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, and move it to `path` on success.

    A folder can replace only an empty folder.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # A device or pipe, such as /dev/stdout, is written to and never replaced.
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    try:
        yield scratch / path.name
        if path.is_file():
            shutil.copymode(path, scratch / path.name)
        (scratch / path.name).replace(path)
    except OSError as error:
        if error.filename is None or os.fspath(error.filename).startswith(str(scratch)):
            error.filename = str(path)
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding, newline="")
