"""Tell how a file holds articles, and read them as they were written, before any cleaning."""

import datetime
import math
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_args

from corpus_builder.articles import columns
from corpus_builder.articles.columns import TableRow, chosen_columns, id_of, text_of
from corpus_builder.articles.discs import OLD_TAGS, DumpChunk, as_cp932, dump_chunks
from corpus_builder.digests import row_id
from corpus_builder.errors import UserError, placed_at
from corpus_builder.files import formats
from corpus_builder.files.dates import parse_instant
from corpus_builder.files.decoding import UTF8, check_text, encoding_of
from corpus_builder.files.folders import ABOUT_THE_DATA, InputFile
from corpus_builder.files.formats import Format, is_named_like_a_table
from corpus_builder.files.tables import column_key
from corpus_builder.records import Article
from corpus_builder.settings import Brackets, Settings
from corpus_builder.summary import Summary

CHUNK_BYTES = 1 << 19
"""About how much input one process reads and cleans at a time."""

_CLEANING_MARKS = {f"brackets={brackets}": brackets for brackets in get_args(Brackets)}
"""The values of the key `cleaned` in the records of `load`, each with the setting that it names."""

_RECORD_KEYS = ("id", "date", "title", "text", "cleaned", "sentences")
_NO_ARTICLES = "neither a dump with ＼ＩＤ＼ records, a table with a text column, nor an article"
_DATA_NAME = re.compile(r"(?i)\.(?:txt|json|x?html?)(?:\.(?!gz|zip)\w+)?$")
_LIVEDOOR = re.compile(r"(https?://\S+)\s*?\n(\d{4}-\d\d-\d\dT\S+)\s*?\n(.*)\n?((?s:.*))")

_T = TypeVar("_T")


def _was_loaded(cells: Mapping[str, Any]) -> bool:
    """Tell whether a row is a record that `load` wrote."""
    return str(cells.get("cleaned")) in _CLEANING_MARKS and bool(cells.get("id"))


_ARTICLES = columns.TableSchema(
    {field: [field] for field in ("id", "date", "title", "text", "crawled")},
    required=[["text"]],
    is_record=_was_loaded,
    finds_dates=True,
)


@dataclass(frozen=True, slots=True, eq=False)
class CleanedArticle(Article):
    """An article that has been cleaned. A plain `Article` is raw, and is cleaned when it is read.

    Cleaning twice would take a page's `&lt;p&gt;` for markup, and join a disc's paragraphs.
    """

    brackets: Brackets = "furigana"
    """The setting that it was cleaned with."""

    def __eq__(self, other: object) -> bool:
        """Compare equal to any article with the same content."""
        return Article(self.id, self.date, self.title, self.text, self.extra) == other

    __hash__ = Article.__hash__


class FoundArticle(NamedTuple):
    """An article with its place in the input."""

    origin: str
    line: int
    article: Article
    made: datetime.datetime | None = None
    """When this copy was crawled or, if that is unknown, published."""

    @property
    def place(self) -> str:
        """Return the file and line, for a message."""
        return f"{self.origin}:{self.line}"

    @property
    def newness(self) -> float:
        """Return a number that is greater for a newer copy."""
        return self.made.timestamp() if self.made else -math.inf


FileChunk = DumpChunk | list[FoundArticle]
"""A part of one file: the unread records of a dump, or raw articles."""


class _Contents(NamedTuple):
    """How a file holds articles."""

    file_format: Format
    encoding: str
    is_one_article: bool = False


def read_file(
    file: InputFile, settings: Settings, summary: Summary, start: int = 0, end: int | None = None
) -> Iterator[FileChunk]:
    """Yield a file's articles in chunks. Those of a dump are byte ranges that are not yet read.

    Only a dump can be divided by `start` and `end`. Of any other file, the first range takes all.
    """
    path, contents = file.path, _contents_of(file, settings)
    if isinstance(contents, _Contents) and contents.file_format is Format.DUMP:
        yield from dump_chunks(path, contents.encoding, start, end, CHUNK_BYTES)
    elif start:
        return
    elif isinstance(contents, str):
        summary.note("skipped files", f"skipped {path}: {contents}")
    elif contents.is_one_article:
        yield [_read_whole_file(file, contents, settings, summary)]
    else:
        yield from in_chunks(_read_rows(file, contents.file_format, settings, summary))


