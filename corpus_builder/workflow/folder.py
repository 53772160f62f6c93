"""Care of the output folder: one run at a time, and nothing stale left in it."""

import fcntl
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.settings import METHODS
from corpus_builder.workflow.outcome import refusals
from corpus_builder.workflow.plan import WORK, Plan

_held: set[Path] = set()


def lock(out: Path) -> None:
    """Hold the folder until this process ends. Unlike Snakemake's lock, a kill releases it."""
    path = (out / WORK / "lock").resolve()
    if path in _held:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    for _ in range(20):  # A run that was just killed takes a moment to let go.
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _held.add(path)
            return
        time.sleep(0.1)
    raise UserError("another run is using this folder", out, "Wait for it, or choose another.")


def remove_failures(out: Path) -> None:
    """Clear away the messages of jobs that failed, and what killed jobs were writing."""
    for log in refusals(out):
        log.unlink()
    for folder in ("summaries", *METHODS, WORK, f"{WORK}/*", "."):
        for partial in out.glob(f"{folder}/.partial-*"):
            shutil.rmtree(partial, ignore_errors=True)


def remove_outdated_files(plan: Plan) -> None:
    """Clear away what earlier inputs or settings made and these do not."""
    config = plan.config
    current = {*plan.all_indexes(), *(path for m in METHODS for path in plan.candidates(m))}
    outdated = [
        path
        for folder in ("index", "candidates")
        for path in (config.out / WORK / folder).glob("[!.]*")
        if path.relative_to(config.out).as_posix() not in current
    ]
    if not config.measured_on:
        outdated += [config.out / method / "agreement.json" for method in config.methods]
    for path in outdated:
        path.unlink(missing_ok=True)
