"""Find each target's best source, before any cut-off."""

import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from corpus_builder.pairing.index.building import ArticleInput, index_articles
from corpus_builder.pairing.index.collection import Collection
from corpus_builder.pairing.periods import Period, check_collections, plan_periods
from corpus_builder.pairing.selection import Selection
from corpus_builder.pairing.windows import TARGETS_AT_ONCE, Window, windows
from corpus_builder.parallel import available_cores, parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.settings import Settings

_SHARE_STEP = 4 * TARGETS_AT_ONCE
"""Whole windows and batches, so that no result depends on the number of cores."""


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
        index_articles(targets, target_index, settings, cores)
        index_articles(sources, source_index, settings, cores)
        yield Collection.open([source_index]), Collection.open([target_index])


def find_candidates(
    periods: Sequence[Period], pairer: ArticlePairer, settings: Settings, cores: int | None
) -> Iterator[Pair]:
    """The best pair of each target that has a source in its window, by date and id."""
    periods = [share for period in periods for share in _shares(period, cores)]
    results = parallel_map(partial(_pair_period, pairer, settings), periods, cores)
    for pairs in progress(results, "Pairing", len(periods)):
        yield from pairs


def _pair_period(pairer: ArticlePairer, settings: Settings, period: Period) -> list[Pair]:
    return list(pairer(windows(period), settings))


def _shares(period: Period, cores: int | None) -> list[Period]:
    """Without dates there is only one period, so its targets are divided among the cores."""
    if period.window_days is not None:
        return [period]
    count, workers = len(period.targets.ids()), min(cores or available_cores(), available_cores())
    size = _SHARE_STEP * max(1, math.ceil(count / _SHARE_STEP / workers))
    return [replace(period, share=slice(first, first + size)) for first in range(0, count, size)]
