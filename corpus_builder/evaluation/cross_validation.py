"""Cross-validation by article, so that no figure comes from text that its model has seen."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corpus_builder.arrays import connected_groups
from corpus_builder.errors import UserError
from corpus_builder.evaluation.agreement import Comparison, count_pairs
from corpus_builder.evaluation.article_pairs import article_pair_table, score_article_pairs
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import decide, score_links
from corpus_builder.refined.model import Model
from corpus_builder.refined.pairing.choice import choose_sources
from corpus_builder.refined.training.trainer import Trainer
from corpus_builder.refined.training.trials import AS_GIVEN, Trial

_NO_RECALL = "Annotations cannot show what was missed. For recall, give --known-pairs."


class Predictions(NamedTuple):
    """What a model makes of a trainer's data."""

    labelled: list[Pair]
    """The annotated pairs with the model's links, in their order."""
    found: list[Pair]
    """The article pairs of the annotated and known targets that reach the cut-off."""


@dataclass(frozen=True)
class Validation:
    """The scores of the base model, beside those of refitted models on pairs new to them."""

    comparison: Comparison | None
    """The links, unless the annotations have none."""
    article_pairs: dict[str, dict[str, float | None]]
    """Each model's precision, recall and F1, if the choice of source articles was refitted."""

    def to_record(self) -> dict[str, Any]:
        """Return the scores of the links and of the article pairs as JSON."""
        links = self.comparison.to_record() if self.comparison else {}
        return links | {"article_pairs": self.article_pairs}

    def __str__(self) -> str:
        parts = []
        if self.comparison:
            parts.append(f"Cross-validated {count_pairs(len(self.comparison.annotated))}.")
            parts.append(self.comparison.score_table().text())
        if self.article_pairs:
            parts.append(article_pair_table(self.article_pairs))
            parts += [_NO_RECALL] if self.article_pairs["refitted"]["recall"] is None else []
        return "\n\n".join(parts)


def cross_validate(trainer: Trainer, folds: int = 5) -> Validation:
    """Score the base model as it is, beside refitted models on the folds that each did not see."""
    base = "given" if trainer.settings.model else "shipped"
    refitted = held_out_predictions(trainer, folds)
    systems = {base: _predict(trainer, trainer.base), "refitted": refitted}
    links = Comparison(list(trainer.pairs), {name: systems[name].labelled for name in systems})
    articles = {name: _article_scores(trainer, systems[name].found) for name in systems}
    return Validation(links if trainer.has_links else None, articles if _as_given(trainer) else {})


def _article_scores(trainer: Trainer, found: list[Pair]) -> dict[str, float | None]:
    """Return the precision, recall and F1 of the found pairs.

    Annotators mostly see pairs that were found, which says nothing of those that were missed.
    So recall and F1 are given only with known pairs, and then all three count only those.
    """
    if known := {str(pair.target.id): str(pair.source.id) for pair in trainer.known}:
        return score_article_pairs(known, found).scores()
    true = {str(trial.pair.target.id): trial.answer for trial in _as_given(trainer) if trial.answer}
    return score_article_pairs(true, found).scores(complete=True) | {"recall": None, "f1": None}


def held_out_predictions(trainer: Trainer, folds: int) -> Predictions:
    """Return predictions for all of a trainer's data, each by a model fitted on the other folds."""
    by_fold = [_predict(held_out, model) for held_out, model in fold_models(trainer, folds)]
    by_pair = {(pair.id, _text(pair)): pair for fold in by_fold for pair in fold.labelled}
    labelled = [by_pair[pair.id, _text(pair)] for pair in trainer.pairs]
    return Predictions(labelled, [pair for predictions in by_fold for pair in predictions.found])


def fold_models(trainer: Trainer, folds: int) -> Iterator[tuple[Trainer, Model]]:
    """Yield each fold's data, and a model fitted on the other folds.

    Pairs that share an article, by its text or its id, are one story and stay in one fold.
    """
    pairs = [*trainer.pairs, *trainer.known, *(trial.pair for trial in trainer.trials)]
    stories = connected_groups(list(map(_article_keys, pairs)))
    story_of = {_text(pairs[n]): story for story, members in enumerate(stories) for n in members}
    teaching = [pair for pair in trainer.pairs if pair.links] or trainer.known
    teaching_stories = [story_of[_text(pair)] for pair in teaching]
    folds = min(folds, len(set(teaching_stories)))
    if folds < 2:
        problem = "cross-validation needs two folds and two source articles"
        raise UserError(problem, remedy="Annotate more pairs, or pass --folds 0.")
    # The stories are dealt out in turn, annotated ones first, so that every fold has some.
    order = dict.fromkeys([*teaching_stories, *range(len(stories))])
    fold_of_story = {story: place % folds for place, story in enumerate(order)}
    fold_of = {text: fold_of_story[story] for text, story in story_of.items()}

    def hold_out(fold: int) -> tuple[Trainer, Model]:
        rest = trainer.subset(lambda pair: fold_of[_text(pair)] != fold)
        return trainer.subset(lambda pair: fold_of[_text(pair)] == fold), rest.fit()

    return map(hold_out, progress(range(folds), "Cross-validating", folds))


def _text(pair: Pair) -> Hashable:
    return pair.source.sentences, pair.target.sentences


def _article_keys(pair: Pair) -> list[Hashable]:
    keys: list[Hashable] = []
    for name, side in ("source", pair.source), ("target", pair.target):
        keys += [(name, key) for key in ("".join(side.sentences), side.id) if key]
    return keys


def _predict(data: Trainer, model: Model) -> Predictions:
    chosen = choose_sources((trial.shortlist for trial in _as_given(data)), model)
    found = [pair for pair in chosen if (pair.probability or 0) >= data.settings.min_probability]
    matrices = zip(data.pairs, score_links(data.pairs, model), strict=True)
    return Predictions([replace(pair, alignment=decide(links)) for pair, links in matrices], found)


def _as_given(trainer: Trainer) -> list[Trial]:
    """Return the trials whose articles no augmentation has changed."""
    return [trial for trial in trainer.trials if trial.augmentation == AS_GIVEN]
