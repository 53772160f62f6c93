"""Snakemake as `run` starts it: it leads a process group, and reports through a logger plugin.

`python -m corpus_builder.workflow.engine EVENTS ARGUMENTS...` writes one JSON object per event to
the file descriptor EVENTS. When its standard input ends, it kills its group, and so every job.
"""

import atexit
import gc
import json
import logging
import os
import signal
import sys
import threading

gc.set_threshold(1_000_000)  # Collecting while Snakemake imports takes a fifth of its start-up.

from snakemake_interface_logger_plugins.base import LogHandlerBase  # noqa: E402
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry  # noqa: E402

_FIELDS = ("event", "rule_name", "log", "stats", "done", "total", "exception")


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = has_formatter = needs_rulegraph = False
    has_filter = True  # Its own is none, so that --quiet hides no event.

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "event"):
            event = {name: getattr(record, name) for name in _FIELDS if hasattr(record, name)}
            line = json.dumps(event | {"message": record.getMessage()}, default=str)
            with open(int(sys.argv[1]), "w", encoding="ascii", closefd=False) as events:
                print(line, file=events)


def _die_with_parent() -> None:
    """The pipe's other end closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    atexit.register(gc.freeze)  # A last collection is of no use.
    from snakemake.cli import args_to_api, parse_args

    registry = LoggerPluginRegistry()
    registry.register_plugin(f"{registry.module_prefix}events", sys.modules[__name__])
    parser, arguments = parse_args(["--logger=events", *sys.argv[2:]])
    if arguments.executor in (None, "local"):
        # The limit spares a cluster's scheduler, and Snakemake waits out its timespan to exit.
        arguments.max_jobs_per_timespan = None
        # Where pandas can be found, Snakemake imports it only to see if a parameter is a table.
        sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
    sys.exit(0 if args_to_api(arguments, parser) else 1)


if __name__ == "__main__":
    main()
