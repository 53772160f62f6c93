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
_DOCUMENT_SUFFIXES = (".txt", *PAGE_SUFFIXES)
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
        return _identify(file, settings)
    except _NoArticles as error:
        if file.named:
            raise UserError(error.problem, path, error.remedy) from None
        return error.problem
    except UserError as error:
        data_suffix = path.suffix.lower() in (".json", *_DOCUMENT_SUFFIXES)
        if file.named or (
            not is_about_the_data(path) and (data_suffix or is_named_like_a_table(path))
        ):
            raise
        return error.problem


def is_clutter(path: Path) -> bool:
    """Hidden files, Excel's lock files, and what a browser saves beside a page."""
    folder = path.parent
    return path.name.startswith((".", "~$")) or (
        folder.name.endswith(("_files", ".files"))
        and any((folder.parent / f"{folder.name[:-6]}{end}").exists() for end in PAGE_SUFFIXES)
    )


def is_about_the_data(path: Path) -> bool:
    return bool(_ABOUT_THE_DATA.fullmatch(path.name))


class _NoArticles(UserError):
    pass


def _identify(file: InputFile, settings: Settings) -> Contents:
    path = file.path
    if is_workbook(path) and (file.named or is_named_like_a_table(path)):
        return Contents(Format.WORKBOOK, UTF8)
    encoding = encoding_of(path, settings.encoding)
    file_format = format_of(path, encoding)
    head = read_start(path, encoding, _HEAD_CHARACTERS)
    if OLD_TAGS.search(head):
        problem = "the 1991-93 discs (tags ＴＩＮ and ＨＯＮ) are not supported"
        raise _NoArticles(problem, remedy="Convert them to a table with id, date, title and text.")
    if file_format is Format.DUMP:
        return Contents(file_format, encoding)
    if not is_about_the_data(path):
        if file_format in (Format.JSON, Format.JSON_LINES) or is_named_like_a_table(path):
            return Contents(file_format, encoding)
        if file_format is Format.TEXT and _has_columns(path, head, encoding, settings):
            return Contents(file_format, encoding)
        if file_format is Format.PAGE or path.suffix.lower() in _DOCUMENT_SUFFIXES:
            if not file.beside_dumps:
                return Contents(file_format, encoding, is_one_article=True)
            raise _NoArticles("not a dump, unlike the files beside it")
    raise _NoArticles(
        "neither a dump with ＼ＩＤ＼ records, a table with a text column, nor an article",
        remedy="Give dumps; JSON, CSV, TSV or xlsx tables; or one .txt or .html file per article.",
    )


def _has_columns(path: Path, head: str, encoding: str, settings: Settings) -> bool:
    """It has a known header or, as a spreadsheet's text export does, even tabs."""
    if not re.search("[\t,;|]", head):
        return False
    tabs = [line.strip().count("\t") for line in head.split("\n")[:2]]
    if len(tabs) == 2 and tabs[0] == tabs[1] > 0 and "。" not in head.split("\n")[0]:
        return path.suffix.lower() == ".txt"
    is_header = header_test(path, Format.TEXT, settings)
    return any(read_tables(path, is_header, encoding, ignore))
