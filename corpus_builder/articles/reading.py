"""Tell how a file holds articles, and read them as they were written, before any cleaning."""

import datetime
import math
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, get_args

from more_itertools import constrained_batches, spy

from corpus_builder.articles import columns
from corpus_builder.articles.columns import TableRow, chosen_columns, id_of, text_of
from corpus_builder.articles.discs import OLD_TAGS, DumpChunk, as_cp932, dump_chunks
from corpus_builder.articles.documents import read_document
from corpus_builder.digests import row_id
from corpus_builder.errors import UserError, placed_at
from corpus_builder.files import formats
from corpus_builder.files.dates import parse_instant
from corpus_builder.files.decoding import check_text
from corpus_builder.files.folders import ABOUT_THE_DATA, InputFile
from corpus_builder.files.formats import Format, InspectedFile, is_named_like_a_table, suffix_of
from corpus_builder.files.tables import column_key
from corpus_builder.records import Article
from corpus_builder.settings import Brackets, Settings
from corpus_builder.summary import Summary

CHUNK_BYTES = 1 << 19
"""About how much input one process reads and cleans at a time."""

_CLEANING_MARKS = {f"brackets={brackets}": brackets for brackets in get_args(Brackets)}
"""The values of the key `cleaned` in the records of `load`, each with the setting that it names."""

_RECORD_KEYS = ("id", "date", "title", "text", "cleaned", "sentences")
_DATA_NAME = re.compile(r"(?i)\.(?:txt|json|x?html?|md)(?:\.\w+)?$")
_TABLES = (Format.JSON, Format.JSON_LINES, Format.WIKI)
_DOCUMENTS = (Format.PAGE, Format.MARKDOWN, Format.WORD, Format.PDF)
FORMATS_REMEDY = (
    "Give dumps; JSON, CSV, TSV, xlsx or Parquet tables; or a .txt, .html, .md, .docx or .pdf file"
    f" per article. {columns.BY_LINE_REMEDY}"
)


def _was_loaded(cells: Mapping[str, Any]) -> bool:
    """Tell whether a row is a record that `load` wrote."""
    return str(cells.get("cleaned")) in _CLEANING_MARKS and bool(cells.get("id"))


_ARTICLES = columns.TableSchema(
    {field: [field] for field in ("id", "date", "title", "text", "crawled")},
    required=[["text"]],
    is_record=_was_loaded,
    holds_articles=True,
)


class FoundArticle(NamedTuple):
    """An article with its place in the input."""

    place: str
    """The file and line."""
    article: Article
    made: datetime.datetime | None = None
    """When this copy was crawled or, if that is unknown, published."""

    @property
    def newness(self) -> float:
        """Return a number that is greater for a newer copy."""
        return self.made.timestamp() if self.made else -math.inf


FileChunk = DumpChunk | tuple[FoundArticle, ...]
"""A part of one file: the undecoded records of a dump, or raw articles."""


def read_file(
    file: InputFile, settings: Settings, summary: Summary, start: int = 0, end: int | None = None
) -> Iterable[FileChunk]:
    """Return a file's articles in chunks.

    Only a dump can be divided by `start` and `end`. Of any other file, the first range takes all.
    A file that the user named is never skipped, nor is an unreadable one that is named like data.
    """
    path = file.path

    def skip(reason: str, remedy: str = "") -> list[FileChunk]:
        if file.named:
            raise UserError(reason, path, remedy or FORMATS_REMEDY)
        if not start:
            summary.note("skipped files", f"skipped {path}: {reason}. {remedy}".strip())
        return []

    if file.is_stray or ABOUT_THE_DATA.fullmatch(path.name):
        return skip("not data")
    try:
        inspected = formats.inspect_file(path, settings.encoding)
        if OLD_TAGS.search(inspected.start):
            return skip("the 1991-93 discs (tags ＴＩＮ and ＨＯＮ) are not supported")
        if inspected.format is Format.DUMP:
            return dump_chunks(path, inspected.encoding, start, end, CHUNK_BYTES)
        if start:
            return []
        if _is_table(file, inspected, settings):
            return in_chunks(_read_rows(file, inspected, settings, summary))
    except UserError as error:
        is_named_like_data = _DATA_NAME.search(path.name) or is_named_like_a_table(path)
        if file.named or (is_named_like_data and suffix_of(path) not in formats.UNREAD):
            raise
        return skip(error.problem, error.remedy)
    if inspected.format not in _DOCUMENTS and suffix_of(path) != ".txt":
        return skip("neither a dump, a table with a text column, nor an article")
    if file.beside_dumps:
        return skip("not a dump, unlike the files beside it")
    return [(_read_whole_file(file, inspected, settings, summary),)]


