"""Start the workflow from anywhere, and stop all of it when this process is stopped."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import write_text
from corpus_builder.files.run_folder import WORK
from corpus_builder.parallel import available_cores
from corpus_builder.workflow import engine
from corpus_builder.workflow.config import WORKFLOW_FOLDER, WorkflowConfig
from corpus_builder.workflow.events import Event, failure, with_progress_bar
from corpus_builder.workflow.folder import claim
from corpus_builder.workflow.provenance import digest


def run_workflow(
    config: WorkflowConfig,
    cores: int | None = None,
    profile: str | None = None,
    snakemake_arguments: Sequence[str] = (),
) -> None:
    """Run Snakemake. Its own output is shown only when it is given arguments."""
    arguments = ["--snakefile", str(WORKFLOW_FOLDER / "Snakefile")]
    arguments += ["--workflow-profile", str(WORKFLOW_FOLDER / "profiles" / "default")]
    if profile:
        arguments.append(f"--profile={_profile_folder(profile)}")
    if cores or not profile:
        # With two to spare, short jobs start beside a long one instead of after it.
        arguments.append(f"--cores={cores or available_cores() + 2}")
    claim(config)
    arguments = ["--configfile", str(_config_file(config)), *arguments, *snakemake_arguments]

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        shown = None if snakemake_arguments else output
        with _engine(arguments, config.out, shown) as (snakemake, events):
            if shown and sys.stderr.isatty():
                events = with_progress_bar(events)
            reported = list(events)
        if snakemake.returncode:
            output.seek(0)
            raise failure(reported, config.out, output.read())


def _config_file(config: WorkflowConfig) -> Path:
    """It lies inside the output folder because cluster jobs read it too."""
    text = json.dumps(config.to_mapping())
    write_text(path := config.out / WORK / "config" / f"{digest(text)}.json", text)
    return path


def _profile_folder(profile: str) -> Path:
    """A path, a name in Snakemake's own config folders, or the name of a shipped profile."""
    from platformdirs import site_config_path, user_config_path

    homes = user_config_path("snakemake"), site_config_path("snakemake")
    for parent in Path.cwd(), *homes, WORKFLOW_FOLDER / "profiles":
        path = parent / Path(profile).expanduser()
        if (path.is_file() and path.suffix == ".yaml") or any(path.glob("*.yaml")):
            return path
    remedy = f'Give "slurm", a profile\'s folder, or the name of one in {homes[0]}.'
    raise UserError("no such profile", profile, remedy)


@contextmanager
def _engine(
    arguments: Sequence[str], out: Path, output: IO[str] | None
) -> Iterator[tuple[subprocess.Popen[bytes], Iterator[Event]]]:
    """Snakemake in a process group of its own, which does not outlive the block."""
    reading_end, writing_end = os.pipe()
    logger = "--logger=events", f"--logger-events-pipe={writing_end}"
    snakemake = subprocess.Popen(
        [sys.executable, "-P", "-m", engine.__name__, *logger, *arguments],
        cwd=out,
        env=os.environ | {"XDG_CACHE_HOME": str(out / WORK / "cache")},  # HOME may be read-only.
        stdin=subprocess.PIPE,
        stderr=output,
        pass_fds=[writing_end],
        process_group=0,
    )
    os.close(writing_end)
    with snakemake, os.fdopen(reading_end) as lines, _suspended_together(snakemake):
        try:
            yield snakemake, (json.loads(line) for line in lines if line.endswith("\n"))
            snakemake.wait()
        except BaseException:
            _signal_group(snakemake, signal.SIGINT)  # It then cancels any jobs on a cluster.
            with suppress(subprocess.TimeoutExpired):
                snakemake.wait(timeout=60)
            raise
        finally:
            _signal_group(snakemake, signal.SIGKILL)


@contextmanager
def _suspended_together(snakemake: subprocess.Popen[bytes]) -> Iterator[None]:
    """The terminal's Ctrl-Z reaches only this process."""

    def suspend(*_: object) -> None:
        _signal_group(snakemake, signal.SIGSTOP)
        signal.raise_signal(signal.SIGSTOP)
        _signal_group(snakemake, signal.SIGCONT)

    earlier = signal.signal(signal.SIGTSTP, suspend)
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, earlier)


def _signal_group(leader: subprocess.Popen[bytes], number: signal.Signals) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for zombies.
        os.killpg(leader.pid, number)
