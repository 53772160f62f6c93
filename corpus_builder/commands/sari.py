"""`sari`, which needs no PyTorch."""

from pathlib import Path
from typing import Literal

import click

from corpus_builder.commands.options import INPUT_FILE, json_option
from corpus_builder.errors import UserError


@click.command()
@click.option("--source", type=INPUT_FILE, required=True, help="The original sentences.")
@click.option("--output", type=INPUT_FILE, required=True, help="A system's simplifications.")
@click.option(
    "--reference",
    "references",
    type=INPUT_FILE,
    multiple=True,
    required=True,
    help="Reference simplifications. May be repeated.",
)
@click.option(
    "--language",
    type=click.Choice(["ja", "en"], case_sensitive=False),
    help="ja: MeCab's words. en: lower-cased 13a.  [default: that of the source]",
)
@json_option
def sari(
    source: Path,
    output: Path,
    references: tuple[Path, ...],
    language: Literal["ja", "en"] | None,
    as_json: bool,
) -> None:
    """Score simplifications with SARI. Each file has one sentence per line.

    \b
    Example:
      corpus-builder sari --source hard.txt --output system.txt --reference simple.txt
    """
    from dataclasses import asdict

    from corpus_builder.evaluation.sari import corpus_sari
    from corpus_builder.files.jsonl import json_text

    sources, outputs, *reference_lines = _parallel_lines([source, output, *references])
    score = corpus_sari(sources, outputs, reference_lines, language)
    click.echo(json_text(asdict(score)).rstrip() if as_json else score)


def _parallel_lines(paths: list[Path]) -> list[list[str]]:
    """The lines of each file. Blank lines after the first file's last sentence do not count."""
    from corpus_builder.files.decoding import read_lines

    files = [[line.strip().removesuffix("\x1a") for line in read_lines(path)] for path in paths]
    count = max((number for number, line in enumerate(files[0], 1) if line), default=0)
    if not count:
        raise UserError("no sentences", paths[0], "Give a file with one sentence on each line.")
    for path, lines in zip(paths, files, strict=True):
        if len(lines) < count or any(lines[count:]):
            problem = f"{len(lines):,} lines, but {paths[0]} has {count:,}"
            raise UserError(problem, path, "Give one line for each source sentence.")
    return [lines[:count] for lines in files]
