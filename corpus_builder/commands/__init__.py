"""The `corpus-builder` command, whose subcommands only read, call the library and write.

A subcommand's module is imported only when that subcommand is used, so `--help` starts at once.
"""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from corpus_builder import __version__
from corpus_builder.errors import UserError

# The sections of `--help`, with each command's module in this package and its summary.
SECTIONS = {
    "Build a corpus": {
        "example": ("workflow", "Copy the example articles into a folder, to try things on."),
        "run": ("workflow", "Build a corpus and its report, or repeat the last run."),
        "show": ("exports", "Print pairs with their links and edits, or search them."),
        "stats": ("report", "Print a corpus's statistics, or write them for a paper."),
        "report": ("report", "Write a run's report again."),
    },
    "Check it": {
        "review": ("review", "Make a page for checking pairs in a browser."),
        "sample": ("annotation", "Write unchecked pairs as an annotation sheet."),
        "evaluate": ("evaluation", "Say how good a corpus or a method is."),
        "train": ("training", "Refit the refined method on annotations and known pairs."),
    },
    "Publish and use it": {
        "release": ("exports", "Write a data set with splits, a data card and checksums."),
        "export": ("exports", "Write a corpus or a sheet in another format."),
        "restore": ("exports", "Give a release without text its text back."),
        "import-jados": ("exports", "Restore JADOS's labelled pairs from your own discs."),
        "sari": ("sari", "Score simplification systems beside baselines."),
        "simplifier": ("simplifier", "Train and use a simplifier with difficulty control."),
    },
    "Run the paper's stages one by one": {
        "load": ("stages", "Read dumps or article tables into cleaned JSON Lines."),
        "align-articles": ("stages", "Pair each simple article with its source."),
        "select-pairs": ("stages", "Apply another cut-off to align-articles' candidates."),
        "align-sentences": ("stages", "Find each sentence's best match, both ways, with CATS."),
        "label-ops": ("stages", "Link sentences and label their operations."),
    },
}
COMMANDS = {name: module for section in SECTIONS.values() for name, (module, _) in section.items()}
COMMANDS["job"] = "jobs"  # Only the workflow calls it, so `--help` leaves it out.


class _Refusal(click.ClickException):
    """An error that click prints without a traceback."""

    exit_code = 2


class _Main(click.Group):
    """The group that imports each command on demand, and turns errors into messages."""

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[name]}")
        command: click.Command = getattr(module, name.replace("-", "_"))
        return command

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:15}", line) for name, (_, line) in commands.items()])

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


@click.group(
    cls=_Main,
    commands=dict.fromkeys(COMMANDS),  # click completes and suggests these names.
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="corpus-builder")
def main() -> None:
    """Build a document-level simplification corpus from hard and simple Japanese texts.

    `run` builds it in a folder, results/ by default, which the other commands then take.

    \b
    Examples:
      corpus-builder run --source hard/ --target simple/
      corpus-builder review results
      corpus-builder run --annotations checked.jsonl
      corpus-builder release results -o v1
    """


def start() -> None:
    """Run `main` as a process of its own."""
    # The work is spread over processes; a BLAS thread pool in each would only compete with them.
    # Snakemake has set the variable to the job's threads, so a default would not do.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Tidy up, then stop.
    gc.set_threshold(500_000)  # Records hold no cycles, so frequent collection only costs time.
    atexit.register(gc.freeze)  # For the same reason, skip the collection at exit.
    main(prog_name="corpus-builder")
