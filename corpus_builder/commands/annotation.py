"""The `sample` command, and the options of every command that writes a sheet."""

from pathlib import Path
from typing import Any

import click

from corpus_builder.annotations.reading import read_handed_out
from corpus_builder.annotations.sampling import sample_pairs
from corpus_builder.annotations.writing import Fill
from corpus_builder.commands import options as shared
from corpus_builder.exports.writing import export_pairs
from corpus_builder.files.pairs import read_pairs
from corpus_builder.settings import Settings

blank_option = click.option("--blank", is_flag=True, help="Leave the sheet's labels empty.")
pending_option = click.option(
    "--pending", is_flag=True, help="Mark the sheet's pairs 保留: each counts only once confirmed."
)
annotator_option = click.option(
    "--annotator", metavar="NAME", help="Write into the sheet who is to annotate it."
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, metavar="N")


def sheet_fill(blank: bool, pending: bool) -> Fill:
    """Return what a sheet starts with, given --blank and --pending."""
    if blank:
        return "blank"
    return "pending" if pending else "labels"


@click.command(cls=shared.GuardedCommand)
@click.argument("corpus", type=shared.INPUT_FILE)
@shared.output_option
@click.option(
    "--strategy",
    type=click.Choice(["bands", "random", "least-confident"], case_sensitive=False),
    help="bands takes pairs from each 0.05 of similarity from 0.70 up, as the paper does."
    "  [default: bands for the paper's method, otherwise random]",
)
@click.option(
    "--size",
    type=click.IntRange(min=1),
    metavar="N",
    help="Pairs to take.  [default: 3 per band, otherwise 50 in all]",
)
@seed_option
@shared.inputs_option("--exclude", help="Annotations or sheets whose pairs are not to be drawn.")
@blank_option
@pending_option
@annotator_option
@shared.force_option
@shared.setting_options("brackets", "encoding")
def sample(
    corpus: Path,
    output: Path,
    exclude: tuple[Path, ...],
    blank: bool,
    pending: bool,
    annotator: str | None,
    force: bool,
    settings: Settings,
    **drawing: Any,
) -> None:
    """Choose pairs that nobody has checked, and write them as an annotation sheet.

    \b
    Examples:
      corpus-builder sample corpus.jsonl -o bands.xlsx
      corpus-builder sample corpus.jsonl --strategy random --size 50 --blank -o test.xlsx
      corpus-builder sample corpus.jsonl --strategy least-confident --annotator 佐藤 -o next.xlsx
    """
    done = read_handed_out(exclude, settings)
    pairs, summary = sample_pairs(read_pairs(corpus, settings), annotated=done, **drawing)
    export_pairs(pairs, output, fill=sheet_fill(blank, pending), annotator=annotator, force=force)
    shared.show_summary(summary)
