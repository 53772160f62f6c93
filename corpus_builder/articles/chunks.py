"""Files of any supported kind, cut into chunks that can be read independently."""

import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from corpus_builder.articles import discs
from corpus_builder.articles.shards import Shard
from corpus_builder.articles.tables import (
    ArticleRow,
    has_article_columns,
    read_array_rows,
    read_jsonl_rows,
    read_table_rows,
)
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import encoding_of, open_text
from corpus_builder.files.tables import WORKBOOK_SUFFIXES, read_tables
from corpus_builder.summary import Summary

CHUNK_BYTES = 1 << 19
_HEAD_CHARACTERS = 1 << 14
_ROW_READERS = {"jsonl": read_jsonl_rows, "array": read_array_rows, "table": read_table_rows}


@dataclass(frozen=True)
class DumpChunk:
    """Whole records of a dump. The process that reads them also decodes them."""

    path: Path
    encoding: str
    start: int
    end: int
    lines_before: int

    def text(self) -> str:
        with self.path.open("rb") as file:
            file.seek(self.start)
            text = file.read(self.end - self.start).decode(self.encoding, "replace")
        text = text.replace("\ufeff", "").replace("\x1a", "").replace("\r\n", "\n")
        text = text.replace("\r", "\n")
        return discs.as_cp932(text) if self.encoding == "euc_jp" else text


@dataclass(frozen=True)
class TableChunk:
    origin: str
    rows: list[ArticleRow]


Chunk = DumpChunk | TableChunk


def read_chunks(shard: Shard, summary: Summary) -> Iterator[Chunk]:
    """The shard's chunks in order. Files that hold no articles are noted in `summary`."""
    for file in shard.files:
        try:
            kind = _kind(file.path)
        except UserError as error:
            if file.named or _is_named_like_a_table(file.path):
                raise
            if shard.start == 0:
                summary.notes.append(f"skipped {file.path}: {error.problem}")
            continue
        if kind == "dump":
            yield from _dump_chunks(file.path, shard.start, shard.end)
        elif shard.start == 0:  # A table cannot be cut by bytes, so its first shard takes it all.
            yield from table_chunks(_ROW_READERS[kind](file.path))


def _is_named_like_a_table(path: Path) -> bool:
    """Skipping such a file could lose articles. Hidden files and Excel's lock files aside."""
    suffixes = ".jsonl", ".csv", ".tsv", *WORKBOOK_SUFFIXES
    return path.suffix.lower() in suffixes and not path.name.startswith((".", "~$"))


def _kind(path: Path) -> str:
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        with open_text(path) as file:
            head = file.read(_HEAD_CHARACTERS)
        if discs.OLD_TAGS.search(head):
            raise UserError(
                "the 1991-93 discs (tags ＴＩＮ and ＨＯＮ) are not supported",
                path,
                "Convert them to a table with id, date, title and text.",
            )
        if discs.is_dump(head):
            return "dump"
        if re.match(r'\s*\{[ \t]*"', head):
            return "jsonl"
        if re.match(r'\s*\[\s*\{\s*"', head):
            return "array"
    if any(read_tables(path, has_article_columns)):
        return "table"
    raise UserError(
        "neither a dump with ＼ＩＤ＼ records nor a table with id and text columns",
        path,
        "Give only the discs' text files, or JSON, CSV, TSV or xlsx with id and text.",
    )


def _dump_chunks(path: Path, start: int, end: int | None) -> Iterator[DumpChunk]:
    encoding = encoding_of(path)
    newline = "\n".encode(encoding)
    record_start = newline + discs.RECORD_START.encode(encoding)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:

        def boundary(position: int) -> int:
            """Where the first record after `position` starts."""
            found = data.find(record_start, position)
            return len(data) if found < 0 else found + len(newline)

        def count_lines(length: int) -> int:
            sizes = (min(CHUNK_BYTES, length - done) for done in range(0, length, CHUNK_BYTES))
            return sum(file.read(size).count(newline) for size in sizes)

        position = boundary(start) if start else 0
        stop = len(data) if end is None else boundary(end)
        lines = count_lines(position)
        while position < stop:
            following = min(stop, boundary(position + CHUNK_BYTES))
            yield DumpChunk(path, encoding, position, following, lines)
            lines += count_lines(following - position)
            position = following


def table_chunks(rows: Iterator[ArticleRow]) -> Iterator[TableChunk]:
    for origin, group in groupby(rows, lambda row: row.origin):
        batch, size = [], 0
        for row in group:
            batch.append(row)
            size += 2 * len(row.article.text) + 100
            if size >= CHUNK_BYTES:
                yield TableChunk(origin, batch)
                batch, size = [], 0
        if batch:
            yield TableChunk(origin, batch)
