"""Annotations beside what one or more systems made of the same pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from corpus_builder.annotations.corrections import automatic_labels
from corpus_builder.annotations.lookup import PairLookup, same_pair_text
from corpus_builder.errors import UserError
from corpus_builder.evaluation.agreement import Agreement, measure_agreement
from corpus_builder.methods import label_pairs
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, METHODS, Method, Settings

Predictions = Sequence[Pair | None]
"""One per annotation; None where the system has no labels for it."""


@dataclass(frozen=True)
class Comparison:
    annotated: list[Pair]
    systems: dict[str, list[Pair]]
    """Each system's labels for the annotated pairs, in the same order."""
    left_out: int = 0
    """Annotated pairs that some system has no labels for."""

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        return {name: measure_agreement(self.annotated, own) for name, own in self.systems.items()}

    @property
    def differences(self) -> dict[str, dict[str, dict[str, Any]]]:
        """Each later system minus the first."""
        (first_name, first), *others = self.agreements.items()
        return {f"{name} - {first_name}": other.minus(first) for name, other in others}

    @property
    def model_labelled(self) -> bool:
        return any(pair.model_labelled for pair in self.annotated)

    def to_record(self) -> dict[str, Any]:
        about = {"left_out": self.left_out, "model_labelled": self.model_labelled}
        systems = {name: agreement.to_record() for name, agreement in self.agreements.items()}
        if len(systems) == 1:
            return systems.popitem()[1] | about
        return {"systems": systems, "differences": self.differences} | about


def evaluate(
    annotations: Sequence[Pair], *methods: Method, settings: Settings = DEFAULTS
) -> Comparison:
    """Label the annotated pairs afresh by each method, and compare."""
    labelled = linked(annotations)
    return compare(
        labelled, {m: label_pairs(labelled, m, settings) for m in methods or METHODS[:1]}
    )


def linked(annotations: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in annotations if pair.alignment and not pair.rejected]


def compare(annotated: Sequence[Pair], systems: Mapping[str, Predictions]) -> Comparison:
    """Keep the pairs that every system has labelled."""
    shared = [i for i in range(len(annotated)) if all(own[i] for own in systems.values())]
    if annotated and not shared:
        raise UserError(
            "none of the annotated pairs has labels to compare with",
            remedy="Give files that hold the same pairs, or use --method.",
        )
    return Comparison(
        [annotated[i] for i in shared],
        {name: [pair for i in shared if (pair := own[i])] for name, own in systems.items()},
        left_out=len(annotated) - len(shared),
    )


def match_predictions(
    annotated: Sequence[Pair],
    predicted: Iterable[Pair],
    strict: bool = True,
    automatic: bool = True,
) -> list[Pair | None]:
    """Each annotation's counterpart. With `automatic`, corrections made to it are undone.

    Labels for other sentences than the annotation's are an error or, unless `strict`, absent.
    """
    by_id = {pair.id: pair for pair in predicted if not pair.rejected}
    lookup = PairLookup(by_id.values())
    matches: list[Pair | None] = []
    for annotation in annotated:
        pair = lookup.find(annotation) or by_id.get(annotation.id)
        if pair and not same_pair_text(pair, annotation):
            if strict:
                raise _sentences_differ(annotation, pair)
            pair = None
        if pair and not pair.alignment:
            raise UserError(f"pair {pair.id} has no links", remedy="Label it with label-ops first.")
        matches.append(automatic_labels(pair) if pair and automatic else pair)
    return matches


def complete_predictions(
    annotated: Sequence[Pair], predictions: Predictions, method: Method, settings: Settings
) -> list[Pair]:
    """Label by `method` the annotated pairs that have no prediction."""
    afresh = annotated if all(predictions) else label_pairs(annotated, method, settings)
    return [own or fresh for own, fresh in zip(predictions, afresh, strict=True)]


def _sentences_differ(annotation: Pair, pair: Pair) -> UserError:
    side = "target" if annotation.source.sentences == pair.source.sentences else "source"
    ours, theirs = getattr(annotation, side).sentences, getattr(pair, side).sentences
    differing = (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
    return UserError(
        f"the sentences of pair {pair.id} differ from the annotation's,"
        f" from {side} sentence {next(differing, min(len(ours), len(theirs))) + 1} on",
        remedy="Use the corpus that was annotated, or --method to label these sentences.",
    )
