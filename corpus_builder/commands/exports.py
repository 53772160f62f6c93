"""The commands that hand a corpus to others, and that restore one published without text."""

from pathlib import Path
from typing import Any

import click

from corpus_builder.annotations.reading import read_any_pairs
from corpus_builder.commands import annotation
from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.exports import jados
from corpus_builder.exports.release import RELEASE_FILES, write_release
from corpus_builder.exports.restoring import restore_release
from corpus_builder.exports.splits import parse_shares
from corpus_builder.exports.writing import EXPORT_FORMATS, export_pairs
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.pairs import write_pairs
from corpus_builder.settings import READ_SETTINGS, Settings

_SPLIT_FILES = ["train.*", "validation.*", "test.*", "**/documents.*.txt", "**/sentences.*.txt"]
_output_option = click.option(
    "-o",
    "--output",
    type=shared.Output("results", holds=[*_SPLIT_FILES, *RELEASE_FILES]),
    required=True,
    help="Where to write.",
)


def _split_option(help: str) -> shared.Decorator:
    """Return the option --split, which is passed as `shares`."""
    return click.option("--split", "shares", type=parse_shares, metavar="80/10/10", help=help)


@click.command(cls=shared.GuardedCommand)
@click.argument("corpus", type=shared.INPUT_FILE)
@click.option(
    "--format",
    type=click.Choice(EXPORT_FORMATS, case_sensitive=False),
    help="[default: by the output's name]",
)
@_output_option
@annotation.blank_option
@annotation.pending_option
@annotation.annotator_option
@_split_option("Write a folder of train, validation and test splits.")
@annotation.seed_option
@shared.collection_options(required=False)
@shared.force_option
@shared.setting_options("brackets", "encoding")
def export(
    corpus: Path,
    output: Path,
    blank: bool,
    pending: bool,
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    settings: Settings,
    **options: Any,
) -> None:
    """Write a corpus, or an annotation sheet, in another format.

    xlsx, tsv and csv are annotation sheets. parallel is a folder of text files. jados holds ids
    and offsets but no text; with --source and --target it is checked against the discs.
    lexicon is a table of the hard and simple wordings that the links support.

    \b
    Examples:
      corpus-builder export corpus.jsonl -o sheet.xlsx
      corpus-builder export sheet.xlsx -o annotated.jsonl
      corpus-builder export corpus.jsonl --format parquet --split 80/10/10 -o dataset
      corpus-builder export corpus.jsonl --format jados -o public.json
      corpus-builder export corpus.jsonl --format lexicon -o lexicon.tsv
    """
    if bool(sources) != bool(targets):
        raise UserError("only one of --source and --target", remedy="Give both, or neither.")
    pairs, summary = read_any_pairs(corpus, settings)
    if summary.notes:
        shared.show_summary(summary)
    fill = annotation.sheet_fill(blank, pending)
    discs = (sources, targets) if sources else None
    shared.show_summary(export_pairs(pairs, output, fill=fill, discs=discs, **options))


@click.command(cls=shared.GuardedCommand)
@click.argument("corpus", type=shared.INPUT_FILE)
@_output_option
@click.option(
    "--previous", type=shared.INPUT_FOLDER, help="The last version. No pair changes its split."
)
@click.option(
    "--with-text/--without-text",
    default=None,
    help="Publish the text, or only ids, offsets and checksums."
    "  [default: with text, or as the previous version]",
)
@click.option(
    "--keep-column",
    "columns",
    metavar="NAME",
    multiple=True,
    help="Publish this other column of the input too. May be repeated."
    "  [default: none, or the previous version's]",
)
@_split_option("Shares of the three splits.  [default: 80/10/10, and room for checked pairs]")
@click.option("--by-date", is_flag=True, help="Train on the oldest pairs and test on the newest.")
@click.option("--seed", type=int, metavar="N", help="[default: 0, or the previous version's]")
@shared.force_option
@shared.setting_options("brackets", "encoding")
def release(
    corpus: Path, output: Path, columns: tuple[str, ...], settings: Settings, **options: Any
) -> None:
    """Write a data set: three splits, a data card, statistics and checksums.

    Checked pairs go to test and validation first. No article or story is in two splits.

    \b
    Examples:
      corpus-builder release results/refined/corpus.jsonl -o v1 --without-text
      corpus-builder release results/refined/corpus.jsonl -o v2 --previous v1
      corpus-builder release corpus.jsonl -o v1 --keep-column genre --keep-column url
    """
    pairs, _ = read_any_pairs(corpus, settings)
    keep_columns = [name for name in columns if name] if columns else None
    summary = write_release(pairs, output, keep_columns=keep_columns, corpus_path=corpus, **options)
    shared.show_summary(summary)


@click.command(cls=shared.GuardedCommand)
@click.argument("release", type=shared.INPUT_FOLDER)
@shared.collection_options(required=False)
@click.option(
    "--pairs", type=shared.INPUT, multiple=True, help="The articles, if they came as pairs."
)
@_output_option
@shared.force_option
@shared.setting_options(*READ_SETTINGS)
def restore(release: Path, output: Path, **options: Any) -> None:
    """Give a release without text its text back, from your own copy of the articles.

    Pairs that do not fit are named and left out.

    \b
    Examples:
      corpus-builder restore v1 --source mainichi/ --target maisho/ -o restored
      corpus-builder restore v1 --pairs pairs.csv -o restored
    """
    shared.show_summary(restore_release(release, output, **options))


@click.command("import-jados", cls=shared.GuardedCommand)
@click.argument("entries", type=shared.INPUT_FILE)
@shared.collection_options()
@_output_option
@shared.force_option
@shared.setting_options("encoding")
def import_jados(entries: Path, output: Path, force: bool, **options: Any) -> None:
    """Restore JADOS's labelled pairs, or a published corpus, from your own discs.

    Pairs that the discs lack or that do not fit are named and left out.

    \b
    Example:
      corpus-builder import-jados mainichi_v0.0.0.json \\
          --source mainichi/ --target maisho/ -o jados.jsonl
    """
    with atomic_path(output, "anything" if force else "nothing") as scratch:
        pairs, summary = jados.import_jados(entries, **options)
        write_pairs(scratch, pairs)
    shared.show_summary(summary)
