"""Read files and folders of annotations as decided pairs."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from corpus_builder.annotations import decisions
from corpus_builder.annotations.sheets.pairs import read_sheet
from corpus_builder.annotations.sheets.rows import LAYOUT_REMEDY
from corpus_builder.errors import UserError
from corpus_builder.files import formats
from corpus_builder.files.folders import InputFile, Paths, list_files
from corpus_builder.files.pairs import placed_pairs, stream_pairs
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary

# Excel saves "Unicode text" as .txt, and a browser may add .txt or .json to a download.
_SUFFIXES = (*formats.JSON_LINES_SUFFIXES, *formats.TABLE_SUFFIXES, ".txt", ".json")
_COPY_NUMBER = re.compile(r"\((\d{1,6})\)$")
_COPIED_TOGETHER_SECONDS = 2

Files = dict[Path, list[Pair] | None]
"""The records of each file, or None for a file in a folder that holds no annotations."""


def read_annotations(paths: Paths, settings: Settings = DEFAULTS) -> list[Pair]:
    """Return every decided pair once. Only an accepted one has links."""
    return load_annotations(paths, settings)[0]


def load_annotations(
    paths: Paths, settings: Settings = DEFAULTS, annotator: str | None = None
) -> tuple[list[Pair], Summary]:
    """Return the decided pairs, of all annotators or one, and a summary of what was passed over."""
    return settle_files(read_files(paths, settings), annotator)


def settle_files(files: Files, annotator: str | None = None) -> tuple[list[Pair], Summary]:
    """Return what `load_annotations` does, given the files that `read_files` has read."""
    records = list(chain(*filter(None, files.values())))
    given = list(decisions.with_subjects(records))
    if annotator is not None:
        names = {decision.annotator or "" for decision, _ in given} - {""}
        if annotator not in names:
            remedy = f"The annotators are {', '.join(sorted(names)) or 'all unnamed'}."
            raise UserError(f"no decision is by {annotator!r}", remedy=remedy)
        given = [entry for entry in given if entry[0].annotator == annotator]

    pairs = decisions.settle_all(given)
    standing_ids = {decision.id for pair in pairs for decision in pair.decisions}
    standing = sum(decision.id in standing_ids for decision, _ in given)
    undecided = sum(not pair.decisions for pair in records)
    dropped = {"not yet decided": undecided, "replaced by a later decision": len(given) - standing}
    summary = Summary("annotations", "records", standing, +Counter(dropped))
    if standing > len(pairs):
        summary.notes.append(f"distinct pairs among them: {len(pairs):,}")
    strays = [path for path in files if files[path] is None]
    summary.notes += [f"skipped {path}: not an annotation file" for path in strays]
    return decisions.with_distinct_ids(pairs), summary


def read_handed_out(paths: Paths, settings: Settings = DEFAULTS) -> list[Pair]:
    """Return the pairs that someone has an opinion on, or has been given in an unfinished sheet."""
    records = list(chain(*filter(None, read_files(paths, settings).values())))
    pairs = decisions.settle_all(list(decisions.with_subjects(records)))
    unfinished = [pair for pair in records if not pair.decisions]
    return [pair for pair in pairs if pair.outcome.status != "undecided"] + unfinished


def stream_any_pairs(path: Path, settings: Settings = DEFAULTS) -> Iterable[Pair]:
    """Return every pair of a corpus or a sheet as it is there, decided or not."""
    if path.is_dir() or is_jsonl(path, settings.encoding):
        return stream_pairs(path, settings)
    return _read_file(InputFile(path, named=True), settings) or []


def read_any_pairs(path: Path, settings: Settings = DEFAULTS) -> tuple[list[Pair], Summary]:
    """Return every pair of a corpus, or those of a sheet that are not blank or pending."""
    found = list(stream_any_pairs(path, settings))
    if path.is_dir() or is_jsonl(path, settings.encoding):
        return found, Summary("corpus", "pairs", len(found))
    pairs = [pair for pair in found if pair.alignment or pair.rejected]
    summary = Summary("sheet", "pairs", len(pairs))
    summary.dropped += Counter({"blank or pending": len(found) - len(pairs)})
    summary.notes.append(f"{sum(pair.checked for pair in pairs):,} checked")
    return pairs, summary


def annotation_files(paths: Paths) -> list[Path]:
    """Return the files that `read_annotations` looks into, without opening any.

    Sheets come last, in the order in which they were saved, since that can change the result.
    """
    return _in_order_saved([file.path for file in _candidates(paths)])


def is_jsonl(path: Path, encoding: str | None = None) -> bool:
    """Tell whether a file holds pairs as JSON Lines, and not a sheet or some program's settings."""
    inspected = formats.inspect_file(path, encoding)
    if inspected.format not in (formats.Format.JSON_LINES, formats.Format.JSON):
        return False
    start = formats.read_start(path, inspected.encoding, 1 << 16)
    names_a_side = '"source"' in start or '"target"' in start
    return names_a_side or path.suffix.lower() in formats.JSON_LINES_SUFFIXES