def in_chunks(articles: Iterable[FoundArticle]) -> Iterator[list[FoundArticle]]:
    """Group articles into chunks, by about the bytes that they would take in a file."""
    return chunked(articles, lambda found: 2 * len(found.article.text) + 100)


def chunked(items: Iterable[_T], size_of: Callable[[_T], int]) -> Iterator[list[_T]]:
    """Group items, in order, into lists whose sizes add up to about `CHUNK_BYTES`."""
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        size += size_of(item)
        if size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def id_from_text(text: str) -> str:
    """Return an id for a row that has none. It outlasts sorting the table and saving it anew."""
    return row_id(as_cp932("".join(text.split())))


# What a file holds


def _contents_of(file: InputFile, settings: Settings) -> _Contents | str:
    """Return how a file holds articles, or why it is skipped.

    A file that the user named is never skipped, nor is an unreadable one that is named like data.
    """
    if file.is_stray:
        return "not data"
    try:
        contents = _identify(file, settings)
    except UserError:
        if file.named or _DATA_NAME.search(file.path.name) or is_named_like_a_table(file.path):
            raise
        return "not text in a known encoding"
    if file.named and isinstance(contents, str):
        remedy = "Give dumps; JSON, CSV, TSV or xlsx tables; or a .txt or .html file per article."
        raise UserError(contents, file.path, remedy)
    return contents


def _identify(file: InputFile, settings: Settings) -> _Contents | str:
    """Return how a file holds articles, or why it holds none."""
    path = file.path
    if (file.named or is_named_like_a_table(path)) and formats.is_workbook(path):
        return _Contents(Format.WORKBOOK, UTF8)
    encoding = encoding_of(path, settings.encoding)
    file_format = formats.format_of(path, encoding)
    start = formats.read_start(path, encoding, 1 << 12)
    if OLD_TAGS.search(start):
        return "the 1991-93 discs (tags ＴＩＮ and ＨＯＮ) are not supported"
    if file_format is Format.DUMP:
        return _Contents(file_format, encoding)
    # A dump that is damaged at its start must be refused here, and not skipped below.
    check_text(start, encoding, path, 0, formats.ignore)
    if ABOUT_THE_DATA.fullmatch(path.name):
        return _NO_ARTICLES
    if file_format in (Format.JSON, Format.JSON_LINES) or is_named_like_a_table(path):
        return _Contents(file_format, encoding)
    if file_format is Format.TEXT and _has_columns(path, start, settings):
        return _Contents(file_format, encoding)
    if file_format is not Format.PAGE and path.suffix.lower() != ".txt":
        return _NO_ARTICLES
    if file.beside_dumps:
        return "not a dump, unlike the files beside it"
    return _Contents(file_format, encoding, is_one_article=True)


def _has_columns(path: Path, start: str, settings: Settings) -> bool:
    """Tell whether a text file has a known header, or starts like a spreadsheet saved as text."""
    first, second, *_ = f"{start}\n".split("\n")
    even_tabs = first.strip().count("\t") == second.strip().count("\t") > 0
    if even_tabs and "。" not in first and path.suffix.lower() == ".txt":
        return True
    has_separators = bool(re.search("[\t,;|]", start))
    return has_separators and columns.has_header(path, _ARTICLES, settings, Format.TEXT)


# One article to a file


