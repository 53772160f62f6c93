"""Commands that hand a corpus to annotators and to other users, and take JADOS in."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from corpus_builder.commands.options import (
    INPUT,
    INPUT_FILE,
    collection_options,
    force_option,
    output_option,
    refuse_input_as_output,
    setting_options,
    show_summary,
)
from corpus_builder.errors import UserError
from corpus_builder.exports.formats import SUFFIXES, Format, format_of
from corpus_builder.settings import Settings

if TYPE_CHECKING:
    from corpus_builder.annotations.writing import Fill

_blank_option = click.option("--blank", is_flag=True, help="Leave the sheet's labels empty.")
_pending_option = click.option(
    "--pending", is_flag=True, help="Mark the sheet's pairs 保留: each counts only once confirmed."
)
_seed_option = click.option("--seed", type=int, default=0, show_default=True, metavar="N")


def _fill(blank: bool, pending: bool) -> "Fill":
    return "blank" if blank else "pending" if pending else "labels"


@click.command()
@click.argument("corpus", type=INPUT_FILE)
@output_option
@click.option(
    "--strategy",
    type=click.Choice(["bands", "random", "least-confident"], case_sensitive=False),
    default="bands",
    show_default=True,
    help="bands takes pairs from each 0.05 of similarity from 0.70 up, as the paper does.",
)
@click.option(
    "--size",
    type=click.IntRange(min=1),
    metavar="N",
    help="Pairs to take.  [default: 3 per band, otherwise 50 in all]",
)
@_seed_option
@click.option(
    "--exclude", type=INPUT, multiple=True, help="Annotations whose pairs need no second look."
)
@_blank_option
@_pending_option
@force_option
@setting_options("brackets")
def sample(
    corpus: Path,
    output: Path,
    strategy: str,
    size: int | None,
    seed: int,
    exclude: tuple[Path, ...],
    blank: bool,
    pending: bool,
    force: bool,
    settings: Settings,
) -> None:
    """Choose pairs that nobody has checked, and write them as an annotation sheet.

    \b
    Examples:
      corpus-builder sample corpus.jsonl -o bands.xlsx
      corpus-builder sample corpus.jsonl --strategy random --size 50 --blank -o test.xlsx
      corpus-builder sample corpus.jsonl --strategy least-confident --pending -o next.xlsx
    """
    from corpus_builder.annotations.reading import read_annotations
    from corpus_builder.annotations.sampling import sample_pairs
    from corpus_builder.exports.writing import export_pairs
    from corpus_builder.files.pairs import read_pairs

    refuse_input_as_output(output, [corpus, *exclude])
    done = read_annotations(exclude, settings)
    pairs, summary = sample_pairs(read_pairs(corpus, settings), strategy, size, seed, done)
    export_pairs(pairs, output, format_of(output), fill=_fill(blank, pending), force=force)
    show_summary(summary)


@click.command()
@click.argument("corpus", type=INPUT_FILE)
@click.option(
    "--format",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    help="[default: by the output's name]",
)
@output_option
@_blank_option
@_pending_option
@click.option(
    "--split", metavar="80/10/10", help="Write a folder of train, validation and test splits."
)
@_seed_option
@collection_options(required=False)
@force_option
@setting_options("brackets")
def export(
    corpus: Path,
    format: Format | None,
    output: Path,
    blank: bool,
    pending: bool,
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

    \b
    Examples:
      corpus-builder export corpus.jsonl -o sheet.xlsx
      corpus-builder export sheet.xlsx -o annotated.jsonl
      corpus-builder export corpus.jsonl --format parquet --split 80/10/10 -o dataset
      corpus-builder export corpus.jsonl --format jados -o public.json
    """
    from corpus_builder.annotations.reading import is_jsonl, load_annotations
    from corpus_builder.exports.splits import parse_shares
    from corpus_builder.exports.writing import export_pairs
    from corpus_builder.files.pairs import read_pairs

    refuse_input_as_output(output, [corpus, *sources, *targets])
    if bool(sources) != bool(targets):
        raise UserError("only one of --source and --target", remedy="Give both, or neither.")
    if is_jsonl(corpus):
        pairs = read_pairs(corpus, settings)
    else:
        pairs, summary = load_annotations(corpus, settings)
        show_summary(summary)
    summary = export_pairs(
        pairs,
        output,
        format or format_of(output),
        fill=_fill(blank, pending),
        shares=None if split is None else parse_shares(split),
        seed=seed,
        discs=(sources, targets) if sources else None,
        force=force,
    )
    show_summary(summary)


@click.command("import-jados")
@click.argument("entries", type=INPUT_FILE)
@collection_options()
@output_option
@force_option
def import_jados(
    entries: Path, sources: tuple[Path, ...], targets: tuple[Path, ...], output: Path, force: bool
) -> None:
    """Restore JADOS's labelled pairs, or a published corpus, from your own discs.

    Pairs that the discs lack or that do not fit are named and left out.

    \b
    Example:
      corpus-builder import-jados mainichi_v0.0.0.json \\
          --source mainichi/ --target maisho/ -o jados.jsonl
    """
    from corpus_builder.exports.writing import check_output
    from corpus_builder.files.pairs import write_pairs
    from corpus_builder.jados import restoring

    refuse_input_as_output(output, [entries, *sources, *targets])
    check_output(output, "jsonl", force=force)
    pairs, summary = restoring.import_jados(entries, sources, targets)
    write_pairs(output, pairs)
    show_summary(summary)


COMMANDS: list[click.Command] = [sample, export, import_jados]
