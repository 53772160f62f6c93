"""The whole pipeline as one command."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.settings import METHODS, SETTINGS, Settings


@click.command()
@shared.collection_options(required=False)
@click.option(
    "--out", type=shared.OUTPUT, default="results", show_default=True, help="Output folder."
)
@click.option(
    "--methods",
    multiple=True,
    metavar="LIST",
    help=f"Methods to build.  [default: {','.join(METHODS)}]",
)
@click.option(
    "--annotations",
    type=shared.INPUT,
    multiple=True,
    help="Sheets or review files that correct the corpus and measure agreement. May be repeated.",
)
@click.option(
    "--reference", type=shared.INPUT, multiple=True, help="Annotations that only measure agreement."
)
@shared.cores_option
@click.option("--profile", help='"slurm", or the folder of another Snakemake profile.')
@shared.setting_options(*SETTINGS)
@click.argument("snakemake_arguments", nargs=-1, metavar="[-- SNAKEMAKE ARGUMENTS]")
def run(
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    out: Path,
    methods: tuple[str, ...],
    annotations: tuple[Path, ...],
    reference: tuple[Path, ...],
    cores: int | None,
    profile: str | None,
    settings: Settings,
    snakemake_arguments: tuple[str, ...],
) -> None:
    """Build a corpus and its report with the whole workflow.

    Without --source and --target it runs on the embedded example. A second run redoes only
    what changed inputs or settings require.

    \b
    Examples:
      corpus-builder run --source mainichi/ --target maisho/ --out results
      corpus-builder run --source mainichi/ --target maisho/ --annotations checked.xlsx
      corpus-builder run --out demo -- --dry-run
    """
    from corpus_builder.workflow.config import WorkflowConfig
    from corpus_builder.workflow.launch import run_workflow
    from corpus_builder.workflow.outcome import describe_results

    inputs = {"source": sources, "target": targets, "annotations": annotations}
    given = inputs | {"reference": reference, "out": out, "methods": methods or None}
    config = WorkflowConfig.from_mapping(given | settings.to_record())
    run_workflow(config, cores, profile, snakemake_arguments)
    if not snakemake_arguments:
        click.echo(describe_results(config), err=True)


COMMANDS = [run]
