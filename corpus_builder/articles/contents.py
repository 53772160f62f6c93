"""How each file of an input holds articles, and which files are there for other reasons."""

import re
from dataclasses import dataclass
from pathlib import Path

from corpus_builder.articles.discs import OLD_TAGS
from corpus_builder.articles.tables import header_test
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import UTF8, encoding_of, ignore, read_start
from corpus_builder.files.folders import InputFile
from corpus_builder.files.formats import (
    PAGE_SUFFIXES,
    Format,
    format_of,
    is_named_like_a_table,
    is_workbook,
)
from corpus_builder.files.tables import read_tables
from corpus_builder.settings import Settings

_HEAD_CHARACTERS = 1 << 12
_NO_ARTICLES = "neither a dump with ＼ＩＤ＼ records, a table with a text column, nor an article"
_DATA_NAME = re.compile(r"(?i)\.(?:txt|json|x?html?)(?:\.(?!gz|zip)\w+)?$")
_ABOUT_THE_DATA = re.compile(
    r"(?i)(?:.*[-_ ]|\d*)read[-_ ]?me(?:[-_. ].*)?|(?:licen[cs]e|copying|change(?:s|log))(?:\..*)?"
    r"|.*(?:お読みください|お読み下さい).*|はじめに\.txt|(?:meta|metadata|manifest|config|.*_info)\.json"
)


@dataclass(frozen=True)
class Contents:
    file_format: Format
    encoding: str
    is_one_article: bool = False
    """The whole file is one article."""


def contents_of(file: InputFile, settings: Settings) -> Contents | str:
    """What the file holds, or why to skip it. One that may hold articles is never skipped."""
    path = file.path
    if not file.named and is_clutter(path):
        return "not data"
    try:
        contents = _identify(file, settings)
    except UserError as error:
        named_like_data = _DATA_NAME.search(path.name) or is_named_like_a_table(path)
        if file.named or (named_like_data and not is_about_the_data(path)):
            raise
        return error.problem
    if file.named and isinstance(contents, str):
        remedy = "Give dumps; JSON, CSV, TSV or xlsx tables; or a .txt or .html file per article."
        raise UserError(contents, path, remedy)
    return contents


def is_clutter(path: Path) -> bool:
    """Hidden files, Excel's lock files, and what a browser saves beside a page."""
    folder = path.parent
    return path.name.startswith((".", "~$")) or (
        folder.name.endswith(("_files", ".files"))
        and any((folder.parent / f"{folder.name[:-6]}{end}").exists() for end in PAGE_SUFFIXES)
    )


def is_about_the_data(path: Path) -> bool:
    return bool(_ABOUT_THE_DATA.fullmatch(path.name))


def _identify(file: InputFile, settings: Settings) -> Contents | str:
    path = file.path
    if (file.named or is_named_like_a_table(path)) and is_workbook(path):
        return Contents(Format.WORKBOOK, UTF8)
    encoding = encoding_of(path, settings.encoding)
    file_format = format_of(path, encoding)
    head = read_start(path, encoding, _HEAD_CHARACTERS)
    if OLD_TAGS.search(head):
        return "the 1991-93 discs (tags ＴＩＮ and ＨＯＮ) are not supported"
    if file_format is Format.DUMP:
        return Contents(file_format, encoding)
    if is_about_the_data(path):
        return _NO_ARTICLES
    if file_format in (Format.JSON, Format.JSON_LINES) or is_named_like_a_table(path):
        return Contents(file_format, encoding)
    if file_format is Format.TEXT and _has_columns(path, head, encoding, settings):
        return Contents(file_format, encoding)
    if file_format is not Format.PAGE and path.suffix.lower() != ".txt":
        return _NO_ARTICLES
    if file.beside_dumps:
        return "not a dump, unlike the files beside it"
    return Contents(file_format, encoding, is_one_article=True)


def _has_columns(path: Path, head: str, encoding: str, settings: Settings) -> bool:
    """It has a known header, or it starts like a spreadsheet's export as text."""
    first, second, *_ = f"{head}\n".split("\n")
    even_tabs = first.strip().count("\t") == second.strip().count("\t") > 0
    if even_tabs and "。" not in first and path.suffix.lower() == ".txt":
        return True
    is_header = header_test(path, Format.TEXT, settings)
    return bool(re.search("[\t,;|]", head)) and any(read_tables(path, is_header, encoding, ignore))
