"""The parts of what `evaluate` prints, each from the files that it needs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from corpus_builder.annotations.decisions import accepted
from corpus_builder.annotations.reading import load_annotations
from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError, placed_at
from corpus_builder.evaluation import formatting
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.disagreements import list_disagreements
from corpus_builder.evaluation.plan_scores import score_plans
from corpus_builder.evaluation.plans import read_plans
from corpus_builder.evaluation.scoring import compare
from corpus_builder.evaluation.systems import (
    System,
    annotator_system,
    corpus_system,
    in_training,
    method_system,
)
from corpus_builder.evaluation.verdicts import compare_verdicts
from corpus_builder.files.pairs import read_pairs, stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.pairing.known import read_known_pairs
from corpus_builder.records import Pair
from corpus_builder.settings import Method, Settings

Section = tuple[dict[str, Any], str]
"""A part of the result: its keys in the JSON, and its text."""


def read_annotators(
    paths: tuple[Path, ...],
    against: Path | None,
    between: tuple[str, str] | None,
    settings: Settings,
) -> tuple[list[Pair], tuple[str, list[Pair]] | None]:
    """The annotations and, if one is asked for, a second annotator's name and annotations."""

    if between and against:
        raise UserError("both --between and --against are given", remedy="Give one of them.")
    if between:
        first, second = (load_annotations(paths, settings, name)[0] for name in between)
        return first, (between[1], second)
    first = shared.read_annotations(paths, settings)
    return first, (str(against), shared.read_annotations([against], settings)) if against else None


def read_systems(
    annotated: list[Pair],
    methods: tuple[Method, ...],
    predicted: tuple[Path, ...],
    fill_with: Method | None,
    settings: Settings,
) -> dict[str, System]:

    systems = {str(name): method_system(annotated, name, settings, None) for name in methods}
    for path in predicted:
        made_with = settings if fill_with else _made_with(path, settings)
        with placed_at(path):
            corpus = stream_pairs(path, settings)
            systems[str(path)] = corpus_system(annotated, corpus, made_with, fill_with)
    return systems


def agreement(
    annotated: list[Pair],
    systems: dict[str, System],
    second: tuple[str, list[Pair]] | None,
    disagreements: bool,
    may_be_empty: bool,
) -> list[Section]:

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


def plan_scores(annotated: list[Pair], path: Path, settings: Settings) -> Section:

    with placed_at(path):
        scores = score_plans(annotated, read_plans(path, settings))
    return scores.to_record(), str(scores)


def article_pairs(table: Path, predicted: tuple[Path, ...], settings: Settings) -> Section:
    known, records, texts = read_known_pairs(table, settings), {}, []
    for path in predicted:
        found = read_pairs(path, settings)
        with placed_at(path):
            scores = score_article_pairs(known, found)
        # Both can be told only of the pairs that were found, so leaving them out would skew recall.
        refined = [pair for pair in found if pair.probability is not None]
        seen = sum(in_training(refined, _made_with(path, settings))[0]) if refined else 0
        corrected = sum(pair.corrected for pair in found)
        records[str(path)] = scores.to_record() | {"in_training": seen, "corrected": corrected}
        lines = [str(path)] * (len(predicted) > 1) + [str(scores)]
        if seen:
            lines.append(
                f"The model was trained on {seen:,} of the pairs, so this is no test of it."
            )
        if corrected:
            lines.append(
                f"{corrected:,} pairs are annotated; score pairs.jsonl for the method alone."
            )
        texts.append("\n".join(lines))
    record = records if len(records) > 1 else records.popitem()[1]
    return {"article_pairs": record}, "\n\n".join(texts)


def _made_with(corpus: Path, settings: Settings) -> Settings:
    """`settings` with the model of the run that wrote the corpus, unless they name one."""
    run = None if settings.model else RunFolder.of_corpus(corpus)
    return replace(settings, model=run.settings("model").model) if run else settings
