"""What both methods of linking sentences share: their interface, batches and the summary."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from more_itertools import constrained_batches

from corpus_builder.operations import OPERATIONS
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

_BATCH_WEIGHT = 150_000

SentenceLinker = Callable[[Iterable[Pair], Settings, int | None], Iterator[Pair]]
"""A method that takes pairs, settings and a number of cores, and yields each pair with links."""


def stream_labels(
    pairs: Iterable[Pair],
    summary: Summary,
    link: SentenceLinker,
    settings: Settings,
    cores: int | None,
) -> Iterator[Pair]:
    """Yield each pair with the links that `link` gives it, in place of any that it had.

    `summary` counts the pairs and their operations, and is complete after the last pair.
    """
    counts = Counter(dict.fromkeys((*OPERATIONS, "insert", "unaligned"), 0))
    for pair in link(pairs, settings, cores):
        summary.kept += 1
        counts.update(pair.operations)
        counts["insert"] += len(pair.inserted)
        placed = len({target for _, target in pair.links}) + len(pair.inserted)
        counts["unaligned"] += len(pair.target.sentences) - placed
        borrowed = pair.borrowed and tuple(b for b in pair.borrowed if b[0] in pair.inserted)
        rejections = pair.decisions if pair.rejected else ()  # They do not depend on the links.
        yield replace(pair, borrowed=borrowed, decisions=rejections, overridden=None)
    summary.notes.append("sentences: " + ", ".join(f"{n:,} {name}" for name, n in counts.items()))


def batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Yield the pairs in lists large enough for numpy to pay off and small enough for memory."""
    return map(list, constrained_batches(pairs, _BATCH_WEIGHT, get_len=_weight, strict=False))


def _weight(pair: Pair) -> int:
    """Weigh a pair by its characters and its cells of source by target sentences."""
    sources, targets = pair.source.sentences, pair.target.sentences
    return sum(map(len, sources + targets)) + 4 * (len(sources) + 2) * (len(targets) + 2)


def sentences_of(pairs: Iterable[Pair]) -> list[str]:
    """List all sentences pair by pair, the source's before the target's."""
    return [text for pair in pairs for text in pair.source.sentences + pair.target.sentences]
