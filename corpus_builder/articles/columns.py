"""The one reader of users' tables, and the one list of the names that their columns go by.

A `TableSchema` says which fields a kind of table has. `read_table` finds the column of each field
and yields `TableRow`s, which give their cells as text, ids and dates.
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, count, groupby, islice, product
from typing import Any, NamedTuple

from more_itertools import all_unique, spy, unique_everseen

from corpus_builder.errors import UserError, placed_at
from corpus_builder.files import tables
from corpus_builder.files.dates import DateColumn, is_spelled_as_date
from corpus_builder.files.decoding import Note
from corpus_builder.files.formats import Format, InspectedFile, ignore, is_named_like_a_table
from corpus_builder.files.tables import cell_text, column_key
from corpus_builder.summary import Summary

BY_LINE_REMEDY = "For two files whose lines correspond, use run with --pair-by line."

_URL = "url link uri permalink リンク"
_UPDATED = "updatedat updated modifiedat modified lastmodifiedat 更新日時 更新日"
_LEVEL = "level label cefr grade difficulty"
_WORDS = {
    "id": "id articleid docid 記事id 記事番号 番号 newsid documentid postid entryid storyid pageid"
    f" ニュースid 文書id uuid guid key {_URL} no",
    "date": "date published publishedat pubdate 日付 掲載日 発行日 公開日 publisheddate publishdate"
    " datepublished publicationdate publishedtime postedat datetime 日時 年月日 掲載年月日"
    f" 掲載日時 公開日時 配信日 配信日時 投稿日 投稿日時 createdat timestamp {_UPDATED}",
    "title": "title headline タイトル 見出し 題名 記事タイトル",
    "text": "text body content 本文 テキスト articlebody bodytext maintext fulltext contents"
    " 記事本文 内容 article 記事 bodyhtml contenthtml html",
    "crawled": "crawledat crawled crawldate crawltime scrapedat scraped fetchedat fetched"
    f" retrievedat 取得日時 取得日 収集日時 {_UPDATED}",
    "url": _URL,
    "pair_id": "pairid ペアid",
    "article": "article articleid pair",
    "sentence": "sentence sentencetext textsentence",
    "level": f"{_LEVEL} sentencelevel sentencelabel textlevel textlabel",
}
# Beside `original`, a column called `source` more likely names a newspaper, so it comes later.
_SIDE_WORDS = {
    "source": "complex hard original difficult source src normal regular standard 原文 日本語原文"
    " 難解 難しい 難しい日本語 元 元の 通常 一般 平易化前 書き換え前 変換前 ソース",
    "target": "simple easy simplified target tgt simplification rewritten やさしい日本語 やさしい"
    " 易しい日本語 易しい 平易 平易な 簡単 簡単な 平易化 平易化後 書き換え 書き換え後 変換後"
    " ターゲット",
}
# These stand before or after a side's word, as in easy_title. A hyphen stands for the word alone.
_PART_WORDS = {
    "": "text body content article document doc version 本文 文 文章 文書 記事 版 テキスト -"
    " sentence sentences s texts versions ja jp japanese",
    "_id": "id articleid 記事id 番号",
    "_date": "date 日付 掲載日",
    "_title": "title headline タイトル 見出し",
    "_level": _LEVEL,
}
COLUMN_NAMES = {meaning: words.split() for meaning, words in _WORDS.items()} | {
    side + part: [
        name.strip("-")
        for side_word, part_word in product(side_words.split(), part_words.split())
        for name in (side_word + part_word, part_word + side_word)
    ]
    for side, side_words in _SIDE_WORDS.items()
    for part, part_words in _PART_WORDS.items()
}
"""The `column_key`s for each meaning, best first."""

_SECTIONS = {*COLUMN_NAMES["text"], "sections", "paragraphs", "blocks", "chapters", "段落"}
_SECTION_PARTS = {*_SECTIONS, *COLUMN_NAMES["title"], "heading", "subtitle", "小見出し"}
_VERSION_MARK = re.compile(r"(?:v|level)?\d\d?$|(?<=..)[a-e]$")
_PUBLICATION = "date|time|publi|post|掲載|発行|公開|配信|投稿|日付|日時"
_INDEX_COLUMN = re.compile(r"(?:Unnamed: \d+|__index_level_\d+__)?")
_SAMPLE_ROWS = 200

# What a spreadsheet makes of a long number, or of one such as 1-2.
_MANGLED_ID = re.compile(r"\d(?:\.\d+)?[eE]\+\d+|\d\d?月\d\d?日|\d\d?-[A-Z][a-z]{2}")
_LONGEST_EXACT_NUMBER = 1e15
_DISC_ID_DIGITS = 9
_TIME_TYPES = datetime.date | datetime.time | datetime.timedelta

_Choices = tuple[str, ...]
"""The `column` setting: items such as `id=news_id`."""


@dataclass(frozen=True, eq=False)
class TableSchema:
    """The fields of one kind of table."""

    fields: Mapping[str, Sequence[str]]
    """For each field, the keys of `COLUMN_NAMES` whose names it takes, best first."""
    required: Sequence[Sequence[str]]
    """A header has at least one field of each group."""
    is_record: Callable[[Mapping[str, Any]], bool] = lambda cells: False
    """Tells a row in one of this package's own formats, whose columns need no matching."""
    holds_articles: bool = False
    """The rows may have sections, or a damaged byte, and no column of dates is passed over."""

    def is_met_by(self, fields: Collection[str]) -> bool:
        """Tell whether these fields include all that are required."""
        return all(set(group).intersection(fields) for group in self.required)


