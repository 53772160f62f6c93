"""Documents that are already paired: pair records, or tables with one source to a row."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from corpus_builder.articles.columns import id_of, match_columns, other_columns, text_of
from corpus_builder.articles.contents import is_about_the_data, is_clutter
from corpus_builder.articles.duplicates import REPEATED, id_from_text
from corpus_builder.articles.pair_columns import has_pair_columns, pair_columns, pair_names
from corpus_builder.digests import text_hash
from corpus_builder.errors import UserError
from corpus_builder.files.dates import DateColumn
from corpus_builder.files.decoding import ignore
from corpus_builder.files.folders import Paths, list_files
from corpus_builder.files.formats import format_of, is_named_like_a_table
from corpus_builder.files.pairs import LABEL_KEYS, PAIR_KEYS, pair_from_record
from corpus_builder.files.rows import NamedRow, read_rows
from corpus_builder.files.tables import column_key
from corpus_builder.records import Pair, pair_id
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import clean
from corpus_builder.text.sentences import split_sentences

Record = dict[str, Any]
_SIDES = ("source", "target")


def load_pairs(paths: Paths, settings: Settings = DEFAULTS) -> tuple[list[Pair], Summary]:
    """The pairs in tables or pair records, without links, each with an id that no other has."""
    summary = Summary("pairs", "pairs")
    return list(stream_paired(paths, summary, settings)), summary


def stream_paired(paths: Paths, summary: Summary, settings: Settings = DEFAULTS) -> Iterator[Pair]:
    """`load_pairs` without holding their text; `summary` is filled in along the way."""
    seen: dict[str, int] = {}
    for number, (place, record, from_table) in enumerate(_records(paths, summary, settings), 1):
        try:
            sides = {side: _as_sentences(record.get(side), summary, settings) for side in _SIDES}
            pair = pair_from_record(record | sides, f"pair-{number}", settings)
        except UserError as error:
            raise error.at(place) from None
        if from_table and not (pair.source.sentences and pair.target.sentences):
            summary.dropped["an empty side"] += 1
            summary.notes.append(f"skipped {place}: one side has no text")
            continue
        content = text_hash("\0".join((*pair.source.sentences, "", *pair.target.sentences)))
        if seen.get(given := pair.id, content) != content:
            pair = replace(pair, id=f"{given}-{content:016x}"[:-10])
            summary.notes.append(f"renamed {place} to {pair.id}: another pair has the id {given}")
        if pair.id in seen:
            summary.dropped[REPEATED] += 1
            continue
        seen[pair.id] = content
        summary.kept += 1
        yield pair
    summary.shorten_notes()
    if not summary.kept:
        remedy = "Give a table with a hard and a simple text in each row, such as source,target."
        raise UserError(f"found no pairs\n{summary}", remedy=remedy)


def read_id_pairs(path: Path, settings: Settings = DEFAULTS) -> Iterator[tuple[str, str, str]]:
    """The source id, target id and place of each row of a table, or of each pair record."""
    all_names = pair_names(settings.column)
    names = {side: [*all_names[f"{side}_id"], *all_names[side]] for side in _SIDES}

    def is_header(keys: list[str]) -> bool:
        return all(any(key in names[side] for key in keys) for side in _SIDES)

    for row in read_rows(path, format_of(path), is_header, None, ignore):
        try:
            columns = match_columns(names, row.cells)
            if len(columns) < len(_SIDES):
                problem = f"the columns are {', '.join(row.cells)}"
                raise UserError(problem, remedy="Call two of them source_id and target_id.")
            cells = (row.cells[columns[side]] for side in _SIDES)
            source, target = (id_of(c.get("id") if isinstance(c, dict) else c) for c in cells)
        except UserError as error:
            raise error.at(row.place) from None
        yield source, target, row.place


def _records(
    paths: Paths, summary: Summary, settings: Settings
) -> Iterator[tuple[str, Record, bool]]:
    """Each pair's place and record, and whether that was made from a row of a table."""
    is_header = partial(has_pair_columns, settings.column)
    for file in list_files(paths):
        path = file.path
        is_data = is_named_like_a_table(path) or path.suffix.lower() in (".json", ".txt")
        if not file.named and (is_clutter(path) or is_about_the_data(path) or not is_data):
            summary.notes.append(f"skipped {path}: not a table")
            continue
        file_format = format_of(path, settings.encoding)
        read = partial(read_rows, path, file_format, is_header, settings.encoding)
        dates = DateColumn(partial(_dates, read, settings))
        for row in read(summary.notes.append):
            if all(isinstance(row.cells.get(side), dict) for side in _SIDES):
                yield row.place, {k: v for k, v in row.cells.items() if k not in LABEL_KEYS}, False
                continue
            try:
                yield from ((row.place, found, True) for found in _from_row(row, dates, settings))
            except UserError as error:
                raise error.at(row.place) from None


