"""What two alignments of one pair have in common. Every score is a ratio of sums of these."""

from collections import Counter

from corpus_builder.operations import targets_by_source
from corpus_builder.records import Pair

Counts = Counter[tuple[str, ...]]


def count_agreement(annotated: Pair, predicted: Pair) -> Counts:
    """Counts keyed by (what, how).

    `what` is "link", "insert" or an operation. `how` is "annotated", "predicted" or "matched",
    which for an operation takes the same label and the same targets.
    """
    counts: Counts = Counter()
    for (label, targets), (guess, guessed) in zip(
        decisions(annotated), decisions(predicted), strict=True
    ):
        counts[label, "annotated"] += 1
        counts[guess, "predicted"] += 1
        counts["confusion", label, guess] += 1
        counts[label, "matched"] += label == guess and targets == guessed
    for what, expected, found in (
        ("link", annotated.links, predicted.links),
        ("insert", annotated.inserted, predicted.inserted),
    ):
        counts[what, "annotated"], counts[what, "predicted"] = len(expected), len(found)
        counts[what, "matched"] = len(set(expected) & set(found))
    return counts


def decisions(pair: Pair) -> list[tuple[str, list[int]]]:
    """Each source sentence's label and targets."""
    targets = targets_by_source(pair.links, len(pair.source.sentences))
    return list(zip(pair.operations, targets, strict=True))
