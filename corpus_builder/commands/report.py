"""Figures on a run."""

from pathlib import Path

import click

from corpus_builder.commands.options import (
    PATH,
    force_option,
)


@click.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("-o", "--output", type=PATH, help="Where to write.  [default: DIR/report.html]")
@force_option
def report(folder: Path, output: Path | None, force: bool) -> None:
    """Describe the workflow's results in DIR on one page.

    The page holds no article text, so it can be shared. It replaces an earlier report, and
    any other file only with --force.

    \b
    Examples:
      corpus-builder report results
      corpus-builder report results -o for-my-supervisor.html
    """
    from corpus_builder.report.page import write_report

    click.echo(f"report: wrote {write_report(folder, output, force)}", err=True)


COMMANDS: list[click.Command] = [report]
