"""Find each target's best source, before any cut-off."""

import datetime
import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from corpus_builder.arrays import Ints
from corpus_builder.errors import UserError
from corpus_builder.pairing.collection import UNDATED, Collection, to_date
from corpus_builder.pairing.indexing import ArticleInput, index_articles
from corpus_builder.pairing.known import KnownPairs
from corpus_builder.pairing.selection import Selection
from corpus_builder.pairing.windows import Period, Window, windows
from corpus_builder.parallel import available_cores, parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

_SHARE_STEP = 128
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
    return [
        replace(period, part=range(count)[first : first + size]) for first in range(0, count, size)
    ]


_PERIOD_DAYS = 46  # Eight to a year.


def plan_periods(sources: Collection, targets: Collection, settings: Settings) -> list[Period]:
    source_days, target_days = sources.days(), targets.days()
    known = KnownPairs.find(sources, targets, settings)
    if not _use_dates(source_days, target_days, settings):
        always = UNDATED, datetime.date.max.toordinal()
        return [Period(sources, targets, *always, None, known.between(*always))]
    periods, reach = [], settings.window_days
    while len(target_days):
        first = int(target_days[0])
        last = first + _PERIOD_DAYS - 1
        nearby = sources.between(first - reach, last + reach)
        days = first, last
        periods.append(Period(nearby, targets.between(*days), *days, reach, known.between(*days)))
        target_days = target_days[target_days > last]
    return periods


def check_collections(
    sources: Collection, targets: Collection, settings: Settings
) -> tuple[Summary, Summary]:
    """Refuse collections that cannot be paired, and summarise what was read of each."""
    summaries = sources.check("source"), targets.check("target")
    days = source_days, target_days = sources.days(), targets.days()
    known = KnownPairs.find(sources, targets, settings)
    summaries[1].notes += known.notes()
    if not _use_dates(source_days, target_days, settings):
        summaries[1].notes.append("without dates, any source may pair with any target")
        return summaries
    for collection, side_days, summary in zip((sources, targets), days, summaries, strict=True):
        if side_days[0] == UNDATED:
            raise UserError(
                "this article has no date, but others have",
                collection.first_undated(),
                "Give it a date, or pass --ignore-dates to compare all articles with each other.",
            )
        summary.notes.append(f"from {to_date(side_days[0])} to {to_date(side_days[-1])}")
    reach = settings.window_days
    starts = np.searchsorted(source_days, target_days - reach)
    stops = np.searchsorted(source_days, target_days + reach + 1)
    if (starts == stops).all() and not known.rows:
        raise UserError(
            f"no source is within {reach} days of a target: the sources run"
            f" {summaries[0].notes[-1]} and the targets {summaries[1].notes[-1]}",
            remedy="Give both sides for the same dates, widen --window-days, or --ignore-dates.",
        )
    return summaries


def _use_dates(source_days: Ints, target_days: Ints, settings: Settings) -> bool:
    both_dated = (source_days != UNDATED).any() and (target_days != UNDATED).any()
    return bool(both_dated) and not settings.ignore_dates
