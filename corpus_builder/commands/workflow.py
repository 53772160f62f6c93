"""The command that runs the whole pipeline."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.settings import METHODS, SETTINGS, Settings
from corpus_builder.workflow.config import WorkflowConfig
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
@click.option("--out", metavar="PATH", default="results", show_default=True, help="Output folder.")
@click.option(
    "--methods",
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
@click.option(
    "--force",
    is_flag=True,
    help="Drop the folder's earlier corrections, or replace its corpus with the example.",
)
@shared.setting_options(*SETTINGS)
@click.argument("snakemake_arguments", nargs=-1, metavar="[-- SNAKEMAKE ARGUMENTS]")
def run(
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    cores: int | None,
    profile: str | None,
    settings: Settings,
    snakemake_arguments: tuple[str, ...],
    **config_keys: object,
) -> None:
    """Build a corpus and its report with the whole workflow.

    With no input it runs on the embedded example. A second run redoes only what changed
    inputs or settings require.

    \b
    Examples:
      corpus-builder run --source mainichi/ --target maisho/ --out results
      corpus-builder run --source mainichi/ --target maisho/ --annotations checked.xlsx
      corpus-builder run --pairs pairs.csv --out results
      corpus-builder run --source hard/ --target simple/ --pair-by id --out results
      corpus-builder run --out demo -- --dry-run
    """
    config_keys |= {"source": sources, "target": targets, **settings.to_record()}
    config = WorkflowConfig.from_mapping(config_keys)
    options = click.get_current_context().params
    config.refuse_unused(name for name in SETTINGS if options[name])
    run_workflow(config, cores, profile, snakemake_arguments)
    if not snakemake_arguments:
        click.echo(describe_results(config.out), err=True)
