"""A file of array blocks, written as a stream and read by position."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson
from numpy.typing import NDArray

from corpus_builder.files.atomic import atomic_path

_LENGTH_BYTES = 8


class BlockWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.blocks: list[dict[str, Any]] = []
        self.about: dict[str, Any] = {}

    def write(self, arrays: Mapping[str, NDArray[Any]], about: Mapping[str, Any]) -> None:
        places = {}
        for name, array in arrays.items():
            places[name] = self._file.tell(), array.dtype.str, len(array)
            self._file.write(array.data)
        self.blocks.append({"places": places, "about": about})


@contextmanager
def write_blocks(path: Path) -> Iterator[BlockWriter]:
    """The arrays come first, then a JSON table of contents, then the length of that table."""
    with atomic_path(path, "anything") as scratch, scratch.open("wb") as file:
        scratch.chmod(0o600)  # It holds all of the input's text, which may be licensed.
        yield (writer := BlockWriter(file))
        contents = orjson.dumps({"blocks": writer.blocks, "about": writer.about})
        file.write(contents + len(contents).to_bytes(_LENGTH_BYTES))


@dataclass(frozen=True)
class Block:
    path: Path
    places: dict[str, tuple[int, str, int]]
    about: dict[str, Any]

    def read(self, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        offset, code, length = self.places[name]
        dtype = np.dtype(code)
        with self.path.open("rb", buffering=0) as file:
            file.seek(offset + start * dtype.itemsize)
            count = (length if stop is None else stop) - start
            return np.frombuffer(file.read(count * dtype.itemsize), dtype)

    def length(self, name: str) -> int:
        return self.places[name][2]

    def read_json(self, name: str) -> Any:
        return orjson.loads(self.read(name).data)


def read_blocks(path: Path) -> tuple[list[Block], dict[str, Any]]:
    with path.open("rb") as file:
        file.seek(-_LENGTH_BYTES, 2)
        length = int.from_bytes(file.read())
        file.seek(-_LENGTH_BYTES - length, 2)
        contents = orjson.loads(file.read(length))
    return [Block(path, **block) for block in contents["blocks"]], contents["about"]
