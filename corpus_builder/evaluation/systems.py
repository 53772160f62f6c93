"""The labels that a method, a corpus or a second annotator has for the annotated pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from corpus_builder.annotations.corrections import automatic_labels
from corpus_builder.annotations.decisions import accepted, labelling_method
from corpus_builder.annotations.lookup import PairLookup, lined_up, same_target
from corpus_builder.errors import UserError
from corpus_builder.methods import label_pairs
from corpus_builder.records import Pair
from corpus_builder.settings import Method, Settings, parse_method
from corpus_builder.text.identity import same_division, same_wording

Origin = Literal["from_run", "labelled_afresh", "cross_validated", "from_annotator"]
Absence = Literal["in_training", "no_labels"]

_FEWEST_TO_CROSS_VALIDATE, _FOLDS = 20, 5


@dataclass(frozen=True)
class System:
    labels: list[tuple[Pair, Origin] | Absence]
    """For each annotated pair, its labels and where they come from, or why there are none."""
    method: str | None = None
    notes: tuple[str, ...] = ()


def method_system(
    annotated: Sequence[Pair], method: Method, settings: Settings, cores: int | None = 1
) -> System:
    """The method's labels for the annotations' sentences."""
    return _labelled_by(method, annotated, [None] * len(annotated), True, settings, cores)


def corpus_system(
    annotated: Sequence[Pair],
    corpus: Iterable[Pair],
    settings: Settings,
    fill_with: Method | None = None,
) -> System:
    """A corpus's automatic labels, with its corrections undone.

    `fill_with` labels the pairs that it lacks. `settings.model` is the model that made it.
    """
    corpus = [pair for pair in corpus if not pair.rejected]
    matches = _counterparts(annotated, corpus, strict=not fill_with)
    found = [pair and automatic_labels(pair) for pair in matches]
    methods = (labelling_method(pair) for pair in found if pair)
    method: str = fill_with or next(methods, "unknown")
    return _labelled_by(method, annotated, found, bool(fill_with), settings, cores=1)


def annotator_system(annotated: Sequence[Pair], second: Sequence[Pair]) -> System:
    found = _counterparts(annotated, accepted(second), strict=True)
    notes: tuple[str, ...] = ()
    if built_on := sum(_builds_on(a, b) for a, b in zip(annotated, found, strict=True) if b):
        notes = (f"On {built_on:,} pairs one annotator saw the other's decision.",)
    return System(
        [(pair, "from_annotator") if pair else "no_labels" for pair in found], None, notes
    )


def _labelled_by(
    method: str,
    annotated: Sequence[Pair],
    found: Sequence[Pair | None],
    fill: bool,
    settings: Settings,
    cores: int | None,
) -> System:
    """The `found` labels and, to `fill` the gaps, fresh ones, but none for a training pair."""
    seen, notes = [False] * len(annotated), tuple[str, ...]()
    if method == "refined" and annotated:
        seen, notes = in_training(annotated, settings)
    if fill and all(seen) and len(annotated) >= _FEWEST_TO_CROSS_VALIDATE:
        return _cross_validated(annotated, settings)
    gaps = [a for a, pair, out in zip(annotated, found, seen, strict=True) if not (pair or out)]
    fresh = iter(label_pairs(gaps, parse_method(method), settings, cores) if fill and gaps else ())
    system = System([], method, notes)
    for pair, trained_on in zip(found, seen, strict=True):
        if trained_on:
            system.labels.append("in_training")
        elif pair:
            system.labels.append((pair, "from_run"))
        else:
            system.labels.append((next(fresh), "labelled_afresh") if fill else "no_labels")
    return system


def in_training(pairs: Sequence[Pair], settings: Settings) -> tuple[list[bool], tuple[str, ...]]:
    """Whether the model has seen each pair, and a note if it cannot tell."""
    from corpus_builder.refined.model import load_model

    model = load_model(settings.model)
    if model.trained_on:
        return list(map(model.was_trained_on, pairs)), ()
    note = (
        "The model does not record what it was trained on. If that includes these pairs, the"
        " figures are too high; train it again to have them left out."
    )
    return [False] * len(pairs), (note,)


def _cross_validated(pairs: Sequence[Pair], settings: Settings) -> System:
    from corpus_builder.evaluation.cross_validation import fold_models, predict
    from corpus_builder.refined.model import load_model
    from corpus_builder.refined.training.trainer import Trainer

    # A model that has seen these pairs cannot be the start of the folds' models either.
    from_scratch = any(map(load_model().was_trained_on, pairs))
    trainer = Trainer.prepare(pairs, replace(settings, model=None), from_scratch=from_scratch)
    labelled: dict[int, Pair] = {}
    for fold, model in fold_models(trainer, _FOLDS):
        labelled |= zip(map(id, fold.pairs), predict(fold, model).labelled(fold.pairs), strict=True)
    fitted = "a model fitted only on" if from_scratch else "the shipped model, adapted to"
    note = f"The model was trained on all of these pairs. Each fold of {_FOLDS} was labelled by"
    note += f" {fitted} the others."
    return System([(labelled[id(pair)], "cross_validated") for pair in pairs], "refined", (note,))


def _counterparts(annotated: Sequence[Pair], others: list[Pair], strict: bool) -> list[Pair | None]:
    """Each annotation's pair among `others`, if their links can be compared.

    With `strict`, another text under the same id is an error. Other boundaries never are.
    """
    lookup, by_id = PairLookup(others), {pair.id: pair for pair in others}
    matches: list[Pair | None] = []
    for annotation in annotated:
        found = lookup.find(annotation)
        pair = found or by_id.get(annotation.id)
        if pair and found and lined_up(pair, annotation):
            if not pair.alignment:
                raise UserError(f"pair {pair.id} has no links", remedy="Label it with label-ops.")
            matches.append(pair)
            continue
        if pair and strict and (found or not same_target(pair, annotation)):
            _refuse_other_wording(annotation, pair)
        matches.append(None)
    return matches


def _refuse_other_wording(annotation: Pair, pair: Pair) -> None:
    for side in "source", "target":
        ours, theirs = getattr(annotation, side), getattr(pair, side)
        if not (same_wording(ours, theirs) or same_division(ours, theirs)):
            both = zip(ours.sentences, theirs.sentences, strict=False)
            shorter = min(len(ours.sentences), len(theirs.sentences))
            first = next((n for n, (a, b) in enumerate(both) if a != b), shorter) + 1
            raise UserError(
                f"the sentences of pair {pair.id} differ from the annotation's,"
                f" from {side} sentence {first} on",
                remedy="Use the corpus that was annotated, or --method to label these sentences.",
            )


def _builds_on(a: Pair, b: Pair) -> bool:
    return any(x.id in y.replaces or y.id in x.replaces for x in a.decisions for y in b.decisions)
