"""The page on which a person checks pairs."""

from pathlib import Path

import click

from corpus_builder.commands.options import (
    INPUT,
    INPUT_FILE,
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


COMMANDS: list[click.Command] = [review]
