"""Read a collection of articles from files and folders."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from corpus_builder.articles.chunks import DumpChunk, file_chunks, read_chunks
from corpus_builder.articles.discs import DiscRecord, parse_records
from corpus_builder.articles.duplicates import REPEATED, SUPERSEDED, conflict, content_digest
from corpus_builder.articles.reading import read_batch
from corpus_builder.articles.shards import Shard
from corpus_builder.articles.tables import ArticleRow
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import ignore
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import write_jsonl
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Article
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary


def load_articles(
    paths: Paths, settings: Settings = DEFAULTS, cores: int | None = 1
) -> tuple[list[Article], Summary]:
    """The cleaned articles of dumps, tables and documents, each once, in the order of the files."""
    summary = Summary("load", "articles")
    return list(stream_articles(paths, summary, settings, cores)), summary


def stream_articles(
    paths: Paths, summary: Summary, settings: Settings = DEFAULTS, cores: int | None = 1
) -> Iterator[Article]:
    """`load_articles` without holding their text; `summary` is filled in along the way."""
    rows = _rows(Shard.of(paths), summary, settings, cores)
    for row in _newest(rows, summary) if settings.keep_newest else _each_once(rows, summary):
        summary.kept += 1
        yield row.article
    summary.shorten_notes()
    require_articles(summary)


def _rows(
    shard: Shard, summary: Summary, settings: Settings, cores: int | None
) -> Iterator[ArticleRow]:
    chunks = read_chunks(shard, settings, summary.notes.append)
    batches = parallel_map(partial(read_batch, settings=settings), chunks, cores)
    for batch in progress(batches, "Reading"):
        summary.add(batch.summary)
        yield from batch.rows


def _each_once(rows: Iterable[ArticleRow], summary: Summary) -> Iterator[ArticleRow]:
    seen: dict[str, tuple[int, str]] = {}
    for row in rows:
        content = content_digest(row.article)
        if not (first := seen.get(row.article.id)):
            seen[row.article.id] = content, row.place
            yield row
        elif content == first[0]:
            summary.dropped[REPEATED] += 1
        else:
            raise conflict(row.article.id, first[1], row.place)


def _newest(rows: Iterable[ArticleRow], summary: Summary) -> Iterable[ArticleRow]:
    """Of copies that are equally new, the one that was read last."""
    newest: dict[str, ArticleRow] = {}
    for row in rows:
        if other := newest.get(row.article.id):
            summary.dropped[SUPERSEDED] += 1
        if not other or row.newness >= other.newness:
            newest[row.article.id] = row
    return newest.values()


def require_articles(summary: Summary) -> None:
    if not summary.kept:
        raise UserError(
            f"found no articles\n{summary}",
            remedy="Give the discs' text files, tables with a text column, or .txt or .html files.",
        )


def find_disc_records(
    paths: Paths, ids: Collection[str], settings: Settings = DEFAULTS
) -> dict[str, DiscRecord]:
    """The uncleaned records that have these half-width article numbers."""
    found: dict[str, DiscRecord] = {}
    wanted = frozenset(ids)
    files = Shard.of(paths).files
    chunks = (chunk for file in files for chunk in file_chunks(file, settings, ignore))
    dumps = (chunk for chunk in chunks if isinstance(chunk, DumpChunk))
    for records in progress(parallel_map(partial(_find, wanted), dumps), "Searching"):
        found = {record.id: record for record in reversed(records)} | found
    return found


def _find(ids: frozenset[str], chunk: DumpChunk) -> list[DiscRecord]:
    return [record for record in parse_records(chunk.text(ignore)) if record.id in ids]


def article_to_record(article: Article) -> dict[str, Any]:
    known = {"id": article.id, "date": article.date, "title": article.title, "text": article.text}
    return {**known, **article.extra, **known}


def write_articles(path: str | Path, articles: Iterable[Article]) -> None:
    write_jsonl(Path(path), map(article_to_record, articles))
