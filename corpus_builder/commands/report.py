"""The commands that describe a run and a corpus."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import placed_at
from corpus_builder.evaluation.agreement import count_pairs
from corpus_builder.files.pairs import stream_pairs, stream_splits
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.report import statistics
from corpus_builder.report.page import write_report
from corpus_builder.settings import Settings

_STATISTICS_FOLDER = shared.Output("results", holds=statistics.STATISTICS_FILES)


@click.command(cls=shared.GuardedCommand)
@click.argument("folder", metavar="DIR", type=shared.INPUT_FOLDER)
@click.option(
    "-o", "--output", type=shared.OUTPUT_FILE, help="Where to write.  [default: DIR/report.html]"
)
@shared.force_option
def report(folder: Path, output: Path | None, force: bool) -> None:
    """Describe the workflow's results in DIR on one page.

    The page holds no article text, so it can be shared. It replaces an earlier report, and
    any other file only with --force.

    \b
    Examples:
      corpus-builder report results
      corpus-builder report results -o for-my-supervisor.html
    """
    click.echo(f"report: wrote {write_report(folder, output, force)}", err=True)
    shared.show_next("see more statistics", "stats", folder)


@click.command(cls=shared.GuardedCommand)
@click.argument("paths", metavar="CORPUS...", type=shared.INPUT, nargs=-1, required=True)
@shared.which_corpus_option
@click.option("-o", "--output", type=_STATISTICS_FOLDER, help="A folder for CSV, LaTeX and SVG.")
@shared.setting_options("brackets", "encoding")
@shared.force_option
def stats(
    paths: Sequence[Path], method: str | None, output: Path | None, settings: Settings, force: bool
) -> None:
    """Print the statistics of a corpus, or compare several, and write tables and figures.

    CORPUS is a run's folder, a release, or pairs in JSON Lines. A single release is described
    split by split. The output holds no article text.

    \b
    Examples:
      corpus-builder stats results
      corpus-builder stats v1 -o paper/statistics
      corpus-builder stats v1 v2 matcha.jsonl
    """
    compare, parts = len(paths) > 1, {}
    parent = os.path.commonpath([path.absolute().parent for path in paths])
    for path in paths:
        corpus = shared.open_corpus(path, method if RunFolder.is_at(path) or not compare else None)
        parts[os.path.relpath(path, parent)] = stream_pairs(corpus.path, settings)
    parts = parts if compare else stream_splits(corpus.path, settings)
    with placed_at(corpus.path):
        if output:
            counted = statistics.write_statistics(parts, output, force, ids=True, compare=compare)
        else:
            counted = statistics.corpus_statistics(parts, compare)
    click.echo(counted)
    harder = f"stats: the simple side is the harder one in {count_pairs(len(counted.harder_pairs))}"
    click.echo(f"{harder}; wrote {output}" if output else harder, err=True)
    if corpus.run:
        version = shared.unused_path("v{}")
        shared.show_next("publish it", "release", *corpus.arguments, "-o", version)
    else:
        shared.show_next("read some pairs", "show", corpus.path)
