"""Fit the choice of source, on the annotated collection and on harder versions of it."""

import datetime
import random
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpus_builder.errors import UserError
from corpus_builder.pairing.index.collection import Collection
from corpus_builder.pairing.periods import check_collections, plan_periods
from corpus_builder.pairing.search import ArticleInput, indexed
from corpus_builder.pairing.windows import windows
from corpus_builder.records import Article, Pair
from corpus_builder.refined.model.network import Network
from corpus_builder.refined.pairing.choice import in_batches
from corpus_builder.refined.pairing.features import COUNT_AGAINST, SourceEvidence
from corpus_builder.refined.pairing.shortlist import Shortlist, shortlists
from corpus_builder.refined.training.fitting import Cases, fit_new, refit
from corpus_builder.settings import Settings
from corpus_builder.text.sentences import split_sentences

AS_GIVEN = "as given"
_PENALTY, _REFIT_PENALTY = 1.0, 10.0
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Trial:
    """An annotated target's shortlist under some condition."""

    condition: str
    annotation: Pair
    shortlist: Shortlist
    source_exists: bool
    weight: float

    def is_right(self, pair: Pair) -> bool:
        return self.source_exists and pair.source.id == self.annotation.source.id

    @property
    def labels(self) -> list[bool]:
        true_id = self.source_exists and self.annotation.source.id
        return [source.id == true_id for source in self.shortlist.sources]


def build_trials(
    annotations: Sequence[Pair], sources: ArticleInput, targets: ArticleInput, settings: Settings
) -> list[Trial]:
    """A target has no source if its annotation rejects the pair or names an absent article."""
    by_target = {
        pair.target.id: pair
        for pair in sorted(annotations, key=lambda pair: not pair.rejected)
        if pair.target.id and pair.source.id
    }
    offered = dict.fromkeys(by_target, "")
    denied = {id_: str(pair.source.id) for id_, pair in by_target.items()}
    with indexed(sources, targets, settings, cores=None) as (collection, simple):
        check_collections(collection, simple, settings)
        present = collection.ids() & {p.source.id for p in by_target.values() if not p.rejected}
        given = list(_retrieve(collection, simple, settings, offered))
        if not given:
            raise UserError(
                "no annotated target is among the articles",
                remedy="Give the --source and --target that the annotated pairs came from.",
            )
        updates = [
            update
            for own in given
            for source in own.sources
            if source.id == by_target[own.target.id].source.id
            for update in _updates(source, own.target)
        ]
        with indexed(updates, [], settings, cores=None) as (extra, _):
            updated = Collection(collection.blocks + extra.blocks, [])
            undated = replace(settings, ignore_dates=True)
            conditions = [
                (AS_GIVEN, collection, settings, 1.0),
                ("daily updates", updated, settings, 0.5),
                ("no dates", collection, undated, 0.5),
            ]
            return [
                Trial(
                    name if hidden is offered else f"{name}, source removed",
                    by_target[own.target.id],
                    own,
                    source_exists=hidden is offered and denied[own.target.id] in present,
                    weight=weight if hidden is offered else weight / 4,
                )
                for name, articles, own_settings, weight in conditions
                for hidden in (offered, denied)
                for own in _retrieve(articles, simple, own_settings, hidden)
            ]


def fit_articles(trials: Sequence[Trial], start: Network | None = None) -> Network:
    lists = [trial.shortlist for trial in trials]
    parts = list(map(SourceEvidence, in_batches(lists)))
    sizes = [len(own.sources) for own in lists]
    cases = Cases(
        {name: np.concatenate([p.features[name] for p in parts]) for name in parts[0].features},
        np.concatenate([trial.labels for trial in trials]).astype(float),
        np.repeat([trial.weight for trial in trials], sizes),
        groups=np.repeat(np.arange(len(trials)), sizes),
        # Free signs fit the training publisher's quirks, and mislead on the next publisher.
        signs={name: -1 if name in COUNT_AGAINST else 1 for name in parts[0].features},
    )
    return refit(start, cases, _REFIT_PENALTY) if start else fit_new(cases, _PENALTY)


def _retrieve(
    sources: Collection, targets: Collection, settings: Settings, hidden: Mapping[str, str]
) -> Iterator[Shortlist]:
    for period in plan_periods(sources, targets, settings):
        for window in windows(period):
            yield from shortlists(window, hidden)


def _updates(source: Article, target: Article) -> Iterator[Article]:
    """The same report on neighbouring days, with other figures and some sentences missing."""
    figures = set(_NUMBER.findall(source.text)) & set(_NUMBER.findall(target.text))
    if len(figures) < 3 or not source.date:
        return
    chance = random.Random(zlib.crc32(target.id.encode()))
    for days in chance.sample([-3, -2, -1, 1, 2], 3):
        numbers = sorted(set(_NUMBER.findall(source.title + source.text)))
        changed = {
            n: str(int(n[:18]) + chance.randint(1, 9)) for n in numbers if chance.random() < 0.6
        }
        lead, *rest = split_sentences(source.text)
        body = "".join([lead, *(sentence for sentence in rest if chance.random() < 0.85)])
        title, body = (_replace_numbers(text, changed) for text in (source.title, body))
        yield Article(f"{target.id}{days:+}", source.date + datetime.timedelta(days), title, body)


def _replace_numbers(text: str, changed: Mapping[str, str]) -> str:
    return _NUMBER.sub(lambda match: changed.get(match[0], match[0]), text)
