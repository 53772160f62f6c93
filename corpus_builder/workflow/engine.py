"""Snakemake as `run` starts it: at the head of a process group, with the logger plugin `events`.

When its standard input ends, it kills its group, and so every job.
"""

import atexit
import gc
import os
import signal
import sys
import threading


def _die_with_parent() -> None:
    """The pipe's other end closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    # A shell makes its background jobs ignore the signal with which `run` stops Snakemake.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    gc.set_threshold(1_000_000)  # Collecting while Snakemake imports takes a fifth of its start-up.
    atexit.register(gc.freeze)  # Nor is a last collection of use.
    from snakemake.cli import args_to_api, parse_args
    from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

    from corpus_builder.workflow import logger_plugin

    registry = LoggerPluginRegistry()
    registry.register_plugin(f"{registry.module_prefix}events", logger_plugin)
    parser, arguments = parse_args(sys.argv[1:])
    if arguments.executor in (None, "local"):
        # The limit spares a cluster's scheduler, and Snakemake waits out its timespan to exit.
        arguments.max_jobs_per_timespan = None
        # Where pandas can be found, Snakemake imports it only to see if a parameter is a table.
        sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
    sys.exit(0 if args_to_api(arguments, parser) else 1)


if __name__ == "__main__":
    main()
