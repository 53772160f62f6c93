"""The command that writes the page on which a person checks pairs."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import placed_at
from corpus_builder.files.guard import check_output
from corpus_builder.files.pairs import read_pairs
from corpus_builder.review.material import read_material
from corpus_builder.review.page import write_review_page
from corpus_builder.settings import Method, Settings


@click.command(cls=shared.GuardedCommand)
@click.argument("corpus", type=shared.RUN_INPUT)
@click.option(
    "-o",
    "--output",
    type=shared.OUTPUT_FILE,
    help="Where to write.  [default: review.html, in the run's folder or here]",
)
@click.option(
    "--method", type=shared.METHOD, help="Which of a run's corpora.  [default: refined, if it ran]"
)
@shared.inputs_option("--annotations", help="Show these decisions too: a file or folder.")
@click.option("--compare", type=shared.INPUT_FILE, help="Show where this other corpus differs.")
@click.option("--annotator", metavar="NAME", help="Fill in the name of who is to use the page.")
@shared.setting_options("brackets", "encoding")
@shared.cores_option
@shared.force_option
def review(
    corpus: Path,
    output: Path | None,
    method: Method | None,
    annotations: tuple[Path, ...],
    compare: Path | None,
    annotator: str | None,
    settings: Settings,
    cores: int | None,
    force: bool,
) -> None:
    """Make a page for checking and correcting pairs in a browser.

    CORPUS is a run's folder, a corpus file or a sheet. With a run's folder, the page also offers
    each target's other candidates, and the targets that fell short of the cut-off.

    The page is one file that needs no server. It holds the articles' text. What it saves is read
    as annotations by `evaluate`, `train` and the workflow.

    \b
    Examples:
      corpus-builder review results/
      corpus-builder review results/ -o sato.html --annotator 佐藤
      corpus-builder review results/refined/corpus.jsonl -o review.html \\
          --compare results/paper/corpus.jsonl
    """
    output = output or Path(corpus if corpus.is_dir() else ".", "review.html")
    check_output(output, "anything" if force else "nothing")
    with placed_at(corpus):
        material = read_material(corpus, method, settings, cores)
        paths = [*material.annotation_paths, *annotations]
        count = write_review_page(
            output,
            material.pairs,
            shared.annotated_pairs(paths, settings) if paths else None,
            read_pairs(compare, settings) if compare else None,
            force,
            annotator=annotator,
            candidates=material.candidates,
            articles=material.articles,
        )
    if material.incomplete:
        click.echo("review: other candidates are missing; repeat the run to get them", err=True)
    click.echo(f"review: wrote {count:,} pairs to {output}; open it in a browser", err=True)
