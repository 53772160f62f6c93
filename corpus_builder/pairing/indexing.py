"""Tokenise each article once and store it with its word counts."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from corpus_builder.articles.loading import Chunk, clean_chunk, content_digest, read_chunks
from corpus_builder.articles.reading import CHUNK_BYTES, FoundArticle, in_chunks
from corpus_builder.articles.shards import Shard
from corpus_builder.digests import text_hash
from corpus_builder.files.folders import fingerprint
from corpus_builder.pairing.collection import UNDATED, write_blocks
from corpus_builder.pairing.words import ContentWords
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Article
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary, printable

ArticleInput = str | Path | Iterable[str | Path | Article]


def index_articles(inputs: ArticleInput, path: Path, settings: Settings, cores: int | None) -> None:
    """Index files, folders and articles in memory, in any mix."""
    items = [inputs] if isinstance(inputs, str | Path) else list(inputs)
    shard = Shard.of([item for item in items if not isinstance(item, Article)])
    in_memory = (
        FoundArticle(path.name, number, item)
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
    summary = Summary("load", "articles")
    chunks = chain(read_chunks(shard, settings, summary), in_chunks(in_memory))
    _content_words(settings)  # Forked workers inherit it, and a bad dictionary fails early.
    results = parallel_map(partial(_index_chunk, settings), chunks, cores)
    with write_blocks(path) as writer:
        for arrays, chunk_summary in progress(results, "Tokenising", shard.size // CHUNK_BYTES + 1):
            summary.add(chunk_summary)
            if len(days := arrays["days"]):
                writer.write(arrays, {"days": (int(days.min()), int(days.max()))})
        writer.about = summary.to_record()


def _content_words(settings: Settings) -> ContentWords:
    """One tagger per process, since a tagger cannot be sent to another."""
    version = settings.user_words and fingerprint(settings.user_words)
    return _cached_content_words(
        settings.dictionary, settings.user_words, settings.encoding, version
    )


@lru_cache(maxsize=1)
def _cached_content_words(
    dictionary: Path | None, user_words: Path | None, encoding: str | None, _words_version: object
) -> ContentWords:
    return ContentWords(Settings(dictionary=dictionary, user_words=user_words, encoding=encoding))


def _index_chunk(settings: Settings, chunk: Chunk) -> tuple[dict[str, NDArray[Any]], Summary]:
    batch = clean_chunk(chunk, settings)
    counts = _content_words(settings).count([row.article.text for row in batch.articles])
    arrays = vars(counts) | _article_arrays([row.article for row in batch.articles])
    arrays |= _place_arrays(batch.articles)
    if settings.keep_newest:
        arrays["newness"] = np.array([row.newness for row in batch.articles], np.float64)
    return arrays, batch.summary


def _article_arrays(articles: list[Article]) -> dict[str, NDArray[Any]]:
    texts = list(map(_stored_text, articles))
    days = [article.date.toordinal() if article.date else UNDATED for article in articles]
    columns = sorted({name for article in articles for name in article.extra})
    return {
        "days": np.array(days, np.int32),
        "ids": _json_array([article.id for article in articles]),
        "id_digests": np.array([text_hash(article.id) for article in articles], np.uint64),
        "content_digests": np.array([content_digest(article) for article in articles], np.uint64),
        "texts": np.frombuffer(b"".join(texts), np.uint8),
        "text_lengths": np.array([len(text) for text in texts], np.int64),
        "columns": _json_array(columns),
    }


def _stored_text(article: Article) -> bytes:
    """The title, the body and any other columns as JSON, with NULs between."""
    extra = _json(dict(article.extra)).decode() if article.extra else ""
    return f"{article.title}\0{article.text}\0{extra}".encode("utf-16-le")


def _place_arrays(rows: list[FoundArticle]) -> dict[str, NDArray[Any]]:
    origins: dict[str, int] = {}
    numbers = [origins.setdefault(row.origin, len(origins)) for row in rows]
    return {
        "origins": _json_array(list(map(printable, origins))),
        "origin_numbers": np.array(numbers, np.int32),
        "lines": np.array([row.line for row in rows], np.int64),
    }


def _json(value: object) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY)


def _json_array(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(_json(value), np.uint8)
