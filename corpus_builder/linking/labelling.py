"""Link the sentences of pairs by either method."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from corpus_builder.operations import OPERATIONS
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary


class SentenceLinker(Protocol):
    def __call__(
        self, pairs: Iterable[Pair], settings: Settings, cores: int | None
    ) -> Iterator[Pair]:
        """The same pairs, each with its alignment."""


def stream_labels(
    pairs: Iterable[Pair],
    summary: Summary,
    link: SentenceLinker,
    settings: Settings,
    cores: int | None,
) -> Iterator[Pair]:
    """Each pair with fresh links; `summary` is complete once they have all been taken."""
    counts = Counter(dict.fromkeys((*OPERATIONS, "insert", "unaligned"), 0))
    for pair in link(pairs, settings, cores):
        summary.kept += 1
        counts.update(pair.operations)
        counts["insert"] += len(pair.inserted)
        placed = len({target for _, target in pair.links}) + len(pair.inserted)
        counts["unaligned"] += len(pair.target.sentences) - placed
        borrowed = pair.borrowed and tuple(b for b in pair.borrowed if b[0] in pair.inserted)
        yield replace(
            pair,
            borrowed=borrowed,
            checked=False,
            corrected=False,
            automatic=None,
            disputed=False,
            decisions=(),
        )
    summary.notes.append("sentences: " + ", ".join(f"{n:,} {name}" for name, n in counts.items()))