def _read_whole_file(
    file: InputFile, contents: _Contents, settings: Settings, summary: Summary
) -> FoundArticle:
    """Return the article of a text file, a file in the livedoor corpus's layout, or a web page."""
    text = formats.read_text(file.path, contents.encoding, partial(summary.note, "warnings"))
    text = re.sub("\r\n?", "\n", text)
    url = published = title = ""
    if contents.file_format is Format.PAGE:
        from corpus_builder.articles.pages import read_page  # Only pages need lxml.

        url, published, title, text = read_page(text)
    elif layout := _LIVEDOOR.match(text):
        url, published, title, text = layout.groups()
    with placed_at(file.path):
        made = None if "" in chosen_columns(settings.column, "date") else parse_instant(published)
    chosen = chosen_columns(settings.column, "id")
    id_ = url if url and "url" in chosen else _id_from_name(file, with_folders="path" in chosen)
    article = Article(id_, made and made.date(), title, text, {"url": url} if url else {})
    return FoundArticle(str(file.path), 1, article, made)


def _id_from_name(file: InputFile, with_folders: bool = False) -> str:
    """Return a file's name without its suffix. A site's index.html goes by its folder."""
    path = file.path
    if with_folders:
        name = path.relative_to(file.folder or path.parent).with_suffix("").as_posix()
    else:
        name = path.absolute().parent.name if path.name == "index.html" else path.stem
    # macOS stores が as two characters, and unzipping can leave bytes that are not UTF-8.
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


# One article to a row


def _read_rows(
    file: InputFile, file_format: Format, settings: Settings, summary: Summary
) -> Iterator[FoundArticle]:
    """Yield the articles of a table. The only object of a .json file may go by the file's name."""
    warn = partial(summary.note, "warnings")
    rows = columns.read_table(file.path, _ARTICLES, settings, summary, warn, file_format)
    first_rows = list(islice(rows, 2))
    is_alone = len(first_rows) == 1 and file.path.suffix.lower() == ".json"
    for row in chain(first_rows, rows):
        with placed_at(row.place):
            if _was_loaded(row.cells):
                yield _loaded_article(row)
            else:
                yield _raw_article(row, _id_from_name(file) if is_alone else "", settings)


def _loaded_article(row: TableRow) -> FoundArticle:
    """Return the article in a record that `load` wrote, exactly as it was written."""
    id_, title, text = (text_of(row.cells.get(key), key) for key in ("id", "title", "text"))
    made, brackets = row.dates.parse(row.cells.get("date")), _CLEANING_MARKS[row.cells["cleaned"]]
    extra = {key: value for key, value in row.cells.items() if key not in _RECORD_KEYS}
    article = CleanedArticle(id_, made and made.date(), title, text, extra, brackets)
    return FoundArticle(row.origin, row.line, article, made)


def _raw_article(row: TableRow, file_id: str, settings: Settings) -> FoundArticle:
    """Return the article in a row of the user's table."""
    title, text = (text_of(row.cell(field), field) for field in ("title", "text"))
    if "text" not in row.columns and "。" in str(row.cells):
        row.require("text")  # In a row with no sentence at all, the scraper found no body.
    if not text.strip():
        return FoundArticle(row.origin, row.line, Article("", None, title, ""))
    made = row.dates.parse(row.cell("date"))
    date, passed_through = made and made.date(), ["crawled"]
    if "id" not in row.columns:
        id_ = file_id or id_from_text(f"{date}{title}{text}")
    elif not (id_ := id_of(row.cell("id"), date)):
        raise UserError("the article has no id", remedy="Give it one, or pass --column id=NAME.")
    elif column_key(row.columns["id"][0]) in columns.COLUMN_NAMES["url"]:
        passed_through.append("id")
    if settings.keep_newest:
        made = parse_instant(row.cell("crawled")) or made
    extra = row.other_cells(passed_through, _RECORD_KEYS)
    for name in [name for name in extra if column_key(name) == "sourceid"]:
        extra["source_id"] = id_of(extra.pop(name))
    return FoundArticle(row.origin, row.line, Article(id_, date, title, text, extra), made)
