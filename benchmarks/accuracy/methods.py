"""Both methods on the public data sets, with the refined one cross-validated."""

import tempfile
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

import corpus_builder as cb
from benchmarks.accuracy.article_pairs import UNTOUCHED, Task, accepted, pair_table, tasks
from benchmarks.accuracy.doubt import doubt_table
from benchmarks.accuracy.estimates import estimate_table
from benchmarks.accuracy.examples import examples_table
from benchmarks.accuracy.links import calibration_table, labelled, link_table
from corpus_builder.evaluation.cross_validation import fold_models
from corpus_builder.refined.linking.linker import LinkScores, score_links
from corpus_builder.refined.model import Model
from corpus_builder.refined.pairing.choice import choose_sources
from corpus_builder.refined.training.trials import BUSY_DAY
from recipes.shipped_model import FOLDER, TRAINING_SETS, prepare_trainer, read_set

SETS = (*TRAINING_SETS, "matcha")
CALIBRATED_TASKS = "nhk, every fourth source removed", "news"


@dataclass
class HeldOut:
    """What the folds' models make of the data that each has not seen."""

    links: dict[Hashable, LinkScores] = field(default_factory=dict)
    """The scores of the links of each annotated pair, by its `text_of`."""
    candidates: dict[str, list[cb.Pair]] = field(default_factory=lambda: defaultdict(list))
    """The best candidate of each target, by the task's name."""
    busy_answers: dict[str, str] = field(default_factory=dict)
    busy_found: list[cb.Pair] = field(default_factory=list)


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("nhk", type=FOLDER)
@click.option(
    "--set", "names", type=click.Choice(SETS), multiple=True, default=SETS, help="Score only this."
)
@click.option("--folds", type=click.IntRange(min=2), default=5, show_default=True)
@click.option(
    "--borrowed",
    type=click.Path(path_type=Path),
    help="Write the untouched NHK pairs that have borrowed sentences here, to be read.",
)
def methods(data: Path, nhk: Path, names: Sequence[str], folds: int, borrowed: Path | None) -> None:
    """Score both methods' article pairs and sentence links.

    Every refined model is fitted from scratch by the recipe of the shipped one: one for each fold,
    and one without each set that is scored.
    """
    trainer = prepare_trainer(data, nhk)
    sets = {name: read_set(name, data, nhk) for name in names}
    all_tasks = list(tasks(data, nhk))
    scored = [task for task in all_tasks if task.data in names]
    held_out = cross_validate(trainer, scored, folds)
    links, unseen_links, unseen_candidates = {}, {}, {}
    for name, pairs in sets.items():
        of_set = [task for task in scored if task.data == name]
        model = fit_without(trainer, name, pairs, with_pairing=bool(of_set))
        links[name] = unseen_links[name] = list(score_links(pairs, model))
        if name in TRAINING_SETS:
            links[name] = [held_out.links[text_of(pair)] for pair in pairs]
        unseen_candidates |= find_candidates(model, of_set)

    print(pair_table(scored, held_out.candidates, unseen_candidates))
    busy_f1 = cb.score_article_pairs(held_out.busy_answers, held_out.busy_found).scores()["f1"]
    print(f"\nWith a busy day's rivals, invented as in training: F1 {busy_f1:.3f}")
    if "nhk" in names:
        borrowing = [pair for pair in accepted(held_out.candidates[UNTOUCHED]) if pair.borrowed]
        print(f"Borrowed sentences in untouched NHK: {sum(len(p.borrowed) for p in borrowing)}")
        if borrowed:
            cb.write_pairs(borrowed, borrowing)
    choices = [
        (pair.probability, task.true.get(pair.target.id) == pair.source.id)
        for task in scored
        if task.name in CALIBRATED_TASKS
        for pair in held_out.candidates[task.name]
    ]
    print("", link_table(sets, links, unseen_links), sep="\n")
    print("", calibration_table(sets, links, choices), sep="\n")
    predicted = {name: labelled(sets[name], links[name]) for name in sets}
    print("", doubt_table(sets, predicted), sep="\n")
    for table in estimate_table, examples_table:
        for name in filter(sets.__contains__, ("nhk", "matcha")):
            print("", table(name, sets[name], predicted[name]), sep="\n")


def cross_validate(trainer: cb.Trainer, scored: Sequence[Task], folds: int) -> HeldOut:
    """Fit a model for each fold, and collect its results on that fold."""
    results = HeldOut()
    listed = {pair.target.id for pair in (*trainer.pairs, *trainer.known)}
    unlisted = {target.id for task in scored for target in task.targets} - listed
    for fold, model in fold_models(trainer, folds):
        probabilities = score_links(fold.pairs, model)
        results.links.update(zip(map(text_of, fold.pairs), probabilities, strict=True))
        targets = unlisted | {pair.target.id for pair in (*fold.pairs, *fold.known)}
        unlisted = set()  # No model is fitted on them, so the first fold takes them all.
        for name, found in find_candidates(model, [task.only(targets) for task in scored]).items():
            results.candidates[name] += found
        busy = [trial for trial in fold.trials if trial.augmentation == BUSY_DAY]
        results.busy_answers |= {trial.shortlist.target.id: trial.answer for trial in busy}
        results.busy_found += accepted(choose_sources((trial.shortlist for trial in busy), model))
    return results


def fit_without(trainer: cb.Trainer, name: str, pairs: list[cb.Pair], with_pairing: bool) -> Model:
    """Fit a model that sees nothing of one set. All the known pairs are NHK's."""
    left_out = set(map(text_of, [*pairs, *(trainer.known if name == "nhk" else ())]))
    rest = trainer.subset(lambda pair: text_of(pair) not in left_out)
    return (rest if with_pairing else replace(rest, trials=())).fit()


def find_candidates(model: Model, scored: Sequence[Task]) -> dict[str, list[cb.Pair]]:
    """Return the model's best candidate for each target, by the task's name."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.json")
        cb.save_model(file, model)
        return {task.name: task.candidates("refined", file) for task in scored if task.targets}


def text_of(pair: cb.Pair) -> Hashable:
    """Return a key for a pair, since ids repeat across the sets."""
    return pair.source.sentences, pair.target.sentences
