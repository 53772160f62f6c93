"""What kind of file this is. Its content decides; its name only helps to report damage."""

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


def format_of(path: Path, encoding: str | None = None) -> Format:
    if is_workbook(path):
        return Format.WORKBOOK
    head = read_start(path, encoding_of(path, encoding), _HEAD_CHARACTERS)
    found = next((kind for kind, start in _STARTS.items() if re.match(start, head)), Format.TEXT)
    if found is Format.TEXT and path.suffix.lower() in JSON_LINES_SUFFIXES:
        return Format.JSON_LINES
    if found is Format.TEXT and path.suffix.lower() in PAGE_SUFFIXES:
        return Format.PAGE
    return found


def is_workbook(path: Path) -> bool:
    """By name or, since outputs can be given any name, by the signature of a zip file."""
    with path.open("rb") as file:
        return path.suffix.lower() in WORKBOOK_SUFFIXES or file.read(4) == b"PK\x03\x04"


def is_named_like_a_table(path: Path) -> bool:
    return path.suffix.lower() in (*TABLE_SUFFIXES, *JSON_LINES_SUFFIXES)
