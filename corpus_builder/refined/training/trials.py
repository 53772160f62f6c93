"""The trials that the article pairing is trained on: targets whose right source is known.

Most collections are too easy to learn from, so the trials as given are augmented by harder ones.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from corpus_builder.pairing.collection import Collection, indexed
from corpus_builder.pairing.search import plan_periods
from corpus_builder.pairing.windows import windows
from corpus_builder.records import Article, Pair
from corpus_builder.refined.pairing.shortlist import Shortlist, shortlists
from corpus_builder.refined.training import newsroom
from corpus_builder.settings import Settings
from corpus_builder.text.sentences import split_sentences

AS_GIVEN, BUSY_DAY = "as given", "busy day"

_NUMBER, _TELLING_NUMBERS = re.compile(r"\d+"), 4
_MOST_AUGMENTED = 900
"""The most targets for each augmentation, annotated ones first. More would only slow training."""

Sides = tuple[Collection, Collection]
"""The sources and the targets."""


@dataclass(frozen=True)
class Trial:
    """A target, its candidate sources, and the right answer."""

    augmentation: str
    """How the collection was made harder, or `AS_GIVEN`."""
    pair: Pair
    """The annotated or known pair that the trial was made from."""
    shortlist: Shortlist
    answer: str | None
    """The id of the right candidate, or None if none is right."""
    weight: float = 1
    second_source: Pair | None = None
    """If the target has sentences that the answer lacks, the true pair that they come from."""

    @property
    def labels(self) -> list[bool]:
        """Tell for each candidate whether it is the right one."""
        return [source.id == self.answer for source in self.shortlist.sources]


def build_trials(pairs: Sequence[Pair], sides: Sides, settings: Settings) -> list[Trial]:
    """Return the trials of annotated and known pairs: as given, and then augmented.

    A rejected pair teaches that its one source is wrong. A pair whose source is not in the
    collection teaches that none is right. Of two pairs with one target, the first counts.
    """
    settings = replace(settings, known_pairs=None)
    named = [pair for pair in pairs if pair.source.id and pair.target.id]
    true = {str(pair.target.id): pair for pair in reversed(named) if not pair.rejected}
    rejected = [pair for pair in named if pair.rejected and pair.target.id not in true]
    asked = dict.fromkeys([*true, *(str(pair.target.id) for pair in rejected)], "")
    given = _retrieve(sides, settings, asked)
    present = sides[0].find(str(pair.source.id) for pair in named).rows
    trials = [
        Trial(AS_GIVEN, pair, given[id_], pair.source.id if pair.source.id in present else None)
        for id_, pair in true.items()
        if id_ in given
    ]
    found = [trial for trial in trials if trial.answer]
    for pair in rejected:
        if listed := given.get(str(pair.target.id)):
            refused = np.array([source.id == pair.source.id for source in listed.sources])
            if refused.any():
                trials.append(Trial(AS_GIVEN, pair, listed.only(refused), None))
    if found:
        trials += _Augmenter(found, sides, settings).trials()
        trials += [_without_headlines(trial) for trial in trials[::7] if not trial.second_source]
    return trials


def _retrieve(
    sides: Sides, settings: Settings, hidden: Mapping[str, str], with_mentions: bool = False
) -> dict[str, Shortlist]:
    """Return by target id the shortlists that have a candidate.

    `hidden` names the targets to search for, each with a source that it must not find, or "".
    """
    return {
        listed.target.id: _detached(listed, hidden[listed.target.id], with_mentions)
        for period in plan_periods(*sides, settings)
        for window in windows(period)
        for listed in shortlists(window, hidden)
        if listed.sources
    }


def _detached(listed: Shortlist, hidden: str, with_mentions: bool) -> Shortlist:
    """Return a shortlist that outlives the index on disk, by looking its mentions up now."""
    mentions = {
        sentence: [found for found in listed.mentions(sentence) if found.article.id != hidden]
        for sentence in (split_sentences(listed.target.text) if with_mentions else [])
    }
    return replace(listed, mentions=lambda sentence: mentions.get(sentence, []), known=None)


def _without_headlines(trial: Trial) -> Trial:
    articles = trial.shortlist.target, *trial.shortlist.sources
    target, *sources = (replace(article, title="") for article in articles)
    listed = replace(trial.shortlist, target=target, sources=sources)
    return replace(trial, augmentation="no headlines", shortlist=listed)


class _Augmenter:
    """Makes harder trials from those whose sources are in the collection."""

    def __init__(self, found: Sequence[Trial], sides: Sides, settings: Settings) -> None:
        self._found = found
        self._sources, self._targets = sides
        self._settings, self._undated = settings, replace(settings, ignore_dates=True)
        shuffled = random.Random(0).sample(found, len(found))
        chosen = sorted(shuffled, key=lambda trial: trial.pair.known)[:_MOST_AUGMENTED]
        self._pairs = {trial.shortlist.target.id: trial.pair for trial in chosen}
        self._answers = {trial.shortlist.target.id: str(trial.answer) for trial in chosen}
        self._none_hidden = dict.fromkeys(self._pairs, "")
        self._rng = random.Random(0)

    def trials(self) -> Iterator[Trial]:
        """Yield the trials of every augmentation."""
        sides, answers = (self._sources, self._targets), self._answers
        yield from self._as("source removed", 0.5, _retrieve(sides, self._settings, answers), {})
        undated = _retrieve(sides, self._undated, self._none_hidden)
        yield from self._as("no dates", 0.5, undated, answers)
        related = _retrieve(sides, self._undated, answers)
        yield from self._as("no dates, source removed", 0.15, related, {})
        yield from self._as(BUSY_DAY, 0.5, *self._invented(newsroom.busy_day, related))
        with_numbers = {
            id_: listed
            for id_, listed in related.items()
            if len(_NUMBER.findall(listed.target.text)) >= _TELLING_NUMBERS
        }
        others = self._invented(newsroom.another_day, with_numbers)
        yield from self._as("another day", 0.06, *others)
        divided = self._invented(newsroom.two_reports, related, with_mentions=True)
        for trial in self._as("two reports", 0.2, *divided):
            yield replace(trial, second_source=trial.pair)
        yield from self._round_ups()

    def _as(
        self, name: str, weight: float, lists: Mapping[str, Shortlist], right: Mapping[str, str]
    ) -> list[Trial]:
        """Return a trial of the named augmentation for each target's shortlist and answer."""
        return [Trial(name, self._pairs[id_], lists[id_], right.get(id_), weight) for id_ in lists]

    def _invented(
        self, invent: newsroom.Invent, related: Mapping[str, Shortlist], with_mentions: bool = False
    ) -> tuple[dict[str, Shortlist], dict[str, str]]:
        """Return the shortlists and answers after each source is replaced by invented articles."""
        originals, articles, answers = self._sources.find(set(self._answers.values())), [], {}
        for id_, listed in related.items():
            source = originals[originals.rows[self._answers[id_]]]
            stand_in, rivals = invent(source, listed.sources, self._rng)
            articles += rivals
            if stand_in:
                articles.append(stand_in)
                answers[id_] = stand_in.id
        with indexed(articles, [], self._settings, cores=None) as (invented, _):
            crowded = Collection(self._sources.blocks + invented.blocks)
            hidden = {id_: self._answers[id_] for id_ in related}
            lists = _retrieve((crowded, self._targets), self._settings, hidden, with_mentions)
        return lists, answers

    def _round_ups(self) -> Iterator[Trial]:
        """Yield trials in which each target ends in sentences of the target before it in time."""
        ordered = sorted(self._found, key=lambda t: (str(t.shortlist.target.date), t.pair.id))
        articles: list[Article] = []
        second_sources: dict[str, Pair] = {}
        for earlier, trial in pairwise(ordered):
            if (target := trial.shortlist.target).id in self._pairs:
                articles.append(newsroom.round_up(target, earlier.shortlist.target, self._rng))
                second_sources[target.id] = earlier.pair
        with indexed([], articles, self._settings, cores=None) as (_, round_ups):
            sides = self._sources, round_ups
            dated = _retrieve(sides, self._settings, self._none_hidden, with_mentions=True)
            undated = _retrieve(sides, self._undated, self._none_hidden, with_mentions=True)
        trials = self._as("round-up", 0.7, dated, self._answers)
        for trial in trials + self._as("round-up, no dates", 0.1, undated, self._answers):
            yield replace(trial, second_source=second_sources[trial.shortlist.target.id])
