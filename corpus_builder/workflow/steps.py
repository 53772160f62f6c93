"""What each job of the workflow does.

Apart from the indexes, a step's output is a folder that is laid out like the run's results, and
the last step joins those folders. Every job is a process of its own, so each function imports
the slow modules that it needs.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from corpus_builder.articles.shards import Shard
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.jsonl import read_json, write_json, write_jsonl
from corpus_builder.files.pairs import read_pairs, stream_pairs, write_pairs
from corpus_builder.files.run_folder import CORRECTIONS, RECORD, WORK, RunFolder
from corpus_builder.linking.labelling import stream_labels
from corpus_builder.methods import article_pairer, sentence_linker
from corpus_builder.pairing import selection
from corpus_builder.records import SIDES, Document, Pair
from corpus_builder.settings import METHODS, Method, Settings
from corpus_builder.summary import Summary
from corpus_builder.workflow import folder
from corpus_builder.workflow.config import WorkflowConfig

_OWN_FILES = Settings(encoding="utf-8")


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
        print(summary, flush=True)


def tokenise(job: Job) -> None:
    """Store the articles of the shard that the output is named after, with their word counts."""
    from corpus_builder.pairing.collection import index_shard

    shard = Shard.from_record(json.loads(Path(WORK, "shards", job.output.name).read_bytes()))
    index_shard(shard, job.output, job.config.settings_of("tokenise"), job.cores)


def find_candidates(job: Job) -> None:
    """Check the two sides, and find the best source of each target in one part of the calendar."""
    from corpus_builder.pairing import collection, search

    settings = job.config.settings_of(f"find_candidates {job.method}")
    sources, targets = (collection.Collection.open(job.indexes(side)) for side in SIDES)
    for summary in search.check_collections(sources, targets, settings):
        job.summarise(summary.stage, summary)
    periods = search.plan_periods(sources, targets, settings)
    part, parts = job.part
    periods = periods[len(periods) * (part - 1) // parts : len(periods) * part // parts]
    pairer = partial(search.as_records, article_pairer(job.method))
    found = search.search_periods(periods, pairer, settings, job.cores)
    write_jsonl(job.output / job.method / "candidates.jsonl", found)


def read_given_pairs(job: Job) -> None:
    """Read tables of pairs, or pair the sides by id or line, and store each method's pairs."""
    from corpus_builder.articles import paired

    config, settings = job.config, job.config.settings_of("read_pairs")
    if config.pairs:
        pairs, summary = paired.load_pairs(config.pairs, settings)
    elif config.pair_by == "line":
        pairs, summary = paired.load_pairs_by_line(config.source, config.target, settings)
    else:
        sides = Summary("source", "articles"), Summary("target", "articles")
        pairs, summary = paired.load_pairs_by_id(
            config.source, config.target, settings, job.cores, sides
        )
        for side in sides:
            job.summarise(side.stage, side)
    if settings.complete_only and not all(pair.complete for pair in pairs):
        pairs = [pair for pair in pairs if pair.complete]
        summary.dropped["a sentence does not end in 。？！"] = summary.kept - len(pairs)
        summary.kept = len(pairs)
    if not pairs:
        raise UserError(f"no pair is left\n{summary}", remedy="Leave out --complete-only.")
    for method in METHODS:  # Choosing other methods then needs no new reading.
        write_pairs(job.output / method / "pairs.jsonl", pairs)
        job.summarise(f"{method}-pairs", summary)


def gather_annotations(job: Job) -> None:
    """Check the annotations and the reference, and store each as one file of JSON Lines."""
    from corpus_builder.annotations import reading

    config, settings = job.config, job.config.settings_of("gather_annotations")
    files = reading.read_files(config.annotations, settings)
    annotations, summary = reading.settle_files(files)
    if files:
        write_pairs(job.output / "annotations.jsonl", annotations)
        job.summarise("annotations", summary)
    if config.reference:
        reference, summary = reading.load_annotations(config.reference, settings)
        if reading.annotation_files(config.reference):
            write_pairs(job.output / "reference.jsonl", reference)
    job.summarise("measured_on", summary)

    standing = {decision.id for pair in annotations for decision in pair.decisions}
    ids_by_file = {
        str(file): [d.id for pair in pairs for d in pair.decisions if d.id in standing]
        for file, pairs in files.items()
        if pairs is not None
    }
    (job.output / "decisions.json").write_text(json.dumps(ids_by_file))


