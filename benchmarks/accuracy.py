"""Both methods on the public data sets: `python -m benchmarks.accuracy DATA NHK`.

For each fold, the whole refined model is fitted from scratch by the recipe of the shipped one.
"""

import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.recipe import FOLDER, Data  # isort: skip (it limits the threads of numpy)

import click

from benchmarks.link_accuracy import calibration_table, link_table
from benchmarks.pair_accuracy import UNTOUCHED, accepted, pair_table, tasks
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.cross_validation import fold_models
from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import link_probabilities
from corpus_builder.refined.model import Model, save_model
from corpus_builder.refined.pairing.choice import choose_sources
from corpus_builder.refined.training.trainer import Trainer


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("nhk", type=FOLDER)
@click.option(
    "--borrowed",
    type=click.Path(path_type=Path),
    help="Write the untouched NHK pairs that have borrowed sentences here, to be read.",
)
def main(data: Path, nhk: Path, borrowed: Path | None) -> None:
    loaded, all_tasks = Data.load(data, nhk), list(tasks(data, nhk))
    sets, trainer = loaded.annotated, loaded.trainer
    listed = {pair.target.id for pair in (*trainer.pairs, *trainer.known)}
    unlisted = {target.id for task in all_tasks for target in task.targets} - listed
    links, found, unseen_links, unseen_found = {}, defaultdict(list), {}, {}
    busy_answers, busy_found = {}, []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.json")
        for fold, model in fold_models(trainer, 5):
            links |= zip(map(id, fold.pairs), link_probabilities(fold.pairs, model), strict=True)
            save_model(file, model)
            targets = unlisted | {pair.target.id for pair in (*fold.pairs, *fold.known)}
            unlisted = set()  # No model is fitted on them, so the first fold takes them all.
            for task in all_tasks:
                found[task.name] += task.candidates("refined", file, targets.__contains__)
            busy = [trial for trial in fold.trials if trial.augmentation == "busy day"]
            busy_answers |= {trial.shortlist.target.id: trial.answer for trial in busy}
            busy_found += accepted(list(choose_sources((t.shortlist for t in busy), model)))
        for name in "nhk", "news", "wikipedia":
            of_set = [task for task in all_tasks if task.data == name]
            model = _without(trainer, name, sets[name], pairing=bool(of_set))
            unseen_links[name] = list(link_probabilities(sets[name], model))
            save_model(file, model)
            unseen_found |= {task.name: task.candidates("refined", file) for task in of_set}
    held_out = {name: [links[id(pair)] for pair in sets[name]] for name in unseen_links}
    whole = replace(trainer, trials=()).fit()
    held_out["matcha"] = unseen_links["matcha"] = list(link_probabilities(sets["matcha"], whole))

    print(pair_table([(task, found[task.name], unseen_found[task.name]) for task in all_tasks]))
    busy_f1 = score_article_pairs(busy_answers, busy_found).scores()["f1"]
    print(f"\nWith a newsroom's rivals, invented as in training: F1 {busy_f1:.3f}")
    lending = [pair for pair in accepted(found[UNTOUCHED]) if pair.borrowed]
    print(f"Borrowed sentences in untouched NHK: {sum(len(pair.borrowed) for pair in lending)}")
    if borrowed:
        write_pairs(borrowed, lending)
    choices = [
        (pair.probability, task.true.get(pair.target.id) == pair.source.id)
        for task in all_tasks
        if task.name in ("nhk, every fourth source removed", "news")
        for pair in found[task.name]
    ]
    print("", link_table(sets, held_out, unseen_links), sep="\n")
    print("", calibration_table(sets, held_out, choices), sep="\n")


def _without(trainer: Trainer, name: str, annotated: list[Pair], pairing: bool) -> Model:
    """A model that has seen nothing of one set. All the known pairs are NHK's."""
    left_out = set(map(id, [*annotated, *(trainer.known if name == "nhk" else ())]))
    rest = trainer.subset(lambda pair: id(pair) not in left_out)
    return (rest if pairing else replace(rest, trials=())).fit()


if __name__ == "__main__":
    main()
