"""Tokenise each article once and store it with its word counts."""

from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from corpus_builder.articles.chunks import CHUNK_BYTES, Chunk, read_chunks
from corpus_builder.articles.duplicates import content_digest, digest
from corpus_builder.articles.reading import Batch, read_batch
from corpus_builder.articles.shards import Shard
from corpus_builder.files.folders import fingerprint
from corpus_builder.pairing.index.storage import write_blocks
from corpus_builder.pairing.index.words import ContentWords
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

UNDATED = 0
"""The day number of an article with no date."""


def index_shard(shard: Shard, path: Path, settings: Settings, cores: int | None = None) -> None:
    summary = Summary("load", "articles")
    chunks = read_chunks(shard, summary)
    index_chunks(chunks, summary, path, settings, cores, expected=shard.size // CHUNK_BYTES + 1)


def index_chunks(
    chunks: Iterable[Chunk],
    summary: Summary,
    path: Path,
    settings: Settings,
    cores: int | None,
    expected: int | None = None,
) -> None:
    _content_words(settings)  # Forked workers inherit it, and a bad dictionary fails early.
    results = parallel_map(partial(_index_chunk, settings), chunks, cores)
    with write_blocks(path) as writer:
        for arrays, origin, chunk_summary in progress(results, "Tokenising", expected):
            summary.add(chunk_summary)
            if len(days := arrays["days"]):
                writer.write(arrays, {"origin": origin, "days": (int(days.min()), int(days.max()))})
        writer.about = summary.to_record()


def _content_words(settings: Settings) -> ContentWords:
    """One tagger per process, since a tagger cannot be sent to another."""
    version = settings.user_words and fingerprint(settings.user_words)
    return _cached_content_words(settings.dictionary, settings.user_words, version)


@lru_cache(maxsize=1)
def _cached_content_words(
    dictionary: Path | None, user_words: Path | None, _words_version: object
) -> ContentWords:
    return ContentWords(Settings(dictionary=dictionary, user_words=user_words))


def _index_chunk(settings: Settings, chunk: Chunk) -> tuple[dict[str, NDArray[Any]], str, Summary]:
    batch = read_batch(chunk, settings.brackets)
    counts = _content_words(settings).count([article.text for article in batch.articles])
    return vars(counts) | _article_arrays(batch), batch.origin, batch.summary


def _article_arrays(batch: Batch) -> dict[str, NDArray[Any]]:
    articles = batch.articles
    texts = [f"{article.title}\0{article.text}".encode("utf-16-le") for article in articles]
    days = [article.date.toordinal() if article.date else UNDATED for article in articles]
    return {
        "days": np.array(days, np.int32),
        "lines": np.array(batch.lines, np.int64),
        "ids": np.frombuffer(orjson.dumps([article.id for article in articles]), np.uint8),
        "id_digests": np.array([digest(article.id) for article in articles], np.uint64),
        "content_digests": np.array([content_digest(article) for article in articles], np.uint64),
        "texts": np.frombuffer(b"".join(texts), np.uint8),
        "text_lengths": np.array([len(text) for text in texts], np.int64),
    }
