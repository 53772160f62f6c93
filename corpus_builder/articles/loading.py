"""Load a collection: read its files in chunks, clean each article once, and drop the copies."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from more_itertools import constrained_batches, flatten

from corpus_builder.articles import discs, reading
from corpus_builder.articles.columns import BY_LINE_REMEDY
from corpus_builder.articles.discs import DiscRecord, DumpChunk
from corpus_builder.articles.reading import FileChunk, FoundArticle, read_file
from corpus_builder.articles.shards import Shard, work_of
from corpus_builder.digests import disc_id_suffix, text_hash
from corpus_builder.errors import UserError, each_of
from corpus_builder.files.folders import Paths
from corpus_builder.files.formats import MOST_MARKUP, MOST_UNCLEANED, ignore
from corpus_builder.files.jsonl import write_jsonl
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import LIMITS, MAX_ARTICLE_CHARACTERS, MAX_SENTENCES, Article, Document
from corpus_builder.settings import DEFAULTS, Brackets, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import clean_text, remove_brackets
from corpus_builder.text.sentences import split_sentences

REPEATED = "already read from another place"
"""The reason for dropping an exact copy."""

_EMPTY = "empty body"
_SIZE_REMEDY = f"Divide it into sections. {BY_LINE_REMEDY}"
_BY_STRICTNESS = ("none", "furigana", "all")

Chunk = FileChunk | Shard
"""The work of one process at a time. A shard here is a group of small files, not yet opened."""

_T = TypeVar("_T")


def load_articles(
    paths: Paths, settings: Settings = DEFAULTS, cores: int | None = 1
) -> tuple[list[Article], Summary]:
    """Return the cleaned articles of dumps, tables and documents, each once, and a summary.

    The articles are in the order of the files. No other function cleans them again.
    """
    summary = Summary("load", "articles")
    return list(stream_articles(paths, summary, settings, cores)), summary


def stream_articles(
    paths: Paths, summary: Summary, settings: Settings = DEFAULTS, cores: int | None = 1
) -> Iterator[Article]:
    """Yield what `load_articles` returns without holding its text, and fill in `summary`."""

    def copies() -> Iterator[Occurrence[Article]]:
        chunks = read_chunks(Shard.of(paths), settings, summary)
        results = parallel_map(partial(clean_chunk, settings=settings), chunks, cores)
        for articles, left_out in progress(results, "Reading"):
            summary.add(left_out)
            for found in articles:
                article, content = found.article, content_digest(found.article)
                yield Occurrence(article.id, content, found.newness, found.place, article)

    for article in drop_copies(copies(), settings.keep_newest, summary):
        summary.kept += 1
        yield article
    summary.shorten_notes()
    require_articles(summary)


def require_articles(summary: Summary) -> None:
    """Refuse a collection of which no article was kept."""
    if not summary.kept:
        raise UserError(f"found no articles\n{summary}", remedy=reading.FORMATS_REMEDY)


def write_articles(path: str | Path, articles: Iterable[Article]) -> None:
    """Write articles as JSON Lines. A cleaned article's record says so under the key `cleaned`."""
    write_jsonl(Path(path), map(_article_to_record, each_of(articles, Article, "articles")))


def _article_to_record(article: Article) -> dict[str, Any]:
    known = {"id": article.id, "date": article.date, "title": article.title, "text": article.text}
    if article.cleaned_with:
        known["cleaned"] = f"brackets={article.cleaned_with}"
    return {**known, **article.extra, **known}  # Our keys come first, and keep our values.


def to_document(article: Article) -> Document:
    """Split a cleaned article into sentences."""
    sentences = _sentences(article.text)
    return Document(sentences, article.id, article.date, article.title, article.extra)


@lru_cache(maxsize=256)  # A candidate is read several times within one batch of targets.
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(split_sentences(text))


def find_disc_records(
    paths: Paths, ids: Collection[str], settings: Settings = DEFAULTS
) -> dict[str, DiscRecord]:
    """Return the first uncleaned record of the dumps for each of these half-width numbers."""
    chunks = _open_files(Shard.of(paths), settings, Summary("load", "articles"))
    dumps = (chunk for chunk in chunks if isinstance(chunk, DumpChunk))
    found = flatten(progress(parallel_map(partial(_find, frozenset(ids)), dumps), "Searching"))
    return {record.id: record for record in reversed(list(found))}


def _find(ids: frozenset[str], chunk: DumpChunk) -> list[DiscRecord]:
    return [record for record in discs.parse_records(chunk.text(ignore)) if record.id in ids]


# Chunks and their cleaning


def read_chunks(shard: Shard, settings: Settings, summary: Summary) -> Iterator[Chunk]:
    """Yield a shard's chunks in order. Large files are cut, and small ones are grouped."""
    size = reading.CHUNK_BYTES
    for files in constrained_batches(shard.files, size, get_len=work_of, strict=False):
        if shard.start or shard.end or work_of(files[0]) > size:
            yield from read_file(files[0], settings, summary, shard.start, shard.end)
        else:
            yield Shard(files)


