"""A finished run's output folder, as other commands read it."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict, get_args

from corpus_builder.errors import UserError, placed_at
from corpus_builder.files import legacy
from corpus_builder.files.jsonl import parse_record, read_json
from corpus_builder.records import Side
from corpus_builder.settings import METHODS, Method, Settings
from corpus_builder.summary import Summary

RECORD = "settings.json"
MARKER = ".corpus-builder.json"
# Intermediate files are deleted together with Snakemake's record of the settings that made them,
# so an outdated one can never pass for current. They also hold all of the licensed text.
WORK = ".snakemake/work"
CORRECTIONS = f"{WORK}/annotations.jsonl"
CONFIGS = f"{WORK}/config"

InputName = Literal["source", "target", "pairs", "known_pairs", "annotations", "reference"]
PATH_KEYS = (*get_args(InputName), "dictionary", "user_words", "model")
"""The inputs and settings whose values are paths."""
_REMEDY = "Give the folder that `corpus-builder run` wrote; running it again completes it."


class RunRecord(TypedDict):
    """The content of settings.json, which docs/workflow.md describes."""

    methods: list[Method]
    settings: dict[str, Any]
    inputs: dict[str, list[str]]
    pair_by: str | None
    example: bool
    versions: dict[str, str]
    dictionary: str
    digests: dict[str, str]
    date: NotRequired[str]


@dataclass(frozen=True)
class RunFolder:
    """The output folder of a run, with the record of what made its results."""

    path: Path
    methods: tuple[Method, ...]
    record: RunRecord
    """The content of settings.json, with each path made absolute and leading to its file now."""

    @staticmethod
    def is_at(path: Path) -> bool:
        """Tell whether a path is the folder of a finished run.

        Other programs write a settings.json too, so that file alone does not show it.
        """
        return (path / RECORD).is_file() and any((path / name).is_dir() for name in METHODS)

    @classmethod
    def open(cls, path: str | Path) -> "RunFolder":
        """Read a folder's settings.json, and refuse a folder that no run has completed."""
        file = Path(path, RECORD)
        if not file.is_file():
            raise UserError(f"holds no finished run, as it has no {RECORD}", path, _REMEDY)
        stored = legacy.upgrade_run_record(read_json(file), Path(path))
        record = parse_record(stored, RunRecord, file, _REMEDY)
        locate = partial(relocated, made_in=place_of_last_run(Path(path)), folder=Path(path))
        record["inputs"] = convert_paths(record["inputs"], locate)
        record["settings"] = convert_paths(record["settings"], locate)
        return cls(Path(path), tuple(record["methods"]), record)

    @property
    def main_method(self) -> Method:
        """Return the more accurate of the run's methods."""
        return "refined" if "refined" in self.methods else "paper"

    @property
    def already_paired(self) -> bool:
        """Tell whether the documents came as pairs, and so have no scores or candidates."""
        return bool(self.inputs("pairs") or self.record["pair_by"])

    def settings(self, *names: str) -> Settings:
        """Return the named settings of the run. The files that they name must exist."""
        recorded = self.record["settings"]
        with placed_at(self.path / RECORD):
            return Settings.from_mapping({name: recorded.get(name) for name in names})

    def inputs(self, name: InputName) -> list[Path]:
        """Return the absolute paths that the run was given under a name."""
        return list(map(Path, self.record["inputs"].get(name, ())))

    def annotations(self) -> list[Path]:
        """Return the run's annotation paths, after its own copy of them if any is gone."""
        given = self.inputs("annotations")
        paths = [path for path in given if path.exists()]
        copy = self.path / CORRECTIONS
        return [copy, *paths] if copy.is_file() and paths != given else paths

    def corpus(self, method: Method) -> Path:
        """Return the file of a method's labelled and corrected pairs."""
        return self.path / method / "corpus.jsonl"

    def agreement(self, method: Method, of_annotations: bool = False) -> dict[str, Any] | None:
        """Return the record of a method's scores on the reference, or else on the annotations.

        A run that had both also has a second record, `of_annotations`.
        """
        path = self._existing(f"{method}/agreement{'-annotations' if of_annotations else ''}.json")
        return legacy.upgrade_agreement(read_json(path)) if path else None

    def automatic(self, method: Method) -> Path | None:
        """Return the file of a method's corpus before its corrections, if the run had any."""
        return self._existing(f"{method}/automatic.jsonl")

    def quality(self, method: Method) -> dict[str, Any] | None:
        """Return the record of how good a method's corpus is. Runs before 0.3.0 have none."""
        path = self._existing(f"{method}/quality.json")
        return read_json(path) if path else None

    def indexes(self, side: Side) -> list[Path]:
        """Return the stored articles for `Collection.open`, or none if .snakemake/ is gone."""
        return sorted((self.path / WORK / "index").glob(f"{side}-*"))

    def summary(self, name: str) -> Summary | None:
        """Return a summary such as "source" or "paper-labels", if the run had that stage."""
        path = self._existing(f"summaries/{name}.json")
        return Summary.from_record(read_json(path)) if path else None

    def _existing(self, name: str) -> Path | None:
        path = self.path / name
        return path if path.is_file() else None


def convert_paths(values: Mapping[str, Any], convert: Callable[[str], object]) -> dict[str, Any]:
    """Return a run's inputs or settings, with `convert` applied to each path among them."""
    converted = dict(values)
    for key in PATH_KEYS:
        if isinstance(paths := values.get(key), list | tuple):
            converted[key] = [str(convert(path)) for path in paths]
        elif paths:
            converted[key] = str(convert(paths))
    return converted


def place_of_last_run(folder: Path) -> str:
    """Return the absolute path that a run's folder had when its results were made."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if place := json.loads((folder / MARKER).read_bytes())["folder"]:
            return str(place)
    return legacy.first_place(folder) or str(folder.absolute())


def relocated(path: str, made_in: str, folder: Path) -> str:
    """Return where a file is now that a run read while its `folder` lay at `made_in`.

    A file that is found at its old place relative to the folder has moved or been copied with it.
    Any other has stayed where it was, as data on another disk does.
    """
    earlier = os.path.normpath(Path(made_in, path))
    if os.path.realpath(made_in) == os.path.realpath(folder):
        return earlier
    relative = os.path.relpath(earlier, made_in)
    moved = [os.path.normpath(now / relative) for now in (folder.absolute(), folder.resolve())]
    return next(filter(os.path.exists, [*moved, earlier]), earlier)
