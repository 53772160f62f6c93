"""What kind of file this is. Its content decides, and its name only where that shows nothing."""

import re
from enum import StrEnum
from pathlib import Path

from corpus_builder.files.decoding import encoding_of, read_start

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_HEAD_CHARACTERS = 1 << 14


class Format(StrEnum):
    WORKBOOK = "workbook"
    DUMP = "dump"
    JSON_LINES = "JSON Lines"
    JSON = "JSON"
    PAGE = "web page"
    TEXT = "text"
    """Prose, or rows with separators: `read_tables` finds a header if there is one."""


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


def format_of(path: Path, encoding: str | None = None) -> Format:
    if is_workbook(path):
        return Format.WORKBOOK
    head = read_start(path, encoding_of(path, encoding), _HEAD_CHARACTERS)
    by_name = _BY_SUFFIX.get(path.suffix.lower(), Format.TEXT)
    return next((kind for kind, start in _STARTS.items() if re.match(start, head)), by_name)


def is_workbook(path: Path) -> bool:
    """By name or, since outputs can be given any name, by the signature of a zip file."""
    with path.open("rb") as file:
        return path.suffix.lower() in WORKBOOK_SUFFIXES or file.read(4) == b"PK\x03\x04"


def is_named_like_a_table(path: Path) -> bool:
    return path.suffix.lower() in (*TABLE_SUFFIXES, *JSON_LINES_SUFFIXES)
