"""Start the workflow from anywhere, and stop all of it when this process is stopped.

Snakemake runs in a forked process at the head of its own group, so one signal reaches every job.
"""

import gc
import io
import logging
import multiprocessing
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stderr, suppress
from importlib.util import find_spec
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.run_folder import WORK
from corpus_builder.parallel import available_cores, when_parent_ends
from corpus_builder.workflow.config import WORKFLOW_FOLDER, WorkflowConfig
from corpus_builder.workflow.folder import claim
from corpus_builder.workflow.messages import Event, describe_failure, progress_bar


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
    _supervise(lambda: _run_snakemake(arguments, config.out, quietly=not extra_arguments))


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
        leader.join()
    except EOFError:
        error = UserError("Snakemake ended unexpectedly", remedy="Running again resumes.")
    except BaseException:
        signal_group(signal.SIGINT)  # Snakemake then cancels any cluster jobs.
        leader.join(timeout=60)
        raise
    finally:
        signal_group(signal.SIGKILL)
        leader.kill()  # In its first moment, it has no group of its own yet.
        signal.signal(signal.SIGTSTP, earlier_handler)
    if error:
        raise error


def _run_snakemake(arguments: list[str], out: Path, quietly: bool) -> UserError | None:
    """Run Snakemake at the head of a new process group, and return what went wrong, if anything.

    This changes the whole process, so only a forked one may call it.
    """
    os.setpgid(0, 0)
    when_parent_ends(lambda: os.killpg(0, signal.SIGKILL))
    # A shell makes its background jobs ignore the signal with which `run` stops Snakemake.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Reading the terminal would suspend this group.
    sys.stdout = sys.__stdout__  # Jobs inherit it, so it must be a real file.
    os.chdir(out)
    os.environ["XDG_CACHE_HOME"] = str(out / WORK / "cache")  # HOME may be read-only.
    events = _collect_events()
    output = io.StringIO()
    bar = progress_bar(events) if quietly and sys.stderr.isatty() else nullcontext()
    try:
        with bar, redirect_stderr(output if quietly else sys.stderr):
            _call_snakemake(arguments)
    except SystemExit as stop:
        if not stop.code:
            return None
    except KeyboardInterrupt:
        pass  # `run` has been stopped, and says so itself.
    return describe_failure(events, out, output.getvalue())


def _collect_events() -> list[Event]:
    """Return a list that grows by each of Snakemake's log records, whatever --quiet hides."""
    events: list[Event] = []

    def collect(record: logging.LogRecord) -> bool:
        events.append(vars(record).copy())
        return True

    logging.getLogger("snakemake.logging").addFilter(collect)
    return events


def _call_snakemake(words: list[str]) -> None:
    """Run a command line of Snakemake's, by default on all cores, and exit with its status."""
    gc.set_threshold(1_000_000)  # Collecting while Snakemake imports takes a fifth of its start-up.
    _skip_imports("numpy")
    import yte  # noqa: F401  # Snakemake reads profiles with it.

    if sys.modules["numpy"] is None:
        del sys.modules["numpy"]  # Executors may need it.
    from snakemake.cli import args_to_api, parse_args

    if not any(word.startswith(("--report", "--profile")) for word in words):
        _skip_imports("snakemake.report")
    parser, arguments = parse_args(words)
    if arguments.executor in (None, "local"):
        if not (arguments.cores or arguments.jobs):
            # With two to spare, short jobs start beside a long one instead of after it.
            arguments.cores = available_cores() + 2
            arguments.max_threads = arguments.max_threads or available_cores()
        # The limit spares a cluster's scheduler, and Snakemake waits out its timespan to exit.
        arguments.max_jobs_per_timespan = None
        if not (arguments.report or arguments.reporter):
            _skip_imports("pandas", "requests")  # No parameter is a table, and no file is remote.
    sys.exit(0 if args_to_api(arguments, parser) else 1)


def _skip_imports(*modules: str) -> None:
    """Make modules look absent. Snakemake imports them if it can, for a third of its start-up."""
    for module in modules:
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]
