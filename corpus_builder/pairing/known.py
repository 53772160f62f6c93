"""Article pairs that the user gives, in a table or in a column of the targets."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corpus_builder.articles.columns import id_spellings
from corpus_builder.articles.loading import to_document
from corpus_builder.articles.paired import first_ids, read_known_pairs
from corpus_builder.pairing.collection import Articles, Collection
from corpus_builder.pairing.selection import RUNNERS_UP
from corpus_builder.pairing.words import WordCounts
from corpus_builder.records import Article, Candidate, Pair, pair_id
from corpus_builder.settings import Settings

_COLUMN = "source_id"


@dataclass(frozen=True)
class KnownSources:
    """The known sources of some targets, with their word counts."""

    rows: Mapping[str, int]
    """For each target's id, its source's place in the other two fields."""
    articles: list[Article]
    counts: WordCounts


@dataclass(frozen=True)
class KnownPairs:
    """The given pairs, looked up in the two collections."""

    given: Mapping[str, str]
    """Source ids by target id."""
    sources: Articles
    targets: Articles

    @classmethod
    def find(cls, sources: Collection, targets: Collection, settings: Settings) -> "KnownPairs":
        """Where both name a target's source, the table overrides the column."""
        given = {target: source for target, source in targets.column(_COLUMN).items() if source}
        if settings.known_pairs:
            given |= read_known_pairs(settings.known_pairs, settings)
        found_sources, source_ids = _look_up(sources, given.values())
        found_targets, target_ids = _look_up(targets, given)
        given = {target_ids[target]: source_ids[source] for target, source in given.items()}
        return cls(given, found_sources, found_targets)

    def between(self, first_day: int, last_day: int) -> KnownSources:
        """The sources of the targets of these days, whenever they appeared themselves."""
        rows = {
            self.targets.ids[target]: source
            for source, target in self.rows
            if first_day <= self.targets.days[target] <= last_day
        }
        return KnownSources(
            {target: place for place, target in enumerate(rows)},
            [self.sources[row] for row in rows.values()],
            self.sources.counts.take(np.array(list(rows.values()), np.int64)),
        )

    def pairs(self) -> Iterator[Pair]:
        for source, target in ((self.sources[s], self.targets[t]) for s, t in self.rows):
            id_ = pair_id(source.id, target.id)
            yield Pair(id_, to_document(source), to_document(target), known=True)

    def notes(self) -> list[str]:
        """How many pairs are known, and which ids no article has."""
        notes = [f"known pairs: {len(self.rows):,} of the {len(self.given):,} given are used"]
        for side, unknown in (
            ("source", set(self.given.values()) - set(self.sources.ids)),
            ("target", set(self.given) - set(self.targets.ids)),
        ):
            if unknown:
                notes.append(f"warning: known pairs name {_listed(unknown, side)}")
        return notes if self.given else []

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """The source's and the target's row, for each pair that has both its articles."""
        source_rows = {id_: row for row, id_ in enumerate(self.sources.ids)}
        return [
            (source_rows[self.given[target]], row)
            for row, target in enumerate(self.targets.ids)
            if self.given.get(target) in source_rows
        ]


def same_id(id_: str, present: Container[str]) -> str:
    """The id as it is among those present, if a spreadsheet or pandas took it for a number."""
    return next((spelling for spelling in id_spellings(id_) if spelling in present), id_)


def overruled(found: Pair | None, known: Pair | None) -> Pair | None:
    """The known pair if there is one, with what the method made of it and of its rivals."""
    if found is None or known is None:
        return known or found
    if found.id == known.id:
        return replace(found, known=True)
    best = Candidate(str(found.source.id), found.similarity or 0.0, found.probability)
    ranking = {candidate.id: candidate for candidate in (best, *found.runners_up)}
    as_candidate = ranking.pop(str(known.source.id), None)
    return replace(
        known,
        probability=as_candidate.probability if as_candidate else None,
        runners_up=tuple(ranking.values())[:RUNNERS_UP],
    )


def _look_up(side: Collection, ids: Iterable[str]) -> tuple[Articles, dict[str, str]]:
    """The articles with these ids, and each id as `same_id` spells it."""
    ids = set(ids)
    articles = side.find({spelling for id_ in ids for spelling in id_spellings(id_)})
    present = set(articles.ids)
    return articles, {id_: same_id(id_, present) for id_ in ids}


def _listed(ids: Iterable[str], side: str) -> str:
    ids = sorted(ids)
    names = first_ids(ids, 10)
    return f"{len(ids):,} {side} {'id' if len(ids) == 1 else 'ids'} that no article has: {names}"
