"""Files and folders of annotations to pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from corpus_builder.annotations.identity import same_sentences, text_key
from corpus_builder.errors import UserError
from corpus_builder.files.folders import InputFile, Paths, list_files
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Settings

_SUFFIXES = (".jsonl", ".ndjson")
_UNNAMED = re.compile(r"pair-\d+")


def annotation_files(paths: Paths) -> list[Path]:
    """The files that `read_annotations` looks into, found without opening any."""
    return [file.path for file in _candidates(paths)]


def read_annotations(paths: Paths, settings: Settings = DEFAULTS) -> list[Pair]:
    """Every annotated pair once. Each has an alignment or is rejected."""
    kept: dict[str, tuple[Pair, str]] = {}
    by_text: dict[str, list[str]] = defaultdict(list)
    for file in _candidates(paths):
        for pair, place in _read_jsonl(file.path, settings):
            pair = replace(pair, checked=pair.extra.get("labelled_by") != "model")
            key = text_key("".join(pair.source.sentences + pair.target.sentences))
            twins = (kept[id] for id in by_text[key] if _UNNAMED.fullmatch(id))
            earlier = next((twin for twin in twins if _same_texts(twin[0], pair)), None)
            if not _UNNAMED.fullmatch(pair.id):
                earlier = kept.get(pair.id)
            elif not earlier and pair.id in kept:
                free = (f"pair-{n}" for n in count(len(kept) + 1) if f"pair-{n}" not in kept)
                pair = replace(pair, id=next(free))
            if not earlier:
                kept[pair.id] = pair, place
                by_text[key].append(pair.id)
            elif not (_same_texts(earlier[0], pair) and _verdict(earlier[0]) == _verdict(pair)):
                raise UserError(
                    f"pair {pair.id} is annotated differently in {earlier[1]}",
                    place,
                    "Keep one of the two, or make them agree.",
                )
    return [pair for pair, _ in kept.values()]


def _same_texts(a: Pair, b: Pair) -> bool:
    return same_sentences(a.source, b.source) and same_sentences(a.target, b.target)


def _verdict(pair: Pair) -> object:
    return pair.rejected or (pair.links, pair.inserted)


def _candidates(paths: Paths) -> list[InputFile]:
    return [
        file
        for file in list_files(paths)
        if file.named
        or (file.path.suffix.lower() in _SUFFIXES and not file.path.name.startswith((".", "~$")))
    ]


def _read_jsonl(path: Path, settings: Settings) -> Iterator[tuple[Pair, str]]:
    for ordinal, (line, record) in enumerate(read_jsonl(path), 1):
        try:
            pair = pair_from_record(record, f"pair-{ordinal}", settings)
            if not (pair.alignment or pair.rejected):
                raise UserError('no "links"', remedy='An annotation has "links" or is "rejected".')
        except UserError as error:
            raise error.at(f"{path}:{line}") from None
        yield pair, f"{path}:{line}"
