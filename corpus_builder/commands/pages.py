"""The two HTML pages."""

from pathlib import Path

import click

from corpus_builder.commands.options import (
    INPUT,
    INPUT_FILE,
    PATH,
    force_option,
    output_option,
    placed_at,
    refuse_input_as_output,
    setting_options,
)
from corpus_builder.settings import Settings


@click.command()
@click.argument("corpus", type=INPUT_FILE)
@output_option
@click.option(
    "--annotations",
    type=INPUT,
    multiple=True,
    help="Show where these annotations disagree: a file or folder. May be repeated.",
)
@click.option("--compare", type=INPUT_FILE, help="Show where this other corpus disagrees.")
@setting_options("brackets")
@force_option
def review(
    corpus: Path,
    output: Path,
    annotations: tuple[Path, ...],
    compare: Path | None,
    settings: Settings,
    force: bool,
) -> None:
    """Make a page for checking and correcting pairs in a browser.

    The page is one file that needs no server. It holds the articles' text. What it saves is read
    as annotations by `evaluate`, `train` and the workflow.

    \b
    Examples:
      corpus-builder review results/refined/corpus.jsonl -o review.html
      corpus-builder review results/refined/corpus.jsonl -o review.html \\
          --compare results/paper/corpus.jsonl
    """
    from corpus_builder.annotations.reading import annotation_files, read_annotations
    from corpus_builder.files.pairs import stream_pairs
    from corpus_builder.review.page import write_review_page

    refuse_input_as_output(output, [corpus, compare or corpus, *annotation_files(annotations)])
    annotated = read_annotations(annotations, settings) if annotations else None
    other = stream_pairs(compare, settings) if compare else None
    with placed_at(corpus):
        count = write_review_page(output, stream_pairs(corpus, settings), annotated, other, force)
    click.echo(f"review: wrote {count:,} pairs to {output}; open it in a browser", err=True)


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


COMMANDS: list[click.Command] = [review, report]
