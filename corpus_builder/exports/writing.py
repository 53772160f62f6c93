"""Pairs written in any export format, whole or in splits."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, get_args

from corpus_builder.annotations.writing import Fill, SheetFormat, write_sheet
from corpus_builder.errors import UserError, list_of
from corpus_builder.exports.jados import expressible_pairs, pair_to_entry
from corpus_builder.exports.lexicon import write_lexicon
from corpus_builder.exports.published import accepted_pairs
from corpus_builder.exports.splits import SPLITS, Shares, split_pairs
from corpus_builder.files.atomic import atomic_folder, atomic_path, write_text
from corpus_builder.files.folders import Paths
from corpus_builder.files.guard import Replaces
from corpus_builder.files.jsonl import write_json
from corpus_builder.files.pairs import pair_to_record, write_pairs
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair
from corpus_builder.summary import Summary

ExportFormat = Literal["jsonl", "xlsx", "tsv", "csv", "parallel", "parquet", "jados", "lexicon"]
EXPORT_FORMATS: tuple[ExportFormat, ...] = get_args(ExportFormat)

_BY_SUFFIX = {f".{format}": format for format in EXPORT_FORMATS}
_OTHER_SUFFIXES = {"parallel": "", "jados": ".json", "lexicon": ".tsv"}
"""The formats whose splits are not named after them."""
_SHEETS = get_args(SheetFormat)
_LEVELS, _PARTS = ("documents", "sentences"), ("source", "target", "ids")
_BORROWED = "documents.borrowed.txt"


def export_pairs(
    pairs: Iterable[Pair],
    path: str | Path,
    format: ExportFormat | None = None,
    *,
    fill: Fill = "labels",
    annotator: str | None = None,
    shares: Shares | None = None,
    seed: int = 0,
    discs: tuple[Paths, Paths] | None = None,
    force: bool = False,
) -> Summary:
    """Write pairs to a file or, for parallel text and with `shares`, to a folder.

    Without a `format`, the path's suffix decides. `fill` and `annotator` are for sheets. With the
    source and target `discs`, a JADOS export is checked against them.
    """
    pairs, path = list_of(pairs, Pair, "pairs"), Path(path)
    format = format or _BY_SUFFIX.get(path.suffix.lower())
    if not format:
        remedy = "End it in .xlsx, .tsv, .csv or .jsonl, or give `export` a --format."
        raise UserError("the name does not tell the format", path, remedy)
    if format not in EXPORT_FORMATS:
        raise UserError(f"the format is {format!r}", remedy=f"Use {', '.join(EXPORT_FORMATS)}.")
    if (fill != "labels" or annotator) and format not in _SHEETS:
        problem = "--blank, --pending and --annotator are for sheets"
        raise UserError(problem, remedy="Write xlsx, tsv or csv.")
    if discs and format != "jados":
        raise UserError("--source and --target are for --format jados", remedy="Leave them out.")
    replaces: Replaces = "anything" if force else "nothing"
    if format == "parallel" or shares is not None:
        output = atomic_folder(path, _folder_files(format), replaces)
    else:
        output = atomic_path(path, replaces)

    summary = Summary("export", "pairs")
    with output as scratch:
        if format not in ("jsonl", *_SHEETS):  # Those can mark a pair as rejected or unlabelled.
            pairs = accepted_pairs(pairs, summary, need_links=format != "parquet")
        if format == "jados":
            pairs = expressible_pairs(pairs, summary, discs)
        summary.kept = len(pairs)
        if not pairs:
            raise UserError(f"no pair to write\n{summary}", remedy="Check the input.")
        if shares is None:
            _write(scratch, pairs, format, fill, annotator)
            return summary
        for split, part in split_pairs(pairs, shares, seed).items():
            summary.notes.append(f"{split}: {len(part):,}")
            _write(scratch / _split_name(split, format), part, format, fill, annotator)
    return summary


def _split_name(split: str, format: ExportFormat) -> str:
    return split + _OTHER_SUFFIXES.get(format, f".{format}")


def _folder_files(format: ExportFormat) -> list[str]:
    """List every file that a folder in this format can have.

    They are replaced together, since a split left from another seed would overlap the new ones.
    """
    if format != "parallel":
        return [_split_name(split, format) for split in SPLITS]
    names = [f"{level}.{part}.txt" for level in _LEVELS for part in _PARTS] + [_BORROWED]
    return [str(Path(split, name)) for split in ("", *SPLITS) for name in names]


def _write(
    path: Path, pairs: Sequence[Pair], format: ExportFormat, fill: Fill, annotator: str | None
) -> None:
    match format:
        case "jsonl":
            write_pairs(path, pairs)
        case "parallel":
            _write_parallel(path, pairs)
        case "parquet":
            from corpus_builder.exports.parquet import write_parquet  # pyarrow is slow to import.

            write_parquet(path, map(pair_to_record, pairs))
        case "lexicon":
            write_lexicon(path, pairs)
        case "jados":
            write_json(path, list(map(pair_to_entry, pairs)))
        case _:
            write_sheet(path, pairs, format, fill, annotator)


def _write_parallel(folder: Path, pairs: Sequence[Pair]) -> None:
    """Write a line per pair to `documents.*`, and a line per group of links to `sentences.*`."""
    documents, sentences = [], []
    for pair, groups in grouped_texts(pairs):
        source = "".join(pair.source.sentences)
        target = "".join(pair.target.sentences)
        documents.append((source, target, pair.id))
        sentences += [(*texts, pair.id) for texts in groups]
    for level, rows in zip(_LEVELS, (documents, sentences), strict=True):
        for index, part in enumerate(_PARTS):
            _write_lines(folder / f"{level}.{part}.txt", (row[index] for row in rows))
    if any(pair.borrowed for pair in pairs):
        lines = ("\t".join(f"{n}:{id_}" for n, id_ in pair.borrowed or ()) for pair in pairs)
        _write_lines(folder / _BORROWED, lines)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(" ".join(line.splitlines()) + "\n" for line in lines))