def label(job: Job) -> None:
    """Make one method's corpus from its candidates or from the given pairs, and score it.

    The cut-off, the links, the corrections and the scores are quick, so they share one process,
    which reads the pairs only once.
    """
    from corpus_builder.evaluation.quality import corpus_quality

    method, settings = job.method, job.config.settings_of(f"label {job.method}")
    given = job.files(f"{method}/pairs.jsonl")
    pairs = read_pairs(given[0], _OWN_FILES) if given else _cut_off(job, settings)
    if method == "paper":
        from corpus_builder.linking.paper import align_sentences

        pairs = align_sentences(pairs)
        write_pairs(job.output / "paper/aligned.jsonl", pairs)
    summary = Summary("labels", "pairs")
    linker = _link_the_rest if method == "refined" else sentence_linker(method)
    corpus = list(stream_labels(pairs, summary, linker, settings, job.cores))
    job.summarise(f"{method}-labels", summary)
    automatic, reference, annotations = corpus, [], []
    for file in job.files("reference.jsonl"):
        _score(job, "agreement", reference := read_pairs(file, _OWN_FILES), corpus)
    for file in job.files("annotations.jsonl"):
        write_pairs(job.output / method / "automatic.jsonl", automatic)
        corpus = _correct_and_score(job, corpus, annotations := read_pairs(file, _OWN_FILES))
    quality = corpus_quality(corpus, annotations + reference, settings, automatic)
    write_json(job.output / method / "quality.json", quality.to_record())
    write_pairs(job.output / method / "corpus.jsonl", corpus)


def publish(job: Job) -> None:
    """Join the steps' results, add settings.json and the report, and publish them as a set."""
    from corpus_builder.report.page import write_report

    staged = Path(WORK, "steps", "results")
    shutil.rmtree(staged, ignore_errors=True)
    for name in folder.result_names(job.config.methods):
        if files := job.files(name):
            # The candidates come in parts, each of which has the same summaries of the sides.
            _join(files if name.endswith("candidates.jsonl") else files[:1], staged / name)
    write_json(staged / RECORD, json.loads(job.record) | {"date": date.today().isoformat()})
    run = RunFolder.open(staged)
    summaries = [run.summary(f"{method}-pairs") for method in run.methods]
    selection.require_pairs(*filter(None, summaries))
    write_report(staged)

    files = job.files("decisions.json")
    folder.replace_results(job.config, staged, json.loads(files[0].read_bytes()) if files else {})
    Path(CORRECTIONS).unlink(missing_ok=True)
    if files := job.files("annotations.jsonl"):
        _join(files, Path(CORRECTIONS))
    folder.remove_unused_work(job.config, job.inputs)


def publish_simplifier(job: Job) -> None:
    """Copy the trained simplifier, which is the first input, into the output folder."""
    folder.replace_simplifier(job.config, job.inputs[0])


def _cut_off(job: Job, settings: Settings) -> list[Pair]:
    """Write and return those of a method's candidates that reach its cut-off."""
    parts = job.files(f"{job.method}/candidates.jsonl")
    candidates = (pair for part in parts for pair in stream_pairs(part, _OWN_FILES))
    target_count = read_json(job.files("summaries/target.json")[0])["kept"]
    pairs, summary = selection.select_pairs(candidates, settings, target_count)
    job.summarise(f"{job.method}-pairs", summary)
    write_pairs(job.output / job.method / "pairs.jsonl", pairs)
    return pairs


def _link_the_rest(pairs: Iterable[Pair], settings: Settings, cores: int | None) -> Iterator[Pair]:
    """Link the pairs that the refined search has not. If there are none, import no linker."""
    pairs = list(pairs)
    rest = [pair for pair in pairs if pair.alignment is None]
    linked = sentence_linker("refined")(rest, settings, cores) if rest else iter(rest)
    return (pair if pair.alignment else next(linked) for pair in pairs)


def _correct_and_score(job: Job, corpus: list[Pair], annotations: list[Pair]) -> list[Pair]:
    """Return the corpus with the annotators' decisions applied, and all its text from the input.

    Its agreement is written too. Outdated decisions count in that no more than in the corpus.
    """
    from corpus_builder.annotations.corrections import match_decisions
    from corpus_builder.pairing.collection import find_documents

    def articles(side: str, ids: Iterable[str]) -> dict[str, Document]:
        return find_documents(job.indexes(side), ids)  # Documents that came paired have no indexes.

    summary = Summary("corrections", "pairs")
    corrections = match_decisions(corpus, annotations, articles)
    corrected = list(corrections.corpus(summary))
    job.summarise(f"{job.method}-corrections", summary)
    name = "agreement-annotations" if job.config.reference else "agreement"
    _score(job, name, corrections.up_to_date(annotations), corrected)
    return corrected


def _score(job: Job, name: str, annotated: list[Pair], corpus: list[Pair]) -> None:
    """Write the agreement of a corpus's automatic links with the annotated pairs."""
    from corpus_builder.annotations.decisions import accepted
    from corpus_builder.evaluation.comparing import compare, system_labels

    settings = job.config.settings_of(f"label {job.method}")
    labels = system_labels(accepted(annotated), corpus, job.method, settings)
    scores = compare(annotated, {job.method: labels}).to_record()
    write_json(job.output / job.method / f"{name}.json", scores)


def _join(parts: Sequence[Path], path: Path) -> None:
    """Write a file that holds the bytes of all the parts."""
    with atomic_path(path) as scratch, scratch.open("wb") as joined:
        joined.writelines(map(Path.read_bytes, parts))
