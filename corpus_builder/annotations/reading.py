"""Files and folders of annotations to pairs."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from corpus_builder.annotations.ballots import ballots_of, settle, standing, with_distinct_ids
from corpus_builder.annotations.decisions import opinions, stated_decisions
from corpus_builder.annotations.sheets.pairs import read_sheet
from corpus_builder.annotations.sheets.rows import LAYOUT_REMEDY
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import encoding_of, read_start
from corpus_builder.files.folders import InputFile, Paths, list_files
from corpus_builder.files.formats import WORKBOOK_SUFFIXES, Format, format_of
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import pair_from_record, read_pairs
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary

_JSONL_SUFFIXES = (".jsonl", ".ndjson")
# Excel saves "Unicode text" as .txt, and a browser may add .txt or .json to a download.
_SUFFIXES = (*_JSONL_SUFFIXES, *WORKBOOK_SUFFIXES, ".csv", ".tsv", ".txt", ".json")


def annotation_files(paths: Paths) -> list[Path]:
    """The files that `read_annotations` looks into, found without opening any."""
    return [file.path for file in _candidates(paths)]


def read_annotations(paths: Paths, settings: Settings = DEFAULTS) -> list[Pair]:
    """Every decided pair once: accepted, rejected or, without links, disputed or withdrawn."""
    return load_annotations(paths, settings)[0]


def load_annotations(
    paths: Paths, settings: Settings = DEFAULTS, annotator: str | None = None
) -> tuple[list[Pair], Summary]:
    """`read_annotations`, with a count of what it passed over, or only one `annotator`'s."""
    summary = Summary("annotations", "records")
    records = _read_files(paths, settings, summary)
    ballots = [ballot for pair in records for ballot in ballots_of(pair, pair.decisions)]
    if annotator is not None:
        ballots = _by_annotator(ballots, annotator)
    latest = standing(ballots)
    pairs = with_distinct_ids(settle(latest))
    summary.kept = len(pairs)
    summary.dropped += Counter(
        {
            "not yet decided": sum(not pair.decisions for pair in records),
            "replaced by a later decision": len(ballots) - len(latest),
            "on the same pair as another": len(latest) - len(pairs),
        }
    )
    if disputed := [pair.id for pair in pairs if pair.disputed]:
        names = ", ".join(disputed[:5]) + ", …" * (len(disputed) > 5)
        summary.notes.append(f"{len(disputed):,} disputed: {names}")
    return pairs, summary


def read_handed_out(paths: Paths, settings: Settings = DEFAULTS) -> list[Pair]:
    """The pairs that someone has an opinion on, or has been given in a sheet and not yet done."""
    records = _read_files(paths, settings, Summary("annotations", "records"))
    ballots = [ballot for pair in records for ballot in ballots_of(pair, pair.decisions)]
    decided = [ballot for ballot in standing(ballots) if opinions(ballot.decisions)]
    return decided + [pair for pair in records if not pair.decisions]


def read_any_pairs(
    path: Path, settings: Settings = DEFAULTS, unlabelled: bool = False
) -> tuple[list[Pair], Summary]:
    """Every pair of a corpus or a sheet as it is there, decided or not.

    A sheet's blank and pending pairs are passed over, unless `unlabelled`.
    """
    if is_jsonl(path, settings.encoding):
        pairs = read_pairs(path, settings)
        return pairs, Summary("corpus", "pairs", len(pairs))
    found = _read_named_sheet(path, settings.encoding)
    pairs = [pair for pair in found if unlabelled or pair.alignment or pair.rejected]
    summary = Summary("sheet", "pairs", len(pairs))
    summary.dropped += Counter({"blank or pending": len(found) - len(pairs)})
    summary.notes.append(f"{sum(pair.checked for pair in pairs):,} checked")
    return pairs, summary


def is_jsonl(path: Path, encoding: str | None = None) -> bool:
    """The file holds pairs as JSON Lines, not a sheet or some program's settings."""
    if format_of(path, encoding) not in (Format.JSON_LINES, Format.JSON):
        return False
    start = read_start(path, encoding_of(path, encoding), 1 << 16)
    return path.suffix.lower() in _JSONL_SUFFIXES or '"source"' in start or '"target"' in start


def _candidates(paths: Paths) -> list[InputFile]:
    return [
        file
        for file in list_files(paths)
        if file.named
        or (file.path.suffix.lower() in _SUFFIXES and not file.path.name.startswith((".", "~$")))
    ]


def _read_files(paths: Paths, settings: Settings, summary: Summary) -> list[Pair]:
    """One error covers all files."""
    records, errors = [], []
    for file in _candidates(paths):
        try:
            found = _read_file(file, settings)
        except UserError as error:
            errors.append(error)
            continue
        if found is None:
            summary.notes.append(f"skipped {file.path}: not an annotation file")
        records += found or []
    _raise_all(errors)
    return records


def _by_annotator(ballots: list[Pair], annotator: str) -> list[Pair]:
    names = {ballot.decisions[0].annotator or "" for ballot in ballots} - {""}
    if annotator not in names:
        remedy = f"The annotators are {', '.join(sorted(names))}." if names else "None has a name."
        raise UserError(f"no decision is by {annotator!r}", remedy=remedy)
    return [ballot for ballot in ballots if ballot.decisions[0].annotator == annotator]


def _read_file(file: InputFile, settings: Settings) -> list[Pair] | None:
    if is_jsonl(file.path, settings.encoding):
        return _read_jsonl(file.path, settings)
    return (_read_named_sheet if file.named else read_sheet)(file.path, settings.encoding)


def _read_named_sheet(path: Path, encoding: str | None) -> list[Pair]:
    if (pairs := read_sheet(path, encoding)) is None:
        raise UserError("neither an annotation sheet nor JSON Lines pairs", path, LAYOUT_REMEDY)
    return pairs


def _read_jsonl(path: Path, settings: Settings) -> list[Pair]:
    pairs = []
    for ordinal, (line, record) in enumerate(read_jsonl(path, settings.encoding), 1):
        try:
            pair = pair_from_record(record, f"pair-{ordinal}", settings)
            if not (pair.alignment or pair.rejected or pair.decisions):
                raise UserError('no "links"', remedy='An annotation has "links" or is "rejected".')
        except UserError as error:
            raise error.at(f"{path}:{line}") from None
        pairs.append(replace(pair, decisions=stated_decisions(pair)))
    return pairs


def _raise_all(errors: list[UserError]) -> None:
    if len(errors) == 1:
        raise errors[0]
    if errors:
        problems = "\n".join(f"{error.place}: {error.problem}" for error in errors)
        raise UserError(problems, remedy="\n".join(dict.fromkeys(e.remedy for e in errors)))
