"""Files of any supported kind, cut into chunks that can be read independently."""

import mmap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import IncrementalNewlineDecoder
from pathlib import Path

from corpus_builder.articles import discs
from corpus_builder.articles.contents import Contents, contents_of
from corpus_builder.articles.shards import Shard
from corpus_builder.articles.tables import ArticleRow, read_article_rows
from corpus_builder.articles.text_files import read_text_file
from corpus_builder.files.decoding import Note, decode
from corpus_builder.files.folders import InputFile
from corpus_builder.files.formats import Format
from corpus_builder.settings import Settings

CHUNK_BYTES = 1 << 19
_MOST_FILES = 250


@dataclass(frozen=True)
class DumpChunk:
    """Whole records of a dump. The process that reads them also decodes them."""

    path: Path
    encoding: str
    start: int
    end: int
    lines_before: int

    def text(self, note: Note) -> str:
        with self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.end - self.start)
        text = decode(data, self.encoding, self.path, self.lines_before, note)
        text = text.replace("\ufeff", "").replace("\x1a", "")
        text = discs.mend_tags(IncrementalNewlineDecoder(None, translate=True).decode(text, True))
        return discs.as_cp932(text) if self.encoding == "euc_jp" else text


Chunk = DumpChunk | list[ArticleRow] | Shard
"""A shard here is a group of small files, which the process that reads them opens too."""


def read_chunks(shard: Shard, settings: Settings, note: Note) -> Iterator[Chunk]:
    """The shard's chunks in order."""
    group: list[InputFile] = []
    group_bytes = 0
    for file in shard.files:
        size = file.path.stat().st_size
        large = size > CHUNK_BYTES or shard.start or shard.end
        if group and (large or group_bytes >= CHUNK_BYTES or len(group) >= _MOST_FILES):
            yield Shard(tuple(group))
            group, group_bytes = [], 0
        if large:
            yield from file_chunks(file, settings, note, shard.start, shard.end)
        else:
            group.append(file)
            group_bytes += size
    if group:
        yield Shard(tuple(group))


def file_chunks(
    file: InputFile, settings: Settings, note: Note, start: int = 0, end: int | None = None
) -> Iterator[DumpChunk | list[ArticleRow]]:
    """Only a dump can be cut by bytes. Of any other file, the first range takes it all."""
    path = file.path
    contents = contents_of(file, settings)
    if isinstance(contents, Contents) and contents.file_format is Format.DUMP:
        yield from _dump_chunks(path, contents.encoding, start, end)
    elif start:
        return
    elif isinstance(contents, str):
        note(f"skipped {path}: {contents}")
    elif contents.is_one_article:
        yield [read_text_file(file, contents.file_format, contents.encoding, settings, note)]
    else:
        rows = read_article_rows(path, contents.file_format, contents.encoding, settings, note)
        yield from row_chunks(rows)


def _dump_chunks(path: Path, encoding: str, start: int, end: int | None) -> Iterator[DumpChunk]:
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


def row_chunks(rows: Iterable[ArticleRow]) -> Iterator[list[ArticleRow]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += 2 * len(row.article.text) + 100
        if size >= CHUNK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
