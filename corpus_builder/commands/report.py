"""The commands that describe a run and a corpus."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError, placed_at
from corpus_builder.evaluation.agreement import count_pairs
from corpus_builder.files.guard import MANIFEST
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.report import statistics
from corpus_builder.report.page import write_report
from corpus_builder.settings import Settings

_RUN_FOLDER = shared.RunInput(exists=True, file_okay=False, path_type=Path)
_STATISTICS_FOLDER = shared.Output("results", holds=statistics.STATISTICS_FILES)


@click.command(cls=shared.GuardedCommand)
@click.argument("folder", metavar="DIR", type=_RUN_FOLDER)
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


@click.command(cls=shared.GuardedCommand)
@click.argument("corpus", type=shared.INPUT)
@click.option("-o", "--output", type=_STATISTICS_FOLDER, help="A folder for CSV, LaTeX and SVG.")
@shared.setting_options("brackets", "encoding")
@shared.force_option
def stats(corpus: Path, output: Path | None, settings: Settings, force: bool) -> None:
    """Print the statistics of CORPUS, and write them as tables and figures for a paper.

    CORPUS is pairs in JSON Lines, or a folder with train.jsonl, validation.jsonl and test.jsonl,
    such as a release. The output holds no article text.

    \b
    Examples:
      corpus-builder stats results/refined/corpus.jsonl
      corpus-builder stats v1 -o paper/statistics
    """
    splits = _read_splits(corpus, settings)
    with placed_at(corpus):
        if output:
            counted = statistics.write_statistics(splits, output, force, ids=True)
        else:
            counted = statistics.corpus_statistics(splits)
    click.echo(counted)
    harder = f"stats: the simple side is the harder one in {count_pairs(len(counted.harder_pairs))}"
    click.echo(f"{harder}; wrote {output}" if output else harder, err=True)


def _read_splits(corpus: Path, settings: Settings) -> statistics.PairsBySplit:
    """Stream the splits of a folder, or a file of pairs as one split."""
    # `report` starts sooner without the exports.
    from corpus_builder.exports.manifest import SPLIT_FILES

    if not corpus.is_dir():
        return {"all": stream_pairs(corpus, settings)}
    match (corpus / MANIFEST).is_file() and read_json(corpus / MANIFEST):
        case {"with_text": False}:
            remedy = "Its statistics are in README.md and statistics/. To count them again, first"
            remedy += " give it its text with `corpus-builder restore`."
            raise UserError("this release has no text", corpus, remedy)
    files = [corpus / name for name in SPLIT_FILES if (corpus / name).is_file()]
    if not files:
        remedy = "Give a file such as results/paper/corpus.jsonl, or a release's folder."
        raise UserError("no train.jsonl, validation.jsonl or test.jsonl", corpus, remedy)
    return {path.stem: stream_pairs(path, settings) for path in files}
