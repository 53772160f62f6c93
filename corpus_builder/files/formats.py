"""Open a file as text, and tell what kind of file it is.

An `encoding` of None is detected. A damaged byte is an error, unless there is a `warn` function.
"""

import io
import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import MARK_BAD_BYTES, Note, check_text, encoding_of, open_bytes
from corpus_builder.records import MAX_ARTICLE_CHARACTERS

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")

MOST_AT_ONCE = 1 << 28
"""The most characters in a line, or in a file that is read whole. A small archive can hold more."""
MOST_MARKUP = 1 << 25
"""The most characters in one article's file, with all its markup."""
MOST_UNCLEANED = 4 * MAX_ARTICLE_CHARACTERS
"""The most characters of text, with readings, that a document may have before it is cleaned."""


class Format(StrEnum):
    """The kinds of file that users give."""

    WORKBOOK = "workbook"
    PARQUET = "Parquet file"
    WORD = "Word document"
    PDF = "PDF"
    MARKDOWN = "Markdown"
    DUMP = "dump"
    WIKI = "WikiExtractor's output"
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
    Format.WORKBOOK: "PK\x03\x04",  # A sheet that this package wrote may have any name.
    Format.PDF: r"%PDF-\d",
    Format.WIKI: r'\s*+<doc id="',
    Format.DUMP: r"(?s:.*?\n)??＼ＩＤ＼",
    Format.JSON: r'\s*+(?:\[\s*+(?:\{\s*+"|\]\s*+$)|\{[ \t]*+(?:"[^\n]*+(?<![}\s]))?\n\s*+["{\[])',
    Format.JSON_LINES: r'\s*+\{[ \t]*+"',
    Format.PAGE: r"(?is)\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype html|html|head)",
}
_BY_SUFFIX = {
    ".parquet": Format.PARQUET,
    ".docx": Format.WORD,
    ".pdf": Format.PDF,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".json": Format.JSON,
    **dict.fromkeys(WORKBOOK_SUFFIXES, Format.WORKBOOK),
    **dict.fromkeys(JSON_LINES_SUFFIXES, Format.JSON_LINES),
    **dict.fromkeys(PAGE_SUFFIXES, Format.PAGE),
}
BINARY = (Format.WORKBOOK, Format.PARQUET, Format.WORD, Format.PDF)

# The formats that are not read, by what to do with them.
_UNREAD = {
    "Save it as .docx.": ".doc .rtf .odt .pages .jtd .xdw",
    "Save it as PDF.": ".ppt .pptx .odp .xps .pub",
    "Save it as .html.": ".mht .mhtml .webarchive .epub",
    "Save it as .xlsx.": ".xlsb .numbers",
    "Save its rows as JSON Lines or Parquet.": ".xml .arrow .feather .pkl .pickle .sqlite .db",
    "Unpack it, and give the files.": ".zip .tar .tgz .7z .rar .lzh",
    "Turn it into text with OCR.": ".png .jpg .jpeg .gif .tif .tiff .heic",
}
UNREAD = {suffix: remedy for remedy, suffixes in _UNREAD.items() for suffix in suffixes.split()}


def stream_lines(
    path: Path, encoding: str | None = None, warn: Note | None = None
) -> Iterator[str]:
    """Yield each line of a file with its line end as it is there."""
    encoding, lines_before = encoding_of(path, encoding), 0
    with open_bytes(path) as data, io.TextIOWrapper(data, encoding, MARK_BAD_BYTES, "") as file:
        while block := file.read(1 << 18) + file.readline(MOST_AT_ONCE):
            check_size(len(block), MOST_AT_ONCE, path)
            text = check_text(block.removeprefix("\ufeff"), encoding, path, lines_before, warn)
            lines = io.StringIO(text, newline="").readlines()
            yield from lines
            lines_before += len(lines)


def read_text(
    path: Path, encoding: str | None = None, warn: Note | None = None, most: int = MOST_AT_ONCE
) -> str:
    """Return the whole text of a file, with newlines as line ends, or refuse one past `most`."""
    encoding = encoding_of(path, encoding)
    text = read_start(path, encoding, most + 2)
    check_size(len(text), most, path)
    return check_text(text, encoding, path, 0, warn)


def check_size(characters: int, most: int, path: Path) -> None:
    """Refuse a file of which more than `most` characters would have to be read in one piece."""
    if characters > most:
        remedy = "Divide it into sections, or give a collection as JSON Lines or CSV."
        raise UserError(f"more than {most:,} characters in one piece", path, remedy)


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Return a file's lines without their ends. Unlike `str.splitlines`, break only at CR or LF."""
    return [line.rstrip("\r\n") for line in stream_lines(path, encoding)]


def read_start(path: Path, encoding: str, length: int = 1 << 14) -> str:
    """Return the first characters of a file, unchecked, to see what kind of file it is."""
    with open_bytes(path) as data, io.TextIOWrapper(data, encoding, MARK_BAD_BYTES) as file:
        return file.read(length).removeprefix("\ufeff")


def ignore(warning: str) -> None:
    """Discard a warning. This is `warn` for a look at a file that is also read in full."""


def inspect_file(path: Path, encoding: str | None = None) -> InspectedFile:
    """Find a file's encoding and format, or refuse a format that is not read.

    A binary format goes by its name. For text, the name counts only if the content shows nothing.
    """
    encoding, suffix, start = encoding_of(path, encoding), suffix_of(path), ""
    file_format = _BY_SUFFIX.get(suffix, Format.TEXT)
    if file_format not in BINARY:
        start = read_start(path, encoding)
        by_content = (kind for kind, pattern in _STARTS.items() if re.match(pattern, start))
        file_format = next(by_content, file_format)
    if suffix in UNREAD and file_format is not Format.WIKI:
        raise UserError(f"{suffix} files are not read", path, UNREAD[suffix])
    if file_format in BINARY and path != without_compression(path):
        raise UserError(f"a compressed {file_format} is not read", path, "Unpack it.")
    return InspectedFile(path, file_format, encoding, start)


def format_of(path: Path, encoding: str | None = None) -> Format:
    """Return a file's format."""
    return inspect_file(path, encoding).format


def without_compression(path: Path) -> Path:
    """Return the name that a file would have when unpacked: `a.csv` for `a.csv.gz`."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED_SUFFIXES else path


def suffix_of(path: Path) -> str:
    """Return a file's suffix in lower case, looking through any compression."""
    return without_compression(path).suffix.lower()


def is_named_like_a_table(path: Path) -> bool:
    """Tell whether a file's suffix is one that only tables have."""
    return suffix_of(path) in (*TABLE_SUFFIXES, *JSON_LINES_SUFFIXES, ".parquet")