class TableRow(NamedTuple):
    """One row of a table, with the columns that hold the fields of its schema."""

    place: str
    """The file, any worksheet, and the line."""
    cells: dict[str, Any]
    columns: Mapping[str, Sequence[str]]
    """The column of each field that the row has. A text or a target may have several."""
    dates: DateColumn = DateColumn(())

    def cell(self, field: str) -> Any:
        """Return a field's cell as it is, or None if the row has no such column."""
        return self.cells[self.columns[field][0]] if field in self.columns else None

    def require(self, field: str) -> None:
        """Refuse a row of JSON that lacks a field which other rows have."""
        if field not in self.columns:
            raise missing_column(field, self.cells)

    def simple_versions(self) -> dict[str, Any]:
        """Return the filled target cells by name. The name is "" if the table has room for one.

        A list holds several versions, unless the source is a list too: both then hold sentences.
        """
        versions: dict[str, Any] = {}
        names, has_sentences = self.columns.get("target", ()), isinstance(self.cell("source"), list)
        for name in names:
            cell, version = self.cells[name], name if len(names) > 1 else ""
            if isinstance(cell, list) and not (has_sentences and str in map(type, cell)):
                versions |= {f"{version}{number}": item for number, item in enumerate(cell, 1)}
            elif cell_text(cell).strip():
                versions[version] = cell
        return versions or {"": ""}

    def other_cells(self, also: Iterable[str], reserved: Container[str]) -> dict[str, Any]:
        """Return the filled cells of no field, and those of the fields in `also`, as JSON values.

        A column whose name is `reserved` gets `original_` in front.
        """
        used = {name for field in self.columns.keys() - also for name in self.columns[field]}
        return {
            f"original_{name}" if name in reserved else name: _json_value(cell)
            for name, cell in self.cells.items()
            if name not in used and cell not in ("", None) and not _INDEX_COLUMN.fullmatch(name)
        }


def read_table(
    file: InspectedFile, schema: TableSchema, choices: _Choices = (), summary: Summary | None = None
) -> Iterator[TableRow]:
    """Yield the rows of a table in any format, or refuse it if it lacks a required column.

    `summary` takes notes on the choice of columns, and warnings about damage.
    """
    note = partial(summary.note, "notes on tables") if summary else ignore
    warn = partial(summary.note, "warnings") if summary else ignore
    is_header = _header_test(file, schema, choices)
    is_record = partial(_is_record, schema, choices)
    on_damage = warn if schema.holds_articles else None
    named = tables.read_named_rows(file, is_header, is_record, note, on_damage)
    dates = DateColumn(_date_cells(file, schema, choices))
    for origin, rows in groupby(named, lambda row: row[0]):
        sample, all_rows = spy(rows, _SAMPLE_ROWS)
        chosen = choices
        if not schema.is_record(sample[0][2]):
            with placed_at(origin):
                chosen = _check_columns(origin, [row[2] for row in sample], schema, choices, note)
        for _, line, cells in all_rows:
            yield TableRow(f"{origin}:{line}", cells, _match(schema, chosen, tuple(cells)), dates)


def has_header(file: InspectedFile, schema: TableSchema, choices: _Choices = ()) -> bool:
    """Tell whether a file is a table with the columns that the schema requires."""
    is_header = _header_test(file, schema, choices)
    if file.format is Format.TEXT:
        return any(tables.read_tables(file.path, is_header, file.encoding, ignore))
    is_record = partial(_is_record, schema, choices)
    rows = tables.read_named_rows(file, is_header, is_record, ignore, None)
    return any(is_header(list(cells)) for _, _, cells in islice(rows, 1))


def chosen_columns(choices: _Choices, field: str) -> list[str]:
    """Return the names that the user gives to a field. An empty name says that it has no column."""
    return [choice.split("=", 1)[1] for choice in choices if choice.startswith(f"{field}=")]


# What cells mean