def clean_chunk(chunk: Chunk, settings: Settings) -> tuple[list[FoundArticle], Summary]:
    """Return the cleaned articles of a chunk, and a summary of what was left out."""
    articles: list[FoundArticle] = []
    summary = Summary("load", "articles")
    parts = _open_files(chunk, settings, summary) if isinstance(chunk, Shard) else [chunk]
    for part in parts:
        if isinstance(part, DumpChunk):
            articles += _clean_dump(part, settings.brackets, summary)
        else:
            articles += _clean_articles(part, settings.brackets, summary)
    return articles, summary


def _open_files(shard: Shard, settings: Settings, summary: Summary) -> Iterator[FileChunk]:
    """Yield the chunks of each of a shard's files, whatever the file's size."""
    return (chunk for file in shard.files for chunk in read_file(file, settings, summary))


def _clean_dump(chunk: DumpChunk, brackets: Brackets, summary: Summary) -> Iterator[FoundArticle]:
    """Yield the cleaned articles of a dump. A faulty record is skipped with a warning."""

    def clean(text: str) -> str:
        return remove_brackets(discs.remove_boilerplate(text), brackets, summary, from_discs=True)

    origin, warn = str(chunk.path), partial(summary.note, "warnings")
    for record in discs.parse_records(chunk.text(warn)):
        place = f"{origin}:{chunk.lines_before + record.line}"
        if record.withheld:
            summary.dropped["body withheld"] += 1
        elif record.date is None:
            summary.dropped["no date"] += 1
            warn(f"warning: {place}: neither Ｃ０ nor ＡＦ gives a date; the record is skipped")
        elif not (body := clean("\n".join(record.paragraphs))):
            summary.dropped[_EMPTY] += 1
        elif _is_oversized(body):
            summary.dropped["oversized"] += 1
            warn(f"warning: {place}: article {record.id} has more than {LIMITS} and is skipped")
        else:
            id_ = record.id or f"{record.date:%y%m%d}-{disc_id_suffix(body)}"
            article = Article(id_, record.date, clean(record.title), body, {}, brackets)
            yield FoundArticle(place, article)


def _clean_articles(
    articles: Iterable[FoundArticle], brackets: Brackets, summary: Summary
) -> Iterator[FoundArticle]:
    """Yield the articles of tables, files or memory in their cleaned form, but not empty ones.

    An article that is already cleaned loses only the brackets that a stricter setting removes.
    """
    for place, given, made in articles:
        strictest = max(brackets, given.cleaned_with or "none", key=_BY_STRICTNESS.index)
        remaining: Brackets = "none" if strictest == given.cleaned_with else brackets
        clean = remove_brackets if given.cleaned_with else clean_text
        refuse_huge(given.text, place)
        body = clean(given.text, remaining, summary)
        if _is_oversized(body):
            raise UserError(f"article {given.id} has more than {LIMITS}", place, _SIZE_REMEDY)
        if body:
            title = clean(given.title, remaining, summary)
            article = Article(given.id, given.date, title, body, given.extra, strictest)
            yield FoundArticle(place, article, made)
        else:
            summary.dropped[_EMPTY] += 1
            summary.note("articles with no text", f"no text at {place}")


def refuse_huge(text: str, place: str = "") -> None:
    """Refuse a raw text that is far past the limits, without spending time on its cleaning."""
    if len(text) > (MOST_MARKUP if "<" in text else MOST_UNCLEANED):
        raise UserError(f"an article has more than {LIMITS}", place, _SIZE_REMEDY)


def _is_oversized(text: str) -> bool:
    """Tell whether a body is past the limits. Only a long one needs to be split to know."""
    return len(text) > MAX_ARTICLE_CHARACTERS or (
        len(text) > 2 * MAX_SENTENCES and len(split_sentences(text)) > MAX_SENTENCES
    )


# Copies of an article


class Occurrence(NamedTuple, Generic[_T]):
    """An article at one place in the input, with the `value` that `drop_copies` yields for it."""

    id: str
    content: int
    """The article's `content_digest`."""
    newness: float
    place: str
    value: _T


def content_digest(article: Article) -> int:
    """Return a hash of the date and body, which is the same for a copy in another encoding."""
    return text_hash(f"{article.date}{discs.as_cp932(article.text)}")


def drop_copies(
    copies: Iterable[Occurrence[_T]], keep_newest: bool, summary: Summary
) -> Iterator[_T]:
    """Yield one value for each id, and count the other copies in `summary`.

    With `keep_newest` the newest copy stays, or the last of equally new ones. Otherwise the first
    stays, and a copy that differs from it is an error.
    """
    newest: dict[str, Occurrence[_T]] = {}
    first: dict[str, tuple[int, str]] = {}
    for copy in copies:
        if keep_newest:
            if copy.id in newest:
                summary.dropped["an older copy"] += 1
            newest[copy.id] = max(copy, newest.get(copy.id, copy), key=lambda one: one.newness)
        elif copy.id not in first:
            first[copy.id] = copy.content, copy.place
            yield copy.value
        elif copy.content == first[copy.id][0]:
            summary.dropped[REPEATED] += 1
        else:
            raise UserError(
                f"article {copy.id} has another body or date at {first[copy.id][1]}",
                copy.place,
                "If they are copies of one article, pass --keep-newest. Otherwise give them"
                " different ids: --column id=NAME takes another column, and id=path adds the folder"
                " to a file's name.",
            )
    yield from (copy.value for copy in newest.values())
