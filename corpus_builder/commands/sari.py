"""The command that scores simplifications against references."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import placed_at
from corpus_builder.evaluation.references import References, read_outputs, read_parallel, read_split
from corpus_builder.evaluation.system_table import score_systems
from corpus_builder.evaluation.words import Language
from corpus_builder.files.atomic import write_text
from corpus_builder.files.jsonl import json_text
from corpus_builder.settings import Settings

_NEW_FILE = shared.Output("nothing")


@click.command(cls=shared.GuardedCommand)
@click.option(
    "--split",
    type=shared.INPUT,
    help="What to score on: a release's test split, its examples folder, or a file of either.",
)
@shared.inputs_option(
    "--output", "outputs", help='A system\'s texts, as lines or JSON Lines with "id" and "output".'
)
@shared.which_corpus_option
@click.option("--source", type=shared.INPUT_FILE, help="In place of --split: the hard texts.")
@shared.inputs_option("--reference", "references", help="With --source: reference simplifications.")
@click.option("--documents", is_flag=True, help="With --source: each line is a whole document.")
@click.option(
    "--language",
    type=click.Choice(["ja", "en"], case_sensitive=False),
    help="ja: MeCab's words. en: lower-cased 13a.  [default: that of the source]",
)
@click.option("--csv", type=_NEW_FILE, help="Also write the table there as CSV.")
@click.option("--latex", type=_NEW_FILE, help="Also write the table there as LaTeX.")
@shared.force_option
@shared.setting_options("encoding")
@shared.cores_option
@shared.json_option
def sari(
    split: Path | None,
    outputs: tuple[Path, ...],
    method: str | None,
    source: Path | None,
    references: tuple[Path, ...],
    documents: bool,
    language: Language | None,
    csv: Path | None,
    latex: Path | None,
    force: bool,
    settings: Settings,
    cores: int | None,
    as_json: bool,
) -> None:
    """Score simplification systems in one table, beside three baselines.

    Documents get D-SARI, and sentences or examples SARI. Both get BLEU, chrF, the names and
    numbers kept and invented, readability and length. Without --output, only the baselines are
    scored: copying, the first sentences and an empty output.

    \b
    Examples:
      corpus-builder sari --split v1
      corpus-builder sari --split v1 --output bart.txt --output llm.jsonl --latex systems.tex
      corpus-builder sari --split v1/examples --output llm.jsonl
      corpus-builder sari --source hard.txt --reference simple.txt --output system.txt
    """
    if source and references and not split:
        sources, *versions = read_parallel([source, *references], settings.encoding)
        with placed_at(references[0]):
            test = References.of_texts(sources, versions, documents, language)
    elif split and not (source or references):
        corpus = shared.open_corpus(split, method)
        file = split / "test.jsonl" if corpus.splits else corpus.path
        test = read_split(file, settings, language)
    else:
        raise click.UsageError("Give --split, or else --source and --reference.")
    # A system is named after its file, or by its whole path if two files have one name.
    stems = [path.stem for path in outputs]
    names = {path: path.stem if stems.count(path.stem) == 1 else str(path) for path in outputs}
    systems = {name: read_outputs(path, test, settings.encoding) for path, name in names.items()}
    table = score_systems(test, systems, cores)
    click.echo(json_text(table).rstrip() if as_json else table)
    for path, render in (csv, table.csv), (latex, table.latex):
        if path:
            write_text(path, render(), replaces="anything" if force else "nothing")
