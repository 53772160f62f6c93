"""The command that runs the whole pipeline, and the one that hands out its example."""

import shutil
from pathlib import Path
from typing import Any

import click

from corpus_builder.commands import options as shared
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.run_folder import MARKER
from corpus_builder.settings import METHODS, SETTINGS
from corpus_builder.workflow.config import EXAMPLE, EXAMPLE_ANNOTATIONS, from_here
from corpus_builder.workflow.last_run import configure
from corpus_builder.workflow.launch import run_workflow
from corpus_builder.workflow.messages import describe_results


@click.command(cls=shared.GuardedCommand)
@shared.collection_options(required=False)
@click.option(
    "--pair-by",
    type=click.Choice(["id", "line"], case_sensitive=False),
    help="Pair documents with the same id or file name, or the lines of two files.",
)
@shared.inputs_option("--pairs", help="Documents that are already paired, one pair per row.")
# The workflow guards this folder itself, also when Snakemake is run directly.
@click.option("--out", metavar="PATH", help="The run's folder.  [default: results]")
@click.option(
    "--methods",
    "--method",
    multiple=True,
    metavar="LIST",
    help=f"Methods to build.  [default: {','.join(METHODS)}]",
)
@shared.inputs_option(
    "--annotations", help="Sheets or review files that correct the corpus and measure agreement."
)
@shared.inputs_option("--reference", help="Annotations that only measure agreement.")
@click.option(
    "--forget",
    multiple=True,
    metavar="OPTION",
    help="Repeat the last run without this option, such as annotations or ignore-dates.",
)
@shared.cores_option
@click.option("--profile", help='"slurm", or the name or folder of another Snakemake profile.')
@click.option("--force", is_flag=True, help="Confirm a run that drops earlier corrections.")
@shared.raw_setting_options(*SETTINGS)
@click.argument("snakemake_arguments", nargs=-1, metavar="[-- SNAKEMAKE ARGUMENTS]")
def run(
    cores: int | None, profile: str | None, snakemake_arguments: tuple[str, ...], **options: Any
) -> None:
    """Build a corpus and its report, or repeat a folder's last run.

    With no input, it repeats the last run in the folder, with the given options on top, and adds
    --annotations to the earlier ones. Only what has changed is redone. In a folder without a
    run, it builds the embedded example.

    \b
    Examples:
      corpus-builder run --source mainichi/ --target maisho/ --out results
      corpus-builder run --out results --annotations checked.xlsx
      corpus-builder run --pairs pairs.csv
      corpus-builder run --source hard/ --target simple/ --pair-by id
      corpus-builder run --out demo -- --dry-run
    """
    options["source"], options["target"] = options.pop("sources"), options.pop("targets")
    given = {key: value for key, value in options.items() if value not in (None, (), False)}
    # Other commands take the run's folder as their argument, so people give it here too.
    if "out" not in given and snakemake_arguments and Path(snakemake_arguments[0], MARKER).exists():
        given["out"], snakemake_arguments = snakemake_arguments[0], snakemake_arguments[1:]
    config, lines = configure(given)
    config.refuse_unused(given)
    for line in lines:
        click.echo(line, err=True)
    run_workflow(config, cores, profile, snakemake_arguments)
    if not snakemake_arguments:
        click.echo(describe_results(from_here(config.out)), err=True)


@click.command(cls=shared.GuardedCommand)
@click.argument("folder", metavar="[DIR]", type=Path, default="example")
def example(folder: Path) -> None:
    """Copy the example articles and their annotations into a folder.

    The articles are model-written news, and their annotations are model-labelled. DIR is
    example/ unless you name another.

    \b
    Example:
      corpus-builder example
    """
    with atomic_folder(folder, [], "nothing") as scratch:
        shutil.copytree(EXAMPLE, scratch, copy_function=shutil.copyfile, dirs_exist_ok=True)
        shutil.copyfile(EXAMPLE_ANNOTATIONS, scratch / "annotations.jsonl")
    click.echo(f"example: wrote source/, target/ and annotations.jsonl to {folder}", err=True)
    sides = "--source", folder / "source", "--target", folder / "target"
    out = ("--out", shared.unused_path("results-{}")) if Path("results").exists() else ()
    shared.show_next("build a corpus", "run", *sides, *out)
