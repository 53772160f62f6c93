"""Measuring against annotations."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.settings import LABEL_SETTINGS, METHODS, Method, Settings, parse_methods

if TYPE_CHECKING:
    from corpus_builder.evaluation.systems import System
    from corpus_builder.records import Pair

Section = tuple[dict[str, Any], str]
"""A part of the result: its keys in the JSON, and its text."""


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
@click.option("--disagreements", is_flag=True, help="List the differences with their sentences.")
@click.option("--mistakes", is_flag=True, help="List annotated links that are probably wrong.")
@shared.json_option
@click.option("-o", "--output", type=shared.OUTPUT_FILE, help="Write there instead of printing.")
@shared.setting_options(
    *dict.fromkeys([*LABEL_SETTINGS["paper"], *LABEL_SETTINGS["refined"], "brackets", "encoding"])
)
def evaluate(
    annotations: tuple[Path, ...],
    method_names: tuple[str, ...],
    predicted: tuple[Path, ...],
    fill_with: Method | None,
    against: Path | None,
    between: tuple[str, str] | None,
    disagreements: bool,
    mistakes: bool,
    as_json: bool,
    output: Path | None,
    settings: Settings,
) -> None:
    """Measure agreement with annotations, and say what it was measured on.

    \b
    Examples:
      corpus-builder evaluate annotations/ --method paper --method refined
      corpus-builder evaluate sheet.xlsx --predicted results/paper/corpus.jsonl --disagreements
      corpus-builder evaluate sato.xlsx --against suzuki.xlsx --mistakes
      corpus-builder evaluate annotations/ --between 佐藤 鈴木
    """
    from corpus_builder.annotations.decisions import accepted
    from corpus_builder.evaluation.plans import holds_plans
    from corpus_builder.files.atomic import write_text
    from corpus_builder.files.jsonl import json_text

    annotated, second = _read_annotators(annotations, against, between, settings)
    if not (accepted(annotated) or fill_with or (second and annotated)):
        remedy = "Give a review file, or a sheet in which 判定 is set or links are changed."
        raise UserError("no annotated links", annotations[0], remedy)

    if any(holds_plans(path, settings) for path in predicted):
        if len(predicted) > 1 or method_names or fill_with or second or disagreements:
            remedy = "Give it as the only --predicted, with nothing else to compare or list."
            raise UserError("a planner's operations have no links to compare", remedy=remedy)
        sections = [_plan_scores(annotated, predicted[0], settings)]
    else:
        methods = parse_methods(method_names or "paper")
        methods = methods if method_names or not (predicted or second) else ()
        systems = _systems(accepted(annotated), methods, predicted, fill_with, settings)
        sections = _agreement(annotated, systems, second, disagreements, bool(fill_with))
    if mistakes:
        from corpus_builder.evaluation.formatting import format_mistakes
        from corpus_builder.evaluation.mistakes import likely_mistakes

        found = likely_mistakes(accepted(annotated), settings)
        sections.append(({"mistakes": found}, format_mistakes(found)))

    if as_json:
        text = json_text({key: value for record, _ in sections for key, value in record.items()})
    else:
        text = "\n\n".join(text for _, text in sections) + "\n"
    if output:
        write_text(output, text)
    else:
        click.echo(text, nl=False)


def _read_annotators(
    paths: tuple[Path, ...],
    against: Path | None,
    between: tuple[str, str] | None,
    settings: Settings,
) -> tuple[list["Pair"], tuple[str, list["Pair"]] | None]:
    """The annotations and, if one is asked for, a second annotator's name and annotations."""
    from corpus_builder.annotations.reading import load_annotations

    if between and against:
        raise UserError("both --between and --against are given", remedy="Give one of them.")
    if between:
        first, second = (load_annotations(paths, settings, name)[0] for name in between)
        return first, (between[1], second)
    first = shared.read_annotations(paths, settings)
    return first, (str(against), shared.read_annotations([against], settings)) if against else None


def _systems(
    annotated: list["Pair"],
    methods: tuple[Method, ...],
    predicted: tuple[Path, ...],
    fill_with: Method | None,
    settings: Settings,
) -> dict[str, "System"]:
    from corpus_builder.evaluation.systems import corpus_system, method_system
    from corpus_builder.files.pairs import stream_pairs
    from corpus_builder.files.run_folder import RunFolder

    systems = {str(name): method_system(annotated, name, settings, None) for name in methods}
    for path in predicted:
        made_with = settings
        if not (settings.model or fill_with) and (run := RunFolder.of_corpus(path)):
            made_with = replace(settings, model=run.settings("model").model)
        with shared.placed_at(path):
            corpus = stream_pairs(path, settings)
            systems[str(path)] = corpus_system(annotated, corpus, made_with, fill_with)
    return systems


def _agreement(
    annotated: list["Pair"],
    systems: dict[str, "System"],
    second: tuple[str, list["Pair"]] | None,
    disagreements: bool,
    may_be_empty: bool,
) -> list[Section]:
    from corpus_builder.annotations.decisions import accepted
    from corpus_builder.evaluation import formatting
    from corpus_builder.evaluation.disagreements import list_disagreements
    from corpus_builder.evaluation.scoring import compare
    from corpus_builder.evaluation.systems import annotator_system
    from corpus_builder.evaluation.verdicts import compare_verdicts

    sections: list[Section] = []
    listed = []
    if second:
        name, theirs = second
        systems = systems | {name: annotator_system(accepted(annotated), theirs)}
        verdicts = compare_verdicts(annotated, theirs)
        record = verdicts.to_record()
        sections.append(({"verdicts": record}, formatting.format_verdicts(record)))
        listed = [{"system": name, **difference} for difference in verdicts.disagreements()]
        may_be_empty = may_be_empty or bool(record["pairs"])
    comparison = compare(annotated, systems, may_be_empty)
    sections.insert(0, (comparison.to_record(), formatting.format_comparison(comparison)))
    if disagreements:
        for name, pairs in comparison.systems.items():
            found = list_disagreements(comparison.annotated, pairs)
            listed += [{"system": name, **difference} for difference in found]
        sections.append(({"disagreements": listed}, formatting.format_disagreements(listed)))
    return sections


def _plan_scores(annotated: list["Pair"], path: Path, settings: Settings) -> Section:
    from corpus_builder.evaluation.plan_scores import score_plans
    from corpus_builder.evaluation.plans import read_plans

    with shared.placed_at(path):
        scores = score_plans(annotated, read_plans(path, settings))
    return scores.to_record(), str(scores)


COMMANDS = [evaluate]
