"""Find each target's best source, before any cut-off."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from corpus_builder.articles.chunks import table_chunks
from corpus_builder.articles.shards import Shard
from corpus_builder.articles.tables import ArticleRow
from corpus_builder.files.folders import Paths
from corpus_builder.pairing.index.building import index_chunks, index_shard
from corpus_builder.pairing.index.collection import Collection
from corpus_builder.pairing.periods import Period, check_collections, plan_periods
from corpus_builder.pairing.selection import Selection
from corpus_builder.pairing.windows import Window, windows
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Article, Pair
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

ArticleInput = Paths | Sequence[Article]


class ArticlePairer(Protocol):
    def __call__(self, windows: Iterable[Window], settings: Settings) -> Iterator[Pair]:
        """The best pair for each target of each window, in order."""


def search_sources(
    sources: ArticleInput,
    targets: ArticleInput,
    pairer: ArticlePairer,
    settings: Settings,
    cores: int | None,
) -> Selection:
    with indexed(sources, targets, settings, cores) as collections:
        loaded = check_collections(*collections, settings)
        periods = plan_periods(*collections, settings)
        return Selection(tuple(find_candidates(periods, pairer, settings, cores)), loaded, settings)


@contextmanager
def indexed(
    sources: ArticleInput, targets: ArticleInput, settings: Settings, cores: int | None
) -> Iterator[tuple[Collection, Collection]]:
    """Both sides, tokenised into a temporary folder that only this user can read."""
    with tempfile.TemporaryDirectory(prefix="corpus-builder-") as folder:
        source_index, target_index = Path(folder, "source"), Path(folder, "target")
        _index(targets, target_index, settings, cores)
        _index(sources, source_index, settings, cores)
        yield Collection.open([source_index]), Collection.open([target_index])


def find_candidates(
    periods: Sequence[Period], pairer: ArticlePairer, settings: Settings, cores: int | None
) -> Iterator[Pair]:
    """The best pair of each target that has a source in its window, by date and id."""
    results = parallel_map(partial(_pair_period, pairer, settings), periods, cores)
    for pairs in progress(results, "Pairing", len(periods)):
        yield from pairs


def _pair_period(pairer: ArticlePairer, settings: Settings, period: Period) -> list[Pair]:
    return list(pairer(windows(period), settings))


def _index(side: ArticleInput, path: Path, settings: Settings, cores: int | None) -> None:
    items = [side] if isinstance(side, str | Path) else list(side)
    if paths := [item for item in items if not isinstance(item, Article)]:
        index_shard(Shard.of(paths), path, settings, cores)
        return
    articles = (item for item in items if isinstance(item, Article))
    rows = (ArticleRow(path.name, number, article) for number, article in enumerate(articles, 1))
    index_chunks(table_chunks(rows), Summary("load", "articles"), path, settings, cores)
