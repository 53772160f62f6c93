"""Write pairs in any format, whole or in splits, without replacing anyone's work."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from corpus_builder.annotations.writing import Fill, SheetFormat, write_sheet
from corpus_builder.errors import UserError
from corpus_builder.exports.formats import SUFFIXES, Format
from corpus_builder.exports.jados.publishing import publishable, to_entry
from corpus_builder.exports.parallel import PARALLEL_FILES, write_parallel
from corpus_builder.exports.splits import SPLITS, Shares, split_pairs
from corpus_builder.files.atomic import refuse_existing
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import write_json
from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Pair
from corpus_builder.summary import Summary

_SHEETS = get_args(SheetFormat)


def export_pairs(
    pairs: Sequence[Pair],
    path: str | Path,
    format: Format,
    *,
    fill: Fill = "labels",
    shares: Shares | None = None,
    seed: int = 0,
    discs: tuple[Paths, Paths] | None = None,
    force: bool = False,
) -> Summary:
    """Write a file or, for parallel text and with `shares`, a folder.

    `fill` is for sheets. With `discs`, source and target, a JADOS export is checked against them.
    """
    path = Path(path)
    if fill != "labels" and format not in _SHEETS:
        raise UserError("--blank and --pending are for sheets", remedy="Write xlsx, tsv or csv.")
    if discs and format != "jados":
        raise UserError("--source and --target are for --format jados", remedy="Leave them out.")
    as_folder = format == "parallel" or shares is not None
    replaced = check_output(path, format, as_folder, force)

    summary = Summary("export", "pairs")
    pairs = _exportable(pairs, format, discs, summary)
    summary.kept = len(pairs)
    if not pairs:
        raise UserError(f"no pair to write\n{summary}", remedy="Check the input.")
    if not as_folder:
        _write(path, pairs, format, fill)
        return summary

    parts = {"": pairs} if shares is None else split_pairs(pairs, shares, seed)
    summary.notes += [f"{name}: {len(part):,}" for name, part in parts.items() if name]
    path.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path) as scratch:
        for name, part in parts.items():
            _write(Path(scratch, name + SUFFIXES[format]), part, format, fill)
        # A split left from another seed would overlap the new ones.
        for file in replaced:
            file.unlink()
        for file in [file for file in Path(scratch).rglob("*") if file.is_file()]:
            destination = path / file.relative_to(scratch)
            destination.parent.mkdir(exist_ok=True)
            file.replace(destination)
    return summary


def check_output(
    path: Path, format: Format, as_folder: bool = False, force: bool = False
) -> list[Path]:
    """The files that an export would replace. Any of them may be an annotator's work."""
    files = _earlier_files(path, format, as_folder)
    if files and not force:
        refuse_existing(files[0])
    return files


def _earlier_files(path: Path, format: Format, as_folder: bool) -> list[Path]:
    if not as_folder:
        if path.is_dir():
            raise UserError("is a folder", path, f"Name a file, such as corpus{SUFFIXES[format]}.")
        return [path] if path.is_file() and path.stat().st_size else []
    if path.exists() and not path.is_dir():
        raise UserError("is a file, and this export is a folder", path, "Choose another name.")
    if format == "parallel":
        files = [path / split / name for split in ("", *SPLITS) for name in PARALLEL_FILES]
    else:
        files = [path / (split + SUFFIXES[format]) for split in SPLITS]
    return [file for file in files if file.exists()]


def _exportable(
    pairs: Sequence[Pair], format: Format, discs: tuple[Paths, Paths] | None, summary: Summary
) -> list[Pair]:
    if format == "jsonl" or format in _SHEETS:
        return list(pairs)  # These can say that a pair is rejected, or not yet labelled.
    accepted = [pair for pair in pairs if not pair.rejected]
    if len(accepted) < len(pairs):
        summary.dropped["rejected by an annotation"] = len(pairs) - len(accepted)
    for pair in accepted if format != "parquet" else ():
        if not pair.alignment:
            raise UserError(f"pair {pair.id} has no links", remedy="Run label-ops first.")
    return publishable(accepted, summary, discs) if format == "jados" else accepted


def _write(path: Path, pairs: Sequence[Pair], format: Format, fill: Fill) -> None:
    match format:
        case "jsonl":
            write_pairs(path, pairs)
        case "parallel":
            write_parallel(path, pairs)
        case "parquet":
            from corpus_builder.exports.parquet import write_parquet

            write_parquet(path, pairs)
        case "jados":
            write_json(path, list(map(to_entry, pairs)))
        case _:
            write_sheet(path, pairs, format, fill)
