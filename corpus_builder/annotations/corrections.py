"""Annotations override the automatic result, which is kept beside them for evaluation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from corpus_builder.annotations.lookup import PairLookup, same_pair_text
from corpus_builder.records import Alignment, Pair
from corpus_builder.summary import Summary


def apply_corrections(
    pairs: Iterable[Pair], annotations: Sequence[Pair], summary: Summary | None = None
) -> Iterator[Pair]:
    """The corpus as its annotators left it.

    Rejected pairs go, and so do pairs whose target an annotation gives another source. Annotated
    links replace automatic ones. Annotated pairs that the method missed are added at the end.
    """
    summary = summary or Summary("corrections", "pairs")
    lookup = PairLookup(annotations)
    unused = {id(annotation): annotation for annotation in annotations if not annotation.rejected}
    annotated_targets = {annotation.target.id for annotation in unused.values()} - {None}
    accepted, changed, resplit = len(unused), 0, 0
    for pair in pairs:
        annotation = lookup.find(pair)
        if annotation and annotation.rejected:
            summary.dropped["rejected by an annotation"] += 1
            continue
        if not annotation and pair.target.id in annotated_targets:
            summary.dropped["an annotation gives the target another source"] += 1
            continue
        if annotation:
            unused.pop(id(annotation), None)
            pair = _correct(pair, annotation)
            resplit += pair.automatic is None
            changed += bool(pair.automatic and _bare(pair.automatic) != pair.alignment)
        summary.kept += 1
        yield pair
    for annotation in unused.values():
        summary.kept += 1
        yield replace(annotation, alignment=_bare(annotation), corrected=True, automatic=None)
    summary.notes.append(
        f"{accepted:,} annotated pairs: {changed:,} with changed links, {len(unused):,} added"
        + (f", {resplit:,} kept with the annotation's own sentences" if resplit else "")
    )


def automatic_labels(pair: Pair) -> Pair | None:
    """The pair as the method labelled it, or None if it comes from an annotation alone."""
    if not pair.corrected:
        return pair
    return replace(pair, alignment=pair.automatic) if pair.automatic else None


def _correct(pair: Pair, annotation: Pair) -> Pair:
    corrected = replace(
        pair,
        alignment=_bare(annotation),
        automatic=pair.alignment,
        corrected=True,
        checked=annotation.checked,
        extra={**pair.extra, **annotation.extra},
    )
    if same_pair_text(pair, annotation):
        return corrected
    # The links count the sentences that the annotator saw, so those sentences stay.
    return replace(
        corrected,
        source=replace(pair.source, sentences=annotation.source.sentences),
        target=replace(pair.target, sentences=annotation.target.sentences),
        forward=None,
        backward=None,
        automatic=None,
    )


def _bare(labelled: Pair | Alignment) -> Alignment:
    return Alignment(labelled.links, labelled.inserted)
