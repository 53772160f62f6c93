"""The `corpus-builder` command. Commands only read, call the library and write.

Each imports what it needs when it runs, so that `--help` and short jobs start at once.
"""

import atexit
import gc
import os
import signal
import sys
from typing import Any

import click

from corpus_builder import __version__
from corpus_builder.commands import (
    annotation,
    evaluation,
    exports,
    jobs,
    report,
    review,
    simplifier,
    stages,
    training,
    workflow,
)
from corpus_builder.commands.paths import guard_paths
from corpus_builder.errors import UserError


class _Refusal(click.ClickException):
    exit_code = 2


class _Main(click.Group):
    """The one place where errors become messages."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except UserError as error:
            raise _Refusal(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            problem = error.strerror or str(error)
            remedy = "Check the path, its permissions and the free disk space."
            raise _Refusal(str(UserError(problem, error.filename or "", remedy))) from None

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="corpus-builder")
def main() -> None:
    """Build a document-level simplification corpus from hard and simple Japanese texts.

    \b
    Examples:
      corpus-builder run --out demo
      corpus-builder run --source mainichi/ --target maisho/ --out results
    """


def start() -> None:
    """Run `main` as a process of its own."""
    # The work is spread over processes; a BLAS thread pool in each would only compete with them.
    # Snakemake has set the variable to the job's threads, so a default would not do.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Tidy up, then stop.
    gc.set_threshold(50_000)  # Records hold no cycles, so frequent collection only costs time.
    atexit.register(gc.freeze)  # Nor is a last collection of use.
    main(prog_name="corpus-builder")


_IN_ORDER_OF_USE = workflow, stages, annotation, review, evaluation, training, report, exports
for _module in *_IN_ORDER_OF_USE, simplifier, jobs:
    for _command in _module.COMMANDS:
        main.add_command(_command)
guard_paths(main)
