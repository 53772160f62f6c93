"""Cross-validation by source article: no figure comes from text that its model has seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from corpus_builder.arrays import Floats
from corpus_builder.errors import UserError
from corpus_builder.evaluation.comparison import Comparison
from corpus_builder.evaluation.formatting import format_score, format_scores, format_table
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import decide, link_probabilities
from corpus_builder.refined.model.file import Model
from corpus_builder.refined.pairing.choice import verify
from corpus_builder.refined.training.articles import AS_GIVEN
from corpus_builder.refined.training.trainer import Trainer


@dataclass(frozen=True)
class Predictions:
    """A model's results for a trainer's pairs and trials, in their order."""

    links: list[Floats]
    choices: list[Pair]

    def labelled(self, pairs: Sequence[Pair]) -> list[Pair]:
        return [replace(p, alignment=decide(m)) for p, m in zip(pairs, self.links, strict=True)]


@dataclass(frozen=True)
class Validation:
    trainer: Trainer
    systems: dict[str, Predictions]

    @property
    def comparison(self) -> Comparison:
        pairs = list(self.trainer.pairs)
        return Comparison(pairs, {name: own.labelled(pairs) for name, own in self.systems.items()})

    def article_scores(self, condition: str = AS_GIVEN) -> dict[str, dict[str, float | None]]:
        """Precision, recall and F1 of the article pairs, by system."""
        cut_off, scores = self.trainer.settings.min_probability, {}
        for name, own in self.systems.items() if self.trainer.trials else ():
            results = zip(self.trainer.trials, own.choices, strict=True)
            tried = [(trial, pair) for trial, pair in results if trial.condition == condition]
            kept = [t.is_right(pair) for t, pair in tried if (pair.probability or 0) >= cut_off]
            right, true = sum(kept), sum(trial.source_exists for trial, _ in tried)
            parts = {"precision": len(kept), "recall": true, "f1": (len(kept) + true) / 2}
            scores[name] = {key: right / whole if whole else None for key, whole in parts.items()}
        return scores

    def to_record(self) -> dict[str, Any]:
        return self.comparison.to_record() | {"article_pairs": self.article_scores()}

    def __str__(self) -> str:
        sections = [f"{len(self.trainer.pairs):,} pairs", format_scores(self.comparison)]
        if scores := self.article_scores():
            rows = [[name, *map(format_score, own.values())] for name, own in scores.items()]
            sections.append(format_table([["article pairs", "precision", "recall", "F1"], *rows]))
        return "\n\n".join(sections)


def cross_validate(trainer: Trainer, folds: int = 5) -> Validation:
    """The base model as it is, beside refitted models on the folds that each did not see."""
    links: dict[int, Floats] = {}
    choices: dict[int, Pair] = {}
    for held_out, model in fold_models(trainer, folds):
        own = predict(held_out, model)
        links |= zip(map(id, held_out.pairs), own.links, strict=True)
        choices |= zip(map(id, held_out.trials), own.choices, strict=True)
    refitted = Predictions(
        [links[id(p)] for p in trainer.pairs], [choices[id(t)] for t in trainer.trials]
    )
    base = "given" if trainer.settings.model else "shipped"
    return Validation(trainer, {base: predict(trainer, trainer.base), "refitted": refitted})


def fold_models(trainer: Trainer, folds: int) -> Iterator[tuple[Trainer, Model]]:
    """Each fold, and a model fitted on the others."""
    from sklearn.model_selection import GroupKFold

    annotations = [*trainer.pairs, *(trial.annotation for trial in trainer.trials)]
    stories = sorted({_story(pair) for pair in annotations})
    folds = min(folds, len({_story(pair) for pair in trainer.pairs if pair.links}))
    if folds < 2:
        raise UserError(
            "cross-validation needs two folds and two source articles",
            remedy="Annotate more pairs, or pass --folds 0.",
        )
    splits = GroupKFold(folds, shuffle=True, random_state=0).split(
        stories, groups=range(len(stories))
    )
    for _, test in progress(splits, "Cross-validating", folds):
        held_out = {stories[index] for index in test}
        yield _on_stories(trainer, held_out), _on_stories(trainer, set(stories) - held_out).fit()


def predict(data: Trainer, model: Model) -> Predictions:
    choices = verify((trial.shortlist for trial in data.trials), model.articles)
    return Predictions(list(link_probabilities(data.pairs, model)), list(choices))


def _on_stories(trainer: Trainer, stories: set[str]) -> Trainer:
    return trainer.on(lambda pair: _story(pair) in stories)


def _story(pair: Pair) -> str:
    return "".join(pair.source.sentences)
