"""Measuring against annotations."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.settings import LABEL_SETTINGS, METHODS, Method, Settings, parse_methods


@click.command(cls=shared.GuardedCommand)
@click.argument("annotations", nargs=-1, type=shared.INPUT)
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
def evaluate(
    annotations: tuple[Path, ...],
    method_names: tuple[str, ...],
    predicted: tuple[Path, ...],
    fill_with: Method | None,
    against: Path | None,
    between: tuple[str, str] | None,
    known_pairs: Path | None,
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
      corpus-builder evaluate --known-pairs known.csv --predicted results/refined/pairs.jsonl
    """
    from corpus_builder.annotations.decisions import accepted
    from corpus_builder.commands import evaluation_sections as parts
    from corpus_builder.evaluation.plans import holds_plans
    from corpus_builder.files.atomic import write_text
    from corpus_builder.files.jsonl import json_text
    from corpus_builder.pairing.known import is_known_pairs_table

    if predicted and not known_pairs and annotations and is_known_pairs_table(annotations[0]):
        known_pairs, annotations = annotations[0], annotations[1:]
    if not (annotations or known_pairs):
        raise UserError("nothing to measure against", remedy="Give ANNOTATIONS or --known-pairs.")
    if known_pairs and not predicted:
        raise UserError("no pairs to score", known_pairs, "Give a corpus as --predicted.")

    annotated, second = parts.read_annotators(annotations, against, between, settings)
    if not annotations:
        sections = []
    elif not (accepted(annotated) or fill_with or (second and annotated)):
        remedy = "Give a review file, or a sheet in which 判定 is set or links are changed."
        raise UserError("no annotated links", annotations[0], remedy)
    elif any(holds_plans(path, settings) for path in predicted):
        if len(predicted) > 1 or method_names or fill_with or second or disagreements:
            remedy = "Give it as the only --predicted, with nothing else to compare or list."
            raise UserError("a planner's operations have no links to compare", remedy=remedy)
        sections = [parts.plan_scores(annotated, predicted[0], settings)]
    else:
        methods = parse_methods(method_names or "paper")
        methods = methods if method_names or not (predicted or second) else ()
        systems = parts.read_systems(accepted(annotated), methods, predicted, fill_with, settings)
        sections = parts.agreement(annotated, systems, second, disagreements, bool(fill_with))
    if known_pairs:
        sections.append(parts.article_pairs(known_pairs, predicted, settings))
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
