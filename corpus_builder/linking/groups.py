"""Links as groups of sentences that say the same thing."""

from collections.abc import Iterable, Iterator
from itertools import islice

from corpus_builder.arrays import connected_groups
from corpus_builder.records import Document, Pair

_PAIRS_PER_GRAPH = 256


def grouped_texts(pairs: Iterable[Pair]) -> Iterator[tuple[Pair, list[tuple[str, str]]]]:
    """Yield each pair with the hard and the simple text of each connected group of its links.

    The groups are in source order, and unlinked sentences are in none. Many pairs share one graph,
    since a call to scipy costs far more than one pair's links do.
    """
    pairs = iter(pairs)
    while batch := list(islice(pairs, _PAIRS_PER_GRAPH)):
        links = [(n, *link) for n, pair in enumerate(batch) for link in sorted(pair.links)]
        # Links meet at their sentences. The minus tells a target's number from a source's.
        ends = [((position, source), (position, -target)) for position, source, target in links]
        texts: list[list[tuple[str, str]]] = [[] for _ in batch]
        for members in connected_groups(ends):
            positions, sources, targets = zip(*(links[member] for member in members), strict=True)
            pair = batch[positions[0]]
            texts[positions[0]].append((_text(pair.source, sources), _text(pair.target, targets)))
        yield from zip(batch, texts, strict=True)


def _text(document: Document, numbers: Iterable[int]) -> str:
    """Join the sentences that have these numbers, each once and in order."""
    return "".join(document.sentences[number - 1] for number in sorted(set(numbers)))