def _candidates(paths: Paths) -> list[InputFile]:
    """Return the named files, and those in folders whose names could be an annotation file's."""
    return [
        file
        for file in list_files(paths)
        if file.named or (file.path.suffix.lower() in _SUFFIXES and not file.is_hidden)
    ]


def _in_order_saved(paths: list[Path]) -> list[Path]:
    """Sort sheets by their modification times, after the JSON Lines files, whose order is kept.

    Copying a folder gives its files nearly the same time. Among those, `first (1).csv` comes after
    `first.csv`, as a browser or a mail program would have numbered them.
    """
    records = [path for path in paths if path.suffix.lower() in formats.JSON_LINES_SUFFIXES]
    times = sorted((path.stat().st_mtime, path) for path in {*paths} - {*records})
    keys, batch, previous = {}, 0, 0.0
    for time, path in times:
        if time - previous > _COPIED_TOGETHER_SECONDS:
            batch += 1
        copy_number = _COPY_NUMBER.search(path.stem)
        keys[path], previous = (batch, int(copy_number[1]) if copy_number else 0), time
    return records + sorted(keys, key=keys.__getitem__)


def read_files(paths: Paths, settings: Settings = DEFAULTS) -> Files:
    """Return the records of each file, or raise one error that covers every faulty file."""
    files, found, errors = _candidates(paths), {}, []
    revisions = {path: n for n, path in enumerate(_in_order_saved([file.path for file in files]))}
    for file in files:
        try:
            found[file.path] = _read_file(file, settings, revisions[file.path])
        except UserError as error:
            errors.append(error)
    if len(errors) == 1:
        raise errors[0]
    if errors:
        problems = "\n".join(f"{error.place}: {error.problem}" for error in errors)
        raise UserError(problems, remedy="\n".join(dict.fromkeys(e.remedy for e in errors)))
    return found


def _read_file(file: InputFile, settings: Settings, revision: int = 0) -> list[Pair] | None:
    """Return the records of a file, or None for a stray file in a folder."""
    if is_jsonl(file.path, settings.encoding):
        return [_annotation(pair, place) for place, pair in placed_pairs(file.path, settings)]
    pairs = read_sheet(file.path, settings.encoding, revision)
    if pairs is None and file.named:
        problem = "neither an annotation sheet nor JSON Lines pairs"
        raise UserError(problem, file.path, LAYOUT_REMEDY)
    return pairs


def _annotation(pair: Pair, place: str) -> Pair:
    """Return a record as an annotation, or refuse it if it says nothing about the pair."""
    if not (pair.alignment or pair.decisions):
        raise UserError('no "links"', place, 'An annotation has "links" or is "rejected".')
    return decisions.as_annotation(pair)
