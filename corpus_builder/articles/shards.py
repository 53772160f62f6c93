"""Input files cut into shards: the units that the workflow tokenises, and caches, one job each."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_builder.files.folders import InputFile, Paths, fingerprint, list_files

SHARD_BYTES = 128 << 20
_SMALL_FILE_BYTES = 16 << 20
_MOST_FILES = 200  # Their names must fit on one command line.


@dataclass(frozen=True)
class Shard:
    """Whole files, or the records that start within one byte range of a single file."""

    files: tuple[InputFile, ...]
    start: int = 0
    end: int | None = None

    @classmethod
    def of(cls, paths: Paths) -> "Shard":
        return cls(tuple(list_files(paths)))

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Shard":
        files = (InputFile(Path(path), named) for path, named in record["files"])
        return cls(tuple(files), record["start"], record["end"])

    def to_record(self) -> dict[str, Any]:
        """For a manifest: a shard may have more files than fit on a command line."""
        files = [(str(file.path), file.named) for file in self.files]
        return {"files": files, "start": self.start, "end": self.end}

    @property
    def size(self) -> int:
        return (self.end or sum(file.path.stat().st_size for file in self.files)) - self.start

    @property
    def identity(self) -> object:
        """A value that changes when the files do."""
        return [(fingerprint(file.path), file.named) for file in self.files], self.start, self.end


def plan_shards(paths: Paths) -> Iterator[Shard]:
    """Cut large files and group small ones, so that a new file leaves most shards as they were."""
    group: list[InputFile] = []
    for file in list_files(paths):
        size = file.path.stat().st_size
        alone = file.named or size >= _SMALL_FILE_BYTES
        if group and (alone or group[0].path.parent != file.path.parent):
            yield Shard(tuple(group))
            group = []
        if alone:
            parts = -(-size // SHARD_BYTES)
            bounds = [size * part // parts for part in range(1, parts)]
            for start, end in zip([0, *bounds], [*bounds, None], strict=True):
                yield Shard((file,), start, end)
            continue
        group.append(file)
        # Whether a group ends here depends on this file alone, not on the files before it.
        chance = max(size / _SMALL_FILE_BYTES, 2 / _MOST_FILES)
        if len(group) == _MOST_FILES or zlib.crc32(os.fsencode(file.path.name)) < chance * 2**32:
            yield Shard(tuple(group))
            group = []
    if group:
        yield Shard(tuple(group))
