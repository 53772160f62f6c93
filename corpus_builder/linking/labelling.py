"""Link the sentences of pairs by either method."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpus_builder.methods import sentence_linker
from corpus_builder.operations import OPERATIONS
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Method, Settings
from corpus_builder.summary import Summary


def label_pairs(
    pairs: Iterable[Pair],
    method: Method = "paper",
    settings: Settings = DEFAULTS,
    cores: int | None = 1,
) -> list[Pair]:
    """Give each pair links, and so operations. Any links that it already has are ignored."""
    return list(stream_labels(pairs, Summary("labels", "pairs"), method, settings, cores))


def stream_labels(
    pairs: Iterable[Pair], summary: Summary, method: Method, settings: Settings, cores: int | None
) -> Iterator[Pair]:
    """`label_pairs` one by one; `summary` is complete once they have all been taken."""
    counts = Counter(dict.fromkeys((*OPERATIONS, "insert", "unaligned"), 0))
    for pair in sentence_linker(method)(pairs, settings, cores):
        summary.kept += 1
        counts.update(pair.operations)
        counts["insert"] += len(pair.inserted)
        placed = len({target for _, target in pair.links}) + len(pair.inserted)
        counts["unaligned"] += len(pair.target.sentences) - placed
        yield replace(pair, checked=False, corrected=False, automatic=None)
    summary.notes.append("sentences: " + ", ".join(f"{n:,} {name}" for name, n in counts.items()))
