"""The `sample` command, and the options of every command that writes a sheet."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from corpus_builder.annotations.reading import read_handed_out
from corpus_builder.annotations.sampling import sample_pairs
from corpus_builder.annotations.writing import Fill
from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.exports.writing import export_pairs
from corpus_builder.files.corpus import Corpus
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
@shared.corpus_argument
@shared.output_option("results")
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
@shared.setting_options("model", "brackets", "encoding")
def sample(
    corpus: Corpus,
    output: Path,
    exclude: tuple[Path, ...],
    blank: bool,
    pending: bool,
    annotator: str | None,
    force: bool,
    settings: Settings,
    **drawing: Any,
) -> None:
    """Write a sheet of unchecked pairs for an annotator.

    A random sample measures the corpus, and the least confident pairs improve it fastest. In a
    run's folder, the pairs of the run's annotations and sheets are not drawn again.

    \b
    Examples:
      corpus-builder sample corpus.jsonl -o bands.xlsx
      corpus-builder sample results --strategy random --size 30 --blank -o test.xlsx
      corpus-builder sample results --strategy least-confident --annotator 佐藤 -o next.xlsx
    """
    pairs = read_pairs(corpus.path, settings)
    done = read_handed_out([*corpus.annotations, *exclude], settings)
    with suppress(UserError):  # The run's model may be gone, and is needed only for a note.
        settings = corpus.with_run_settings(settings)
    pairs, summary = sample_pairs(pairs, annotated=done, settings=settings, **drawing)
    export_pairs(pairs, output, fill=sheet_fill(blank, pending), annotator=annotator, force=force)
    shared.show_summary(summary)
    if corpus.run:
        words = "run", "--out", corpus.run.path, "--annotations", output
        shared.show_next("apply the sheet once it is filled in", *words)
    else:
        shared.show_next("see how to score the corpus on the filled sheet", "evaluate", "--help")
