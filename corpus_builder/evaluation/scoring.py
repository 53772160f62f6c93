"""Score systems on the same annotated pairs, and count what the figures rest on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import get_args

from corpus_builder.annotations.decisions import accepted, first_start
from corpus_builder.errors import UserError
from corpus_builder.evaluation.comparison import Basis, Comparison
from corpus_builder.evaluation.systems import Origin, System, method_system
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, METHODS, Method, Settings


def evaluate(
    annotations: Sequence[Pair], *methods: Method, settings: Settings = DEFAULTS
) -> Comparison:
    """Label the accepted pairs afresh by each method, and compare.

    Pairs that the model was trained on are left out or, if there are no others, cross-validated.
    """
    annotated = accepted(annotations)
    systems = {name: method_system(annotated, name, settings) for name in methods or METHODS[:1]}
    return compare(annotations, {str(name): system for name, system in systems.items()})


def compare(
    annotations: Sequence[Pair], systems: Mapping[str, System], may_be_empty: bool = False
) -> Comparison:
    """Keep the accepted pairs that every system has labelled."""
    annotated = accepted(annotations)
    rows = list(zip(annotated, *(system.labels for system in systems.values()), strict=True))
    in_training = sum("in_training" in row for row in rows)
    kept = [n for n, row in enumerate(rows) if not any(isinstance(cell, str) for cell in row)]
    if annotated and not (kept or in_training or may_be_empty):
        raise UserError(
            "none of the annotated pairs has labels to compare with",
            remedy="Give files that hold the same pairs, or use --method.",
        )
    scored = [annotated[n] for n in kept]
    rejected, disputed = sum(p.rejected for p in annotations), sum(p.disputed for p in annotations)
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
        labels = [label for n in kept if not isinstance(label := system.labels[n], str)]
        origins = Counter(origin for _, origin in labels)
        starts = [_start(pair, system.method) for pair in scored]
        by_origin = {origin: origins[origin] for origin in get_args(Origin)}
        notes = [*system.notes, *_notes(starts, in_training)]
        labelled[name] = [pair for pair, _ in labels]
        prefilled = {"prefilled": starts.count("prefilled")}
        bases[name] = Basis(counts | by_origin | prefilled, starts, notes)
    return Comparison(scored, labelled, len(annotated) - len(scored), bases)


def _start(annotation: Pair, method: str | None) -> str:
    start = first_start(annotation.decisions)
    if start in ("nothing", "unknown"):
        return "blank" if start == "nothing" else start
    return "prefilled" if start == method else "other_method"


def _notes(starts: list[str], in_training: int) -> list[str]:
    notes = []
    if prefilled := starts.count("prefilled"):
        notes.append(
            f"{prefilled:,} of the {len(starts):,} scored pairs were pre-filled by this method,"
            " which sways an annotator towards it. Pairs from `sample --blank` measure it fairly."
        )
    if in_training:
        notes.append(f"{in_training:,} pairs are left out because the model was trained on them.")
    return notes
