"""The pairs of a run whose documents are already paired."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus_builder.articles.paired import pair_by_id, stream_paired
from corpus_builder.errors import UserError
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary


class GivenPairs:
    """The rows of `tables`, or else the sides paired by id. Iterating fills the summaries."""

    def __init__(
        self,
        tables: Sequence[Path],
        sides: tuple[Sequence[Path], Sequence[Path]],
        settings: Settings,
        cores: int | None,
    ) -> None:
        self.summary = Summary("pairs", "pairs")
        self.loaded = Summary("source", "articles"), Summary("target", "articles")
        self._complete_only = settings.complete_only
        if tables:
            self._pairs = stream_paired(tables, self.summary, settings)
        else:
            self._pairs = pair_by_id(*sides, self.summary, settings, cores, self.loaded)

    def __iter__(self) -> Iterator[Pair]:
        incomplete = 0
        for pair in self._pairs:
            if self._complete_only and not pair.complete:
                incomplete += 1
            else:
                yield pair
        if incomplete:
            self.summary.kept -= incomplete
            self.summary.dropped["a sentence does not end in 。？！"] = incomplete
        if not self.summary.kept:
            raise UserError(f"no pair is left\n{self.summary}", remedy="Leave out --complete-only.")
