"""Find each target's best source by either method, before any cut-off.

Both sides' indexes are checked, the calendar is cut into periods, and the method pairs the
windows of each period in a worker process.
"""

import datetime
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from corpus_builder.errors import UserError
from corpus_builder.files.pairs import pair_to_record
from corpus_builder.pairing.collection import UNDATED, Collection, to_date
from corpus_builder.pairing.known import KnownPairs
from corpus_builder.pairing.windows import Period, Window, windows
from corpus_builder.parallel import available_cores, parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

_PERIOD_DAYS = 46  # Eight to a year.
_PART_STEP = 128  # Parts hold whole batches, so that no result depends on the number of cores.

_Found = TypeVar("_Found")
ArticlePairer = Callable[[Iterable[Window], Settings], Iterator[_Found]]
"""A method, which yields the best pair (or its record) for each target of each window, in order."""


def search_periods(
    periods: Sequence[Period], pairer: ArticlePairer[_Found], settings: Settings, cores: int | None
) -> Iterator[_Found]:
    """Yield the best pair of each target that has a source in its window, by date and id."""
    periods = list(_for_workers(periods, min(cores or available_cores(), available_cores())))
    results = parallel_map(partial(_pair_period, pairer, settings), periods, cores)
    for pairs in progress(results, "Pairing", len(periods)):
        yield from pairs


def as_records(
    pairer: ArticlePairer[Pair], windows: Iterable[Window], settings: Settings
) -> Iterator[dict[str, Any]]:
    """Yield a method's pairs as records, which workers send back much faster than pairs."""
    return map(pair_to_record, pairer(windows, settings))


def _pair_period(pairer: ArticlePairer[_Found], settings: Settings, period: Period) -> list[_Found]:
    # Once glibc has freed so large a block, it reuses memory instead of mapping each array anew.
    np.empty(30 << 20, np.uint8)
    return list(pairer(windows(period), settings))


def _for_workers(periods: Sequence[Period], workers: int) -> Iterator[Period]:
    """Yield the periods, with the last ones in parts if they are too few for all the workers.

    Without dates there is only one period, so that one is always divided.
    """
    whole = len(periods) - len(periods) % workers
    yield from periods[:whole]
    for period in periods[whole:]:
        count = len(period.targets.read(period.first_day, period.last_day).ids)
        size = _PART_STEP * math.ceil(count / _PART_STEP / workers)
        yield from (replace(period, part=slice(at, at + size)) for at in range(0, count, size))


def plan_periods(sources: Collection, targets: Collection, settings: Settings) -> list[Period]:
    """Cut the targets' calendar into periods, which can be paired apart and fit in memory."""
    known = KnownPairs.find(sources, targets, settings)
    if not _use_dates(sources, targets, settings):
        always = UNDATED, datetime.date.max.toordinal()
        return [Period(sources, targets, *always, None, known.between(*always))]
    periods, reach, target_days = [], settings.window_days, targets.days()
    while len(target_days):
        first, last = int(target_days[0]), int(target_days[0]) + _PERIOD_DAYS - 1
        given = known.between(first, last)
        needed = sources if given else sources.between(first - reach, last + reach)
        periods.append(Period(needed, targets.between(first, last), first, last, reach, given))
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
    if not _use_dates(sources, targets, settings):
        for collection, side_days, summary in zip((sources, targets), days, summaries, strict=True):
            if len(side_days) > 1 and side_days[0] == UNDATED:
                summary.notes.append(f"some have no date, such as {collection.first_undated()}")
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


def _use_dates(sources: Collection, targets: Collection, settings: Settings) -> bool:
    """Tell whether both sides have dates, and the user has not asked to ignore them."""
    return sources.is_dated() and targets.is_dated() and not settings.ignore_dates
