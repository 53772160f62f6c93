"""Write pairs in any format, whole or in splits."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from corpus_builder.annotations.writing import Fill, SheetFormat, write_sheet
from corpus_builder.errors import UserError
from corpus_builder.exports.formats import SUFFIXES, Format
from corpus_builder.exports.jados.publishing import publishable, to_entry
from corpus_builder.exports.omissions import require_links, without_rejected
from corpus_builder.exports.parallel import PARALLEL_FILES, write_parallel
from corpus_builder.exports.splits import SPLITS, Shares, split_pairs
from corpus_builder.files.atomic import atomic_folder, atomic_path
from corpus_builder.files.folders import Paths
from corpus_builder.files.guard import Replaces
from corpus_builder.files.jsonl import write_json
from corpus_builder.files.pairs import pair_to_record, write_pairs
from corpus_builder.records import Pair
from corpus_builder.summary import Summary

_SHEETS = get_args(SheetFormat)


def export_pairs(
    pairs: Sequence[Pair],
    path: str | Path,
    format: Format,
    *,
    fill: Fill = "labels",
    annotator: str | None = None,
    shares: Shares | None = None,
    seed: int = 0,
    discs: tuple[Paths, Paths] | None = None,
    force: bool = False,
) -> Summary:
    """Write a file or, for parallel text and with `shares`, a folder.

    `fill` and `annotator` are for sheets. With `discs`, source and target, a JADOS export is
    checked against them.
    """
    if (fill != "labels" or annotator) and format not in _SHEETS:
        problem = "--blank, --pending and --annotator are for sheets"
        raise UserError(problem, remedy="Write xlsx, tsv or csv.")
    if discs and format != "jados":
        raise UserError("--source and --target are for --format jados", remedy="Leave them out.")
    replaces: Replaces = "anything" if force else "nothing"
    if format == "parallel" or shares is not None:
        output = atomic_folder(Path(path), _folder_files(format), replaces)
    else:
        output = atomic_path(Path(path), replaces)

    summary = Summary("export", "pairs")
    with output as scratch:
        pairs = _exportable(pairs, format, discs, summary)
        summary.kept = len(pairs)
        if not pairs:
            raise UserError(f"no pair to write\n{summary}", remedy="Check the input.")
        if shares is None:
            _write(scratch, pairs, format, fill, annotator)
            return summary
        for name, part in split_pairs(pairs, shares, seed).items():
            summary.notes.append(f"{name}: {len(part):,}")
            _write(scratch / (name + SUFFIXES[format]), part, format, fill, annotator)
    return summary


def _folder_files(format: Format) -> list[str]:
    """They all go when one is replaced: a split left from another seed would overlap the new."""
    if format == "parallel":
        return [str(Path(split, name)) for split in ("", *SPLITS) for name in PARALLEL_FILES]
    return [split + SUFFIXES[format] for split in SPLITS]


def _exportable(
    pairs: Sequence[Pair], format: Format, discs: tuple[Paths, Paths] | None, summary: Summary
) -> list[Pair]:
    if format == "jsonl" or format in _SHEETS:
        return list(pairs)  # These can say that a pair is rejected, or not yet labelled.
    accepted = without_rejected(pairs, summary)
    if format != "parquet":
        require_links(accepted)
    return publishable(accepted, summary, discs) if format == "jados" else accepted


def _write(
    path: Path, pairs: Sequence[Pair], format: Format, fill: Fill, annotator: str | None
) -> None:
    match format:
        case "jsonl":
            write_pairs(path, pairs)
        case "parallel":
            write_parallel(path, pairs)
        case "parquet":
            from corpus_builder.exports.parquet import write_parquet

            write_parquet(path, map(pair_to_record, pairs))
        case "lexicon":
            from corpus_builder.exports.lexicon import write_lexicon

            write_lexicon(path, pairs)
        case "jados":
            write_json(path, list(map(to_entry, pairs)))
        case _:
            write_sheet(path, pairs, format, fill, annotator)
