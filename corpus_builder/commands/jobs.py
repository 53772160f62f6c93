"""The steps that only the workflow needs. Each is one job on one shard or part."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.settings import (
    PAIR_SETTINGS,
    READ_SETTINGS,
    TOKENISE_SETTINGS,
    Method,
    Settings,
)


def _indexes_options(command: shared.Command) -> shared.Command:
    for side in "source", "target":
        option = click.option(f"--{side}", f"{side}s", type=shared.INPUT_FILE, multiple=True)
        command = option(command)
    return command


@click.group(cls=shared.GuardedGroup)
def job() -> None:
    """Steps of the workflow. Their options and files may change in any release."""


@job.command()
@click.argument("manifest", type=shared.INPUT_FILE)
@shared.output_file_option
@shared.setting_options(*TOKENISE_SETTINGS)
@shared.cores_option
def tokenise(manifest: Path, output: Path, settings: Settings, cores: int | None) -> None:
    """Store one shard's articles with their word counts."""
    import json

    from corpus_builder.articles.shards import Shard
    from corpus_builder.pairing.indexing import index_shard

    index_shard(Shard.from_record(json.loads(manifest.read_bytes())), output, settings, cores)


@job.command()
@_indexes_options
@click.argument("summaries", nargs=2, type=shared.OUTPUT_FILE)
@shared.setting_options(*PAIR_SETTINGS)
def check(
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    summaries: tuple[Path, Path],
    settings: Settings,
) -> None:
    """Check the shards against each other and summarise each side."""
    from corpus_builder.pairing.collection import Collection
    from corpus_builder.pairing.search import check_collections

    loaded = check_collections(Collection.open(sources), Collection.open(targets), settings)
    for summary, path in zip(loaded, summaries, strict=True):
        shared.show_summary(summary, path)


@job.command()
@_indexes_options
@shared.output_file_option
@shared.method_option
@click.option("--part", default=1, help="Which part of the calendar, from 1.")
@click.option("--parts", default=1)
@shared.setting_options(*PAIR_SETTINGS, "model")
@shared.cores_option
def find_candidates(
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    output: Path,
    method: Method,
    part: int,
    parts: int,
    settings: Settings,
    cores: int | None,
) -> None:
    """Find the best source of each target in one part of the calendar."""
    from corpus_builder.files.pairs import write_pairs
    from corpus_builder.methods import article_pairer
    from corpus_builder.pairing import search
    from corpus_builder.pairing.collection import Collection
    from corpus_builder.pairing.search import plan_periods

    periods = plan_periods(Collection.open(sources), Collection.open(targets), settings)
    part_periods = periods[len(periods) * (part - 1) // parts : len(periods) * part // parts]
    write_pairs(
        output, search.find_candidates(part_periods, article_pairer(method), settings, cores)
    )


@job.command()
@click.option("--pairs", "tables", type=shared.INPUT, multiple=True)
@shared.collection_options(required=False)
@click.argument("side_summaries", nargs=-1, type=shared.OUTPUT_FILE)
@shared.output_file_option
@shared.summary_option
@shared.setting_options(*READ_SETTINGS, "complete_only")
@shared.cores_option
def read_pairs(
    tables: tuple[Path, ...],
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    side_summaries: tuple[Path, ...],
    output: Path,
    summary_path: Path | None,
    settings: Settings,
    cores: int | None,
) -> None:
    """Read pair tables, or pair two sides by id."""
    from corpus_builder.files.pairs import write_pairs
    from corpus_builder.workflow.paired import GivenPairs

    write_pairs(output, pairs := GivenPairs(tables, (sources, targets), settings, cores))
    for side, path in zip(pairs.loaded, side_summaries, strict=False):
        shared.show_summary(side, path)
    shared.show_summary(pairs.summary, summary_path)


@job.command()
@click.argument("annotations", nargs=-1, type=shared.INPUT)
@shared.output_file_option
@shared.setting_options("brackets")
@shared.summary_option
def gather(
    annotations: tuple[Path, ...], output: Path, settings: Settings, summary_path: Path | None
) -> None:
    """Check annotations of any format, and join them as JSON Lines."""
    from corpus_builder.files.pairs import write_pairs

    write_pairs(output, shared.read_annotations(annotations, settings, summary_path))


@job.command()
@click.argument("record_path", type=shared.OUTPUT_FILE)
@click.argument("page", type=shared.OUTPUT_FILE)
@click.option("--record", required=True, help="The content of RECORD_PATH, as JSON.")
def report(record_path: Path, page: Path, record: str) -> None:
    """Record what made the results, check that some method found pairs, and describe them."""
    import json

    from corpus_builder.files.jsonl import write_json
    from corpus_builder.files.run_folder import RunFolder
    from corpus_builder.pairing.selection import require_pairs
    from corpus_builder.report.page import write_report

    write_json(record_path, json.loads(record))
    run = RunFolder.open(record_path.parent)
    require_pairs(*filter(None, (run.summary(f"{method}-pairs") for method in run.methods)))
    write_report(run.path, page)
