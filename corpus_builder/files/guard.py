"""The guard that every written path passes, so that no input, annotation or model is lost."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Literal

from corpus_builder.errors import UserError
from corpus_builder.files.folders import MANIFEST, is_release, list_files
from corpus_builder.files.formats import TABLE_SUFFIXES

Replaces = Literal[
    "nothing", "results", "anything", "articles", "pairs", "evaluation", "model", "page"
]
"""What a writer may replace. "results" are all files but sheets, review files and models."""

# Each kind of file that a command writes: its name in messages, and how such a file starts.
_KINDS = {
    "model": ("a model", r'(?s).*"format"\s*:\s*"corpus-builder refined model"'),
    "pairs": ("a file of pairs", r'\{"id":.*"complete":(true|false),"source":\{'),
    "articles": ("a file of articles", r'\{"id":.*"text":'),
    "page": ("a review page", r"(?s)<!doctype html>.*<title>Review</title>"),
    "evaluation": ("an evaluation", r"(?is)(?!\{\S).*(agreement|precision|source sentences)"),
}
SIMPLIFIER_FILES = ("simplifier.json", "tokenizer.json", "model.safetensors", "edits.json")
# Results are plain UTF-8. Spreadsheet programs write archives, other encodings or byte order marks.
_SAVED_BY_A_SPREADSHEET = re.compile("PK\x03\x04|\ufeff|[^{\n]*(?:\ufffd|判定)")
# Records are searched, not parsed, so that one in another encoding or cut short counts too.
_LABELS = re.compile(rb'"(?:links|rejected|decisions)"\s*:')
_FROM_A_CORPUS = re.compile(rb'"checked"\s*:\s*false|"automatic"')


def check_output(path: Path, replaces: Replaces = "results") -> None:
    """Refuse to write a file at `path` if that would lose another file, or add to a release.

    Every writer calls this. Call it earlier as well, to refuse before any work is done.
    """
    refuse_inside_release(path)
    check_replacing(path, replaces)


def refuse_inside_release(path: Path) -> None:
    """Refuse an output that is a release's folder or lies in one, where it would be published."""
    resolved = path.resolve()
    for folder in resolved, *resolved.parents:
        if is_release(folder):
            problem = f"would be published with the release in {folder}"
            raise UserError(problem, path, "Choose an output path outside that folder.")


def check_replacing(path: Path, replaces: Replaces) -> None:
    """Refuse a path at which there is something that the writer may not replace."""
    if path.is_dir():
        raise UserError("is a folder", path, "Name a file.")
    if replaces == "anything" or not path.is_file() or is_stream(path) or not path.stat().st_size:
        return
    if replaces == "nothing":
        remedy = "Choose another name, or pass --force to replace it."
        raise UserError("already exists", path, remedy)
    if objection := _objection(path, replaces):
        remedy = "Choose another output path, or move the file away."
        raise UserError(f"already exists, and {objection}", path, remedy)


def check_output_folder(folder: Path, patterns: Sequence[str], replaces: Replaces) -> list[Path]:
    """Check the files of an output folder that match the glob patterns, and return them."""
    if folder.exists() and not folder.is_dir():
        raise UserError("is a file, and the output is a folder", folder, "Choose another name.")
    refuse_inside_release(folder.resolve().parent if MANIFEST in patterns else folder)
    earlier = sorted({path for pattern in patterns for path in folder.glob(pattern)})
    for path in earlier:
        check_replacing(path, replaces)
    return earlier


def check_not_inputs(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    """Refuse to replace an input file or a file in an input folder, also through a link."""
    existing = {_identity(output): output for output in outputs if output.is_file()}
    for given in filter(Path.exists, inputs if existing else ()):
        files = [file.path for file in list_files(given)] if given.is_dir() else [given]
        identities = set(map(_identity, files))
        for identity, output in existing.items():
            if identity in identities or output.resolve().is_relative_to(given.resolve()):
                where = f", in {given}" if given.is_dir() else ""
                remedy = "Choose another output path."
                raise UserError(f"the output is also an input{where}", output, remedy)


def unused_path(pattern: str) -> Path:
    """Return the first free name of a pattern, for a next command to write to.

    "v{}" gives v1, v2 and so on, and "chat-{}" gives chat, chat-2 and so on.
    """
    names = (pattern.format(number) for number in count(2))
    first = pattern.replace("-{}", "").format(1)
    return next(path for path in map(Path, chain([first], names)) if not path.exists())


def is_stream(path: Path) -> bool:
    """Tell whether a path is a device, a pipe or a file that the shell has opened."""
    return path.exists() and (descriptor(path) is not None or not (path.is_file() or path.is_dir()))


def descriptor(path: Path) -> int | None:
    """Return the open file of this process that a path such as /dev/stdout stands for, if any."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)


def _identity(file: Path) -> tuple[int, int]:
    """Return the numbers that all names of one file share."""
    status = file.stat()
    return status.st_dev, status.st_ino


def _objection(path: Path, replaces: Replaces) -> str | None:
    """Return why a writer may not replace an existing file, or None if it may."""
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(4000)
    kind = next((kind for kind, (_, pattern) in _KINDS.items() if re.match(pattern, start)), None)
    if path.name in SIMPLIFIER_FILES and path.with_name(SIMPLIFIER_FILES[0]).exists():
        return "is a model's file"
    if kind == "model":
        return None if replaces == "model" else "is a model"
    is_sheet = path.suffix.lower() in TABLE_SUFFIXES or _SAVED_BY_A_SPREADSHEET.match(start)
    if is_sheet or _holds_annotations(path):
        return "may be a sheet or a review file"
    return None if replaces in ("results", kind) else f"is not {_KINDS[replaces][0]}"


def _holds_annotations(path: Path) -> bool:
    """Tell whether any line of a file is a labelled pair that no method wrote.

    Each pair of a corpus says either that it is unchecked or what its correction replaced.
    """
    with path.open("rb") as file:
        pairs = (line for line in file if line.lstrip().startswith(b"{") and b'"target"' in line)
        return any(_LABELS.search(line) and not _FROM_A_CORPUS.search(line) for line in pairs)
