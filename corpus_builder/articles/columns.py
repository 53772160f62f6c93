"""Which of a table's columns holds what, and what its cells mean."""

import datetime
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.files.tables import cell_text, column_key

Names = Mapping[str, Sequence[str]]
"""The `column_key`s that each field goes by, best first."""

URL_NAMES = "url link uri permalink リンク"
_UPDATED = "updatedat updated modifiedat modified lastmodifiedat 更新日時 更新日"
_ARTICLE_NAMES = {
    "id": "id articleid docid 記事id 記事番号 番号 newsid documentid postid entryid storyid pageid"
    f" ニュースid 文書id uuid guid key {URL_NAMES} no",
    "date": "date published publishedat pubdate 日付 掲載日 発行日 公開日 publisheddate publishdate"
    " datepublished publicationdate publishedtime postedat datetime 日時 年月日 掲載年月日"
    f" 掲載日時 公開日時 配信日 配信日時 投稿日 投稿日時 createdat timestamp {_UPDATED}",
    "title": "title headline タイトル 見出し 題名 記事タイトル",
    "text": "text body content 本文 テキスト articlebody bodytext maintext fulltext contents"
    " 記事本文 内容 article 記事 bodyhtml contenthtml html",
    "crawled": "crawledat crawled crawldate crawltime scrapedat scraped fetchedat fetched"
    f" retrievedat 取得日時 取得日 収集日時 {_UPDATED}",
}
ARTICLE_NAMES: Names = {field: names.split() for field, names in _ARTICLE_NAMES.items()}

# What a spreadsheet makes of a long number, or of one such as 1-2.
_MANGLED_ID = re.compile(r"\d(?:\.\d+)?[eE]\+\d+|\d\d?月\d\d?日|\d\d?-[A-Z][a-z]{2}")
_LONGEST_EXACT_NUMBER = 1e15
_INDEX_COLUMN = re.compile(r"(?:Unnamed: \d+)?")


def chosen_columns(column: Iterable[str], field: str) -> list[str]:
    """The names that the `column` setting gives to a field. An empty one says that it has none."""
    return [choice.split("=", 1)[1] for choice in column if choice.startswith(f"{field}=")]


def with_choices(names: Names, column: Sequence[str]) -> Names:
    """The user's names first. The usual ones stay, since the two sides' tables may differ."""
    choices = {field: list(map(column_key, chosen_columns(column, field))) for field in names}
    taken = {key for keys in choices.values() for key in keys}
    return {
        field: [] if "" in chosen else [*chosen, *(k for k in names[field] if k not in taken)]
        for field, chosen in choices.items()
    }


def match_columns(names: Names, header: Iterable[str]) -> dict[str, str]:
    """The column of each field that the header has."""
    by_key: dict[str, list[str]] = {}
    for name in header:
        by_key.setdefault(column_key(name), []).append(name)
    columns = {}
    for field, keys in names.items():
        found = next((by_key[key] for key in keys if key in by_key), [])
        found = [name for name in found if not name.startswith("_")] or found  # MongoDB's _id.
        if len(found) > 1:
            raise UserError(f"two columns are called {field}", remedy="Rename one of them.")
        if found:
            columns[field] = found[0]
    return columns


def missing_column(field: str, header: Iterable[str], chosen: str = "") -> UserError:
    found = ", ".join(name[:30] for name in list(filter(None, header))[:30]) or "none"
    problem = f"no column is called {chosen}" if chosen else f"no {field} column"
    remedy = f"Name it with --column {field}=NAME."
    return UserError(f"{problem}; the columns are {found}", remedy=remedy)


def other_columns(
    cells: Mapping[str, Any], used: Container[str], reserved: Container[str]
) -> dict[str, Any]:
    """The filled cells that pass through, as JSON values, under names that records leave free."""
    return {
        f"original_{name}" if name in reserved else name: _json_value(cell)
        for name, cell in cells.items()
        if name not in used and cell not in ("", None) and not _INDEX_COLUMN.fullmatch(name)
    }


def _json_value(cell: object) -> object:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    if isinstance(cell, str):
        return cell.strip()
    exact = isinstance(cell, float) and cell.is_integer() and abs(cell) < _LONGEST_EXACT_NUMBER
    return int(cell_text(cell)) if exact else cell


def text_of(cell: object, field: str) -> str:
    """A list of strings is a list of paragraphs."""
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return "\n".join(cell)
    if isinstance(cell, list | dict):
        remedy = 'Give one string for each row; from pandas, write with orient="records".'
        raise UserError(f"the {field} is not a string", remedy=remedy)
    return cell_text(cell)


def id_of(cell: object, date: datetime.date | None = None) -> str:
    """An id as its author typed it, or an error if a spreadsheet has changed it for good."""
    id_ = text_of(cell, "id").strip()
    if (
        isinstance(cell, datetime.date | datetime.time | datetime.timedelta)
        or (isinstance(cell, float) and abs(cell) >= _LONGEST_EXACT_NUMBER)
        or _MANGLED_ID.fullmatch(id_)
    ):
        raise UserError(
            f"the id {id_} looks like a spreadsheet's date or rounded number",
            remedy="Restore the ids from the original, in a column that is formatted as text.",
        )
    # Spreadsheets drop the zeros that start a disc number of 2000 to 2009; its date shows them.
    padded = id_.zfill(9)
    return padded if date and id_.isdigit() and padded.startswith(f"{date:%y%m%d}") else id_
