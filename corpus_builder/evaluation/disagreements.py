"""The sentences on which an annotation and a system differ."""

from collections.abc import Iterator, Sequence
from typing import Any

from corpus_builder.evaluation.counts import decisions
from corpus_builder.records import Pair


def list_disagreements(
    annotated: Sequence[Pair], predicted: Sequence[Pair]
) -> Iterator[dict[str, Any]]:
    """A record for each source sentence, and each insertion, that the two treat differently."""
    for ours, theirs in zip(annotated, predicted, strict=True):
        both = zip(ours.source.sentences, decisions(ours), decisions(theirs), strict=True)
        for number, (sentence, expected, found) in enumerate(both, 1):
            if expected != found:
                sides = (_decision(ours, *decision) for decision in (expected, found))
                yield _record(ours, "source", number, sentence, *sides)
        for number in sorted(set(ours.inserted) ^ set(theirs.inserted)):
            sides = (_target_decision(pair, number) for pair in (ours, theirs))
            yield _record(ours, "target", number, ours.target.sentences[number - 1], *sides)


def _record(pair: Pair, side: str, number: int, sentence: str, *sides: Any) -> dict[str, Any]:
    place = {"pair": pair.id, "side": side, "number": number, "sentence": sentence}
    return place | dict(zip(("annotated", "predicted"), sides, strict=True))


def _decision(pair: Pair, label: str, targets: list[int]) -> dict[str, Any]:
    sentences = [pair.target.sentences[target - 1] for target in targets]
    return {"label": label, "numbers": targets, "sentences": sentences}


def _target_decision(pair: Pair, number: int) -> dict[str, Any]:
    sources = [source for source, target in pair.links if target == number]
    label = "insert" if number in pair.inserted else "linked" if sources else "unaligned"
    sentences = [pair.source.sentences[source - 1] for source in sources]
    return {"label": label, "numbers": sources, "sentences": sentences}
