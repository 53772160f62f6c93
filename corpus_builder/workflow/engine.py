"""Snakemake as `run` starts it: at the head of a process group, and with a logger plugin.

This module is also that plugin, which writes each event to a pipe as a line of JSON.
"""

import atexit
import gc
import json
import logging
import os
import signal
import sys
import threading
from dataclasses import dataclass, field

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

from corpus_builder.parallel import available_cores

_EVENT_FIELDS = ("event", "rule_name", "log", "stats", "done", "exception")


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    """The plugin's options, under the name that Snakemake looks for."""

    pipe: int = field(default=2, metadata={"help": "The file descriptor to write to."})


class LogHandler(LogHandlerBase):
    """The plugin's handler, under the name that Snakemake looks for."""

    settings: LogHandlerSettings
    writes_to_stream = writes_to_file = has_formatter = needs_rulegraph = False
    has_filter = True  # It adds none, so that --quiet hides no event.

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "event"):
            event = {name: value for name, value in vars(record).items() if name in _EVENT_FIELDS}
            with os.fdopen(self.settings.pipe, "w", closefd=False) as pipe:
                print(json.dumps(event | {"message": record.getMessage()}, default=str), file=pipe)


def _die_with_parent() -> None:
    """Kill this group, and so every job, when standard input closes: however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _skip_imports(*modules: str) -> None:
    """Make modules look absent. Snakemake imports them if it can, for a third of its start-up."""
    for module in modules:
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]


def main() -> None:
    """Run Snakemake with this process's arguments, by default on all of this machine's cores."""
    # A shell makes its background jobs ignore the signal with which `run` stops Snakemake.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    gc.set_threshold(1_000_000)  # Collecting while Snakemake imports takes a fifth of its start-up.
    atexit.register(gc.freeze)  # Skip the collection at exit too.
    _skip_imports("numpy")
    import yte  # noqa: F401  # Snakemake reads profiles with it.

    del sys.modules["numpy"]  # Executors may need it.
    from snakemake.cli import args_to_api, parse_args

    registry = LoggerPluginRegistry()
    registry.register_plugin(f"{registry.module_prefix}events", sys.modules[__name__])
    if not any(word.startswith(("--report", "--profile")) for word in sys.argv):
        _skip_imports("snakemake.report")
    parser, arguments = parse_args(sys.argv[1:])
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


if __name__ == "__main__":
    main()
