"""The calendar cut into periods, which are paired independently and fit in memory."""

import datetime
from dataclasses import dataclass, field

import numpy as np

from corpus_builder.arrays import Ints
from corpus_builder.errors import UserError
from corpus_builder.pairing.index.building import UNDATED
from corpus_builder.pairing.index.collection import Collection, to_date
from corpus_builder.pairing.known import KnownPairs, KnownSources
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

_PERIOD_DAYS = 46  # Eight to a year.


@dataclass(frozen=True)
class Period:
    sources: Collection
    targets: Collection
    first_day: int
    last_day: int
    window_days: int | None
    """None when dates play no part."""
    known: KnownSources
    share: slice = field(default_factory=lambda: slice(None))
    """Which of each day's targets to pair. The others still count towards the idf."""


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
