"""Tokenise one side's articles into index files, and read them back a few weeks at a time.

An index file holds *blocks* of some hundred articles, one after another. A block is a set of named
arrays. The file ends with a table of contents in JSON, and then the length of that table.
"""

import datetime
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from corpus_builder.arrays import Flags, Ints, concatenated, offsets
from corpus_builder.articles import loading
from corpus_builder.articles.loading import Chunk, Occurrence, content_digest
from corpus_builder.articles.reading import CHUNK_BYTES, FoundArticle, in_chunks
from corpus_builder.articles.shards import Shard
from corpus_builder.digests import text_hash
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.folders import fingerprint
from corpus_builder.pairing.words import ContentWords, WordCounts
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Article, Document
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary, printable

UNDATED = 0
"""The day number of an article with no date."""
_LENGTH_BYTES = 8

ArticleInput = str | Path | Iterable[str | Path | Article]


@dataclass(frozen=True)
class Block:
    """Some articles in an index file."""

    path: Path
    places: dict[str, tuple[int, str, int]]
    """The offset in the file, the dtype and the length of each array."""
    about: dict[str, Any]
    """The first and last of the articles' days."""
    dropped: list[int] = field(default_factory=list)
    """The rows of articles of which another copy counts."""

    def __len__(self) -> int:
        return self.places["days"][2]

    def read(self, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        """Return one of the arrays, or a slice of it."""
        offset, code, length = self.places[name]
        size, count = np.dtype(code).itemsize, (length if stop is None else stop) - start
        with self.path.open("rb", buffering=0) as file:  # A buffer would double the time.
            file.seek(offset + start * size)
            return np.frombuffer(file.read(count * size), code)

    def read_strings(self, name: str) -> list[str]:
        """Return a list that is stored as JSON."""
        return list(orjson.loads(self.read(name).data))

    def read_text(self, start: int, stop: int) -> tuple[str, str, dict[str, Any]]:
        """Return the title, the body and the other columns of the article between two offsets."""
        title, text, extra = str(self.read("texts", start, stop).data, "utf-16-le").split("\0")
        return title, text, orjson.loads(extra) if extra else {}

    def is_current(self) -> Flags:
        """Mark the articles that are not dropped."""
        current = np.ones(len(self), np.bool_)
        current[self.dropped] = False
        return current


@dataclass(frozen=True)
class Articles:
    """Articles sorted by day and id, whatever the files' order. Their text stays on disk."""

    ids: list[str]
    days: Ints
    counts: WordCounts
    texts: list[tuple[Block, int, int]]
    """The block of each article, and where its text starts and stops."""

    @cached_property
    def id_ranks(self) -> Ints:
        """Return each article's rank by id alone."""
        return np.argsort(sorted(range(len(self.ids)), key=self.ids.__getitem__))

    @cached_property
    def rows(self) -> dict[str, int]:
        """Return each id's row."""
        return {id_: row for row, id_ in enumerate(self.ids)}

    def __getitem__(self, row: int) -> Article:
        return Article(self.ids[row], to_date(self.days[row]), *Block.read_text(*self.texts[row]))


def to_date(day: int) -> datetime.date | None:
    """Return the date of a day number."""
    return None if day == UNDATED else datetime.date.fromordinal(day)


@dataclass(frozen=True)
class Collection:
    """All the articles of one side, in any number of index files."""

    blocks: list[Block]
    summary: Summary = field(default_factory=lambda: Summary("load", "articles"))
    """What was read into the files."""

    @classmethod
    def open(cls, shards: Iterable[Path]) -> "Collection":
        """Open some index files, keeping one copy of each id. Refuse an id with two bodies."""
        blocks, summary = [], Summary("load", "articles")
        for path in shards:
            with path.open("rb") as file:
                file.seek(-_LENGTH_BYTES, os.SEEK_END)
                length = int.from_bytes(file.read())
                file.seek(-_LENGTH_BYTES - length, os.SEEK_END)
                contents = orjson.loads(file.read(length))
            blocks += [Block(path, **block) for block in contents["blocks"]]
            summary.add(Summary.from_record(contents["about"]))
        copies, keep_newest = list(_copies(blocks)), any("newness" in b.places for b in blocks)
        kept = set(loading.drop_copies(copies, keep_newest, summary))
        for number, row in {copy.value for copy in copies} - kept:
            blocks[number].dropped.append(row)
        summary.kept = sum(len(block) - len(block.dropped) for block in blocks)
        summary.shorten_notes()
        return cls(blocks, summary)

    def days(self) -> Ints:
        """Return each day on which an article appeared, in order."""
        days = (block.read("days")[block.is_current()] for block in self.blocks)
        return np.unique(concatenated(days, np.int32))

    def is_dated(self) -> bool:
        """Tell whether the articles can be searched by date.

        Many pages and documents show no date, so they count as dated only if all are. In a table,
        one date is enough, and a row without one is a mistake that `check_collections` refuses.
        """
        has_date = self.days() != UNDATED
        return bool(has_date.all() if "documents" in self.summary.details else has_date.any())

    def column(self, name: str) -> dict[str, Any]:
        """Return, by id, the value of each article that has this other column."""
        values: dict[str, Any] = {}
        for block in (block for block in self.blocks if name in block.read_strings("columns")):
            ids, bounds = block.read_strings("ids"), offsets(block.read("text_lengths")).tolist()
            for row in np.flatnonzero(block.is_current()):
                _, _, extra = block.read_text(bounds[row], bounds[row + 1])
                if name in extra:
                    values.setdefault(ids[row], extra[name])
        return values

    def between(self, first_day: int, last_day: int) -> "Collection":
        """Return the blocks that may hold articles of these days."""
        begun = (block for block in self.blocks if block.about["days"][0] <= last_day)
        return Collection([block for block in begun if block.about["days"][1] >= first_day])

    def read(self, first_day: int, last_day: int) -> Articles:
        """Return the articles of these days."""
        nearby = self.between(first_day, last_day)
        return nearby._select("days", lambda days: (days >= first_day) & (days <= last_day))

    def find(self, ids: Iterable[str]) -> Articles:
        """Return the articles that have these ids, whatever their day."""
        wanted = np.array([text_hash(id_) for id_ in ids], np.uint64)
        searched = self if len(wanted) else Collection([])
        return searched._select("id_digests", lambda hashes: np.isin(hashes, wanted))

    def check(self, stage: str) -> Summary:
        """Refuse an empty collection, and return a summary of what was read."""
        summary = replace(self.summary, stage=stage, notes=[*self.summary.notes])
        loading.require_articles(summary)
        return summary

    def first_undated(self) -> str:
        """Return the file and line of an article that has no date."""
        return next(
            block.read_strings("origins")[row]
            for block in self.blocks
            for row in np.flatnonzero((block.read("days") == UNDATED) & block.is_current())
        )

    def _select(self, name: str, is_wanted: Callable[[Ints], Flags]) -> Articles:
        """Read the articles whose value in the named array is wanted."""
        keys: list[tuple[int, str]] = []
        texts: list[tuple[Block, int, int]] = []
        parts = []
        for block in self.blocks:
            rows = np.flatnonzero(is_wanted(block.read(name)) & block.is_current())
            if not len(rows):
                continue
            ids, days = block.read_strings("ids"), block.read("days").tolist()
            keys += [(days[row], ids[row]) for row in rows.tolist()]
            bounds = offsets(block.read("text_lengths"))
            texts += zip(repeat(block), bounds[rows].tolist(), bounds[rows + 1].tolist())
            counts = WordCounts(*map(block.read, ("vocabulary", "row_lengths", "words", "counts")))
            parts.append(counts if len(rows) == len(block) else counts.take(rows))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        counts = WordCounts.stack(parts)
        return Articles(
            ids=[keys[place][1] for place in order],
            days=np.array([keys[place][0] for place in order], np.int64),
            counts=counts if order == list(range(len(keys))) else counts.take(np.array(order)),
            texts=[texts[place] for place in order],
        )


def _copies(blocks: list[Block]) -> Iterator[Occurrence[tuple[int, int]]]:
    """Yield the articles whose id occurs more than once, each with its block and row."""
    hashes = concatenated([block.read("id_digests") for block in blocks], np.uint64)
    _, inverse, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    by_block = np.split(counts[inverse] > 1, offsets(list(map(len, blocks)))[1:-1])
    for number in (number for number, repeated in enumerate(by_block) if repeated.any()):
        block = blocks[number]
        ids, places = block.read_strings("ids"), block.read_strings("origins")
        contents = block.read("content_digests")
        newness = block.read("newness") if "newness" in block.places else np.zeros(len(ids))
        for row in np.flatnonzero(by_block[number]).tolist():
            yield Occurrence(ids[row], contents[row], newness[row], places[row], (number, row))


def find_documents(indexes: Iterable[Path], ids: Iterable[str]) -> dict[str, Document]:
    """Return, by id and split into sentences, those of the articles that these indexes hold."""
    found = Collection.open(indexes).find(ids)
    return {name: loading.to_document(found[row]) for row, name in enumerate(found.ids)}


@contextmanager
def indexed(
    sources: ArticleInput, targets: ArticleInput, settings: Settings, cores: int | None
) -> Iterator[tuple[Collection, Collection]]:
    """Tokenise both sides into a temporary folder that only this user can read."""
    with tempfile.TemporaryDirectory(prefix="corpus-builder-") as folder:
        source_index, target_index = Path(folder, "source"), Path(folder, "target")
        index_articles(targets, target_index, settings, cores)
        index_articles(sources, source_index, settings, cores)
        yield Collection.open([source_index]), Collection.open([target_index])


def index_articles(inputs: ArticleInput, path: Path, settings: Settings, cores: int | None) -> None:
    """Index files, folders and articles in memory, in any mix."""
    items = [inputs] if isinstance(inputs, str) or not isinstance(inputs, Iterable) else [*inputs]
    shard = Shard.of([item for item in items if not isinstance(item, Article)])
    in_memory = (
        FoundArticle(f"{path.name}:{number}", item)
        for number, item in enumerate(items, 1)
        if isinstance(item, Article)
    )
    index_shard(shard, path, settings, cores, in_memory)


def index_shard(
    shard: Shard,
    path: Path,
    settings: Settings,
    cores: int | None = None,
    in_memory: Iterable[FoundArticle] = (),
) -> None:
    """Index a shard of the input files, followed by any articles in memory."""
    summary, blocks = Summary("load", "articles"), []
    chunks = chain(loading.read_chunks(shard, settings, summary), in_chunks(in_memory))
    _content_words(settings)  # Forked workers inherit it, and a bad dictionary fails early.
    results = parallel_map(partial(_index_chunk, settings), chunks, cores)
    with atomic_path(path, "anything") as scratch, scratch.open("wb") as file:
        scratch.chmod(0o600)  # It holds all of the input's text, which may be licensed.
        for arrays, chunk_summary in progress(results, "Tokenising", shard.size // CHUNK_BYTES + 1):
            summary.add(chunk_summary)
            places, days = {}, arrays["days"].tolist()
            for name, array in arrays.items():
                places[name] = file.tell(), array.dtype.str, len(array)
                file.write(array.data)
            if days:
                blocks.append({"places": places, "about": {"days": (min(days), max(days))}})
        contents = orjson.dumps({"blocks": blocks, "about": summary.to_record()})
        file.write(contents + len(contents).to_bytes(_LENGTH_BYTES))


def _content_words(settings: Settings) -> ContentWords:
    """Return this process's tokeniser, since a tagger cannot be sent to another process."""
    words, encoding = settings.user_words, settings.encoding
    relevant = Settings(dictionary=settings.dictionary, user_words=words, encoding=encoding)
    return _cached_content_words(relevant, words and fingerprint(words))


@lru_cache(maxsize=1)
def _cached_content_words(settings: Settings, _words_version: object) -> ContentWords:
    return ContentWords(settings)


def _index_chunk(settings: Settings, chunk: Chunk) -> tuple[dict[str, NDArray[Any]], Summary]:
    """Clean and tokenise a chunk of the input. Return its block's arrays, and what was read."""
    found, summary = loading.clean_chunk(chunk, settings)
    articles = [row.article for row in found]
    texts = list(map(_stored_text, articles))
    days = [article.date.toordinal() if article.date else UNDATED for article in articles]
    counts = _content_words(settings).count([article.text for article in articles])
    arrays: dict[str, NDArray[Any]] = vars(counts) | {
        "days": np.array(days, np.int32),
        "ids": _json_array([article.id for article in articles]),
        "id_digests": np.array([text_hash(article.id) for article in articles], np.uint64),
        "content_digests": np.array([content_digest(article) for article in articles], np.uint64),
        "texts": np.frombuffer(b"".join(texts), np.uint8),
        "text_lengths": np.array([len(text) for text in texts], np.int64),
        "columns": _json_array(sorted({name for article in articles for name in article.extra})),
        "origins": _json_array([printable(row.place) for row in found]),
    }
    if settings.keep_newest:
        arrays["newness"] = np.array([row.newness for row in found], np.float64)
    return arrays, summary


def _stored_text(article: Article) -> bytes:
    """Encode the title, the body and any other columns (as JSON), with NULs between them."""
    extra = _json_array(dict(article.extra)).tobytes().decode() if article.extra else ""
    return f"{article.title}\0{article.text}\0{extra}".encode("utf-16-le")


def _json_array(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(orjson.dumps(value, str, orjson.OPT_SERIALIZE_NUMPY), np.uint8)
