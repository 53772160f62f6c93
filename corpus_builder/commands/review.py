"""The command that writes the page on which a person checks pairs."""

from functools import partial
from os.path import relpath
from pathlib import Path

import click

from corpus_builder.annotations.reading import stream_any_pairs
from corpus_builder.commands import options as shared
from corpus_builder.errors import placed_at
from corpus_builder.files.guard import check_output
from corpus_builder.files.pairs import read_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.review.candidates import input_articles, read_candidates
from corpus_builder.review.page import within_limit, write_review_page
from corpus_builder.settings import Method, Settings


@click.command(cls=shared.GuardedCommand)
@click.argument("path", metavar="CORPUS", type=shared.INPUT)
@click.option("-o", "--output", type=shared.OUTPUT_FILE, help="The page.  [default: review.html]")
@shared.which_corpus_option
@shared.inputs_option("--annotations", help="Show these decisions too: a file or folder.")
@click.option("--compare", type=shared.INPUT, help="Show where this other corpus differs.")
@click.option("--annotator", metavar="NAME", help="Fill in the name of who is to use the page.")
@shared.setting_options("brackets", "encoding")
@shared.cores_option
@shared.force_option
def review(
    path: Path,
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

    CORPUS is a run's folder, a release, a corpus file or a sheet. With a run's folder, the page
    also offers each target's other candidates and the targets that fell short of the cut-off. By
    default it is written into that folder, where it replaces the earlier page.

    The page is one file that needs no server. It holds the articles' text. It starts with the
    pairs that most likely have errors. What it saves is read as annotations by `run`, `evaluate`
    and `train`.

    \b
    Examples:
      corpus-builder review results/
      corpus-builder review results/ -o sato.html --annotator 佐藤
      corpus-builder review results/refined/corpus.jsonl -o review.html \\
          --compare results/paper/corpus.jsonl
    """
    corpus, is_run = shared.open_corpus(path, method), RunFolder.is_at(path)
    output = output or Path(path if is_run else ".", "review.html")
    is_runs_page = is_run and output == path / "review.html"
    check_output(output, "anything" if force else "page" if is_runs_page else "nothing")
    run, paths, candidates = corpus.run, [*corpus.annotations, *annotations], []
    with placed_at(path):
        pairs = within_limit(stream_any_pairs(corpus.path, settings))
        if run and corpus.method and (is_run or run.already_paired):
            candidates = read_candidates(run, corpus.method, pairs, cores)
        count = write_review_page(
            output,
            pairs,
            shared.annotated_pairs(paths, settings) if paths else None,
            read_pairs(compare, settings) if compare else None,
            force or is_runs_page,
            annotator=annotator,
            candidates=candidates,
            articles=partial(input_articles, run) if run else None,
        )
    if run and is_run and not (candidates and (run.already_paired or run.indexes("source"))):
        click.echo("review: other candidates are missing; repeat the run to get them", err=True)
    click.echo(f"review: wrote {count:,} pairs to {output}; open it in a browser", err=True)
    if run:
        own = run.path.resolve()  # Runs that lie side by side each get a folder of their own.
        name = "corrections" if own.name == "results" else f"{own.name}-corrections"
        beside_run = own.with_name(name)
        folder = Path(relpath(next(filter(Path.is_dir, corpus.annotations), beside_run)))
        folder.mkdir(exist_ok=True)
        purpose = f"apply the saved files once they are in {folder}"
        shared.show_next(purpose, "run", "--out", run.path, "--annotations", folder)
    elif corpus.splits:
        shared.show_next("describe it", "stats", path)
