"""A finished run's output folder, as other commands read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_json
from corpus_builder.settings import SETTINGS, Method, Settings, parse_methods
from corpus_builder.summary import Summary

RECORD = "settings.json"
# Intermediate files live and die with Snakemake's record of the settings that made them, so no
# result can outlast that record and pass for current. They also hold all of the licensed text.
WORK = ".snakemake/work"
CORRECTIONS = f"{WORK}/annotations.jsonl"

InputName = Literal["source", "target", "pairs", "known_pairs", "annotations", "reference"]
_REMEDY = "Give the folder that `corpus-builder run` wrote; running it again completes it."


@dataclass(frozen=True)
class RunFolder:
    path: Path
    methods: tuple[Method, ...]
    record: Mapping[str, Any]
    """The content of settings.json, which docs/workflow.md describes."""

    @classmethod
    def open(cls, path: str | Path) -> "RunFolder":
        file = Path(path, RECORD)
        if not file.is_file():
            raise UserError("not found", file, _REMEDY)
        match record := read_json(file):
            case {"methods": [_, *_] as methods, "settings": {}, "inputs": {}, "versions": {}}:
                return cls(Path(path), parse_methods(map(str, methods)), record)
        raise UserError("not as the workflow writes it", file, _REMEDY)

    @classmethod
    def of_corpus(cls, corpus: Path) -> "RunFolder | None":
        """The run that wrote this corpus, if the corpus still lies in that run's folder."""
        corpus = corpus.resolve()
        try:
            run = cls.open(corpus.parent.parent)
        except UserError:
            return None
        return run if corpus in map(run.corpus, run.methods) else None

    @property
    def main_method(self) -> Method:
        return "refined" if "refined" in self.methods else "paper"

    @property
    def already_paired(self) -> bool:
        """The documents came as pairs, so there are no scores, candidates or indexes."""
        return bool(self.inputs("pairs") or self.record.get("pair_by"))

    def settings(self, *names: str) -> Settings:
        """The run's settings, or only the named ones. The files that they name must still exist."""
        recorded = self.record["settings"]
        try:
            return Settings.from_mapping({name: recorded.get(name) for name in names or SETTINGS})
        except UserError as error:
            raise error.at(self.path / RECORD) from None

    def inputs(self, name: InputName) -> list[Path]:
        """The absolute paths given to the run. 0.1.0 lists references among the annotations."""
        return list(map(Path, self.record["inputs"].get(name, ())))

    def corpus(self, method: Method) -> Path:
        return self.path / method / "corpus.jsonl"

    def candidates(self, method: Method) -> Path | None:
        """Each target's best source with its runners-up, whatever the score."""
        return self._existing(f"{method}/candidates.jsonl")

    def agreement(self, method: Method) -> Path | None:
        return self._existing(f"{method}/agreement.json")

    def annotations(self) -> Path | None:
        """The annotations that corrected this run, gathered in one file."""
        return self._existing(CORRECTIONS) if self.inputs("annotations") else None

    def indexes(self, side: Literal["source", "target"]) -> list[Path]:
        """The stored articles, for `Collection.open`. None are left if .snakemake/ was deleted."""
        return sorted((self.path / WORK / "index").glob(f"{side}-*"))

    def summary(self, name: str) -> Summary | None:
        """Such as "source" or "paper-labels"; None if the run had no such stage."""
        path = self._existing(f"summaries/{name}.json")
        return Summary.from_record(read_json(path)) if path else None

    def _existing(self, name: str) -> Path | None:
        return path if (path := self.path / name).is_file() else None