def _is_table(file: InputFile, inspected: InspectedFile, settings: Settings) -> bool:
    """Tell whether a file is a table of articles. Refuse one that should be text and is not.

    A text file is a table if it has a known header, or starts like a spreadsheet saved as text.
    """
    path, start = file.path, inspected.start[: 1 << 12]
    if inspected.format in formats.BINARY:
        return inspected.format not in _DOCUMENTS and (file.named or is_named_like_a_table(path))
    check_text(start, inspected.encoding, path, 0, formats.ignore)
    if inspected.format in _TABLES or is_named_like_a_table(path):
        return True
    if inspected.format is not Format.TEXT or not re.search("[\t,;|]", start):
        return False
    first, second, *_ = f"{start}\n".split("\n")
    even_tabs = first.strip().count("\t") == second.strip().count("\t") > 0
    is_export = even_tabs and "。" not in first and suffix_of(path) == ".txt"
    return is_export or columns.has_header(inspected, _ARTICLES, settings.column)


def in_chunks(articles: Iterable[FoundArticle]) -> Iterator[FileChunk]:
    """Group articles into chunks, by about the bytes that they would take in a file."""
    return constrained_batches(articles, CHUNK_BYTES, get_len=_bytes_of, strict=False)


def _bytes_of(found: FoundArticle) -> int:
    return 2 * len(found.article.text) + 100


def id_from_text(text: str) -> str:
    """Return an id for a row that has none. It outlasts sorting the table and saving it anew."""
    return row_id(as_cp932("".join(text.split())))


# One article to a file


def _read_whole_file(
    file: InputFile, inspected: InspectedFile, settings: Settings, summary: Summary
) -> FoundArticle:
    """Return the article of a document, such as a text file, web page or PDF."""
    url, published, title, text = read_document(inspected, partial(summary.note, "warnings"))
    if file.named and inspected.format is Format.TEXT and not title and text.count("。\n") > 2:
        note = f"read {file.path} as one article. {columns.BY_LINE_REMEDY}"
        summary.note("files that are one article", note)
    summary.count("documents")
    with placed_at(file.path):
        made = None if "" in chosen_columns(settings.column, "date") else parse_instant(published)
    chosen = chosen_columns(settings.column, "id")
    id_ = url if url and "url" in chosen else _id_from_name(file, with_folders="path" in chosen)
    article = Article(id_, made and made.date(), title, text, {"url": url} if url else {})
    return FoundArticle(f"{file.path}:1", article, made)


def _id_from_name(file: InputFile, with_folders: bool = False) -> str:
    """Return a file's name without its suffix. A site's index.html goes by its folder."""
    path = formats.without_compression(file.path)
    if with_folders:
        name = path.relative_to(file.folder or path.parent).with_suffix("").as_posix()
    else:
        name = path.absolute().parent.name if path.name == "index.html" else path.stem
    # macOS stores が as two characters, and unzipping can leave bytes that are not UTF-8.
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


# One article to a row


def _read_rows(
    file: InputFile, inspected: InspectedFile, settings: Settings, summary: Summary
) -> Iterator[FoundArticle]:
    """Yield the articles of a table. The only object of a .json file may go by the file's name."""
    first_rows, rows = spy(columns.read_table(inspected, _ARTICLES, settings.column, summary), 2)
    is_alone = len(first_rows) == 1 and suffix_of(file.path) == ".json"
    for row in rows:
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
    article = Article(id_, made and made.date(), title, text, extra, brackets)
    return FoundArticle(row.place, article, made)


def _refuse_sections(row: TableRow, settings: Settings) -> None:
    """Refuse a JSON article that is divided into sections, since its lead may be under any key."""
    if columns.has_sections(_ARTICLES, settings.column, row.cells):
        keys = [key for key, cell in row.cells.items() if "。" in str(cell)] or list(row.cells)
        options = " ".join(f"--column text={key}" for key in keys)
        remedy = f"Name those that make up its text, in order: {options}"
        raise UserError(f"the article has text under the keys {', '.join(keys)}", remedy=remedy)


def _raw_article(row: TableRow, file_id: str, settings: Settings) -> FoundArticle:
    """Return the article in a row of the user's table."""
    if not chosen_columns(settings.column, "text"):
        _refuse_sections(row, settings)
    title = text_of(row.cell("title"), "title")
    text = "\n".join(text_of(row.cells[name], "text") for name in row.columns.get("text", ()))
    if "text" not in row.columns and "。" in str(row.cells):
        row.require("text")  # In a row with no sentence at all, the scraper found no body.
    if not text.strip():
        return FoundArticle(row.place, Article("", None, title, ""))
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
    return FoundArticle(row.place, Article(id_, date, title, text, extra), made)