def _dates(read: Callable[..., Iterator[NamedRow]], settings: Settings) -> Iterator[object]:
    names = pair_names(settings.column)
    keys = {*names["date"], *names["source_date"], *names["target_date"]}
    return (v for row in read(ignore) for name, v in row.cells.items() if column_key(name) in keys)


def _from_row(row: NamedRow, dates: DateColumn, settings: Settings) -> Iterator[Record]:
    """A record for each simple version in the row."""
    columns = pair_columns(settings.column, tuple(row.cells))
    fields = {field: row.cells[name] for field, name in columns.fields.items()}
    url_is_id = "://" in str(fields.get("id"))
    used = {name for field, name in columns.fields.items() if not (field == "id" and url_is_id)}
    extra = other_columns(row.cells, {*used, *columns.targets}, PAIR_KEYS)
    source = _side("source", fields["source"], fields, dates, settings)
    versions = _versions({name: row.cells[name] for name in columns.targets}, fields["source"])
    for version, cell in versions.items():
        target = _side("target", cell, fields, dates, settings)
        if version and target["id"] and not (isinstance(cell, dict) and "id" in cell):
            target["id"] += f"-{version}"
        given = id_of(fields.get("id"))
        id_ = f"{given}-{version}" if given and version else given or _pair_id(source, target)
        yield {"id": id_, "source": source, "target": target, **extra}


def _pair_id(*sides: Record) -> str:
    """From the sides' ids, for which their texts stand in."""
    texts = ["".join(map(str, side.get("sentences") or [side.get("text")])) for side in sides]
    if not any(side["id"] for side in sides):
        return id_from_text("".join(texts))
    return pair_id(*(str(s["id"] or id_from_text(t)) for s, t in zip(sides, texts, strict=True)))


def _versions(cells: Record, source: object) -> Record:
    """The simple texts by name, which is empty where the table has room for only one.

    A list of strings is one text's sentences if the source is such a list too.
    """
    versions: Record = {}
    for name, cell in cells.items():
        name = name if len(cells) > 1 else ""
        if isinstance(cell, list) and not (isinstance(source, list) and str in map(type, cell)):
            versions |= {f"{name}{number}": item for number, item in enumerate(cell, 1)}
        elif cell is not None and str(cell).strip():
            versions[name] = cell
    return versions or {"": ""}


def _side(side: str, cell: object, fields: Record, dates: DateColumn, settings: Settings) -> Record:
    made = dates.parse(fields.get(f"{side}_date") or fields.get("date"))
    date = made and made.date()
    title = text_of(fields.get(f"{side}_title") or fields.get("title"), "title")
    about = {"id": id_of(fields.get(f"{side}_id"), date) or None, "date": date}
    about["title"] = clean(title, settings.brackets).text or None
    if isinstance(cell, dict):
        return about | cell
    text = {"sentences": cell} if isinstance(cell, list) else {"text": text_of(cell, side)}
    return about | text


def _as_sentences(side: Any, summary: Summary, settings: Settings) -> Any:
    """Clean and split a side that is given as text, so that its readings are counted."""
    text = side.get("text") if isinstance(side, dict) and side.get("sentences") is None else None
    if not isinstance(text, str):
        return side
    cleaned = clean(text, settings.brackets)
    summary.count_readings(cleaned.readings_removed)
    rest = {key: value for key, value in side.items() if key != "text"}
    return rest | {"sentences": split_sentences(cleaned.text)}
