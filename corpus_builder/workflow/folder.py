"""The output folder: who may use it, what a run may replace there, and how results arrive.

Jobs write only under the work folder. The last one publishes their results as a set, so a run
that fails or is killed leaves the earlier results as they were.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path

from corpus_builder.articles.shards import Shard
from corpus_builder.digests import checksum
from corpus_builder.errors import UserError
from corpus_builder.files import guard, legacy, run_folder
from corpus_builder.files.atomic import atomic_folder, write_text
from corpus_builder.files.jsonl import parse_record
from corpus_builder.files.run_folder import CONFIGS, MARKER, RECORD, WORK
from corpus_builder.records import SIDES, replaced_ids
from corpus_builder.settings import METHODS, Method
from corpus_builder.workflow.config import WorkflowConfig

REPORT = "report.html"
SIMPLIFIER = "simplifier"
PUBLISHED = f"{WORK}/published"
"""The only output that the last job declares. Snakemake deletes outputs before it runs a job."""

_RESERVED = (RECORD, REPORT, SIMPLIFIER, "logs", "summaries", *METHODS)


@dataclass(frozen=True)
class Marker:
    """The file by which the workflow knows its own folder, and what it has put there."""

    files: list[str] = field(default_factory=list)
    """The results that the workflow may replace or delete, relative to the folder."""
    holds_real_corpus: bool = False
    """False if the folder holds no corpus, or the example's."""
    decisions: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the decisions that have corrected the corpus, by the file that held them."""
    folder: str = ""
    """Where the folder lay when it got its results, by which inputs are found after a move."""

    @classmethod
    def read(cls, out: Path) -> "Marker":
        """Return a folder's marker, or an empty one if the workflow has never used the folder.

        Such a folder is refused if it has anything where results belong.
        """
        remedy = "Delete it and run again."
        try:
            stored = json.loads((out / MARKER).read_bytes())
        except FileNotFoundError:
            stored = legacy.marker_from_results(out, result_names(METHODS))
        except ValueError:
            raise UserError("is damaged", out / MARKER, remedy) from None
        if stored is None:
            for path in (out / name for name in _RESERVED):
                if path.is_file() or any(path.glob("*")):
                    raise _not_ours(path)
            return cls()
        return parse_record(legacy.upgrade_marker(stored, out), cls, out / MARKER, remedy)

    def write(self, out: Path) -> None:
        """Store the marker. Python's own JSON writer also takes names that are not UTF-8."""
        write_text(out / MARKER, json.dumps(asdict(self), indent=2))


def result_names(methods: Iterable[Method]) -> list[str]:
    """Return every file that a run of these methods may publish, with settings.json last."""
    names = [f"summaries/{name}.json" for name in (*SIDES, "annotations", "measured_on")]
    for method in methods:
        names += [f"{method}/{name}.jsonl" for name in ("candidates", "pairs", "corpus")]
        names += [f"{method}/automatic.jsonl", f"{method}/quality.json"]
        names += [f"{method}/agreement.json", f"{method}/agreement-annotations.json"]
        names += [f"summaries/{method}-{name}.json" for name in ("pairs", "labels", "corrections")]
        names += ["paper/aligned.jsonl"] if method == "paper" else []
    return [*names, REPORT, RECORD]


TARGETS = ("all", SIMPLIFIER, *result_names(METHODS))
"""What a user may ask Snakemake for by name."""


def claim(config: WorkflowConfig) -> Path:
    """Mark the folder as the workflow's, and return a file there that holds the configuration.

    Jobs read that file, also on a cluster.
    """
    out = config.out
    guard.check_output_folder(out, [], "nothing")
    for path in config.input_paths:
        if out.resolve().is_relative_to(path.resolve()):
            raise UserError(f"the output folder is inside the input {path}", out, "Choose another.")
    marker = Marker.read(out)
    if not (out / MARKER).exists():
        marker.write(out)
    (out / WORK).mkdir(parents=True, exist_ok=True)
    with suppress(PermissionError):  # Some file systems have no permissions.
        (out / WORK).chmod(0o700)  # It holds a copy of all the input.
    text = config.to_json()
    config_file = out / CONFIGS / f"{checksum(text)}.json"
    if not config_file.exists():
        write_text(config_file, text)
    config_file.touch()  # The newest is that of the last run that started.
    return config_file


def prepare(config: WorkflowConfig, shards: Mapping[str, Shard]) -> None:
    """Lock a claimed folder until this process ends, check the run, and store what jobs need.

    Each shard's list of files is stored, since it may be too long for a command line.
    """
    out = config.out
    _lock(out)
    marker = refuse_losses(config)
    if not all((out / name).exists() for name in marker.files if name != SIMPLIFIER):
        (out / PUBLISHED).unlink(missing_ok=True)  # A deleted result is published again.
    for name, shard in shards.items():
        if not (out / WORK / "shards" / name).exists():
            write_text(out / WORK / "shards" / name, json.dumps(vars(shard), default=str))


def refuse_losses(config: WorkflowConfig) -> Marker:
    """Refuse a run that would lose a file, a corpus or corrections. Return the folder's marker."""
    marker = Marker.read(config.out)
    check_replaceable(config, [*result_names(config.methods), *marker.files], "anything")
    if config.is_example and marker.holds_real_corpus and not config.force:
        problem = "the example would replace the corpus in this folder"
        remedy = "Give the same input as before, choose another --out, or confirm with --force."
        raise UserError(problem, config.out, remedy)
    if marker.decisions and not config.force:
        _refuse_dropping_corrections(config, marker)
    return marker


