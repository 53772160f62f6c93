"""The workflow's output folder, read for the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_json
from corpus_builder.progress import progress
from corpus_builder.report.statistics import SIDES, CorpusStatistics
from corpus_builder.summary import Summary


@dataclass(frozen=True)
class MethodResults:
    name: str
    corpus: CorpusStatistics
    stages: dict[str, Summary]
    """Under "pairs", "labels" and, if annotations were given, "corrections"."""
    agreement: dict[str, Any] | None


@dataclass(frozen=True)
class Results:
    run: dict[str, Any]
    """The content of settings.json."""
    loaded: dict[str, Summary]
    """By side."""
    methods: list[MethodResults]


def read_results(folder: Path) -> Results:
    path = folder / "settings.json"
    with workflow_output(path):
        run = read_json(path)
        names, annotated = list(run["methods"]), bool(run["inputs"]["annotations"])
    loaded = {side: _summary(folder, side) for side in SIDES}
    return Results(run, loaded, [_method(folder, name, annotated) for name in names])


def _method(folder: Path, name: str, annotated: bool) -> MethodResults:
    # Without annotations, any corrections and agreement in the folder are from an earlier run.
    stages = ["pairs", "labels", "corrections"] if annotated else ["pairs", "labels"]
    with workflow_output(path := folder / name / "agreement.json"):
        agreement = read_json(path) if annotated else None
    corpus = CorpusStatistics()
    # The workflow writes UTF-8, and parsing the bytes takes half as long as decoding them first.
    with workflow_output(path := folder / name / "corpus.jsonl"), path.open("rb", 1 << 20) as file:
        for line in progress(filter(bytes.strip, file), f"Counting {name}"):
            corpus.add(orjson.loads(line))
    summaries = {stage: _summary(folder, f"{name}-{stage}") for stage in stages}
    return MethodResults(name, corpus, summaries, agreement)


def _summary(folder: Path, name: str) -> Summary:
    with workflow_output(path := folder / "summaries" / f"{name}.json"):
        return Summary.from_record(read_json(path))


@contextmanager
def workflow_output(path: Path) -> Iterator[None]:
    """Turn a file's absence, or a shape that the workflow never writes, into one message."""
    remedy = "Give the folder that `corpus-builder run` wrote; running it again completes it."
    try:
        yield
    except FileNotFoundError:
        raise UserError("not found", path, remedy) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(f"not as the workflow writes it ({error})", path, remedy) from None
