"""The commands that hand a corpus to others, and that restore one published without text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from corpus_builder.annotations.reading import is_jsonl, read_any_pairs
from corpus_builder.commands import annotation
from corpus_builder.commands import options as shared
from corpus_builder.edits.changes import EDIT_TYPES
from corpus_builder.errors import UserError
from corpus_builder.exports import jados
from corpus_builder.exports.release import RELEASE_FILES, write_release
from corpus_builder.exports.restoring import restore_release
from corpus_builder.exports.showing import SHOWN_OPERATIONS, show_pairs
from corpus_builder.exports.splits import parse_shares
from corpus_builder.exports.writing import EXPORT_FORMATS, export_pairs
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.corpus import Corpus
from corpus_builder.files.pairs import stream_pairs, write_pairs
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.settings import READ_SETTINGS, Settings

_SPLIT_FILES = ["train.*", "validation.*", "test.*", "**/documents.*.txt", "**/sentences.*.txt"]
_output_option = shared.output_option("results", holds=[*_SPLIT_FILES, *RELEASE_FILES])


def _split_option(help: str) -> shared.Decorator:
    """Return the option --split, which is passed as `shares`."""
    return click.option("--split", "shares", type=parse_shares, metavar="80/10/10", help=help)


@click.command(cls=shared.GuardedCommand)
@shared.corpus_argument
@click.option(
    "--format",
    type=click.Choice(EXPORT_FORMATS, case_sensitive=False),
    help="[default: by the output's name]",
)
@_output_option
@click.option("--clean", is_flag=True, help="Keep only what is safe to train on.")
@click.option("--documents", is_flag=True, help="Make each chat a whole pair of documents.")
@annotation.blank_option
@annotation.pending_option
@annotation.annotator_option
@_split_option("Write a folder of train, validation and test splits.")
@annotation.seed_option
@shared.collection_options(required=False)
@shared.cores_option
@shared.force_option
@shared.setting_options("brackets", "encoding")
def export(corpus: Corpus, output: Path, settings: Settings, **options: Any) -> None:
    """Write a corpus, or an annotation sheet, in another format.

    examples has a row for each group of linked sentences, and chat has the same as messages for
    fine-tuning. parallel is a folder of text files. xlsx, tsv and csv are annotation sheets. jados
    holds ids and offsets but no text; with --source and --target it is checked against the discs.
    lexicon is a table of hard and simple wordings. A release is written as a folder of its splits.

    \b
    Examples:
      corpus-builder export results --format examples --clean -o examples.jsonl
      corpus-builder export v1 --format chat -o chat
      corpus-builder export corpus.jsonl --format parquet --split 80/10/10 -o dataset
      corpus-builder export sheet.xlsx -o annotated.jsonl
    """
    sources, targets = options.pop("sources"), options.pop("targets")
    if bool(sources) != bool(targets):
        raise UserError("only one of --source and --target", remedy="Give both, or neither.")
    splits = {split: _pairs_in(file, settings) for split, file in corpus.splits.items()}
    pairs = splits or _pairs_in(corpus.path, settings)
    fill = annotation.sheet_fill(options.pop("blank"), options.pop("pending"))
    discs = (sources, targets) if sources else None
    shared.show_summary(export_pairs(pairs, output, fill=fill, discs=discs, **options))
    test = output / "test.jsonl"
    if options["format"] == "examples" and test.exists() and test.stat().st_size:
        shared.show_next("score the baselines", "sari", "--split", output)
    else:
        shared.show_next("read some pairs", "show", *corpus.arguments)


def _pairs_in(path: Path, settings: Settings) -> Iterator[Pair]:
    """Yield the pairs of a folder of splits, a corpus file or a sheet. Only a sheet is held."""
    if path.is_dir():
        yield from stream_pairs(path, settings)
    elif is_jsonl(path, settings.encoding):
        with path.open("rb") as lines:
            total = sum(1 for _ in lines)
        yield from progress(stream_pairs(path, settings), path.name, total)
    else:
        pairs, summary = read_any_pairs(path, settings)
        shared.show_summary(summary)
        yield from pairs


@click.command(cls=shared.GuardedCommand)
@shared.corpus_argument
@click.argument("pair_id", required=False)
@click.option("--search", default="", metavar="TEXT", help="Find sentences that hold this text.")
@click.option("--operation", type=click.Choice(SHOWN_OPERATIONS), help="Find this operation.")
@click.option("--edit", type=click.Choice(EDIT_TYPES), help="Find this type of edit.")
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True, help="Most pairs.")
@shared.setting_options("encoding")
def show(corpus: Corpus, pair_id: str | None, limit: int, settings: Settings, **query: Any) -> None:
    """Print pairs with their links and edits, or find sentences in them.

    PAIR_ID is the id of a pair, or of one of its articles.

    \b
    Examples:
      corpus-builder show results 190402001-S190403002
      corpus-builder show results --search 台風 --operation split
      corpus-builder show v1 --edit number --limit 20
    """
    pairs = _pairs_in(corpus.path, settings)
    if pair_id:
        pairs = (pair for pair in pairs if pair_id in (pair.id, pair.source.id, pair.target.id))
    texts = list(islice(show_pairs(pairs, **query), limit + 1))
    if not texts:
        raise UserError("no pair matches", corpus.path, "Check the id, or widen the search.")
    click.echo("\n\n".join(texts[:limit]))
    if len(texts) > limit:
        click.echo("More pairs match; a higher --limit shows more.", err=True)
    rows = shared.unused_path("examples-{}" if corpus.splits else "examples-{}.jsonl")
    shared.show_next("train on it", "export", *corpus.arguments, "--format=examples", "-o", rows)


@click.command(cls=shared.GuardedCommand)
@shared.corpus_argument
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
@shared.cores_option
@shared.force_option
@shared.setting_options("brackets", "encoding")
def release(
    corpus: Corpus, output: Path, columns: tuple[str, ...], settings: Settings, **options: Any
) -> None:
    """Write a data set: three splits, a data card, statistics and checksums.

    Checked pairs go to test and validation first. No article or story is in two splits.

    \b
    Examples:
      corpus-builder release results -o v1 --without-text
      corpus-builder release results -o v2 --previous v1
      corpus-builder release corpus.jsonl -o v1 --keep-column genre --keep-column url
    """
    pairs = _pairs_in(corpus.path, settings)
    keep_columns = [name for name in columns if name] if columns else None
    options |= {"keep_columns": keep_columns, "corpus_path": corpus.path}
    shared.show_summary(write_release(pairs, output, **options))
    if (output / "examples/test.jsonl").exists():
        rows = shared.unused_path("chat-{}")
        shared.show_next("train on it", "export", output, "--format=chat", "-o", rows)
    else:
        shared.show_next("see how its readers get the text back", "restore", "--help")


@click.command(cls=shared.GuardedCommand)
@click.argument("release", type=shared.INPUT_FOLDER)
@shared.collection_options(required=False)
@shared.inputs_option("--pairs", help="The articles, if they came as pairs.")
@click.option("--pair-by", type=click.Choice(["id", "line"]), help="As it was given to `run`.")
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
    shared.show_next("read some pairs", "show", output)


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
    shared.show_next("score the methods", "evaluate", output, "--method=paper", "--method=refined")
