"""Read a collection of articles from files and folders."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from corpus_builder.articles.chunks import DumpChunk, read_chunks
from corpus_builder.articles.discs import DiscRecord, parse_records
from corpus_builder.articles.duplicates import REPEATED, conflict, content_digest
from corpus_builder.articles.reading import read_batch
from corpus_builder.articles.shards import Shard
from corpus_builder.errors import UserError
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
    """The cleaned articles of dumps and tables, each once, in the order of the files."""
    summary = Summary("load", "articles")
    return list(stream_articles(paths, summary, settings, cores)), summary


def stream_articles(
    paths: Paths, summary: Summary, settings: Settings = DEFAULTS, cores: int | None = 1
) -> Iterator[Article]:
    """`load_articles` without holding their text; `summary` is filled in along the way."""
    chunks = read_chunks(Shard.of(paths), summary)
    batches = parallel_map(partial(read_batch, brackets=settings.brackets), chunks, cores)
    seen: dict[str, tuple[int, str, int]] = {}
    for batch in progress(batches, "Reading"):
        summary.add(batch.summary)
        for article, line in zip(batch.articles, batch.lines, strict=True):
            content = content_digest(article)
            if article.id not in seen:
                seen[article.id] = content, batch.origin, line
                summary.kept += 1
                yield article
                continue
            first_content, first_origin, first_line = seen[article.id]
            if content != first_content:
                raise conflict(article.id, f"{first_origin}:{first_line}", f"{batch.origin}:{line}")
            summary.dropped[REPEATED] += 1
    require_articles(summary)


def require_articles(summary: Summary) -> None:
    if not summary.kept:
        raise UserError(
            f"found no articles\n{summary}",
            remedy="Give the discs' text files, or tables with id, date, title and text.",
        )


def find_disc_records(paths: Paths, ids: Collection[str]) -> dict[str, DiscRecord]:
    """The uncleaned records that have these half-width article numbers."""
    found: dict[str, DiscRecord] = {}
    wanted = frozenset(ids)
    chunks = read_chunks(Shard.of(paths), Summary("load", "articles"))
    dumps = (chunk for chunk in chunks if isinstance(chunk, DumpChunk))
    for records in progress(parallel_map(partial(_find, wanted), dumps), "Searching"):
        found = {record.id: record for record in reversed(records)} | found
    return found


def _find(ids: frozenset[str], chunk: DumpChunk) -> list[DiscRecord]:
    return [record for record in parse_records(chunk.text()) if record.id in ids]


def article_to_record(article: Article) -> dict[str, Any]:
    return {"id": article.id, "date": article.date, "title": article.title, "text": article.text}


def write_articles(path: str | Path, articles: Iterable[Article]) -> None:
    write_jsonl(Path(path), map(article_to_record, articles))