def check_replaceable(config: WorkflowConfig, names: list[str], replaces: guard.Replaces) -> None:
    """Refuse to replace the named files unless they are the workflow's."""
    ours = Marker.read(config.out).files
    existing = {name: config.out / name for name in names if (config.out / name).exists()}
    for name, path in existing.items():
        if name not in ours:
            raise _not_ours(path)
    try:
        guard.check_not_inputs(existing.values(), config.input_paths)
        for path in filter(Path.is_file, existing.values()):
            guard.check_output(path, replaces)
    except UserError as error:
        problem = f"the workflow rewrites this file ({error.problem})"
        raise UserError(problem, error.place, "Move it out of the folder.") from None


def replace_results(config: WorkflowConfig, staged: Path, decisions: dict[str, list[str]]) -> None:
    """Replace the folder's results with the files of `staged`, which `decisions` have corrected.

    All earlier results go before a new one arrives, so two runs never mix. settings.json shows
    that a set is whole, so it goes first and arrives last.
    """
    out = config.out
    marker = Marker.read(out)
    earlier = [name for name in reversed(result_names(METHODS)) if name in marker.files]
    coming = [name for name in result_names(config.methods) if (staged / name).exists()]
    check_replaceable(config, [*earlier, *coming], "results")
    kept = [name for name in marker.files if name == SIMPLIFIER]
    files = sorted({*kept, *earlier, *coming})
    marker = Marker(files, not config.is_example, decisions, str(out))
    marker.write(out)
    for name in earlier:
        (out / name).unlink(missing_ok=True)
    for name in coming:
        (out / name).parent.mkdir(exist_ok=True)
        shutil.move(staged / name, out / name)
    replace(marker, files=sorted([*kept, *coming])).write(out)
    for method in METHODS:
        with suppress(OSError):  # The folder is missing, or not empty.
            (out / method).rmdir()


def replace_simplifier(config: WorkflowConfig, trained: Path) -> None:
    """Copy a trained simplifier into the output folder, in place of the workflow's earlier one."""
    check_replaceable(config, [SIMPLIFIER], "anything")
    marker = Marker.read(config.out)
    replace(marker, files=sorted({*marker.files, SIMPLIFIER})).write(config.out)
    names = [file.name for file in trained.glob("[!.]*")]
    with atomic_folder(config.out / SIMPLIFIER, names, "anything", config.input_paths) as scratch:
        for name in names:
            shutil.copyfile(trained / name, scratch / name)


def remove_unused_work(config: WorkflowConfig, used: Iterable[Path]) -> None:
    """Delete the intermediate files of earlier inputs, and whatever killed runs have left.

    The candidates of a method that this run leaves out stay, since they take long to find.
    """
    work, names = config.out / WORK, {path.name for path in used}
    patterns = ["index/*", "shards/*", "steps/*"]
    patterns += [f"candidates/{method}/*" for method in config.methods]
    for pattern in *patterns, *legacy.OBSOLETE_WORK:
        for path in [path for path in work.glob(pattern) if path.name not in names]:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
                (config.out / "logs" / f"tokenise-{path.name}.log").unlink(missing_ok=True)


def _not_ours(path: Path) -> UserError:
    problem = "the workflow did not make this, and would replace it or write into it"
    return UserError(problem, path, "Choose another output folder, or move this away.")


def _refuse_dropping_corrections(config: WorkflowConfig, marker: Marker) -> None:
    """Refuse a run that leaves out an annotation file, unless its decisions are in other files.

    Files may be edited, moved or merged, so a decision counts as kept if its file is still given,
    if another file holds it, or if a given decision replaces it.
    """
    from corpus_builder.annotations.reading import annotation_files, read_files

    files = annotation_files(config.annotations)
    given = {path.resolve() for path in [*files, *config.annotations] if files}
    made_in = run_folder.place_of_last_run(config.out)
    places = {name: run_folder.relocated(name, made_in, config.out) for name in marker.decisions}
    absent = [name for name, place in places.items() if Path(place).resolve() not in given]
    if not absent:
        return
    held = read_files(config.annotations, config.settings_of("gather_annotations")).values()
    decisions = [d for pairs in held for pair in pairs or () for d in pair.decisions]
    kept = {decision.id for decision in decisions} | replaced_ids(decisions)
    for name in absent:
        if not kept.issuperset(marker.decisions[name]):
            remedy = "Give them with --annotations, or confirm with --force."
            problem = f"this run would drop the corrections from {places[name]}"
            raise UserError(problem, config.out, remedy)


@cache  # A second lock would wait for this process's own.
def _lock(out: Path) -> None:
    """Keep other runs out until this process ends. Unlike Snakemake's lock, a kill releases it."""
    import fcntl  # Windows lacks it, and must get as far as being told to use WSL.

    descriptor = os.open(out / WORK / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    for _ in range(20):  # A run that was just killed takes a moment to let go.
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.1)
        except OSError:
            problem = "this file system cannot lock files, which keeps two runs apart"
            raise UserError(problem, out, "Put the output folder on another one.") from None
    raise UserError("another run is using this folder", out, "Wait for it, or choose another.")
