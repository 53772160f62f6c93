"""Handing a corpus to other users, and taking JADOS in."""

from pathlib import Path

import click

from corpus_builder.commands.annotation import (
    annotator_option,
    blank_option,
    pending_option,
    seed_option,
    sheet_fill,
)
from corpus_builder.commands.options import (
    INPUT_FILE,
    GuardedCommand,
    collection_options,
    force_option,
    output_option,
    setting_options,
    show_summary,
)
from corpus_builder.errors import UserError
from corpus_builder.exports.formats import SUFFIXES, Format, format_of
from corpus_builder.settings import Settings


@click.command(cls=GuardedCommand)
@click.argument("corpus", type=INPUT_FILE)
@click.option(
    "--format",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    help="[default: by the output's name]",
)
@output_option
@blank_option
@pending_option
@annotator_option
@click.option(
    "--split", metavar="80/10/10", help="Write a folder of train, validation and test splits."
)
@seed_option
@collection_options(required=False)
@force_option
@setting_options("brackets", "encoding")
def export(
    corpus: Path,
    format: Format | None,
    output: Path,
    blank: bool,
    pending: bool,
    annotator: str | None,
    split: str | None,
    seed: int,
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    force: bool,
    settings: Settings,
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
    from corpus_builder.annotations.reading import read_any_pairs
    from corpus_builder.exports.splits import parse_shares
    from corpus_builder.exports.writing import export_pairs

    if bool(sources) != bool(targets):
        raise UserError("only one of --source and --target", remedy="Give both, or neither.")
    pairs, summary = read_any_pairs(corpus, settings)
    if summary.notes:
        show_summary(summary)
    summary = export_pairs(
        pairs,
        output,
        format or format_of(output),
        fill=sheet_fill(blank, pending),
        annotator=annotator,
        shares=None if split is None else parse_shares(split),
        seed=seed,
        discs=(sources, targets) if sources else None,
        force=force,
    )
    show_summary(summary)


@click.command("import-jados", cls=GuardedCommand)
@click.argument("entries", type=INPUT_FILE)
@collection_options()
@output_option
@force_option
@setting_options("encoding")
def import_jados(
    entries: Path,
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    output: Path,
    force: bool,
    settings: Settings,
) -> None:
    """Restore JADOS's labelled pairs, or a published corpus, from your own discs.

    Pairs that the discs lack or that do not fit are named and left out.

    \b
    Example:
      corpus-builder import-jados mainichi_v0.0.0.json \\
          --source mainichi/ --target maisho/ -o jados.jsonl
    """
    from corpus_builder.exports.jados import restoring
    from corpus_builder.files.atomic import atomic_path
    from corpus_builder.files.pairs import write_pairs

    with atomic_path(output, "anything" if force else "nothing") as scratch:
        pairs, summary = restoring.import_jados(entries, sources, targets, settings)
        write_pairs(scratch, pairs)
    show_summary(summary)
