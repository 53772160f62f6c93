"""A run's output folder, read for the report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from corpus_builder.annotations.lookup import PairLookup, lined_up
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import UTF8
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.legacy_scores import upgrade_agreement
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.progress import progress
from corpus_builder.records import SIDES, Pair
from corpus_builder.report.counts import CorpusCounts
from corpus_builder.settings import Method, Settings
from corpus_builder.summary import Summary


@dataclass(frozen=True)
class MethodResults:
    """What one method made."""

    name: Method
    corpus: CorpusCounts
    """The counts of its own pairs, without those that annotators added to its corpus."""
    stages: dict[str, Summary]
    """The summaries of "pairs", "labels" and, if there were any to apply, "corrections"."""

    @property
    def corrections(self) -> Counter[str]:
        """Return the numbers of disputed pairs, added pairs, outdated decisions and the like."""
        return _correction_counts(self.stages)


class Measurement(NamedTuple):
    """A set of annotations, and each method's record of agreement with it."""

    name: str
    summary: Summary
    agreements: dict[Method, dict[str, Any]]


class Overlap(NamedTuple):
    """How many pairs both methods found, and on how many of those the links are the same."""

    pairs: int
    same_links: int


@dataclass(frozen=True)
class RunResults:
    """Everything that the report says about a run."""

    run: RunFolder
    loaded: dict[str, Summary]
    """The summary of each side's articles. A run on a file of pairs loads none."""
    measurements: list[Measurement]
    """The reference and the annotations, as far as the run had them. They are scored apart."""
    methods: list[MethodResults]
    overlap: Overlap | None


def read_results(folder: Path) -> RunResults:
    """Read a run's summaries and agreement records, and count its corpora."""
    run = RunFolder.open(folder)
    loaded = {} if run.inputs("pairs") else {str(side): _summary(run, side) for side in SIDES}
    measurements = list(_measurements(run))
    corrected = bool(run.inputs("annotations") and measurements[-1].summary.kept)
    stages = {method: _stages(run, method, corrected) for method in run.methods}
    corpora: Sequence[Iterable[Pair]] = [_own_pairs(run, name, stages[name]) for name in stages]
    overlap = None
    if len(corpora) == 2:
        corpora = first, second = list(corpora[0]), list(corpora[1])
        overlap = _overlap(first, second)
    methods = [
        MethodResults(name, CorpusCounts.of(pairs), stages[name])
        for name, pairs in zip(run.methods, corpora, strict=True)
    ]
    for method in methods:
        # Only the corrections know which disputes are about the text that the run has now.
        if "corrections" in method.stages and method.name in measurements[-1].agreements:
            record = measurements[-1].agreements[method.name]
            record["measured_on"]["disputed"] = method.corrections["disputed"]
    return RunResults(run, loaded, measurements, methods, overlap)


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


def _measurements(run: RunFolder) -> Iterator[Measurement]:
    """Yield the run's first set of annotations and, if it had a reference too, its corrections."""
    annotations, reference = run.inputs("annotations"), run.inputs("reference")
    apart = run.agreement(run.methods[0], of_annotations=True)
    if annotations or reference:
        name = "the reference" if apart or not annotations else "annotations"
        yield _measurement(run, name, _summary(run, "measured_on"), is_second=False)
    if apart:
        yield _measurement(run, "annotations", _summary(run, "annotations"), is_second=True)


def _measurement(run: RunFolder, name: str, summary: Summary, is_second: bool) -> Measurement:
    agreements = {}
    for method in run.methods:
        if summary.kept and (path := run.agreement(method, of_annotations=is_second)):
            agreements[method] = upgrade_agreement(read_json(path))
    return Measurement(name, summary, agreements)


def _stages(run: RunFolder, method: Method, corrected: bool) -> dict[str, Summary]:
    stages = {stage: _summary(run, f"{method}-{stage}") for stage in ("pairs", "labels")}
    if corrected and (corrections := run.summary(f"{method}-corrections")):
        stages["corrections"] = corrections
    return stages


def _correction_counts(stages: dict[str, Summary]) -> Counter[str]:
    """Return the corrections' counts, in which a pair with another source counts as added."""
    counts = Counter(stages["corrections"].details if "corrections" in stages else {})
    counts["added"] += counts["other_source"]
    return counts


def _own_pairs(run: RunFolder, method: Method, stages: dict[str, Summary]) -> Iterator[Pair]:
    """Yield a method's corpus without the pairs that annotators added, which stand at its end."""
    added = _correction_counts(stages)["added"]
    own = stages["corrections"].kept - added if added else None
    with workflow_output(path := run.corpus(method)):
        pairs = stream_pairs(path, Settings(encoding=UTF8))
        yield from progress(islice(pairs, own), f"Reading {method}")


def _summary(run: RunFolder, name: str) -> Summary:
    with workflow_output(run.path / "summaries" / f"{name}.json"):
        if (summary := run.summary(name)) is None:
            raise FileNotFoundError
        return summary


def _overlap(first: Sequence[Pair], second: Sequence[Pair]) -> Overlap:
    """Count the shared pairs. Each has one counterpart at most, even if its text occurs twice."""
    # Most pairs are identical, and need no comparison of wording.
    firsts, seconds = (
        {(pair.id, pair.source.sentences, pair.target.sentences): pair for pair in corpus}
        for corpus in (first, second)
    )
    identical = [(firsts[key], seconds[key]) for key in firsts.keys() & seconds]
    lookup = PairLookup(pair for key, pair in firsts.items() if key not in seconds)
    alike: dict[int, tuple[Pair, Pair]] = {}
    for key, pair in seconds.items():
        if key not in firsts and (position := lookup.position(pair)) is not None:
            alike.setdefault(position, (lookup.pairs[position], pair))
    shared = [*identical, *alike.values()]
    return Overlap(len(shared), sum(a.links == b.links and lined_up(a, b) for a, b in shared))
