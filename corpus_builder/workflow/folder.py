"""Take the output folder: if nothing in it would be lost, and for one run at a time."""

import errno
import fcntl
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files import guard
from corpus_builder.files.atomic import write_text
from corpus_builder.files.run_folder import CORRECTIONS, RECORD, WORK
from corpus_builder.settings import Settings
from corpus_builder.workflow.config import INPUTS, WorkflowConfig
from corpus_builder.workflow.marker import Marker
from corpus_builder.workflow.plan import REPORT, SIMPLIFIER, Plan

_RESERVED = (RECORD, REPORT, SIMPLIFIER, "logs", "summaries", "paper", "refined")
_held: set[Path] = set()


def claim(config: WorkflowConfig) -> None:
    """Mark the folder as the workflow's, and make its copy of the input private."""
    out = config.out
    if out.is_file():
        raise UserError("the output folder is a file", out, "Choose another folder.")
    for path in _inputs(config):
        if out.resolve().is_relative_to(path.resolve()):
            raise UserError(f"the output folder is inside the input {path}", out, "Choose another.")
    marker = Marker.read(out)
    if marker is None:
        for path in filter(_is_occupied, (out / name for name in _RESERVED)):
            raise _not_ours(path)
        Marker([]).write(out)
    (out / WORK).mkdir(parents=True, exist_ok=True)
    with suppress(PermissionError):  # Some file systems have no permissions.
        (out / WORK).chmod(0o700)


def prepare(plan: Plan) -> Marker:
    """Hold the folder until this process ends, and refuse a run that would lose something."""
    config = plan.config
    claim(config)
    _lock(config.out)
    marker = Marker.read(config.out) or Marker([])
    check_replaceable(config, marker, [*plan.outputs(), *marker.files], "anything")
    if not config.force:
        _refuse_example_over_corpus(config, marker)
        _refuse_dropping_corrections(plan, marker)
    for name, manifest in plan.manifests().items():
        if not (config.out / name).exists():
            write_text(config.out / name, manifest)
    return marker


def check_replaceable(
    config: WorkflowConfig, marker: Marker, names: Iterable[str], replaces: guard.Replaces
) -> None:
    """Refuse to replace or delete these files of the folder, unless they are the workflow's."""
    for name in names:
        if (path := config.out / name).exists() and name not in marker.files:
            raise _not_ours(path)
        try:
            if name != SIMPLIFIER:
                guard.check_not_inputs([path], _inputs(config))
                guard.check_output(path, replaces)
        except UserError as error:
            problem = f"the workflow rewrites this file ({error.problem})"
            raise UserError(problem, path, "Move it out of the folder.") from None


def _not_ours(path: Path) -> UserError:
    problem = "the workflow did not make this, and would replace it or write into it"
    return UserError(problem, path, "Choose another output folder, or move this away.")


def _inputs(config: WorkflowConfig) -> list[Path]:
    given = [path for name in INPUTS for path in getattr(config, name)]
    return [*given, *config.setting_paths.values()]


def _is_occupied(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()


def _refuse_example_over_corpus(config: WorkflowConfig, marker: Marker) -> None:
    if config.is_example and marker.holds_real_corpus:
        raise UserError(
            "no input is given, so the example would replace the corpus in this folder",
            config.out,
            "Give the same input as before, choose another --out, or confirm with --force.",
        )


def _refuse_dropping_corrections(plan: Plan, marker: Marker) -> None:
    """Annotation files may be edited, moved or merged, but not left out."""
    given = [file.resolve() for file in plan.annotation_files["annotations"]]
    present = {*given, *(path.resolve() for path in plan.config.annotations if given)}
    absent = [name for name in marker.corrected_by or () if Path(name).resolve() not in present]
    if absent and not _has_earlier_corrections(plan):
        raise UserError(
            f"this run would drop the corrections from {absent[0]}",
            plan.config.out,
            "Give them with --annotations, or confirm with --force.",
        )


def _has_earlier_corrections(plan: Plan) -> bool:
    from corpus_builder.annotations.lookup import PairLookup
    from corpus_builder.annotations.reading import read_annotations

    if not (earlier := plan.config.out / CORRECTIONS).exists():
        return False
    settings = Settings(brackets=plan.config.settings.brackets)
    annotated = PairLookup(read_annotations(plan.config.annotations, settings))
    return all(map(annotated.find, read_annotations(earlier)))


def _lock(out: Path) -> None:
    """Unlike Snakemake's lock, a kill releases this one."""
    path = (out / WORK / "lock").resolve()
    if path in _held:
        return
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    for _ in range(20):  # A run that was just killed takes a moment to let go.
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.1)
        except OSError as error:
            if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            problem = "this file system cannot lock files, which keeps two runs apart"
            raise UserError(problem, out, "Put the output folder on another one.") from None
        else:
            _held.add(path)
            return
    raise UserError("another run is using this folder", out, "Wait for it, or choose another.")
