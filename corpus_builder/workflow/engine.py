"""Snakemake as `run` starts it: in a forked process, which this module may change at will."""

import gc
import io
import logging
import os
import signal
import sys
from contextlib import nullcontext, redirect_stderr
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.run_folder import WORK
from corpus_builder.parallel import available_cores, when_parent_ends
from corpus_builder.workflow.messages import Event, describe_failure, progress_bar


def run_snakemake(arguments: list[str], out: Path, quietly: bool) -> UserError | None:
    """Run Snakemake at the head of a new process group, and return what went wrong, if anything."""
    os.setpgid(0, 0)
    when_parent_ends(lambda: os.killpg(0, signal.SIGKILL))
    # A shell makes its background jobs ignore the signal with which `run` stops Snakemake.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Reading the terminal would suspend this group.
    sys.stdout = sys.__stdout__  # Jobs inherit it, so it must be a real file.
    os.chdir(out)
    os.environ["XDG_CACHE_HOME"] = str(out / WORK / "cache")  # HOME may be read-only.
    events, output = _collect_events(), io.StringIO()
    bar = progress_bar(events) if quietly and sys.stderr.isatty() else nullcontext()
    try:
        with bar, redirect_stderr(output if quietly else sys.stderr):
            _run(arguments)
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


def _run(words: list[str]) -> None:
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
