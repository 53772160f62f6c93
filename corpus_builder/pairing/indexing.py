"""Tokenise each article once, and write the index file that `collection` describes and reads."""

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
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.folders import fingerprint
from corpus_builder.pairing.collection import LENGTH_BYTES, UNDATED
from corpus_builder.pairing.words import ContentWords
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Article
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary, printable

ArticleInput = str | Path | Iterable[str | Path | Article]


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
    chunks = chain(read_chunks(shard, settings, summary), in_chunks(in_memory))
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
        file.write(contents + len(contents).to_bytes(LENGTH_BYTES))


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
    found, summary = clean_chunk(chunk, settings)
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
