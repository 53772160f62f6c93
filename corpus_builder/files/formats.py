"""Open a file as text, and tell what kind of file it is.

An `encoding` of None is detected. A damaged byte is an error, unless there is a `warn` function.
"""

import io
import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from corpus_builder.files.decoding import MARK_BAD_BYTES, Note, check_text, encoding_of

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")


class Format(StrEnum):
    """The kinds of file that users give."""

    WORKBOOK = "workbook"
    DUMP = "dump"
    JSON_LINES = "JSON Lines"
    JSON = "JSON"
    PAGE = "web page"
    TEXT = "text"
    """Prose, or rows with separators. `read_tables` finds the header if there is one."""


class InspectedFile(NamedTuple):
    """A file with what a first look at it shows, so that its reader need not look again."""

    path: Path
    format: Format
    encoding: str
    start: str
    """Its first characters, unchecked."""


_STARTS = {
    Format.DUMP: r"(?s:.*?\n)??＼ＩＤ＼",
    Format.JSON: r'\s*+(?:\[\s*+(?:\{\s*+"|\]\s*+$)|\{[ \t]*+(?:"[^\n]*+(?<![}\s]))?\n\s*+["{\[])',
    Format.JSON_LINES: r'\s*+\{[ \t]*+"',
    Format.PAGE: r"(?is)\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype html|html|head)",
}
_BY_SUFFIX = {
    ".json": Format.JSON,
    **dict.fromkeys(JSON_LINES_SUFFIXES, Format.JSON_LINES),
    **dict.fromkeys(PAGE_SUFFIXES, Format.PAGE),
}


def stream_lines(
    path: Path, encoding: str | None = None, warn: Note | None = None
) -> Iterator[str]:
    """Yield each line of a file with its line end as it is there."""
    encoding, lines_before = encoding_of(path, encoding), 0
    with path.open(encoding=encoding, errors=MARK_BAD_BYTES, newline="") as file:
        while block := file.read(1 << 18) + file.readline():
            text = check_text(block.removeprefix("\ufeff"), encoding, path, lines_before, warn)
            lines = io.StringIO(text, newline="").readlines()
            yield from lines
            lines_before += len(lines)


def read_text(path: Path, encoding: str | None = None, warn: Note | None = None) -> str:
    """Return the whole text of a file."""
    return "".join(stream_lines(path, encoding, warn))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Return a file's lines without their ends. Unlike `str.splitlines`, break only at CR or LF."""
    return [line.rstrip("\r\n") for line in stream_lines(path, encoding)]


def read_start(path: Path, encoding: str, length: int = 1 << 14) -> str:
    """Return the first characters of a file, unchecked, to see what kind of file it is."""
    with path.open(encoding=encoding, errors=MARK_BAD_BYTES) as file:
        return file.read(length).removeprefix("\ufeff")


def ignore(warning: str) -> None:
    """Discard a warning. This is `warn` for a look at a file that is also read in full."""


def inspect_file(path: Path, encoding: str | None = None) -> InspectedFile:
    """Find a file's encoding and format. Its name counts only where the content shows nothing."""
    encoding = encoding_of(path, encoding)
    start = read_start(path, encoding)
    by_name = _BY_SUFFIX.get(path.suffix.lower(), Format.TEXT)
    by_content = (kind for kind, pattern in _STARTS.items() if re.match(pattern, start))
    file_format = Format.WORKBOOK if is_workbook(path) else next(by_content, by_name)
    return InspectedFile(path, file_format, encoding, start)


def format_of(path: Path, encoding: str | None = None) -> Format:
    """Return a file's format."""
    return inspect_file(path, encoding).format


def is_workbook(path: Path) -> bool:
    """Tell a workbook by its name or, since outputs may have any name, by a zip file's start."""
    with path.open("rb") as file:
        return path.suffix.lower() in WORKBOOK_SUFFIXES or file.read(4) == b"PK\x03\x04"


def is_named_like_a_table(path: Path) -> bool:
    """Tell whether a file's suffix is one that only tables have."""
    return path.suffix.lower() in (*TABLE_SUFFIXES, *JSON_LINES_SUFFIXES)
