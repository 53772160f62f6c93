"""Files and folders of annotations to pairs."""

from collections import defaultdict
from dataclasses import replace
from itertools import count
from pathlib import Path

from corpus_builder.annotations.identity import text_key
from corpus_builder.annotations.lookup import same_pair_text
from corpus_builder.annotations.sheets.pairs import read_sheet
from corpus_builder.annotations.sheets.rows import LAYOUT_REMEDY
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import open_text
from corpus_builder.files.folders import InputFile, Paths, list_files
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.files.tables import WORKBOOK_SUFFIXES, is_workbook
from corpus_builder.records import POSITIONAL_ID, Pair
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary

_JSONL_SUFFIXES = (".jsonl", ".ndjson")
# Excel saves "Unicode text" as .txt, and a browser may add .txt or .json to a download.
_SUFFIXES = (*_JSONL_SUFFIXES, *WORKBOOK_SUFFIXES, ".csv", ".tsv", ".txt", ".json")

Placed = tuple[Pair, str]


def annotation_files(paths: Paths) -> list[Path]:
    """The files that `read_annotations` looks into, found without opening any."""
    return [file.path for file in _candidates(paths)]


def read_annotations(paths: Paths, settings: Settings = DEFAULTS) -> list[Pair]:
    """Every annotated pair once. Each has an alignment or is rejected."""
    return load_annotations(paths, settings)[0]


def load_annotations(paths: Paths, settings: Settings = DEFAULTS) -> tuple[list[Pair], Summary]:
    """`read_annotations`, with a count of what it passed over. One error covers all files."""
    summary = Summary("annotations", "pairs")
    annotated: list[Placed] = []
    errors = []
    for file in _candidates(paths):
        try:
            found = _read_file(file, settings)
        except UserError as error:
            errors.append(error)
            continue
        if found is None:
            summary.notes.append(f"skipped {file.path}: not an annotation file")
        for pair, place in found or ():
            if pair.alignment or pair.rejected:
                annotated.append((replace(pair, checked=not pair.model_labelled), place))
            else:
                summary.dropped["blank or not yet done"] += 1
    _raise_all(errors)
    pairs = _each_once(annotated)
    summary.kept = len(pairs)
    if len(annotated) > len(pairs):
        summary.dropped["the same annotation twice"] = len(annotated) - len(pairs)
    return pairs, summary


def is_jsonl(path: Path) -> bool:
    """The file holds pairs as JSON Lines, not a sheet."""
    if is_workbook(path):
        return False
    if path.suffix.lower() in _JSONL_SUFFIXES:
        return True
    with open_text(path) as file:
        start = file.read(1 << 16).lstrip()
    return start.startswith("{") and ('"source"' in start or '"target"' in start)


def _candidates(paths: Paths) -> list[InputFile]:
    return [
        file
        for file in list_files(paths)
        if file.named
        or (file.path.suffix.lower() in _SUFFIXES and not file.path.name.startswith((".", "~$")))
    ]


def _read_file(file: InputFile, settings: Settings) -> list[Placed] | None:
    if is_jsonl(file.path):
        return _read_jsonl(file.path, settings)
    pairs = read_sheet(file.path)
    if pairs is None and file.named:
        raise UserError(
            "neither an annotation sheet nor JSON Lines pairs", file.path, LAYOUT_REMEDY
        )
    return pairs


def _read_jsonl(path: Path, settings: Settings) -> list[Placed]:
    pairs = []
    for ordinal, (line, record) in enumerate(read_jsonl(path), 1):
        try:
            pair = pair_from_record(record, f"pair-{ordinal}", settings)
            if not (pair.alignment or pair.rejected):
                raise UserError('no "links"', remedy='An annotation has "links" or is "rejected".')
        except UserError as error:
            raise error.at(f"{path}:{line}") from None
        pairs.append((pair, f"{path}:{line}"))
    return pairs


def _each_once(annotated: list[Placed]) -> list[Pair]:
    """A pair is known by its id or, if it has none of its own, by its sentences."""
    kept: dict[str, Placed] = {}
    by_text: dict[bytes, list[str]] = defaultdict(list)
    taken = {pair.id for pair, _ in annotated}
    any_unnamed = any(map(POSITIONAL_ID.fullmatch, taken))
    spare_ids = (f"pair-{number}" for number in count(1) if f"pair-{number}" not in taken)
    errors = []
    for pair, place in annotated:
        unnamed = POSITIONAL_ID.fullmatch(pair.id)
        name = None if unnamed or pair.id not in kept else pair.id
        alike = by_text[_key(pair)] if any_unnamed else []
        for other in alike:
            if (unnamed or POSITIONAL_ID.fullmatch(other)) and same_pair_text(kept[other][0], pair):
                name = name or other
        if name is None:
            name = next(spare_ids) if pair.id in kept else pair.id
            kept[name] = replace(pair, id=name), place
            alike.append(name)
        elif difference := _difference(kept[name][0], pair):
            problem = f"pair {name} {difference} in {kept[name][1]}"
            errors.append(UserError(problem, place, "Keep one of the two, or make them agree."))
        elif pair.checked and not kept[name][0].checked:
            kept[name] = replace(pair, id=name), place
    _raise_all(errors)
    return [pair for pair, _ in kept.values()]


def _key(pair: Pair) -> bytes:
    return text_key("".join(pair.source.sentences + pair.target.sentences))


def _difference(a: Pair, b: Pair) -> str | None:
    if a.rejected and b.rejected:
        return None
    if not same_pair_text(a, b):
        return "has other sentences"
    if (a.rejected, a.links, a.inserted) != (b.rejected, b.links, b.inserted):
        return "is annotated differently"
    return None


def _raise_all(errors: list[UserError]) -> None:
    if len(errors) == 1:
        raise errors[0]
    if errors:
        problems = "\n".join(f"{error.place}: {error.problem}" for error in errors)
        raise UserError(problems, remedy="\n".join(dict.fromkeys(e.remedy for e in errors)))
