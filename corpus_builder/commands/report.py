"""Figures on a run and on a corpus."""

from pathlib import Path

import click

from corpus_builder.commands.options import (
    INPUT,
    OUTPUT,
    OUTPUT_FILE,
    GuardedCommand,
    RunInput,
    force_option,
    setting_options,
)
from corpus_builder.errors import UserError, placed_at
from corpus_builder.settings import Settings


@click.command(cls=GuardedCommand)
@click.argument(
    "folder", metavar="DIR", type=RunInput(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="Where to write.  [default: DIR/report.html]"
)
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


@click.command(cls=GuardedCommand)
@click.argument("corpus", type=INPUT)
@click.option("-o", "--output", type=OUTPUT, help="A folder for the CSV, LaTeX and SVG files.")
@setting_options("brackets", "encoding")
@force_option
def stats(corpus: Path, output: Path | None, settings: Settings, force: bool) -> None:
    """Print the statistics of CORPUS, and write them as tables and figures for a paper.

    CORPUS is pairs in JSON Lines, or a folder with train.jsonl, validation.jsonl and test.jsonl,
    such as a release. The output holds no article text.

    \b
    Examples:
      corpus-builder stats results/refined/corpus.jsonl
      corpus-builder stats v1 -o paper/statistics
    """
    from corpus_builder.exports.splits import SPLITS
    from corpus_builder.files.pairs import stream_pairs
    from corpus_builder.report.statistics import Splits, corpus_statistics, write_statistics

    files = {name: path for name in SPLITS if (path := corpus / f"{name}.jsonl").is_file()}
    if corpus.is_dir() and not files:
        remedy = "Give a file such as results/paper/corpus.jsonl, or a release's folder."
        raise UserError("no train.jsonl, validation.jsonl or test.jsonl", corpus, remedy)
    splits: Splits = {
        name: stream_pairs(path, settings) for name, path in (files or {"all": corpus}).items()
    }
    with placed_at(corpus):
        if output:
            found = write_statistics(splits, output, force, ids=True)
        else:
            found = corpus_statistics(splits)
    click.echo(found)
    harder = f"stats: the simple side is the harder one in {len(found.harder_pairs):,} pairs"
    click.echo(f"{harder}; wrote {output}" if output else harder, err=True)