def text_of(cell: object, field: str) -> str:
    """Return a cell as text. A list holds paragraphs, or sections with a heading and a text."""
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return "\n".join(cell)
    if isinstance(cell, list) and field == "text" and all(isinstance(part, dict) for part in cell):
        parts = (part[key] for part in cell for key in part if column_key(key) in _SECTION_PARTS)
        return "\n".join(text_of(part, field) for part in parts)
    if isinstance(cell, list | dict):
        remedy = 'Give one string for each row; from pandas, write with orient="records".'
        raise UserError(f"the {field} is not a string", remedy=remedy)
    return cell_text(cell)


def id_of(cell: object, date: datetime.date | None = None) -> str:
    """Return an id as its author typed it, or refuse one that a spreadsheet changed for good.

    A disc's article number starts with its `date`, which shows whether it has lost zeros.
    """
    id_ = text_of(cell, "id").strip()
    is_rounded = isinstance(cell, float) and abs(cell) >= _LONGEST_EXACT_NUMBER
    if isinstance(cell, _TIME_TYPES) or is_rounded or _MANGLED_ID.fullmatch(id_):
        raise UserError(
            f"the id {id_} looks like a spreadsheet's date or rounded number",
            remedy="Restore the ids from the original, in a column that is formatted as text.",
        )
    padded = id_spellings(id_)[-1]
    return padded if date and padded[:6] == date.isoformat()[2:].replace("-", "") else id_


def id_spellings(id_: str) -> list[str]:
    """Return what an id may have been before a spreadsheet or pandas took it for a number.

    That is the id itself, the id without `.0`, and that with the zeros that start a disc's number.
    """
    digits = id_.removesuffix(".0")
    return [id_, digits, digits.zfill(_DISC_ID_DIGITS)] if digits.isdigit() else [id_]


def _json_value(cell: object) -> object:
    if isinstance(cell, _TIME_TYPES | str):
        return str(cell).strip()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _LONGEST_EXACT_NUMBER:
        return int(cell)
    return cell


# Which column holds which field


@lru_cache(maxsize=16)
def _ranks(schema: TableSchema, choices: _Choices) -> dict[str, dict[str, int]]:
    """Rank the keys that each field may have: the user's choices first, then the usual names.

    The usual names stay, since the tables of the two sides may differ.
    """
    chosen = {field: [*map(column_key, chosen_columns(choices, field))] for field in schema.fields}
    taken = set(chain(*chosen.values()))
    ranks = {}
    for field, meanings in schema.fields.items():
        usual = [key for meaning in meanings for key in COLUMN_NAMES[meaning] if key not in taken]
        if "" not in chosen[field]:
            ranks[field] = dict(zip(unique_everseen(chosen[field] + usual), count()))
    return ranks


@lru_cache(maxsize=1 << 10)
def _match(schema: TableSchema, choices: _Choices, header: tuple[str, ...]) -> dict[str, list[str]]:
    """Return the columns of each field that the header has. A text or target may have several."""
    columns = {}
    for field, ranks in _ranks(schema, choices).items():
        chosen = chosen_columns(choices, field) if field in ("text", "target") else []
        named = [name for key in chosen for name in header if column_key(name) == column_key(key)]
        if found := named or _best_columns(field, ranks, header):
            columns[field] = found
    return columns


def _best_columns(field: str, ranks: Mapping[str, int], header: Iterable[str]) -> list[str]:
    """Return the columns with a field's best name. A target's may be marked: simple_1, simple_2."""
    by_rank = defaultdict(list)
    for name in header:
        key = column_key(name)
        stem = _VERSION_MARK.sub("", key) if field == "target" else key
        for known in ranks.keys() & {key, stem}:
            by_rank[ranks[known]].append(name)
    best = by_rank[min(by_rank, default=0)]
    return [name for name in best if not name.startswith("_")] or best  # MongoDB adds an _id.


def _header_test(file: InspectedFile, schema: TableSchema, choices: _Choices) -> tables.IsHeader:
    """Return the test for a header. In a file that may be prose, it asks for two known columns."""
    least = 2 if file.format is Format.TEXT and not is_named_like_a_table(file.path) else 1

    def is_header(names: Iterable[str]) -> bool:
        found = _match(schema, choices, tuple(names))
        return len(found) >= least and schema.is_met_by(found)

    return is_header


def _is_record(schema: TableSchema, choices: _Choices, value: dict[str, Any]) -> bool:
    """Tell whether a JSON object is a row. A list of objects under a known name wraps rows."""
    plain = tuple(key for key, item in value.items() if not _lists_objects(item))
    found = _match(schema, choices, plain)
    return schema.is_met_by(found) or has_sections(schema, choices, value)


