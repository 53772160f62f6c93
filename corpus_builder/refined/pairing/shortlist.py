"""Retrieve the few sources in a window that are worth reading closely."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from corpus_builder.arrays import Floats, Ints
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Article

_MOST = 6
_LEAST_SHARE_OF_BEST = 0.5


@dataclass(frozen=True)
class Shortlist:
    """A target and its candidates, best first. Each array has one value per candidate."""

    target: Article
    sources: list[Article]
    cosines: Floats
    coverages: Floats
    """The share of the target's idf weight that the source has."""
    delays: Ints
    dated: bool


def shortlists(window: Window, hidden: Mapping[str, str] | None = None) -> Iterator[Shortlist]:
    """One per target. Training passes `hidden`: only these targets, each denied one source."""
    cosines, coverages, delays = window.cosines(), window.coverages(), window.delays()
    scores = (cosines + coverages) / 2
    for index, ranked in enumerate(window.best(scores, _MOST + 1)):
        row, rows = window.target_rows[index], window.source_rows
        if hidden is not None:
            if (denied := hidden.get(window.targets.ids[row])) is None:
                continue
            ranked = ranked[[window.sources.ids[rows[column]] != denied for column in ranked]]
        if not len(ranked):
            continue
        own = scores[index, ranked]
        columns = ranked[:_MOST][own[:_MOST] >= _LEAST_SHARE_OF_BEST * own[0]]
        yield Shortlist(
            window.targets[row],
            [window.sources[rows[column]] for column in columns],
            cosines[index, columns],
            coverages[index, columns],
            delays[columns],
            dated=window.dated,
        )
