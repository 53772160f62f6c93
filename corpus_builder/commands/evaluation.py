"""The command that scores labels against annotations."""

from pathlib import Path
from typing import Any

import click

from corpus_builder.commands import options as shared
from corpus_builder.files.atomic import write_text
from corpus_builder.files.jsonl import json_text
from corpus_builder.settings import LABEL_SETTINGS, METHODS


@click.command(cls=shared.GuardedCommand)
@click.argument("annotations", nargs=-1, type=shared.INPUT)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar=f"[{'|'.join(METHODS)}]",
    help="Label the annotated pairs by this method. Repeat to compare.  [default: paper]",
)
@click.option(
    "--predicted",
    type=shared.INPUT_FILE,
    multiple=True,
    help="Score the automatic labels of this corpus, or a planner's operations. May be repeated.",
)
@click.option(
    "--fill-with",
    type=shared.METHOD,
    help="Label by this method the annotated pairs that --predicted lacks or splits otherwise.",
)
@click.option("--against", type=shared.INPUT, help="Compare with a second annotator's work.")
@click.option(
    "--between", nargs=2, metavar="NAME NAME", help="Compare two annotators within ANNOTATIONS."
)
@click.option(
    "--known-pairs",
    type=shared.INPUT_FILE,
    help="Score the article pairs of --predicted against this table of source_id and target_id.",
)
@click.option("--disagreements", is_flag=True, help="List the differences with their sentences.")
@click.option("--mistakes", is_flag=True, help="List annotated links that are probably wrong.")
@shared.json_option
@click.option(
    "-o", "--output", type=shared.Output("evaluation"), help="Write there instead of printing."
)
@shared.setting_options(
    *dict.fromkeys([*LABEL_SETTINGS["paper"], *LABEL_SETTINGS["refined"], "brackets", "encoding"])
)
def evaluate(as_json: bool, output: Path | None, **arguments: Any) -> None:
    """Measure agreement with annotations, and say what it was measured on.

    \b
    Examples:
      corpus-builder evaluate annotations/ --method paper --method refined
      corpus-builder evaluate sheet.xlsx --predicted results/paper/corpus.jsonl --disagreements
      corpus-builder evaluate sato.xlsx --against suzuki.xlsx --mistakes
      corpus-builder evaluate annotations/ --between 佐藤 鈴木
      corpus-builder evaluate --known-pairs known.csv --predicted results/refined/pairs.jsonl
    """
    # This imports both methods, which `sari` starts sooner without.
    from corpus_builder.evaluation.from_files import FileEvaluation

    record, text = FileEvaluation(**arguments, read_annotations=shared.annotated_pairs).measure()
    text = json_text(record) if as_json else f"{text}\n"
    if output:
        write_text(output, text)
    else:
        click.echo(text, nl=False)
