"""Input files divided into shards. The workflow tokenises and caches each in a job of its own."""

import math
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path
from typing import Any

from more_itertools import constrained_batches, map_reduce, split_when

from corpus_builder.files.folders import InputFile, Paths, fingerprint, list_files
from corpus_builder.files.formats import UNREAD, Format, format_of, suffix_of

SHARD_BYTES = 128 << 20
_GROUP_BYTES = 48 << 20
_BYTES_PER_FILE = 2 << 10  # Opening a file takes about as long as tokenising this much.
_BYTES_PER_DOCUMENT = 32 << 10  # Pictures make up the size of a Word file or PDF, and are not read.
_FILES_TRIED = 5


@dataclass(frozen=True)
class Shard:
    """Whole files, or the records that start within one byte range of a single file."""

    files: tuple[InputFile, ...]
    start: int = 0
    end: int | None = None

    @classmethod
    def of(cls, paths: Paths) -> "Shard":
        """Return one shard with all of the files."""
        return cls(tuple(_article_files(paths)))

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Shard":
        """Return the shard whose fields were stored as JSON."""
        files = (InputFile(Path(path), *about) for path, *about in record["files"])
        return cls(tuple(files), record["start"], record["end"])

    @property
    def size(self) -> int:
        """Return the number of bytes."""
        return (self.end or sum(map(_size, self.files))) - self.start

    @property
    def identity(self) -> object:
        """Return a value that changes when the files do. It hashes every file, so cache it."""
        return [(fingerprint(file.path), file[1:]) for file in self.files], self.start, self.end


def plan_shards(paths: Paths) -> Iterator[Shard]:
    """Cut large files and group small ones, so that a new file leaves most shards as they were."""
    for group in split_when(_article_files(paths), _divides_groups):
        for files in constrained_batches(group, SHARD_BYTES, get_len=work_of, strict=False):
            size = _size(files[0])  # Only a file that is alone can be larger than a shard.
            parts = math.ceil(size / SHARD_BYTES)
            cuts = [size * part // parts for part in range(1, parts)]
            for start, end in zip([0, *cuts], [*cuts, None], strict=True):
                yield Shard(files, start, end)


def _divides_groups(file: InputFile, following: InputFile) -> bool:
    """Tell whether a group ends between two files. Only their own names and sizes decide that."""
    draw = zlib.crc32(os.fsencode(str(file.path).removeprefix(file.folder))) / 2**32
    stands_alone = max(_size(file), _size(following)) >= SHARD_BYTES // 8
    return stands_alone or draw < work_of(file) / _GROUP_BYTES


def work_of(file: InputFile) -> int:
    """Return the work of reading a file, counted in bytes."""
    is_document = suffix_of(file.path) in (".docx", ".pdf")
    return _BYTES_PER_DOCUMENT if is_document else _size(file) + _BYTES_PER_FILE


def _article_files(paths: Paths) -> list[InputFile]:
    """List the files, and mark those in a folder whose largest files include a dump.

    Other text in such a folder is about the dumps, and is not an article.
    """
    files = list_files(paths)
    folders = map_reduce(files, lambda file: file.folder)
    with_dumps = {folder for folder, found in folders.items() if folder and _has_dumps(found)}
    return [file._replace(beside_dumps=file.folder in with_dumps) for file in files]


def _has_dumps(files: list[InputFile]) -> bool:
    readable = (file for file in files if suffix_of(file.path) not in UNREAD)
    largest = nlargest(_FILES_TRIED, readable, _size)
    return any(format_of(file.path) is Format.DUMP for file in largest)


def _size(file: InputFile) -> int:
    return file.path.stat().st_size
