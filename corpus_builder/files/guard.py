"""The one guard that every written path passes."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from corpus_builder.errors import UserError
from corpus_builder.files.folders import list_files
from corpus_builder.files.precious import is_model, may_hold_annotations

Replaces = Literal["nothing", "results", "model", "anything"]
"""What a writer may replace. Results are all files but sheets, review files and models; "model"
adds models. No choice lets it replace an input."""

_inputs: ContextVar[tuple[Path, ...]] = ContextVar("inputs", default=())


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, no writer replaces these files or anything in these folders."""
    token = _inputs.set((*_inputs.get(), *inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


def check_output(path: Path, replaces: Replaces = "results") -> None:
    """Refuse to write a file at `path`. Writers call this; call it too to refuse before work."""
    if path.is_dir():
        raise UserError("is a folder", path, "Name a file.")
    if not path.is_file():
        return
    _refuse_input(path)
    if replaces == "anything" or is_stream(path) or not path.stat().st_size:
        return
    if replaces == "nothing":
        remedy = "Choose another name, or pass --force to replace it."
        raise UserError("already exists", path, remedy)
    remedy = "Choose another output path, or move the file away."
    if is_model(path):
        if replaces != "model":
            raise UserError("already exists, and is a model", path, remedy)
    elif may_hold_annotations(path):
        raise UserError("already exists, and may be a sheet or a review file", path, remedy)


def check_output_folder(folder: Path, patterns: Iterable[str], replaces: Replaces) -> list[Path]:
    """Refuse to write a folder's files, given as glob patterns. Returns those that it has now."""
    if folder.exists() and not folder.is_dir():
        raise UserError("is a file, and the output is a folder", folder, "Choose another name.")
    earlier = sorted({path for pattern in patterns for path in folder.glob(pattern)})
    for path in earlier:
        check_output(path, replaces)
    return earlier


def check_distinct(outputs: Iterable[Path]) -> None:
    seen = set()
    for path in outputs:
        if (real := path.resolve()) in seen and not is_stream(path):
            raise UserError("two outputs have this path", path, "Give each its own.")
        seen.add(real)


def is_stream(path: Path) -> bool:
    """A device, a pipe, or a file that the shell has opened. These are added to, not replaced."""
    return path.exists() and (descriptor(path) is not None or not (path.is_file() or path.is_dir()))


def descriptor(path: Path) -> int | None:
    """The open file of this process that an existing path, such as /dev/stdout, stands for."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)


def _refuse_input(output: Path) -> None:
    status = output.stat()
    for given in filter(Path.exists, _inputs.get()):
        files = [file.path for file in list_files(given)] if given.is_dir() else [given]
        inside = output.resolve().is_relative_to(given.resolve())
        if inside or any(os.path.samestat(status, file.stat()) for file in files):
            problem = "the output is also an input" + (f", in {given}" if given.is_dir() else "")
            raise UserError(problem, output, "Choose another output path.")
