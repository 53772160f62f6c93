"""Pairs written in any export format, whole or in splits."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, fields
from itertools import product
from pathlib import Path
from typing import Literal, cast, get_args

from corpus_builder.annotations.sheets.cells import shown
from corpus_builder.annotations.writing import Fill, SheetFormat, write_sheet
from corpus_builder.edits.lexicon import LexiconEntry, lexicon_of
from corpus_builder.errors import UserError, list_of
from corpus_builder.exports.examples import chat_row, example_row, text_row, training_rows
from corpus_builder.exports.jados import Discs, jados_entries
from corpus_builder.exports.published import accepted_pairs
from corpus_builder.exports.splits import Shares, split_pairs
from corpus_builder.files.atomic import atomic_folder, atomic_path, write_text
from corpus_builder.files.corpus import SPLITS
from corpus_builder.files.guard import Replaces
from corpus_builder.files.jsonl import write_json, write_jsonl
from corpus_builder.files.pairs import pair_to_record, write_pairs
from corpus_builder.records import Pair
from corpus_builder.summary import Summary

ExportFormat = Literal[
    "examples", "chat", "parallel", "jsonl", "parquet", "xlsx", "tsv", "csv", "jados", "lexicon"
]
EXPORT_FORMATS: tuple[ExportFormat, ...] = get_args(ExportFormat)

_SUFFIXES = {"examples": ".jsonl", "chat": ".jsonl", "jados": ".json", "lexicon": ".tsv"}
"""The formats whose files are not named after them."""
_SHEETS = get_args(SheetFormat)
_ROW_MAKERS = {"examples": example_row, "chat": chat_row}
_PARTS = {"source": "source", "target": "target", "ids": "id"}
"""The three files of each level of parallel text, with the key of a row that each holds."""
_BORROWED = "documents.borrowed.txt"
_PARALLEL_FILES = [f"{level}.{part}.txt" for level in ("documents", "sentences") for part in _PARTS]


def export_pairs(
    pairs: Iterable[Pair] | Mapping[str, Iterable[Pair]],
    path: str | Path,
    format: ExportFormat | None = None,
    *,
    clean: bool = False,
    documents: bool = False,
    fill: Fill = "labels",
    annotator: str | None = None,
    shares: Shares | None = None,
    seed: int = 0,
    discs: Discs | None = None,
    cores: int | None = 1,
    force: bool = False,
) -> Summary:
    """Write pairs to a file or, for parallel text and for splits, to a folder.

    `pairs` may map each split's name to its pairs, or `shares` may split them. Without a `format`,
    the path's suffix decides. `clean` keeps only what is safe to train on, and `documents` makes
    each chat a whole pair. `fill` and `annotator` are for sheets. With the source and target
    `discs`, a JADOS export is checked against them.
    """
    path, is_split = Path(path), isinstance(pairs, Mapping)
    format = format or cast(ExportFormat, path.suffix.lower().lstrip("."))
    if format not in EXPORT_FORMATS:
        remedy = "End the name in .xlsx, .tsv, .csv or .jsonl, or give `export` a --format."
        raise UserError(f"the format is {format!r}, which is unknown", path, remedy)
    if clean and format not in (*_ROW_MAKERS, "parallel"):
        raise UserError("--clean is for --format examples, chat and parallel")
    if documents and format != "chat":
        raise UserError("--documents is for --format chat")
    if (fill != "labels" or annotator) and format not in _SHEETS:
        raise UserError("--blank, --pending and --annotator are for sheets: xlsx, tsv or csv")
    if discs and format != "jados":
        raise UserError("--source and --target are for --format jados")
    parts: Mapping[str, Iterable[Pair]] = pairs if isinstance(pairs, Mapping) else {"": pairs}
    if is_split and (shares is not None or parts.keys() - SPLITS):
        remedy = f"Leave out --split: the splits are kept, if they are named {', '.join(SPLITS)}."
        raise UserError(f"the corpus already has the splits {list(parts)}", remedy=remedy)
    replaces: Replaces = "anything" if force else "nothing"
    suffix = "" if format == "parallel" else _SUFFIXES.get(format, f".{format}")
    # All earlier splits are replaced, since one left from another seed would overlap the new ones.
    if format == "parallel":
        files = product(("", *SPLITS), (*_PARALLEL_FILES, _BORROWED))
        output = atomic_folder(path, [str(Path(split, name)) for split, name in files], replaces)
    elif is_split or shares is not None:
        output = atomic_folder(path, [split + suffix for split in SPLITS], replaces)
    else:
        output = atomic_path(path, replaces)

    # Only edits and cleaning take longer than handing the pairs to other processes.
    cores = cores if clean or format == "examples" else 1
    summary = Summary("export", "groups" if format in _ROW_MAKERS and not documents else "pairs")
    if format not in ("jsonl", *_SHEETS):  # Those can mark a pair as rejected or unlabelled.
        need_links = format != "parquet" and not documents
        parts = {split: accepted_pairs(part, summary, need_links) for split, part in parts.items()}
    with output as scratch:
        if shares is not None:
            parts = split_pairs(parts[""], shares, seed)
        for split, part in parts.items():
            file = scratch / (split + suffix) if split else scratch
            kept_before, notes_before = summary.kept, len(summary.notes)
            if make_row := _ROW_MAKERS.get(format):
                write_jsonl(file, training_rows(part, make_row, summary, cores, documents, clean))
            elif format == "parallel":
                _write_parallel(file, list(part), summary, cores, clean)
            elif format == "jados":
                write_json(file, jados_entries(list(part), summary, discs))
            else:
                summary.kept += _write_whole(file, part, format, fill, annotator)
            if split:
                summary.notes.insert(notes_before, f"{split}: {summary.kept - kept_before:,}")
        # Parallel text may have clean sentences although no whole document is clean.
        if not (summary.kept or any(file.stat().st_size for file in scratch.rglob("sentences.*"))):
            remedy = "Annotate pairs, or leave out --clean." if clean else "Check the input."
            raise UserError(f"nothing to write\n{summary}", remedy=remedy)
    return summary


def _write_whole(
    path: Path, pairs: Iterable[Pair], format: str, fill: Fill, annotator: str | None
) -> int:
    """Write a file in one of the formats that leave out no pair, and return the number of pairs."""
    pairs = list_of(pairs, Pair, "pairs")
    if format == "jsonl":
        write_pairs(path, pairs)
    elif format == "parquet":
        from corpus_builder.exports.parquet import write_parquet  # pyarrow is slow to import.

        write_parquet(path, map(pair_to_record, pairs))
    elif format == "lexicon":
        _write_lexicon(path, lexicon_of(pairs))
    else:
        write_sheet(path, pairs, cast(SheetFormat, format), fill, annotator)
    return len(pairs)


def _write_parallel(
    folder: Path, pairs: list[Pair], summary: Summary, cores: int | None, clean: bool
) -> None:
    """Write a line per pair to `documents.*`, and a line per group to `sentences.*`."""
    groups = Summary("sentences", "groups")
    for level, counts in ("documents", summary), ("sentences", groups):
        rows = list(training_rows(pairs, text_row, counts, cores, level == "documents", clean))
        for part, key in _PARTS.items():
            _write_lines(folder / f"{level}.{part}.txt", (row[key] for row in rows))
    summary.notes += str(groups).splitlines()
    if not clean and any(pair.borrowed for pair in pairs):  # No clean document borrows.
        lines = ("\t".join(f"{n}:{id_}" for n, id_ in pair.borrowed or ()) for pair in pairs)
        _write_lines(folder / _BORROWED, lines)


def _write_lexicon(path: Path, entries: Iterable[LexiconEntry]) -> None:
    """Write a lexicon as TSV with a header. The ids are a JSON list, since they may hold commas."""
    rows = [[field.name for field in fields(LexiconEntry)]]
    for hard, simple, *figures, ids in map(astuple, entries):
        words = shown(hard, typed=False), shown(simple, typed=False)
        rows.append([*words, *map(str, figures), json.dumps(ids, ensure_ascii=False)])
    write_text(path, "".join("\t".join(row) + "\n" for row in rows))


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(" ".join(line.splitlines()) + "\n" for line in lines))
