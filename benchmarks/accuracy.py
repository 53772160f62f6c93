"""Both methods on the public data sets: `python -m benchmarks.accuracy DATA`.

The refined method is refitted from scratch for each fold, by the recipe of the shipped model.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import numpy as np
from sklearn.metrics import brier_score_loss

from corpus_builder.arrays import Floats
from corpus_builder.evaluation.agreement import measure_agreement
from corpus_builder.evaluation.cross_validation import Validation, cross_validate
from corpus_builder.evaluation.formatting import format_score, format_table
from corpus_builder.files.pairs import read_pairs
from corpus_builder.methods import align_articles, label_pairs
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import decide, link_matrix, link_probabilities
from corpus_builder.refined.training.rewrites import read_rewrites
from corpus_builder.refined.training.trainer import Trainer
from corpus_builder.refined.training.trials import AS_GIVEN

MEASURES = {
    "wikipedia": ("agreement", "merge_f1", "link_f1"),
    "matcha": ("agreement", "split_f1", "link_f1"),
    "news": ("agreement", "link_f1"),
}
BANDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    sets = {name: read_pairs(data / name / "pairs.jsonl") for name in MEASURES}
    dumps = data / "news" / "source", data / "news" / "target"
    rewrites = [pair for path in sorted(data.glob("snow/*.tsv")) for pair in read_rewrites(path)]
    annotations = sets["wikipedia"] + sets["news"]
    trainer = Trainer.prepare(
        annotations, sources=dumps[0], targets=dumps[1], rewrites=rewrites, from_scratch=True
    )
    validation = cross_validate(trainer)
    held_out, split = validation.systems["refitted"].links, len(sets["wikipedia"])
    probabilities = {"wikipedia": held_out[:split], "news": held_out[split:]}
    probabilities["matcha"] = list(link_probabilities(sets["matcha"], trainer.fit()))
    unseen = {"matcha": probabilities["matcha"]}
    for name, other in ("wikipedia", "news"), ("news", "wikipedia"):
        model = replace(trainer, pairs=sets[other], trials=[]).fit()
        unseen[name] = list(link_probabilities(sets[name], model))

    rows = [["data", "measure", "paper", "refined", "refined - paper", "set left out"]]
    for name, pairs in sets.items():
        rows += link_rows(name, pairs, probabilities[name], unseen[name])
    # Every third MATCHA document was watched while the features were designed; these were not.
    rest = [index for index in range(len(sets["matcha"])) if index % 3]
    fresh = [probabilities["matcha"][index] for index in rest]
    rows += link_rows("matcha", [sets["matcha"][i] for i in rest], fresh, fresh, ", unwatched")
    print(format_table(rows), article_table(validation, *dumps), sep="\n\n")

    cases = {
        name: (flat(probabilities[name]), flat(list(map(link_matrix, pairs))))
        for name, pairs in sets.items()
    }
    choices = zip(trainer.trials, validation.systems["refitted"].choices, strict=True)
    given = [(p.probability, t.is_right(p)) for t, p in choices if t.condition == AS_GIVEN]
    cases["article pairs"] = np.array(given)[:, 0], np.array(given)[:, 1]
    print(f"\n{calibration_table(cases)}")


def link_rows(
    name: str, pairs: list[Pair], held_out: list[Floats], unseen: list[Floats], suffix: str = ""
) -> list[list[str]]:
    paper = measure_agreement(pairs, label_pairs(pairs))
    refined, left_out = (
        measure_agreement(
            pairs, [replace(p, alignment=decide(m)) for p, m in zip(pairs, own, strict=True)]
        )
        for own in (held_out, unseen)
    )
    gains = refined.minus(paper)
    return [
        [
            name + suffix,
            measure,
            format_score(paper.scores[measure]),
            format_score(refined.scores[measure], refined.intervals[measure]),
            format_score(gains[measure]["difference"], gains[measure]["interval"], "+"),
            format_score(left_out.scores[measure]),
        ]
        for measure in MEASURES[name]
    ]


def article_table(validation: Validation, source: Path, target: Path) -> str:
    trials = validation.trainer.trials
    truth = {(t.annotation.source.id, t.annotation.target.id) for t in trials if t.source_exists}
    found = {(pair.source.id, pair.target.id) for pair in align_articles(source, target).pairs}
    right = len(truth & found)
    scores = {
        "paper": (right / len(found), right / len(truth), 2 * right / (len(found) + len(truth)))
    }
    for condition in AS_GIVEN, "daily updates", "no dates":
        scores[f"refined, {condition}"] = validation.article_scores(condition)["refitted"].values()
    rows = [[name, *map(format_score, own)] for name, own in scores.items()]
    return format_table([["article pairs", "precision", "recall", "F1"], *rows])


def calibration_table(cases: dict[str, tuple[Floats, Floats]]) -> str:
    """Per band of probability: the share that is true, and how many there are."""
    bands = [f"{low}-{min(high, 1)}" for low, high in pairwise(BANDS)]
    rows = [["true share (count)", *bands, "Brier"]]
    for name, (probabilities, truths) in cases.items():
        band = np.digitize(probabilities, BANDS) - 1
        members = [truths[band == index] for index in range(len(bands))]
        shares = [f"{own.mean():.2f} ({len(own)})" if len(own) else "-" for own in members]
        rows.append([name, *shares, f"{brier_score_loss(truths, probabilities):.4f}"])
    return format_table(rows)


def flat(matrices: Sequence[Floats]) -> Floats:
    return np.concatenate([matrix.ravel() for matrix in matrices])


if __name__ == "__main__":
    main()
