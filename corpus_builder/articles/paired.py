"""Texts that come paired: in a table's rows, line by line, by equal ids, or in a table of ids."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from corpus_builder.articles import columns
from corpus_builder.articles.columns import TableRow, TableSchema, id_of, read_table, text_of
from corpus_builder.articles.loading import REPEATED, refuse_huge, stream_articles, to_document
from corpus_builder.articles.reading import id_from_text
from corpus_builder.digests import text_hash
from corpus_builder.errors import UserError, first_ids, placed_at
from corpus_builder.files import formats
from corpus_builder.files.folders import Paths, list_files
from corpus_builder.files.pairs import LABEL_KEYS, PAIR_KEYS, pair_from_record
from corpus_builder.files.tables import BLANK
from corpus_builder.records import SIDES, Article, Pair, pair_id
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import clean_text
from corpus_builder.text.sentences import split_sentences

_Record = dict[str, Any]


def is_pair_record(cells: Mapping[str, Any]) -> bool:
    """Tell whether a row is a pair record, whose sides are objects."""
    return all(isinstance(cells.get(side), dict) for side in SIDES)


_SIDE_FIELDS = [f"{side}_{part}" for side in SIDES for part in ("id", "date", "title")]
_PAIRS = TableSchema(
    {"id": ["pair_id", "id"], "source": ["source", "text"]}
    | {field: [field] for field in ("date", "title", "target", *_SIDE_FIELDS)},
    required=[["source"], ["target"]],
    is_record=is_pair_record,
)
_ID_FIELDS = [["source_id"], ["target_id"]]
_KNOWN_PAIRS = TableSchema({f"{side}_id": [f"{side}_id", side] for side in SIDES}, _ID_FIELDS)
_ONLY_IDS = TableSchema({f"{side}_id": [f"{side}_id"] for side in SIDES}, _ID_FIELDS)

_WORDING = re.compile(r"[^\Wぁ-ん]+")  # Any two texts share most of their hiragana.
_LEAST_SHARED = 0.25
_MOST_UNRELATED = 0.25
"""The share of such pairs that gives a warning. Of MATCHA's true pairs, it is about 0.1."""


# One pair to a row


def load_pairs(paths: Paths, settings: Settings = DEFAULTS) -> tuple[list[Pair], Summary]:
    """Return the pairs in tables or pair records, without links, and a summary.

    No two of the pairs have the same id.
    """
    summary = Summary("pairs", "pairs")
    return list(stream_paired(paths, summary, settings)), summary


def stream_paired(paths: Paths, summary: Summary, settings: Settings = DEFAULTS) -> Iterator[Pair]:
    """Yield what `load_pairs` returns without holding its text, and fill in `summary`."""
    return _pairs_in(_table_rows(paths, summary, settings), summary, settings)


def _table_rows(paths: Paths, summary: Summary, settings: Settings) -> Iterator[TableRow]:
    """Yield the rows of every table. Refuse a column chosen for a side if no table has it."""
    header: dict[str, Any] = {}
    for file in list_files(paths):
        path, suffix = file.path, formats.suffix_of(file.path)
        may_be_a_table = formats.is_named_like_a_table(path) or suffix in (".json", ".txt")
        if file.is_stray or not (file.named or may_be_a_table):
            remedy = formats.UNREAD.get(suffix, "")
            summary.note("skipped files", f"skipped {path}: not a table. {remedy}".strip())
            continue
        table = formats.inspect_file(path, settings.encoding)
        for row in read_table(table, _PAIRS, settings.column, summary):
            if not is_pair_record(row.cells):
                header |= row.cells
            yield row
    for side in SIDES:
        if header and (absent := columns.absent_columns(settings.column, side, header)):
            raise columns.missing_column(side, header, absent)


def _pairs_in(rows: Iterable[TableRow], summary: Summary, settings: Settings) -> Iterator[Pair]:
    """Yield the cleaned pairs of some rows, each once and with an id of its own."""
    seen: dict[str, int] = {}
    records = ((row, record) for row in rows for record in _row_records(row, settings))
    for number, (row, record) in enumerate(records, 1):
        with placed_at(row.place):
            sides = {side: _as_sentences(record[side], summary, settings) for side in SIDES}
            pair = pair_from_record(record | sides, f"pair-{number}", settings)
        if not (is_pair_record(row.cells) or (pair.source.sentences and pair.target.sentences)):
            summary.dropped["an empty side"] += 1
            summary.note("skipped rows", f"skipped {row.place}: one side has no text")
            continue
        content = text_hash("\0".join((*pair.source.sentences, "", *pair.target.sentences)))
        if seen.get(pair.id, content) != content:
            new_id = f"{pair.id}-{content >> 40:06x}"  # The first six hex digits of the hash.
            note = f"renamed {row.place} to {new_id}: another pair has the id {pair.id}"
            summary.note("renamed pairs", note)
            pair = replace(pair, id=new_id)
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


