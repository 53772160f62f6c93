"""The steps that only the workflow needs. Each is one job on one shard or part."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.settings import PAIR_SETTINGS, TOKENISE_SETTINGS, Method, Settings


def _indexes_options(command: shared.Command) -> shared.Command:
    for side in "source", "target":
        option = click.option(f"--{side}", f"{side}s", type=shared.INPUT_FILE, multiple=True)
        command = option(command)
    return command


@click.group(hidden=True)
def job() -> None:
    """Steps of the workflow. Their options and files may change in any release."""


@job.command()
@click.argument("files", nargs=-1, type=shared.INPUT_FILE)
@shared.output_option
@click.option("--start", default=0, help="First byte of the shard.")
@click.option("--end", type=int, help="Byte after the shard.")
@click.option("--named", is_flag=True, help="Fail on a file without articles.")
@shared.setting_options(*TOKENISE_SETTINGS)
@shared.cores_option
def tokenise(
    files: tuple[Path, ...],
    output: Path,
    start: int,
    end: int | None,
    named: bool,
    settings: Settings,
    cores: int | None,
) -> None:
    """Store one shard's articles with their word counts."""
    from corpus_builder.articles.shards import Shard
    from corpus_builder.files.folders import InputFile
    from corpus_builder.pairing.index.building import index_shard

    shard = Shard(tuple(InputFile(path, named) for path in files), start, end)
    index_shard(shard, output, settings, cores)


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
    from corpus_builder.pairing.index.collection import Collection
    from corpus_builder.pairing.periods import check_collections

    loaded = check_collections(Collection.open(sources), Collection.open(targets), settings)
    for summary, path in zip(loaded, summaries, strict=True):
        shared.show_summary(summary, path)


@job.command()
@_indexes_options
@shared.output_option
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
    from corpus_builder.pairing.index.collection import Collection
    from corpus_builder.pairing.periods import plan_periods

    periods = plan_periods(Collection.open(sources), Collection.open(targets), settings)
    part_periods = periods[len(periods) * (part - 1) // parts : len(periods) * part // parts]
    write_pairs(
        output, search.find_candidates(part_periods, article_pairer(method), settings, cores)
    )


@job.command()
@click.argument("annotations", nargs=-1, type=shared.INPUT)
@shared.output_option
@shared.setting_options("brackets")
@shared.summary_option
def gather(
    annotations: tuple[Path, ...], output: Path, settings: Settings, summary_path: Path | None
) -> None:
    """Check annotations of any format, and join them as JSON Lines."""
    from corpus_builder.files.pairs import write_pairs

    write_pairs(output, shared.read_annotations(annotations, settings, summary_path))


@job.command()
@click.argument("pair_summaries", nargs=-1, type=shared.INPUT_FILE)
@shared.output_option
@click.option("--config", required=True, help="The workflow's settings, as JSON.")
def record(pair_summaries: tuple[Path, ...], output: Path, config: str) -> None:
    """Check that some method found pairs, and record what made them."""
    import json

    from corpus_builder.files.jsonl import read_json, write_json
    from corpus_builder.pairing.selection import require_pairs
    from corpus_builder.summary import Summary
    from corpus_builder.workflow.provenance import with_versions

    require_pairs(*(Summary.from_record(read_json(path)) for path in pair_summaries))
    write_json(output, with_versions(json.loads(config)))


COMMANDS = [job]
