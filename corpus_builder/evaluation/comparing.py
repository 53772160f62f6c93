"""Find the labels that a method, a corpus or a second annotator has for the annotated pairs.

`compare` scores them all on the same pairs, and counts why the other pairs are left out.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from corpus_builder.annotations import lookup
from corpus_builder.annotations.corrections import automatic_labels
from corpus_builder.annotations.decisions import accepted, first_start, labelling_method
from corpus_builder.errors import UserError, list_of
from corpus_builder.evaluation.agreement import Comparison, count_pairs, measure_agreement
from corpus_builder.methods import label_pairs
from corpus_builder.records import Pair
from corpus_builder.refined.model import load_model
from corpus_builder.settings import DEFAULTS, METHODS, Method, Settings, parse_method

_ORIGINS = "from_run", "labelled_afresh", "cross_validated", "from_annotator"
_ENOUGH_PAIRS, _FOLDS = 20, 5
_UNKNOWN_TRAINING = (
    "The model does not record what it was trained on. If that includes these pairs, the"
    " figures are too high; train it again to have them left out."
)


@dataclass(frozen=True)
class Labels:
    """One system's labels, by the position of each pair among the accepted annotations."""

    pairs: dict[int, tuple[Pair, str]]
    """Each labelled pair, and which of `_ORIGINS` its labels have."""
    method: str | None = None
    in_training: Set[int] = frozenset()
    """The pairs that have no labels because the system's model was trained on them."""
    notes: Sequence[str] = ()


def evaluate(
    annotations: Iterable[Pair], *methods: Method, settings: Settings = DEFAULTS
) -> Comparison:
    """Label the accepted annotations afresh by each method, and compare the labels with them.

    Pairs that the model was trained on are left out or, if there are few others, cross-validated.
    """
    annotations = list_of(annotations, Pair, "annotations")
    annotated, names = accepted(annotations), map(parse_method, methods or METHODS[:1])
    systems = {str(name): system_labels(annotated, [], name, settings) for name in names}
    return compare(annotations, systems)


def compare(annotations: Sequence[Pair], systems: Mapping[str, Labels]) -> Comparison:
    """Compare the systems on those accepted annotations that all of them have labelled."""
    annotated = accepted(annotations)
    kept = [n for n in range(len(annotated)) if all(n in each.pairs for each in systems.values())]
    in_training = len({position for system in systems.values() for position in system.in_training})
    scored = [annotated[position] for position in kept]
    rejected = sum(pair.rejected for pair in annotations)
    disputed = sum(pair.disputed for pair in annotations)
    counts = {
        "annotated": len(annotated) + rejected + disputed,
        "scored": len(scored),
        "model_labelled": sum(pair.model_labelled for pair in scored),
        "rejected": rejected,
        "disputed": disputed,
        "in_training": in_training,
        "no_labels": len(annotated) - len(scored) - in_training,
    }
    labelled, bases = {}, {}
    for name, system in systems.items():
        labelled[name] = [system.pairs[position][0] for position in kept]
        origins = [system.pairs[position][1] for position in kept]
        starts = [_start(pair, system.method) for pair in scored]
        own_counts = counts | {origin: origins.count(origin) for origin in _ORIGINS}
        own_counts["prefilled"] = starts.count("prefilled")
        by_start = measure_agreement(scored, labelled[name]).by_start(starts)
        bases[name] = {"measured_on": own_counts, "notes": system.notes, "by_start": by_start}
    return Comparison(scored, labelled, len(annotated) - len(scored), bases)


def _start(annotation: Pair, method: str | None) -> str:
    """Return what an annotation started from, as seen from the method that is scored on it."""
    starts = {method: "prefilled", "nothing": "blank", "unknown": "unknown"}
    return starts.get(first_start(annotation.decisions), "other_method")


