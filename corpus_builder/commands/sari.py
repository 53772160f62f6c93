"""The command that scores simplifications against references."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import placed_at
from corpus_builder.evaluation import sari as metrics
from corpus_builder.evaluation.words import Language
from corpus_builder.files.jsonl import json_text
from corpus_builder.files.pairs import read_pairs
from corpus_builder.settings import Settings


@click.command(cls=shared.GuardedCommand)
@click.option("--source", type=shared.INPUT_FILE, help="The original texts.")
@click.option("--output", type=shared.INPUT_FILE, required=True, help="A system's simplifications.")
@click.option(
    "--reference",
    "references",
    type=shared.INPUT_FILE,
    multiple=True,
    help="Reference simplifications. May be repeated.",
)
@click.option("--documents", is_flag=True, help="Each line is a document. Print D-SARI.")
@click.option(
    "--split",
    type=shared.INPUT_FILE,
    help="Pairs in JSON Lines, in place of --source and --reference. Implies --documents.",
)
@click.option(
    "--language",
    type=click.Choice(["ja", "en"], case_sensitive=False),
    help="ja: MeCab's words. en: lower-cased 13a.  [default: that of the source]",
)
@shared.setting_options("encoding")
@shared.cores_option
@shared.json_option
def sari(
    source: Path | None,
    output: Path,
    references: tuple[Path, ...],
    documents: bool,
    split: Path | None,
    language: Language | None,
    settings: Settings,
    cores: int | None,
    as_json: bool,
) -> None:
    """Score simplifications: sentences with SARI, documents with D-SARI.

    Each file has one text per line. D-SARI comes with the scores of copying and of the first
    three sentences, and with paired bootstrap intervals.

    \b
    Examples:
      corpus-builder sari --source hard.txt --output system.txt --reference simple.txt
      corpus-builder sari --documents --split v1/test.jsonl --output system.txt
    """
    score: metrics.Sari | metrics.DocumentSari
    if source and references and not split:
        paths = [source, output, *references]
        sources, outputs, *versions = metrics.read_parallel(paths, settings.encoding, documents)
        if documents:
            score = metrics.document_sari(sources, outputs, versions, language, cores)
        else:
            score = metrics.corpus_sari(sources, outputs, versions, language)
    elif split and not (source or references):
        outputs = metrics.read_texts_by_line(output, settings.encoding, documents=True)
        pairs = read_pairs(split, settings, links=False)
        with placed_at(output if pairs else split):
            score = metrics.split_sari(pairs, outputs, language, cores)
    else:
        raise click.UsageError("Give --source and --reference, or else --split.")
    click.echo(json_text(score.to_record()).rstrip() if as_json else score)
