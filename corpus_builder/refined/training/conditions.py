"""The conditions that the pairing is trained under: the collection as given, and harder ones."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corpus_builder.pairing.collection import Collection
from corpus_builder.pairing.search import indexed
from corpus_builder.records import Article, Pair
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.refined.training.newsroom import (
    Invention,
    busy_day,
    digest,
    other_days,
    two_reports,
)
from corpus_builder.refined.training.trials import AS_GIVEN, Trial, retrieve
from corpus_builder.settings import Settings

_FIGURE, _TELLING_FIGURES = re.compile(r"\d+"), 4
_MOST_VARIED = 900
"""Targets for each harder condition, annotated ones first. More would only slow the training."""


def build_trials(
    pairs: Sequence[Pair], sources: Collection, targets: Collection, settings: Settings
) -> list[Trial]:
    """A rejected pair says "not this source". One whose source is absent says "none of these".

    Of two pairs with one target, the first counts.
    """
    settings = replace(settings, known_pairs=None)
    named = [pair for pair in pairs if pair.source.id and pair.target.id]
    true = {str(pair.target.id): pair for pair in reversed(named) if not pair.rejected}
    rejected = [pair for pair in named if pair.rejected and pair.target.id not in true]
    asked = dict.fromkeys([*true, *(str(pair.target.id) for pair in rejected)], "")
    given, present = retrieve(sources, targets, settings, asked), sources.ids()
    trials = [
        Trial(AS_GIVEN, pair, given[id_], pair.source.id if pair.source.id in present else None, 1)
        for id_, pair in true.items()
        if id_ in given
    ]
    found = [trial for trial in trials if trial.answer]
    shuffled = random.Random(0).sample(found, len(found))
    varied = sorted(shuffled, key=lambda trial: trial.pair.known)[:_MOST_VARIED]
    trials += _rejections(rejected, given)
    if varied:
        trials += _Harder(varied, sources, targets, settings).trials(found)
        trials += [_without_headlines(trial) for trial in trials[::7] if not trial.lender]
    return trials


def _without_headlines(trial: Trial) -> Trial:
    target, *sources = (
        replace(article, title="") for article in (trial.shortlist.target, *trial.shortlist.sources)
    )
    listed = replace(trial.shortlist, target=target, sources=sources)
    return replace(trial, condition="no headlines", shortlist=listed)


def _rejections(rejected: Sequence[Pair], given: Mapping[str, Shortlist]) -> Iterator[Trial]:
    for pair in rejected:
        if listed := given.get(str(pair.target.id)):
            judged = np.array([source.id == pair.source.id for source in listed.sources])
            if judged.any():
                yield Trial(AS_GIVEN, pair, listed.only(judged), None, 1)


class _Harder:
    """Harder conditions for some targets whose sources are in the collection."""

    def __init__(
        self, given: Sequence[Trial], sources: Collection, targets: Collection, settings: Settings
    ) -> None:
        self._sources, self._targets, self._settings = sources, targets, settings
        self._given = {trial.shortlist.target.id: trial for trial in given}
        self._offered = dict.fromkeys(self._given, "")
        self._denied = {id_: str(trial.answer) for id_, trial in self._given.items()}
        self._undated = replace(settings, ignore_dates=True)
        self._chance = random.Random(0)

    def trials(self, lenders: Sequence[Trial]) -> Iterator[Trial]:
        sides, undated = (self._sources, self._targets), self._undated
        yield from self._as("source removed", 0.5, retrieve(*sides, self._settings, self._denied))
        everything = retrieve(*sides, undated, self._offered)
        yield from self._as("no dates", 0.5, everything, self._denied)
        related = retrieve(*sides, undated, self._denied)
        yield from self._as("no dates, source removed", 0.15, related)
        yield from self._as("newsroom", 0.5, *self._invented(busy_day, related))
        with_figures = {
            id_: listed
            for id_, listed in related.items()
            if len(_FIGURE.findall(listed.target.text)) >= _TELLING_FIGURES
        }
        yield from self._as("another day's report", 0.06, *self._invented(other_days, with_figures))
        divided = self._invented(two_reports, related, with_mentions=True)
        for trial in self._as("two reports", 0.2, *divided):
            yield replace(trial, lender=trial.pair)
        yield from self._digests(lenders)

    def _as(
        self,
        condition: str,
        weight: float,
        lists: Mapping[str, Shortlist],
        answers: Mapping[str, str] | None = None,
    ) -> Iterator[Trial]:
        for id_, listed in lists.items():
            yield Trial(condition, self._given[id_].pair, listed, (answers or {}).get(id_), weight)

    def _invented(
        self, invent: Invention, related: Mapping[str, Shortlist], with_mentions: bool = False
    ) -> tuple[dict[str, Shortlist], dict[str, str]]:
        """The shortlists and answers when each source gives way to a stand-in and its rivals."""
        originals, articles, answers = self._sources.find(set(self._denied.values())), [], {}
        rows = {id_: row for row, id_ in enumerate(originals.ids)}
        for id_, listed in related.items():
            source = originals[rows[self._denied[id_]]]
            stand_in, rivals = invent(source, listed.sources, self._chance)
            articles += rivals
            if stand_in:
                articles.append(stand_in)
                answers[id_] = stand_in.id
        with indexed(articles, [], self._settings, cores=None) as (invented, _):
            crowded = Collection(self._sources.blocks + invented.blocks, [])
            denied = {id_: self._denied[id_] for id_ in related}
            return retrieve(crowded, self._targets, self._settings, denied, with_mentions), answers

    def _digests(self, lenders: Sequence[Trial]) -> Iterator[Trial]:
        """Each target borrows from the one before it in time."""
        ordered = sorted(lenders, key=lambda t: (str(t.shortlist.target.date), t.pair.id))
        made: dict[str, tuple[Article, Pair]] = {}
        for lender, trial in pairwise(ordered):
            if (target := trial.shortlist.target).id in self._given:
                made[target.id] = digest(target, lender.shortlist.target, self._chance), lender.pair
        articles = [article for article, _ in made.values()]
        with indexed([], articles, self._settings, cores=None) as (_, digests):
            sides = self._sources, digests
            lists = retrieve(*sides, self._settings, self._offered, with_mentions=True)
            undated = retrieve(*sides, self._undated, self._offered, with_mentions=True)
        for trial in (
            *self._as("digests", 0.7, lists, self._denied),
            *self._as("digests without dates", 0.1, undated, self._denied),
        ):
            yield replace(trial, lender=made[trial.shortlist.target.id][1])
