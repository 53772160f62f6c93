"""Pairs in batches large enough for numpy to pay off and small enough to stay in memory."""

from collections.abc import Iterable, Iterator

from corpus_builder.records import Pair

_BATCH_WEIGHT = 150_000


def batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    batch, weight = [], 0
    for pair in pairs:
        sources, targets = pair.source.sentences, pair.target.sentences
        batch.append(pair)
        weight += sum(map(len, sources + targets)) + 4 * (len(sources) + 2) * (len(targets) + 2)
        if weight >= _BATCH_WEIGHT:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def sentences_of(pairs: Iterable[Pair]) -> list[str]:
    """Pair by pair, the source's sentences and then the target's."""
    return [text for pair in pairs for text in pair.source.sentences + pair.target.sentences]