def has_sections(schema: TableSchema, choices: _Choices, value: dict[str, Any]) -> bool:
    """Tell whether a JSON object is an article that lists its sections, as objects with a text.

    Unlike the articles in a wrapper, sections have no date, and what holds them is described by an
    id, date or title. It takes two of these if the key is unknown or the sections have ids, and
    with both, the objects are articles.
    """

    def holds_sections(key: str) -> bool:
        outer = _match(schema, choices, tuple(value.keys() - {key})).keys()
        inner = _match(schema, choices, tuple(value[key][0])).keys()
        if column_key(key) in _SECTIONS or key in chosen_columns(choices, "text"):
            return "date" not in inner and len(outer) > (1 if "id" in inner else 0)
        return inner.isdisjoint(["date", "id"]) and len(outer) > 1 and "text" in inner - outer

    lists = (key for key, item in value.items() if _lists_objects(item))
    return schema.holds_articles and any(map(holds_sections, lists))


def _lists_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _check_columns(
    origin: str, sample: list[dict[str, Any]], schema: TableSchema, choices: _Choices, note: Note
) -> _Choices:
    """Refuse a table, given its first rows, if it lacks a required or chosen column.

    Return the choices, to which a column of dates with an unusual name may have been added.
    """
    header = tuple(dict.fromkeys(chain(*sample)))
    columns = _match(schema, choices, header)
    unused = [name for name in header if name not in chain(*columns.values())]
    for field in schema.fields:
        found = columns.get(field, [])
        if field != "target" and not all_unique(found, column_key):
            raise UserError(f"two columns are called {field}", remedy="Rename one of them.")
        if absent := absent_columns(choices, field, header):
            error = missing_column(field, header, absent)
            if not found:
                raise error
            note(f"took the {field} from {found[0]} in {origin}: {error.problem}")
    for group in schema.required:
        if columns.keys().isdisjoint(group):
            raise missing_column(group[0], header)
    if "source" in columns and not chosen_columns(choices, "source"):
        _refuse_doubtful_source(columns["source"][0], unused)
    if not schema.holds_articles or "date" in columns or "" in chosen_columns(choices, "date"):
        return choices
    dated = [name for name in unused if _holds_dates(sample, name)]
    if len(dated) == 1 and re.search(_PUBLICATION, column_key(dated[0])):
        note(f"took the dates from {dated[0]} in {origin}")
        return (*choices, f"date={dated[0]}")
    if dated:
        remedy = f"Pass --column date={dated[0]}, or --column date= to read no dates."
        problem = f"no column is called date, but dates fill {' and '.join(dated)}"
        raise UserError(problem, remedy=remedy)
    return choices


def _refuse_doubtful_source(source: str, unused: Iterable[str]) -> None:
    """Refuse a column called `source` beside one such as `text`, since it may name a newspaper."""
    for rival in unused:
        if column_key(source) in ("source", "ソース") and column_key(rival) in COLUMN_NAMES["text"]:
            remedy = "Call the right one hard, or name it with --column source=NAME."
            raise UserError(f"either {source} or {rival} may be the hard text", remedy=remedy)


def _holds_dates(sample: list[dict[str, Any]], name: str) -> bool:
    """Tell whether most filled cells of a column are dates. Unix times need a fitting name."""
    values = [cells[name] for cells in sample if cells.get(name) not in ("", None)]
    timed = re.search(f"{_PUBLICATION}|_at$", name.lower())
    dates = sum(
        is_spelled_as_date(value) or bool(timed and re.fullmatch(r"1\d{9,12}(\.\d+)?", str(value)))
        for value in values
    )
    return dates > 0.8 * len(values)


def _date_cells(file: InspectedFile, schema: TableSchema, choices: _Choices) -> Iterator[Any]:
    """Read a file once more, and yield every cell that is in a column of dates."""
    for row in read_table(file, schema, choices):
        yield from (row.cell(field) for field in row.columns if field.endswith("date"))


def absent_columns(choices: _Choices, field: str, header: Iterable[str]) -> str:
    """Name, for a message, the columns that the user chose for a field and the header lacks."""
    keys = {"", *map(column_key, header)}
    return " or ".join(
        name for name in chosen_columns(choices, field) if column_key(name) not in keys
    )


def missing_column(field: str, header: Iterable[str], chosen: str = "") -> UserError:
    """Return the error for a table that lacks a field's column. It lists the table's columns."""
    found = ", ".join(name[:30] for name in list(filter(None, header))[:30]) or "none"
    problem = f"no column is called {chosen}" if chosen else f"no {field} column"
    remedy = f"Call it {field}, or name it with --column {field}=NAME."
    if "。" in found:
        remedy += f" {BY_LINE_REMEDY}"
    return UserError(f"{problem}; the columns are {found}", remedy=remedy)
