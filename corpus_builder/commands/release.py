"""Publishing a corpus as a versioned data set, and restoring its text."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.settings import READ_SETTINGS, Settings


@click.command(cls=shared.GuardedCommand)
@click.argument("corpus", type=shared.INPUT_FILE)
@shared.output_option
@click.option(
    "--previous", type=shared.INPUT_FOLDER, help="The last version. No pair changes its split."
)
@click.option("--without-text", is_flag=True, help="Publish only ids, offsets and checksums.")
@click.option(
    "--split",
    metavar="80/10/10",
    help="Shares of train, validation and test.  [default: 80/10/10, and room for checked pairs]",
)
@click.option("--by-date", is_flag=True, help="Train on the oldest pairs and test on the newest.")
@click.option("--seed", type=int, metavar="N", help="[default: 0, or the previous version's]")
@shared.force_option
@shared.setting_options("brackets", "encoding")
def release(
    corpus: Path,
    output: Path,
    previous: Path | None,
    without_text: bool,
    split: str | None,
    by_date: bool,
    seed: int | None,
    force: bool,
    settings: Settings,
) -> None:
    """Write a data set: three splits, a data card, statistics and checksums.

    Checked pairs go to test and validation first. No article or story is in two splits.

    \b
    Examples:
      corpus-builder release results/refined/corpus.jsonl -o v1
      corpus-builder release results/refined/corpus.jsonl -o v2 --previous v1 --without-text
    """
    from corpus_builder.annotations.reading import read_any_pairs
    from corpus_builder.exports.release.publishing import write_release
    from corpus_builder.exports.splits import parse_shares

    pairs, _ = read_any_pairs(corpus, settings)
    summary = write_release(
        pairs,
        output,
        previous=previous,
        with_text=not without_text,
        shares=None if split is None else parse_shares(split),
        seed=seed,
        by_date=by_date,
        corpus_path=corpus,
        force=force,
    )
    shared.show_summary(summary)


@click.command(cls=shared.GuardedCommand)
@click.argument("folder", metavar="RELEASE", type=shared.INPUT_FOLDER)
@shared.collection_options(required=False)
@click.option(
    "--pairs", type=shared.INPUT, multiple=True, help="The articles, if they came as pairs."
)
@shared.output_option
@shared.force_option
@shared.setting_options(*READ_SETTINGS)
def restore(
    folder: Path,
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    pairs: tuple[Path, ...],
    output: Path,
    force: bool,
    settings: Settings,
) -> None:
    """Give a release without text its text back, from your own copy of the articles.

    Pairs that do not fit are named and left out.

    \b
    Examples:
      corpus-builder restore v1 --source mainichi/ --target maisho/ -o restored
      corpus-builder restore v1 --pairs pairs.csv -o restored
    """
    from corpus_builder.exports.release.restoring import restore_release

    shared.show_summary(
        restore_release(
            folder, output, sources, targets, pairs=pairs, settings=settings, force=force
        )
    )