def _row_records(row: TableRow, settings: Settings) -> Iterator[_Record]:
    """Yield a pair record without labels for each simple version in a table's row."""
    if is_pair_record(row.cells):
        yield {key: value for key, value in row.cells.items() if key not in LABEL_KEYS}
        return
    with placed_at(row.place):
        for side in SIDES:
            row.require(side)
        row_id = id_of(row.cell("id"))
        # An id that is a URL is also kept as a column.
        extra = row.other_cells(["id"] if "://" in row_id else [], PAIR_KEYS)
        source = _side_record(row, "source", row.cell("source"), settings)
        for version, cell in row.simple_versions().items():
            target = _side_record(row, "target", cell, settings)
            suffix = f"-{version}" if version else ""
            if suffix and target["id"] and not (isinstance(cell, dict) and "id" in cell):
                target["id"] += suffix
            id_ = row_id + suffix if row_id else _id_from_sides(source, target)
            yield {"id": id_, "source": source, "target": target, **extra}


def _side_record(row: TableRow, side: str, cell: object, settings: Settings) -> _Record:
    """Return one side of a pair record, whose text is in `cell`."""
    made = row.dates.parse(row.cell(f"{side}_date") or row.cell("date"))
    date = made and made.date()
    title = text_of(row.cell(f"{side}_title") or row.cell("title"), "title")
    about = {"id": id_of(row.cell(f"{side}_id"), date) or None, "date": date}
    about["title"] = clean_text(title, settings.brackets) or None
    if isinstance(cell, dict):
        return about | cell
    text = {"sentences": cell} if isinstance(cell, list) else {"text": text_of(cell, side)}
    return about | text


def _id_from_sides(*sides: _Record) -> str:
    """Return a pair's id from the ids of its sides. A side's text stands in for a missing id."""
    texts = ["".join(map(str, side.get("sentences") or [side.get("text")])) for side in sides]
    if not any(side["id"] for side in sides):
        return id_from_text("".join(texts))
    ids = [str(side["id"] or id_from_text(text)) for side, text in zip(sides, texts, strict=True)]
    return pair_id(*ids)


def _as_sentences(side: _Record, summary: Summary, settings: Settings) -> _Record:
    """Clean and split a side that is given as text, and count its readings in `summary`."""
    if side.get("sentences") is not None or not isinstance(side.get("text"), str):
        return side
    refuse_huge(side["text"])
    cleaned = clean_text(side["text"], settings.brackets, summary)
    rest = {key: value for key, value in side.items() if key != "text"}
    return rest | {"sentences": split_sentences(cleaned)}


# Files whose lines correspond


def load_pairs_by_line(
    sources: Paths, targets: Paths, settings: Settings = DEFAULTS
) -> tuple[list[Pair], Summary]:
    """Pair each line of the source files with that line of the target files, and add a summary.

    The files are matched in order. One source file may have several target files, as with
    several references. A pair's id is its target file's name and its line, such as `train.simp-7`.
    """
    summary = Summary("pairs", "pairs")
    hard, simple = (
        [file.path for file in list_files(paths) if not file.is_stray]
        for paths in (sources, targets)
    )
    if len(hard) not in (1, len(simple)):
        problem = f"the sides have {len(hard):,} and {len(simple):,} files"
        raise UserError(problem, remedy="Give one source file, or one for each target file.")
    rows = (row for files in zip(cycle(hard), simple) for row in _line_rows(*files, settings))
    pairs = list(_pairs_in(rows, summary, settings))
    _warn_if_unrelated(pairs, summary)
    return pairs, summary


def _line_rows(source: Path, target: Path, settings: Settings) -> Iterator[TableRow]:
    """Yield the lines of two files as the rows of a table. Only blank lines may be left over."""
    hard, simple = _plain_lines(source, settings), _plain_lines(target, settings)
    left_over = hard[len(simple) :] + simple[len(hard) :]
    if "".join(left_over).strip(BLANK):
        problem = f"{source} has {len(hard):,} lines, but {target} has {len(simple):,}"
        raise UserError(problem, remedy="--pair-by line needs as many lines on each side.")
    for number, (hard_line, simple_line) in enumerate(zip(hard, simple, strict=False), 1):
        cells = {"id": f"{target.name}-{number}", "source": hard_line, "target": simple_line}
        yield TableRow(f"{target}:{number}", cells, {field: [field] for field in cells})


