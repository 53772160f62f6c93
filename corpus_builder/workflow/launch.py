"""Start the workflow from anywhere, and stop all of it when this process is stopped."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from corpus_builder.errors import UserError
from corpus_builder.files.run_folder import WORK
from corpus_builder.workflow.config import WORKFLOW_FOLDER, WorkflowConfig
from corpus_builder.workflow.folder import claim
from corpus_builder.workflow.messages import Event, describe_failure, with_progress_bar


def run_workflow(
    config: WorkflowConfig,
    cores: int | None = None,
    profile: str | None = None,
    snakemake_arguments: Sequence[str] = (),
) -> None:
    """Run Snakemake, and show its own output only if it is given arguments."""
    if sys.platform == "win32":
        remedy = "Run it inside WSL, or use the stage commands, such as align-articles."
        raise UserError("on Windows, `run` needs WSL", remedy=remedy)
    arguments = ["--snakefile", str(WORKFLOW_FOLDER / "Snakefile")]
    arguments += ["--workflow-profile", str(WORKFLOW_FOLDER / "profiles" / "default")]
    if profile:
        arguments.append(f"--profile={_find_profile(profile)}")
    if cores:
        arguments.append(f"--cores={cores}")
    arguments = ["--configfile", str(claim(config)), *arguments, *snakemake_arguments]

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        captured = None if snakemake_arguments else output
        with _engine(arguments, config.out, captured) as (snakemake, events):
            if captured and sys.stderr.isatty():
                events = with_progress_bar(events)
            reported = list(events)
        if snakemake.returncode:
            output.seek(0)
            raise describe_failure(reported, config.out, output.read())


def _find_profile(profile: str) -> Path:
    """Return a profile given as a path, a name in Snakemake's config folders or a shipped name."""
    from platformdirs import site_config_path, user_config_path

    homes = user_config_path("snakemake"), site_config_path("snakemake")
    for parent in Path.cwd(), *homes, WORKFLOW_FOLDER / "profiles":
        path = parent / Path(profile).expanduser()
        files = [path] if path.is_file() and path.suffix == ".yaml" else list(path.glob("*.yaml"))
        for file in files:
            _require_executor(file)
        if files:
            return path
    remedy = f'Give "slurm", a profile\'s folder, or the name of one in {homes[0]}.'
    raise UserError("no such profile", profile, remedy)


def _require_executor(profile: Path) -> None:
    """Refuse a profile whose executor is not installed, which Snakemake calls an invalid choice."""
    for name in re.findall(r"(?m)^executor:\W*([\w-]+)", profile.read_text("utf-8", "replace")):
        plugin = f"snakemake-executor-plugin-{name}"
        if name not in ("local", "dryrun", "touch") and not find_spec(plugin.replace("-", "_")):
            remedy = f"Install it with: pip install {plugin}"
            raise UserError(f"the {name} executor is not installed", profile, remedy)


@contextmanager
def _engine(
    arguments: Sequence[str], out: Path, output: IO[str] | None
) -> Iterator[tuple[subprocess.Popen[bytes], Iterator[Event]]]:
    """Yield Snakemake's process and its events. Its process group does not outlive the block."""
    reading_end, writing_end = os.pipe()
    logger = "--logger=events", f"--logger-events-pipe={writing_end}"
    snakemake = subprocess.Popen(
        [sys.executable, "-P", "-m", "corpus_builder.workflow.engine", *logger, *arguments],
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
            _signal_group(snakemake, signal.SIGINT)  # Snakemake then cancels any cluster jobs.
            with suppress(subprocess.TimeoutExpired):
                snakemake.wait(timeout=60)
            raise
        finally:
            _signal_group(snakemake, signal.SIGKILL)


@contextmanager
def _suspended_together(snakemake: subprocess.Popen[bytes]) -> Iterator[None]:
    """Pass Ctrl-Z on to Snakemake and its jobs, since the terminal sends it only here."""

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
