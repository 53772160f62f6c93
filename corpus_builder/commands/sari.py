"""`sari`, which needs no PyTorch."""

from pathlib import Path
from typing import Literal

import click

from corpus_builder.commands.options import (
    INPUT_FILE,
    GuardedCommand,
    cores_option,
    json_option,
    setting_options,
)
from corpus_builder.errors import UserError, placed_at
from corpus_builder.settings import Settings


@click.command(cls=GuardedCommand)
@click.option("--source", type=INPUT_FILE, help="The original texts.")
@click.option("--output", type=INPUT_FILE, required=True, help="A system's simplifications.")
@click.option(
    "--reference",
    "references",
    type=INPUT_FILE,
    multiple=True,
    help="Reference simplifications. May be repeated.",
)
@click.option("--documents", is_flag=True, help="Each line is a document. Print D-SARI.")
@click.option(
    "--split",
    type=INPUT_FILE,
    help="Pairs in JSON Lines, in place of --source and --reference. Implies --documents.",
)
@click.option(
    "--language",
    type=click.Choice(["ja", "en"], case_sensitive=False),
    help="ja: MeCab's words. en: lower-cased 13a.  [default: that of the source]",
)
@setting_options("encoding")
@cores_option
@json_option
def sari(
    source: Path | None,
    output: Path,
    references: tuple[Path, ...],
    documents: bool,
    split: Path | None,
    language: Literal["ja", "en"] | None,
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
    from corpus_builder.evaluation.documents import DocumentSari, document_sari, split_sari
    from corpus_builder.evaluation.sari import Sari, corpus_sari
    from corpus_builder.files.jsonl import json_text
    from corpus_builder.files.pairs import read_pairs

    texts = [source, output, *references] if source else [output]
    for path in texts if documents or split else ():
        _refuse_records(path, settings)
    score: Sari | DocumentSari
    if source and references and not split:
        sources, outputs, *versions = _parallel_lines(texts, settings)
        if documents:
            score = document_sari(sources, outputs, versions, language, cores)
        else:
            score = corpus_sari(sources, outputs, versions, language)
    elif split and not (source or references):
        pairs = read_pairs(split, settings, links=False)
        with placed_at(output if pairs else split):
            score = split_sari(pairs, _lines(output, settings), language, cores)
    else:
        raise click.UsageError("Give --source and --reference, or else --split.")
    click.echo(json_text(score.to_record()).rstrip() if as_json else score)


def _refuse_records(path: Path, settings: Settings) -> None:
    """Records also stand one on each line, and would be scored as if they were documents."""
    from corpus_builder.files.formats import Format, format_of

    if format_of(path, settings.encoding) in (Format.JSON_LINES, Format.JSON):
        remedy = "Give plain text with one document on each line. Pairs go to --split."
        raise UserError("holds JSON", path, remedy)


def _lines(path: Path, settings: Settings) -> list[str]:
    from corpus_builder.files.decoding import read_lines

    return [line.strip().removesuffix("\x1a") for line in read_lines(path, settings.encoding)]


def _parallel_lines(paths: list[Path], settings: Settings) -> list[list[str]]:
    """The lines of each file. Blank lines after the first file's last text do not count."""
    files = [_lines(path, settings) for path in paths]
    count = max((number for number, line in enumerate(files[0], 1) if line), default=0)
    if not count:
        raise UserError("no sentences", paths[0], "Give a file with one text on each line.")
    for path, lines in zip(paths, files, strict=True):
        if len(lines) < count or any(lines[count:]):
            problem = f"{len(lines):,} lines, but {paths[0]} has {count:,}"
            raise UserError(problem, path, "Give one line for each source.")
    return [lines[:count] for lines in files]
