"""One side's indexed articles, across any number of shards."""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson
from numpy.typing import NDArray

from corpus_builder.arrays import Ints, concatenated, offsets
from corpus_builder.articles.loading import ArticleCopy, drop_copies, require_articles
from corpus_builder.digests import text_hash
from corpus_builder.files.atomic import atomic_path
from corpus_builder.pairing.words import WordCounts
from corpus_builder.records import Article
from corpus_builder.summary import Summary

UNDATED = 0
"""The day number of an article with no date."""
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
        count = (length if stop is None else stop) - start
        descriptor = os.open(self.path, os.O_RDONLY)  # This is called for each article read.
        try:
            data = os.pread(descriptor, count * dtype.itemsize, offset + start * dtype.itemsize)
        finally:
            os.close(descriptor)
        return np.frombuffer(data, dtype)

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


def keeps_newest(blocks: list[Block]) -> bool:
    return any("newness" in block.places for block in blocks)


def mark_superseded(blocks: list[Block]) -> None:
    """Mark the copies that a newer one replaces, for `current_rows`."""
    copies = list(_copies(blocks))
    newest = set(drop_copies(copies, True, Summary("load", "articles")))
    for number, row in {copy.value for copy in copies} - newest:
        blocks[number].about.setdefault("superseded", []).append(row)


def _copies(blocks: list[Block]) -> Iterator[ArticleCopy[tuple[int, int]]]:
    """Yield the articles whose id occurs more than once, each with its block and row."""
    digests = concatenated([block.read("id_digests") for block in blocks], np.uint64)
    _, inverse, counts = np.unique(digests, return_inverse=True, return_counts=True)
    bounds = offsets([block.length("days") for block in blocks])
    for number, repeated in enumerate(np.split(counts[inverse] > 1, bounds[1:-1])):
        if repeated.any():
            block = blocks[number]
            ids, places, contents = _ids(block), _places(block), block.read("content_digests")
            newness = block.read("newness") if "newness" in block.places else np.zeros(len(ids))
            for row in np.flatnonzero(repeated).tolist():
                yield ArticleCopy(ids[row], contents[row], newness[row], places[row], (number, row))


def _places(block: Block) -> list[str]:
    """Return the file and line of each article."""
    origins = block.read_json("origins")
    numbers, lines = block.read("origin_numbers").tolist(), block.read("lines").tolist()
    return [f"{origins[number]}:{line}" for number, line in zip(numbers, lines, strict=True)]


def current_rows(block: Block) -> NDArray[np.bool_]:
    """Which of the block's rows no newer copy replaces."""
    current = np.ones(block.length("days"), np.bool_)
    current[block.about.get("superseded", [])] = False
    return current


@dataclass(frozen=True)
class Articles:
    """Articles in order of day and id, whatever the files' order. Their text stays on disk."""

    ids: list[str]
    days: Ints
    counts: WordCounts
    texts: list[tuple[Block, int, int]]

    @cached_property
    def id_ranks(self) -> Ints:
        return np.argsort(sorted(range(len(self.ids)), key=self.ids.__getitem__))

    def __getitem__(self, row: int) -> Article:
        title, text, extra = _read_text(*self.texts[row])
        return Article(self.ids[row], to_date(self.days[row]), title, text, extra)


def _read_text(block: Block, start: int, stop: int) -> tuple[str, str, dict[str, Any]]:
    title, text, extra = block.read("texts", start, stop).tobytes().decode("utf-16-le").split("\0")
    return title, text, orjson.loads(extra) if extra else {}


def to_date(day: int) -> datetime.date | None:
    return None if day == UNDATED else datetime.date.fromordinal(day)


