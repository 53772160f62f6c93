"""Measuring against annotations."""

from pathlib import Path
from typing import Any

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.settings import (
    LABEL_SETTINGS,
    METHODS,
    Method,
    Settings,
    parse_methods,
)


@click.command()
@click.argument("annotations", nargs=-1, required=True, type=shared.INPUT)
@click.option(
    "--method",
    "method_names",
    multiple=True,
    metavar=f"[{'|'.join(METHODS)}]",
    help="Label the annotated pairs by this method. Repeat to compare.  [default: paper]",
)
@click.option(
    "--predicted",
    type=shared.INPUT_FILE,
    multiple=True,
    help="Score the automatic labels of this corpus. May be repeated.",
)
@click.option(
    "--fill-with",
    type=shared.METHOD,
    help="Label by this method the annotated pairs that --predicted lacks or splits otherwise.",
)
@click.option("--against", type=shared.INPUT, help="Compare with a second annotator's work.")
@click.option("--disagreements", is_flag=True, help="List the differences with their sentences.")
@click.option("--mistakes", is_flag=True, help="List annotated links that are probably wrong.")
@shared.json_option
@click.option("-o", "--output", type=shared.PATH, help="Write there instead of printing.")
@shared.setting_options(*LABEL_SETTINGS["paper"], *LABEL_SETTINGS["refined"], "brackets")
def evaluate(
    annotations: tuple[Path, ...],
    method_names: tuple[str, ...],
    predicted: tuple[Path, ...],
    fill_with: Method | None,
    against: Path | None,
    disagreements: bool,
    mistakes: bool,
    as_json: bool,
    output: Path | None,
    settings: Settings,
) -> None:
    """Measure agreement with annotations.

    \b
    Examples:
      corpus-builder evaluate annotations/ --method paper --method refined
      corpus-builder evaluate sheet.xlsx --predicted results/paper/corpus.jsonl --disagreements
      corpus-builder evaluate sato.xlsx --against suzuki.xlsx --mistakes
    """
    from corpus_builder.evaluation import comparison as comparing
    from corpus_builder.evaluation import formatting
    from corpus_builder.evaluation.disagreements import list_disagreements
    from corpus_builder.files.atomic import write_text
    from corpus_builder.files.jsonl import json_text
    from corpus_builder.files.pairs import stream_pairs
    from corpus_builder.methods import label_pairs

    if output:
        shared.check_output(output, [*annotations, *predicted, *filter(None, [against])])
    annotated = comparing.linked(shared.read_annotations(annotations, settings))
    if not annotated and not fill_with:
        raise UserError("no annotated links", annotations[0], "Give a filled sheet or review file.")

    systems: dict[str, comparing.Predictions] = {}
    if method_names or not (predicted or against):
        for method in parse_methods(method_names or "paper"):
            systems[method] = label_pairs(annotated, method, settings, cores=None)
    for path in predicted:
        with shared.placed_at(path):
            found = comparing.match_predictions(annotated, stream_pairs(path), not fill_with)
        systems[str(path)] = (
            comparing.complete_predictions(annotated, found, fill_with, settings)
            if fill_with
            else found
        )
    if against:
        with shared.placed_at(against):
            second = shared.read_annotations([against], settings)
            systems[str(against)] = comparing.match_predictions(annotated, second, automatic=False)
    comparison = comparing.compare(annotated, systems)

    lists: dict[str, list[dict[str, Any]]] = {}
    if disagreements:
        lists["disagreements"] = [
            {"system": name, **record}
            for name, pairs in comparison.systems.items()
            for record in list_disagreements(comparison.annotated, pairs)
        ]
    if mistakes:
        from corpus_builder.evaluation.mistakes import likely_mistakes

        lists["mistakes"] = likely_mistakes(annotated, settings)
    if as_json:
        text = json_text(comparison.to_record() | lists)
    else:
        text = formatting.format_comparison(comparison, **lists) + "\n"
    if output:
        write_text(output, text)
    else:
        click.echo(text, nl=False)


COMMANDS = [evaluate]
