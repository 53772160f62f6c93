"""Start the workflow from anywhere, and stop all of it when this process is stopped."""

import multiprocessing
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.workflow.config import WORKFLOW_FOLDER, WorkflowConfig
from corpus_builder.workflow.engine import run_snakemake
from corpus_builder.workflow.folder import claim


def run_workflow(
    config: WorkflowConfig, cores: int | None, profile: str | None, extra_arguments: Sequence[str]
) -> None:
    """Run Snakemake, and show its own output only if it is given extra arguments."""
    if sys.platform == "win32":
        remedy = "Run it inside WSL, or use the stage commands, such as align-articles."
        raise UserError("on Windows, `run` needs WSL", remedy=remedy)
    arguments = ["--snakefile", str(WORKFLOW_FOLDER / "Snakefile")]
    arguments += ["--workflow-profile", str(WORKFLOW_FOLDER / "profiles" / "default")]
    if profile:
        arguments.append(f"--profile={_find_profile(profile)}")
    if cores:
        arguments.append(f"--cores={cores}")
    arguments = ["--configfile", str(claim(config)), *arguments, *extra_arguments]
    _supervise(lambda: run_snakemake(arguments, config.out, quietly=not extra_arguments))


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


def _supervise(work: Callable[[], UserError | None]) -> None:
    """Call `work` in a process group that does not outlive this call, and raise what it returns."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    leader = multiprocessing.get_context("fork").Process(target=lambda: sender.send(work()))
    leader.start()
    sender.close()

    def signal_group(number: signal.Signals) -> None:
        assert leader.pid
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for zombies.
            os.killpg(leader.pid, number)

    def suspend(*_: object) -> None:
        """Pass Ctrl-Z on to Snakemake and its jobs, since the terminal sends it only here."""
        signal_group(signal.SIGSTOP)
        signal.raise_signal(signal.SIGSTOP)
        signal_group(signal.SIGCONT)

    earlier_handler = signal.signal(signal.SIGTSTP, suspend)
    try:
        error = receiver.recv()
    except EOFError:
        error = UserError("Snakemake ended unexpectedly", remedy="Running again resumes.")
    except BaseException:
        signal_group(signal.SIGINT)  # Snakemake then cancels any cluster jobs.
        raise
    finally:
        leader.join(timeout=60)
        signal_group(signal.SIGKILL)
        leader.kill()  # In its first moment, it has no group of its own yet.
        signal.signal(signal.SIGTSTP, earlier_handler)
    if error:
        raise error
