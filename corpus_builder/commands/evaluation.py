"""The command that scores labels against annotations."""

from pathlib import Path
from typing import Any

import click

from corpus_builder.annotations.reading import read_handed_out
from corpus_builder.commands import options as shared
from corpus_builder.evaluation.from_files import FileEvaluation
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
    help="Repeat to compare methods.  [default: a run's or a release's own, otherwise paper]",
)
@shared.inputs_option("--predicted", help="Score this corpus's automatic links, or a planner.")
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
@shared.setting_options(*LABEL_SETTINGS["paper"], "model", "brackets", "encoding")
def evaluate(as_json: bool, output: Path | None, **arguments: Any) -> None:
    """Say how good a corpus or a method is.

    ANNOTATIONS are sheets, review files, or folders of them. A run's folder stands for its corpus
    and, unless others are given, its annotations. A release stands for its checked pairs.

    \b
    Examples:
      corpus-builder evaluate results
      corpus-builder evaluate annotations/ --method paper --method refined
      corpus-builder evaluate sheet.xlsx --predicted results/paper/corpus.jsonl --disagreements
      corpus-builder evaluate sato.xlsx --against suzuki.xlsx --mistakes
      corpus-builder evaluate annotations/ --between 佐藤 鈴木
      corpus-builder evaluate --known-pairs known.csv --predicted results/refined/pairs.jsonl
    """
    evaluation = FileEvaluation(shared.open_corpus, shared.annotated_pairs, **arguments)
    record, text = evaluation.measure()
    text = json_text(record) if as_json else f"{text}\n"
    if output:
        write_text(output, text)
    else:
        click.echo(text, nl=False)
    if len(evaluation.corpora) == 1 and "quality" in record and not as_json:
        _show_next(evaluation, record)


def _show_next(evaluation: FileEvaluation, record: dict[str, Any]) -> None:
    """Suggest a release of a run that has its estimate, and otherwise more checking.

    That is the next random sample, unless a sheet is unfinished: no sample draws its pairs again.
    """
    corpus, annotations = evaluation.corpora[0], evaluation.annotations
    size, paths = record["quality"]["pairs_to_check"], [*corpus.annotations, *annotations]
    if not size or (record["corpus_estimate"] and not annotations):
        purpose, command, name, options = "publish it", "release", "v{}", []
    elif not all(pair.decisions for pair in read_handed_out(paths, evaluation.settings)):
        purpose, command, name = "finish your sheets' pairs on a page", "review", "review-{}.html"
        options = [f"--annotations={path}" for path in annotations]
    else:
        purpose, command, name = "draw those pairs", "sample", "sample-{}.xlsx"
        options = ["--strategy=random", f"--size={size}", *(f"--exclude={p}" for p in annotations)]
    shared.show_next(purpose, command, *corpus.arguments, *options, "-o", shared.unused_path(name))
