"""What each job of the workflow does.

Apart from the indexes, a step's output is a folder that is laid out like the run's results, and
the last step joins those folders. Every job is a process of its own, so each function imports
only what it needs.
"""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.jsonl import read_json, write_json
from corpus_builder.files.pairs import pair_from_record, read_pairs, write_pairs
from corpus_builder.files.run_folder import CORRECTIONS, RECORD, WORK, RunFolder
from corpus_builder.records import SIDES, Document, Pair
from corpus_builder.settings import Method, Settings
from corpus_builder.summary import Summary
from corpus_builder.workflow import folder
from corpus_builder.workflow.config import WorkflowConfig

_OWN_FILES = Settings(encoding="utf-8")
_FOUND = "found.jsonl"
"""The file in which a step hands on its candidates, or the pairs that were given."""


@dataclass(frozen=True)
class Job:
    """What a rule passes to its step. Paths are relative to the output folder, where jobs run."""

    config: WorkflowConfig
    output: Path
    inputs: Sequence[Path]
    cores: int
    method: Method
    part: tuple[int, int]
    """Which part of the calendar to search, counted from 1, and how many parts there are."""
    record: str
    """The content of settings.json."""

    def files(self, name: str) -> list[Path]:
        """Return the files of this name in the folders of the earlier steps."""
        return [step / name for step in self.inputs if (step / name).exists()]

    def indexes(self, side: str) -> list[Path]:
        """Return those of the inputs that store the source or the target articles."""
        return [path for path in self.inputs if path.name.startswith(side)]

    def summarise(self, name: str, summary: Summary) -> None:
        """Store a summary among this step's results, and print it to the job's log."""
        write_json(self.output / "summaries" / f"{name}.json", summary.to_record())
        print(summary, file=sys.stderr)


def _tokenise(job: Job) -> None:
    """Store the articles of the shard that the output is named after, with their word counts."""
    from corpus_builder.articles.shards import Shard
    from corpus_builder.pairing.indexing import index_shard

    shard = Shard.from_record(json.loads(Path(WORK, "shards", job.output.name).read_bytes()))
    index_shard(shard, job.output, job.config.settings_of("tokenise"), job.cores)


