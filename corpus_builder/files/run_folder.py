"""A finished run's output folder, as other commands read it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict

from corpus_builder.errors import UserError, placed_at
from corpus_builder.files.jsonl import parse_record, read_json
from corpus_builder.files.legacy import upgrade_run_record
from corpus_builder.records import Side
from corpus_builder.settings import Method, Settings, parse_methods
from corpus_builder.summary import Summary

RECORD = "settings.json"
# Intermediate files are deleted together with Snakemake's record of the settings that made them,
# so an outdated one can never pass for current. They also hold all of the licensed text.
WORK = ".snakemake/work"
CORRECTIONS = f"{WORK}/annotations.jsonl"

InputName = Literal["source", "target", "pairs", "known_pairs", "annotations", "reference"]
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


@dataclass(frozen=True)
class RunFolder:
    """The output folder of a run, with the record of what made its results."""

    path: Path
    methods: tuple[Method, ...]
    record: RunRecord

    @staticmethod
    def is_at(path: Path) -> bool:
        """Tell whether a path is the folder of a finished run."""
        return (path / RECORD).is_file()

    @classmethod
    def open(cls, path: str | Path) -> "RunFolder":
        """Read a folder's settings.json, and refuse a folder that no run has completed."""
        file = Path(path, RECORD)
        if not file.is_file():
            raise UserError("not found", file, _REMEDY)
        stored = upgrade_run_record(read_json(file), Path(path))
        record = parse_record(stored, RunRecord, file, _REMEDY)
        with placed_at(file):
            return cls(Path(path), parse_methods(record["methods"]), record)

    @classmethod
    def of_corpus(cls, corpus: Path) -> "RunFolder | None":
        """Return the run that wrote a corpus, if the corpus still lies in that run's folder."""
        corpus = corpus.resolve()
        try:
            run = cls.open(corpus.parent.parent)
        except UserError:
            return None
        return run if corpus in map(run.corpus, run.methods) else None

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

    def agreement(self, method: Method, of_annotations: bool = False) -> Path | None:
        """Return the file of a method's scores on the reference, or else on the annotations.

        A run that had both also has a second file, `of_annotations`.
        """
        return self._existing(f"{method}/agreement{'-annotations' if of_annotations else ''}.json")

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