@dataclass(frozen=True)
class Collection:
    blocks: list[Block]
    summaries: list[Summary]

    @classmethod
    def open(cls, shards: Iterable[Path]) -> "Collection":
        contents = [read_blocks(path) for path in shards]
        blocks = [block for shard_blocks, _ in contents for block in shard_blocks]
        if keeps_newest(blocks):
            mark_superseded(blocks)
        return cls(blocks, [Summary.from_record(about) for _, about in contents])

    def days(self) -> Ints:
        """Each day on which an article appeared."""
        days = (np.unique(block.read("days")[current_rows(block)]) for block in self.blocks)
        return np.unique(concatenated(days, np.int32))

    def ids(self) -> set[str]:
        return {id_ for block in self.blocks for id_ in _ids(block)}

    def column(self, name: str) -> dict[str, Any]:
        """What each article that has this other column holds in it, by id."""
        blocks = [block for block in self.blocks if name in block.read_json("columns")]
        values: dict[str, Any] = {}
        for block in blocks:
            ids, bounds = _ids(block), offsets(block.read("text_lengths")).tolist()
            for row in np.flatnonzero(current_rows(block)):
                if name in (extra := _read_text(block, bounds[row], bounds[row + 1])[2]):
                    values.setdefault(ids[row], extra[name])
        return values

    def between(self, first_day: int, last_day: int) -> "Collection":
        """The part that holds at least the articles of these days."""
        blocks = [
            block
            for block in self.blocks
            if block.about["days"][0] <= last_day and block.about["days"][1] >= first_day
        ]
        return Collection(blocks, [])

    def read(self, first_day: int, last_day: int) -> Articles:
        """The articles of these days, each once."""

        def in_days(block: Block) -> NDArray[np.bool_]:
            return ((days := block.read("days")) >= first_day) & (days <= last_day)

        return self.between(first_day, last_day)._select(in_days)

    def find(self, ids: Iterable[str]) -> Articles:
        """The articles that have these ids, whatever their day."""
        wanted = np.array([text_hash(id_) for id_ in ids], np.uint64)
        searched = self if len(wanted) else Collection([], [])
        return searched._select(lambda block: np.isin(block.read("id_digests"), wanted))

    def _select(self, is_wanted: Callable[[Block], NDArray[np.bool_]]) -> Articles:
        """Read the articles that `is_wanted` marks in each block. Of copies, the first is kept."""
        keys: list[tuple[int, str]] = []
        texts: list[tuple[Block, int, int]] = []
        parts = []
        for block in self.blocks:
            if not len(rows := np.flatnonzero(is_wanted(block) & current_rows(block))):
                continue
            ids, bounds = _ids(block), offsets(block.read("text_lengths"))
            keys += zip(
                block.read("days")[rows].tolist(), [ids[row] for row in rows.tolist()], strict=True
            )
            texts += zip(repeat(block), bounds[rows].tolist(), bounds[rows + 1].tolist())
            counts = WordCounts(*map(block.read, ("vocabulary", "row_lengths", "words", "counts")))
            parts.append(counts if len(rows) == len(counts) else counts.take(rows))
        first = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
        order = sorted(first.values(), key=keys.__getitem__)
        counts = WordCounts.stack(parts)
        return Articles(
            ids=[keys[place][1] for place in order],
            days=np.array([keys[place][0] for place in order], np.int64),
            counts=counts if order == list(range(len(keys))) else counts.take(np.array(order)),
            texts=[texts[place] for place in order],
        )

    def check(self, stage: str) -> Summary:
        """Refuse an empty collection or an id with two bodies, and say what was read."""
        summary = Summary(stage, "articles")
        for part in self.summaries:
            summary.add(part)
        copies = list(_copies(self.blocks))
        kept = list(drop_copies(copies, keeps_newest(self.blocks), summary))
        summary.kept = sum(block.length("days") for block in self.blocks) - len(copies) + len(kept)
        summary.shorten_notes()
        require_articles(summary)
        return summary

    def first_undated(self) -> str:
        """The place of an article that has no date."""
        return next(
            _places(block)[row]
            for block in self.blocks
            for row in np.flatnonzero((block.read("days") == UNDATED) & current_rows(block))
        )


def _ids(block: Block) -> list[str]:
    ids: list[str] = block.read_json("ids")
    return ids