def system_labels(
    annotated: Sequence[Pair],
    corpus: Iterable[Pair],
    fill_with: Method | None,
    settings: Settings,
    cores: int | None = 1,
) -> Labels:
    """Return a corpus's automatic labels, and those of `fill_with` for the pairs that it lacks.

    So an empty corpus gives a method's labels. `settings.model` is the model that made the corpus.
    Its training pairs are cross-validated if there are enough, and too few others to be a test.
    """
    corpus = [pair for pair in corpus if not pair.rejected]
    found = {}
    for position, pair in _counterparts(annotated, corpus, strict=not fill_with).items():
        if automatic := automatic_labels(pair):
            found[position] = automatic
    method: str = fill_with or next(map(labelling_method, found.values()), "unknown")
    seen, notes = set(), []
    if method == "refined" and annotated:
        model = load_model(settings.model)
        seen = {position for position, pair in enumerate(annotated) if model.was_trained_on(pair)}
        notes = [] if model.trained_on else [_UNKNOWN_TRAINING]
    labels = {position: (found[position], "from_run") for position in found.keys() - seen}

    gaps = sorted(set(range(len(annotated))).difference(labels, seen))
    if fill_with and gaps:
        fresh = label_pairs([annotated[gap] for gap in gaps], fill_with, settings, cores)
        labels |= {gap: (pair, "labelled_afresh") for gap, pair in zip(gaps, fresh, strict=True)}
    if not (fill_with and len(labels) < _ENOUGH_PAIRS <= len(seen)):
        return Labels(labels, method, seen, notes)
    held_out, note = _cross_validated([annotated[position] for position in sorted(seen)], settings)
    for position, pair in zip(sorted(seen), held_out, strict=True):
        labels[position] = pair, "cross_validated"
    return Labels(labels, method, notes=[note])


def annotator_labels(annotated: Sequence[Pair], second: Sequence[Pair]) -> Labels:
    """Return a second annotator's labels, with a note if the two did not work independently."""
    found = _counterparts(annotated, accepted(second), strict=True)
    built_on = sum(_builds_on(annotated[position], pair) for position, pair in found.items())
    note = f"On {count_pairs(built_on)}, one annotator saw the other's decision."
    labels = {position: (pair, "from_annotator") for position, pair in found.items()}
    return Labels(labels, notes=[note] if built_on else [])


def _cross_validated(pairs: Sequence[Pair], settings: Settings) -> tuple[list[Pair], str]:
    """Label each pair by a model that has not seen it, and return a note on how that was done."""
    # Training imports SciPy, which other evaluations start sooner without.
    from corpus_builder.evaluation.cross_validation import held_out_predictions
    from corpus_builder.refined.training.trainer import Trainer

    # A model that has seen these pairs cannot be the start of the folds' models either.
    from_scratch = any(map(load_model().was_trained_on, pairs))
    trainer = Trainer.prepare(pairs, replace(settings, model=None), from_scratch=from_scratch)
    fitted = "a model fitted only on" if from_scratch else "the shipped model, adapted to"
    note = f"The model was trained on {len(pairs):,} of these pairs, so each of {_FOLDS} folds"
    note += f" of them was labelled by {fitted} the other folds."
    return held_out_predictions(trainer, _FOLDS).labelled, note


def _counterparts(annotated: Sequence[Pair], others: list[Pair], strict: bool) -> dict[int, Pair]:
    """Find each annotation's pair among `others`, if their links can be compared, by position.

    With `strict`, another text under the same id is an error. Other sentence boundaries never are.
    """
    index, by_id = lookup.PairLookup(others), {pair.id: pair for pair in others}
    matches = {}
    for position, annotation in enumerate(annotated):
        found = index.find(annotation)
        pair = found or by_id.get(annotation.id)
        if found and lookup.lined_up(found, annotation):
            if not found.alignment:
                raise UserError(f"pair {found.id} has no links", remedy="Label it with label-ops.")
            matches[position] = found
        elif strict and pair and not lookup.same_text_on_both_sides(pair, annotation):
            has_another_source = not found and lookup.same_target(pair, annotation)
            if not has_another_source:
                problem = f"the sentences of pair {pair.id} differ from the annotation's"
                remedy = "Use the corpus that was annotated, or --method to label these sentences."
                raise UserError(problem, remedy=remedy)
    return matches


def _builds_on(a: Pair, b: Pair) -> bool:
    """Return whether a decision on either pair replaces one on the other."""
    return any(x.id in y.replaces or y.id in x.replaces for x in a.decisions for y in b.decisions)
