"""The command that runs the whole pipeline, and the one that hands out its example."""

import shutil
from pathlib import Path
from typing import Any

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.run_folder import MARKER
from corpus_builder.settings import METHODS, SETTINGS
from corpus_builder.workflow.config import EXAMPLE, EXAMPLE_ANNOTATIONS, configure, from_here
from corpus_builder.workflow.folder import TARGETS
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
@shared.cores_option
@click.option("--profile", help='"slurm", or the name or folder of another Snakemake profile.')
@click.option("--force", is_flag=True, help="Confirm a run that drops earlier corrections.")
@shared.setting_options(*SETTINGS)
@click.argument("arguments", nargs=-1, metavar="[DIR] [-- SNAKEMAKE ARGUMENTS]")
def run(cores: int | None, profile: str | None, arguments: tuple[str, ...], **options: Any) -> None:
    """Build a corpus and its report, or repeat a folder's last run.

    With no input, it repeats the last run in the folder (DIR or --out) with the given options on
    top, and adds --annotations to the earlier ones. Only what has changed is redone. To drop an
    earlier option, name the input again. A folder without a run gets the embedded example.

    \b
    Examples:
      corpus-builder run --source mainichi/ --target maisho/ --out results
      corpus-builder run --out results --annotations checked.xlsx
      corpus-builder run --pairs pairs.csv
      corpus-builder run --source hard/ --target simple/ --pair-by id
      corpus-builder run --out demo -- --dry-run
    """
    options["source"], options["target"] = options.pop("sources"), options.pop("targets")
    typed, settings = click.get_current_context().params, options.pop("settings").to_record()
    given = {key: value for key, value in options.items() if value}
    given |= {name: value for name, value in settings.items() if typed[name]}
    # Other commands take the run's folder as their argument, so people give it here too.
    first = arguments[0] if arguments and "out" not in given else ""
    if first and first not in TARGETS and not first.startswith("-"):
        if not Path(first, MARKER).exists():
            raise UserError("holds no run to repeat", first, "Give a new folder with --out.")
        given["out"], arguments = first, arguments[1:]
    config = configure(given, say=lambda line: click.echo(line, err=True))
    config.refuse_unused(given)
    run_workflow(config, cores, profile, arguments)
    if not arguments:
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
