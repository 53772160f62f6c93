"""Cross-validation by source article: no figure comes from text that its model has seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from corpus_builder.arrays import Floats
from corpus_builder.errors import UserError
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.comparison import Comparison
from corpus_builder.evaluation.formatting import format_score, format_scores
from corpus_builder.evaluation.text_table import text_table
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import decide, link_probabilities
from corpus_builder.refined.model import Model
from corpus_builder.refined.pairing.choice import choose_sources
from corpus_builder.refined.training.trainer import Trainer
from corpus_builder.refined.training.trials import AS_GIVEN, Trial


@dataclass(frozen=True)
class Predictions:
    links: list[Floats]
    """[sources, targets] for each of a trainer's annotated pairs, in their order."""
    found: list[Pair]
    """The article pairs of its annotated and known targets that reach the cut-off."""

    def labelled(self, pairs: Sequence[Pair]) -> list[Pair]:
        return [replace(p, alignment=decide(m)) for p, m in zip(pairs, self.links, strict=True)]


@dataclass(frozen=True)
class Validation:
    trainer: Trainer
    systems: dict[str, Predictions]

    @property
    def comparison(self) -> Comparison:
        pairs = list(self.trainer.pairs)
        return Comparison(pairs, {name: p.labelled(pairs) for name, p in self.systems.items()})

    def article_scores(self) -> dict[str, dict[str, float | None]]:
        """Precision, recall and F1 of the article pairs, by system.

        Annotators mostly see pairs that were found, which says nothing of those that were missed.
        So recall and F1 are given only with known pairs, and then all three count only those.
        """
        trials, known = _as_given(self.trainer), self.trainer.known
        true = {str(trial.pair.target.id): trial.answer for trial in trials if trial.answer}
        true = {str(pair.target.id): str(pair.source.id) for pair in known} or true
        unknown = {} if known else {"recall": None, "f1": None}
        return {
            name: score_article_pairs(true, predictions.found).scores(complete=not known) | unknown
            for name, predictions in self.systems.items()
            if trials
        }

    def to_record(self) -> dict[str, Any]:
        links = self.comparison.to_record() if self.trainer.has_links else {}
        return links | {"article_pairs": self.article_scores()}

    def __str__(self) -> str:
        sections = []
        if self.trainer.has_links:
            sections += [f"{len(self.trainer.pairs):,} pairs", format_scores(self.comparison)]
        if scores := self.article_scores():
            rows = [[name, *map(format_score, row.values())] for name, row in scores.items()]
            sections.append(text_table([["article pairs", "precision", "recall", "F1"], *rows]))
            if not self.trainer.known:
                sections.append(
                    "Annotations cannot show what was missed. For recall, give --known-pairs."
                )
        return "\n\n".join(sections)


def cross_validate(trainer: Trainer, folds: int = 5) -> Validation:
    """The base model as it is, beside refitted models on the folds that each did not see."""
    base = "given" if trainer.settings.model else "shipped"
    refitted = _held_out_predictions(trainer, folds)
    return Validation(trainer, {base: predict(trainer, trainer.base), "refitted": refitted})


def fold_models(trainer: Trainer, folds: int) -> Iterator[tuple[Trainer, Model]]:
    """Each fold, and a model fitted on the others. Pairs that share an article stay together."""
    stories = _stories([*trainer.pairs, *trainer.known, *(t.pair for t in trainer.trials)])
    teaching = [pair for pair in trainer.pairs if pair.links] or trainer.known
    folds = min(folds, len({stories[id(pair)] for pair in teaching}))
    if folds < 2:
        raise UserError(
            "cross-validation needs two folds and two source articles",
            remedy="Annotate more pairs, or pass --folds 0.",
        )
    # Dealt out in turn, annotated stories first, so that every fold has some.
    order = dict.fromkeys([*(stories[id(pair)] for pair in teaching), *stories.values()])
    fold_of = {story: place % folds for place, story in enumerate(order)}
    for fold in progress(range(folds), "Cross-validating", folds):
        yield _divided(trainer, {key for key, s in stories.items() if fold_of[s] == fold})


def _divided(trainer: Trainer, held_out: set[int]) -> tuple[Trainer, Model]:
    rest = trainer.subset(lambda pair: id(pair) not in held_out)
    return trainer.subset(lambda pair: id(pair) in held_out), rest.fit()


def _stories(pairs: Sequence[Pair]) -> dict[int, int]:
    """By each pair's `id()`, a number that pairs share if an article joins them."""
    from scipy.cluster.hierarchy import DisjointSet

    articles = [
        [
            (name, key)
            for name, side in (("source", pair.source), ("target", pair.target))
            for key in ("".join(side.sentences), side.id)
            if key
        ]
        for pair in pairs
    ]
    joined = DisjointSet(range(len(pairs)))
    first: dict[tuple[str, str], int] = {}
    for index, keys in enumerate(articles):
        for key in keys:
            joined.merge(index, first.setdefault(key, index))
    return {id(pair): joined[index] for index, pair in enumerate(pairs)}


def _held_out_predictions(trainer: Trainer, folds: int) -> Predictions:
    links: dict[int, Floats] = {}
    found = []
    for held_out, model in fold_models(trainer, folds):
        predictions = predict(held_out, model)
        links |= zip(map(id, held_out.pairs), predictions.links, strict=True)
        found += predictions.found
    return Predictions([links[id(pair)] for pair in trainer.pairs], found)


def predict(data: Trainer, model: Model) -> Predictions:
    chosen = choose_sources((trial.shortlist for trial in _as_given(data)), model)
    found = [pair for pair in chosen if (pair.probability or 0) >= data.settings.min_probability]
    return Predictions(list(link_probabilities(data.pairs, model)), found)


def _as_given(trainer: Trainer) -> list[Trial]:
    return [trial for trial in trainer.trials if trial.augmentation == AS_GIVEN]