def _find_candidates(job: Job) -> None:
    """Check the two sides, and find the best source of each target in one part of the calendar."""
    from corpus_builder.methods import article_pairer
    from corpus_builder.pairing import search
    from corpus_builder.pairing.collection import Collection

    settings = job.config.settings_of(f"find_candidates {job.method}")
    sources, targets = (Collection.open(job.indexes(side)) for side in SIDES)
    for summary in search.check_collections(sources, targets, settings):
        job.summarise(summary.stage, summary)
    periods = search.plan_periods(sources, targets, settings)
    part, parts = job.part
    periods = periods[len(periods) * (part - 1) // parts : len(periods) * part // parts]
    candidates = search.find_candidates(periods, article_pairer(job.method), settings, job.cores)
    write_pairs(job.output / _FOUND, candidates)


def _read_pairs(job: Job) -> None:
    """Read tables of pairs, or pair the two sides by id."""
    from corpus_builder.articles.paired import pair_by_id, stream_paired

    config, summary = job.config, Summary("pairs", "pairs")
    settings = config.settings_of("read_pairs")
    sides = Summary("source", "articles"), Summary("target", "articles")
    if config.pairs:
        pairs = stream_paired(config.pairs, summary, settings)
    else:
        pairs = pair_by_id(config.source, config.target, summary, settings, job.cores, sides)
    write_pairs(job.output / _FOUND, _complete(pairs, summary) if settings.complete_only else pairs)
    if not summary.kept:
        raise UserError(f"no pair is left\n{summary}", remedy="Leave out --complete-only.")
    for stage in [summary] if config.pairs else [*sides, summary]:
        job.summarise(stage.stage, stage)


def _complete(pairs: Iterable[Pair], summary: Summary) -> Iterator[Pair]:
    """Yield the pairs whose sentences are all complete, and count the others as dropped."""
    for pair in pairs:
        if pair.complete:
            yield pair
        else:
            summary.kept -= 1
            summary.dropped["a sentence does not end in 。？！"] += 1


def _gather_annotations(job: Job) -> None:
    """Check the annotations and the reference, and store each as one file of JSON Lines."""
    from corpus_builder.annotations import reading

    config, settings = job.config, job.config.settings_of("gather_annotations")
    annotations, summary = reading.load_annotations(config.annotations, settings)
    if reading.annotation_files(config.annotations):
        write_pairs(job.output / "annotations.jsonl", annotations)
        job.summarise("annotations", summary)
    if config.reference:
        reference, summary = reading.load_annotations(config.reference, settings)
        if reading.annotation_files(config.reference):
            write_pairs(job.output / "reference.jsonl", reference)
    job.summarise("measured_on", summary)

    standing = {decision.id for pair in annotations for decision in pair.decisions}
    ids_by_file = {
        str(file): [decision.id for decision in decisions if decision.id in standing]
        for file, decisions in folder.decisions_by_file(config).items()
    }
    (job.output / "decisions.json").write_text(json.dumps(ids_by_file))


def _label(job: Job) -> None:
    """Make one method's corpus from its candidates or from the given pairs, and score it.

    The cut-off, the links, the corrections and the scores are quick, so they share one process,
    which reads the pairs only once.
    """
    from corpus_builder.linking.labelling import stream_labels
    from corpus_builder.methods import sentence_linker

    method, settings = job.method, job.config.settings_of(f"label {job.method}")
    pairs = _given_pairs(job) if job.config.already_paired else _cut_off(job, settings)
    if method == "paper":
        from corpus_builder.linking.paper import align_sentences

        pairs = align_sentences(pairs)
        write_pairs(job.output / "paper/aligned.jsonl", pairs)
    summary = Summary("labels", "pairs")
    linker = sentence_linker(method, keep_links=method == "refined")
    corpus = list(stream_labels(pairs, summary, linker, settings, job.cores))
    job.summarise(f"{method}-labels", summary)
    for file in job.files("reference.jsonl"):
        _score(job, "agreement", read_pairs(file, _OWN_FILES), corpus)
    for file in job.files("annotations.jsonl"):
        annotations = read_pairs(file, _OWN_FILES)
        corpus = _correct(job, corpus, annotations)
        name = "agreement-annotations" if job.config.reference else "agreement"
        _score(job, name, annotations, corpus)
    if method == "refined" and corpus == pairs:  # The search has linked them all.
        _join([job.output / "refined/pairs.jsonl"], job.output / "refined/corpus.jsonl")
    else:
        write_pairs(job.output / method / "corpus.jsonl", corpus)


def _given_pairs(job: Job) -> list[Pair]:
    """Copy the pairs that were given, and their summary, to a method's results. Return them."""
    pairs_file = job.output / job.method / "pairs.jsonl"
    _join(job.files(_FOUND), pairs_file)
    _join(job.files("summaries/pairs.json"), job.output / f"summaries/{job.method}-pairs.json")
    return read_pairs(pairs_file, _OWN_FILES)


def _cut_off(job: Job, settings: Settings) -> list[Pair]:
    """Join the parts of a method's search, and write and return the pairs above its cut-off."""
    from corpus_builder.pairing import selection

    candidates_file = job.output / job.method / "candidates.jsonl"
    _join(job.files(_FOUND), candidates_file)
    target_count = read_json(job.files("summaries/target.json")[0])["kept"]
    pairs, summary, line = [], selection.new_summary(), b""

    def candidates() -> Iterator[Pair]:
        nonlocal line
        with candidates_file.open("rb") as lines:
            for line in lines:
                yield pair_from_record(orjson.loads(line))

    with candidates_file.with_name("pairs.jsonl").open("wb") as file:
        for pair in selection.select_pairs(candidates(), settings, summary, target_count):
            pairs.append(pair)
            file.write(line)  # Copying the line just read is quicker than encoding the pair again.
    job.summarise(f"{job.method}-pairs", summary)
    return pairs


def _correct(job: Job, corpus: list[Pair], annotations: list[Pair]) -> list[Pair]:
    """Return the corpus with the annotators' decisions applied, and all its text from the input."""
    from corpus_builder.annotations.corrections import apply_corrections
    from corpus_builder.pairing.collection import find_documents

    def articles(side: str, ids: Iterable[str]) -> dict[str, Document]:
        return find_documents(job.indexes(side), ids)  # Documents that came paired have no indexes.

    summary = Summary("corrections", "pairs")
    corrected = list(apply_corrections(corpus, annotations, summary, articles))
    job.summarise(f"{job.method}-corrections", summary)
    return corrected


def _score(job: Job, name: str, annotated: list[Pair], corpus: list[Pair]) -> None:
    """Write the agreement of a corpus's automatic links with the annotated pairs."""
    from corpus_builder.evaluation.systems import run_agreement

    settings = job.config.settings_of(f"label {job.method}")
    scores = run_agreement(annotated, corpus, job.method, settings)
    write_json(job.output / job.method / f"{name}.json", scores)


def _publish(job: Job) -> None:
    """Join the steps' results, add settings.json and the report, and publish them as a set."""
    from corpus_builder.pairing.selection import require_pairs
    from corpus_builder.report.page import write_report

    staged = Path(WORK, "steps", "results")
    shutil.rmtree(staged, ignore_errors=True)
    for name in folder.result_names(job.config.methods):
        if files := job.files(name):
            _join(files[:1], staged / name)  # Every search has the same summaries of the sides.
    write_json(staged / RECORD, json.loads(job.record))
    run = RunFolder.open(staged)
    require_pairs(*filter(None, (run.summary(f"{method}-pairs") for method in run.methods)))
    write_report(staged)

    files = job.files("decisions.json")
    folder.publish(job.config, staged, json.loads(files[0].read_bytes()) if files else {})
    Path(CORRECTIONS).unlink(missing_ok=True)
    for file in job.files("annotations.jsonl"):
        with atomic_path(Path(CORRECTIONS)) as scratch:
            shutil.copyfile(file, scratch)
    folder.remove_unused_work(job.config, job.inputs)


def _publish_simplifier(job: Job) -> None:
    folder.publish_simplifier(job.config, job.inputs[0])


def _join(parts: Sequence[Path], path: Path) -> None:
    """Write a file that holds the bytes of all the parts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(parts[0], path)
    with path.open("ab") as joined:
        for part in parts[1:]:
            joined.write(part.read_bytes())


STEPS = {
    "tokenise": _tokenise,
    "find-candidates": _find_candidates,
    "read-pairs": _read_pairs,
    "gather-annotations": _gather_annotations,
    "label": _label,
    "publish": _publish,
    "publish-simplifier": _publish_simplifier,
}