def _plain_lines(path: Path, settings: Settings) -> list[str]:
    """Return the lines of a text file, and refuse a table or a document of another format."""
    file = formats.inspect_file(path, settings.encoding)
    if file.format is not formats.Format.TEXT or formats.is_named_like_a_table(path):
        remedy = "Give files with one text on each line, or pair these with --pair-by id."
        raise UserError("not plain text", path, remedy)
    return formats.read_lines(path, file.encoding)


def _warn_if_unrelated(pairs: Sequence[Pair], summary: Summary) -> None:
    """Warn if many pairs share hardly any wording, as they do after a missing row or line."""
    unrelated = []
    for pair in pairs:
        source = "".join(pair.source.sentences)
        wording = set(_WORDING.findall("".join(pair.target.sentences)))
        if sum(piece in source for piece in wording) < _LEAST_SHARED * len(wording):
            unrelated.append(pair.id)
    if len(unrelated) > max(1, _MOST_UNRELATED * len(pairs)):
        summary.notes.append(
            f"warning: {len(unrelated):,} of {len(pairs):,} pairs share hardly any wording:"
            f" {first_ids(unrelated, 5)}. Check that no row or line is missing on one side."
        )


# Two collections with the same ids


def load_pairs_by_id(
    sources: Paths,
    targets: Paths,
    settings: Settings = DEFAULTS,
    cores: int | None = 1,
    loaded: tuple[Summary, Summary] | None = None,
) -> tuple[list[Pair], Summary]:
    """Pair each target with the source that has its id or its `source_id`, in the sources' order.

    The summary counts the targets, and its details list all that is left over on each side.
    `loaded` takes the summaries of reading the two sides.
    """
    loaded = loaded or (Summary("source", "articles"), Summary("target", "articles"))
    waiting: dict[str, list[Article]] = defaultdict(list)
    for target in stream_articles(targets, loaded[1], settings, cores):
        waiting[target.extra.get("source_id", target.id)].append(target)
    pairs, lone_sources = [], []
    for source in stream_articles(sources, loaded[0], settings, cores):
        if source.id not in waiting:
            lone_sources.append(source.id)
        for target in waiting.pop(source.id, ()):
            id_ = source.id if source.id == target.id else pair_id(source.id, target.id)
            pairs.append(Pair(id_, to_document(source), to_document(target)))
    lone_targets = [target.id for versions in waiting.values() for target in versions]
    if not pairs:
        raise UserError(
            f"no id is on both sides: the sources have {first_ids(lone_sources, 5)}"
            f" and the targets {first_ids(lone_targets, 5)}",
            remedy="Give both versions one id or file name, or leave out --pair-by to search."
            f" {columns.BY_LINE_REMEDY}",
        )
    summary = Summary("pairs", "pairs", len(pairs))
    if lone_targets:
        summary.dropped["no source with this id"] += len(lone_targets)
    for side, ids in ("sources", lone_sources), ("targets", lone_targets):
        summary.details[f"unpaired_{side}"] = ids
        if ids:
            summary.notes.append(f"{side} left over ({len(ids):,}): {first_ids(ids, 20)}")
    _warn_if_unrelated(pairs, summary)
    return pairs, summary


# A table of ids


def read_known_pairs(path: str | Path, settings: Settings = DEFAULTS) -> dict[str, str]:
    """Return source ids by target id, from pair records or a table with source_id and target_id.

    A row that leaves either id blank is passed over.
    """
    known: dict[str, tuple[str, str]] = {}
    # The encoding is always detected, since the setting describes the articles.
    for row in read_table(formats.inspect_file(Path(path)), _KNOWN_PAIRS, settings.column):
        with placed_at(row.place):
            source, target = (_id_in(row, f"{side}_id") for side in SIDES)
        if not (source and target):
            continue
        first, first_place = known.setdefault(target, (source, row.place))
        if first != source:
            problem = f"target {target} has the source {source} here and {first} at {first_place}"
            raise UserError(problem, row.place, "Keep the row of its main source.")
    if not known:
        raise UserError("no known pairs", path, "Give rows with both a source_id and a target_id.")
    return {target: source for target, (source, _) in known.items()}


def is_known_pairs_table(path: Path) -> bool:
    """Tell whether a file is a table with columns for the source's and the target's id."""
    return path.is_file() and columns.has_header(formats.inspect_file(path), _ONLY_IDS)


def _id_in(row: TableRow, field: str) -> str:
    """Return the id in a cell, which may also be the side of a pair record."""
    row.require(field)
    cell = row.cell(field)
    return id_of(cell.get("id") if isinstance(cell, dict) else cell)
