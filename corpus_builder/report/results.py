"""The workflow's output folder, read for the report."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from corpus_builder.annotations.lookup import PairLookup, lined_up
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import UTF8
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.report.counts import SIDES, CorpusCounts
from corpus_builder.settings import Method, Settings
from corpus_builder.summary import Summary


@dataclass(frozen=True)
class MethodResults:
    name: str
    corpus: CorpusCounts
    stages: dict[str, Summary]
    """Under "pairs", "labels" and, if there were any to apply, "corrections"."""
    agreement: dict[str, Any] | None


class Overlap(NamedTuple):
    """The pairs that two corpora share."""

    pairs: int
    same_links: int


@dataclass(frozen=True)
class Results:
    run: RunFolder
    loaded: dict[str, Summary]
    """By side. A run on a file of pairs loads no articles."""
    annotations: Summary | None
    """None if the run was given neither annotations nor references."""
    methods: list[MethodResults]
    overlap: Overlap | None


def read_results(folder: Path) -> Results:
    run = RunFolder.open(folder)
    loaded = {} if run.inputs("pairs") else {side: _summary(run, side) for side in SIDES}
    given = run.inputs("annotations") or run.inputs("reference")
    annotations = _summary(run, "measured_on") if given else None
    corpora: Sequence[Iterable[Pair]] = [_corpus(run, name) for name in run.methods]
    overlap = None
    if len(corpora) == 2:
        corpora = first, second = list(corpora[0]), list(corpora[1])
        overlap = _overlap(first, second)
    methods = [
        _method(run, name, pairs, annotated=bool(annotations and annotations.kept))
        for name, pairs in zip(run.methods, corpora, strict=True)
    ]
    return Results(run, loaded, annotations, methods, overlap)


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


def _method(run: RunFolder, name: Method, pairs: Iterable[Pair], annotated: bool) -> MethodResults:
    stages = {stage: _summary(run, f"{name}-{stage}") for stage in ("pairs", "labels")}
    agreement = None
    # Without annotations, a folder of 0.1.0 may still hold an earlier run's files.
    if annotated and (path := run.agreement(name)):
        agreement = read_json(path)
    if annotated and run.inputs("annotations") and (found := run.summary(f"{name}-corrections")):
        stages["corrections"] = found
    return MethodResults(name, CorpusCounts.of(pairs), stages, agreement)


def _corpus(run: RunFolder, method: Method) -> Iterator[Pair]:
    with workflow_output(path := run.corpus(method)):
        yield from progress(stream_pairs(path, Settings(encoding=UTF8)), f"Reading {method}")


def _summary(run: RunFolder, name: str) -> Summary:
    with workflow_output(run.path / "summaries" / f"{name}.json"):
        if (summary := run.summary(name)) is None:
            raise FileNotFoundError
        return summary


def _overlap(first: Sequence[Pair], second: Sequence[Pair]) -> Overlap:
    """Each pair has at most one counterpart, even if a corpus holds its text twice."""
    # Most pairs are identical, and need no comparison of wording.
    ours, theirs = (
        {(pair.id, pair.source.sentences, pair.target.sentences): pair for pair in corpus}
        for corpus in (first, second)
    )
    shared = {id(ours[key]): (ours[key], theirs[key]) for key in ours.keys() & theirs}
    lookup = PairLookup(pair for key, pair in ours.items() if key not in theirs)
    for key, pair in theirs.items():
        if key not in ours and (found := lookup.find(pair)):
            shared.setdefault(id(found), (found, pair))
    same_links = sum(a.links == b.links and lined_up(a, b) for a, b in shared.values())
    return Overlap(len(shared), same_links)
