"""Article pairs that the user gives, in a table or in a column of the targets."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from corpus_builder.articles.columns import id_spellings
from corpus_builder.articles.loading import to_document
from corpus_builder.articles.paired import read_known_pairs
from corpus_builder.errors import first_ids
from corpus_builder.pairing.collection import Articles, Collection
from corpus_builder.pairing.selection import RUNNERS_UP
from corpus_builder.records import Candidate, Pair, pair_id
from corpus_builder.settings import Settings

_COLUMN = "source_id"


@dataclass(frozen=True)
class KnownPairs:
    """The given pairs, looked up in the two collections."""

    given: Mapping[str, str]
    """Source ids by target id."""
    sources: Articles
    targets: Articles

    @classmethod
    def find(cls, sources: Collection, targets: Collection, settings: Settings) -> "KnownPairs":
        """Look up the pairs that the settings' table, or else a target's column, gives."""
        given = {target: source for target, source in targets.column(_COLUMN).items() if source}
        if settings.known_pairs:
            given |= read_known_pairs(settings.known_pairs, settings)
        found_sources, source_ids = _look_up(sources, given.values())
        found_targets, target_ids = _look_up(targets, given)
        given = {target_ids[target]: source_ids[source] for target, source in given.items()}
        return cls(given, found_sources, found_targets)

    def between(self, first_day: int, last_day: int) -> dict[str, str]:
        """Return the source ids of these days' targets, by target id."""
        days = self.targets.days
        rows = (row for _, row in self.rows if first_day <= days[row] <= last_day)
        return {self.targets.ids[row]: self.given[self.targets.ids[row]] for row in rows}

    def pairs(self) -> Iterator[Pair]:
        """Yield each pair that has both of its articles."""
        for source, target in ((self.sources[s], self.targets[t]) for s, t in self.rows):
            id_ = pair_id(source.id, target.id)
            yield Pair(id_, to_document(source), to_document(target), known=True)

    def notes(self) -> list[str]:
        """Say how many pairs are known, and which ids no article has."""
        notes = [f"known pairs: {len(self.rows):,} of the {len(self.given):,} given are used"]
        for side, unknown in (
            ("source", set(self.given.values()) - set(self.sources.ids)),
            ("target", set(self.given) - set(self.targets.ids)),
        ):
            if unknown:
                count = f"{len(unknown):,} {side} {'id' if len(unknown) == 1 else 'ids'}"
                names = first_ids(sorted(unknown), 10)
                notes.append(f"warning: known pairs name {count} that no article has: {names}")
        return notes if self.given else []

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """Return the source's and the target's row, for each pair that has both its articles."""
        sources = (self.sources.rows.get(self.given.get(id_, "")) for id_ in self.targets.ids)
        return [(source, target) for target, source in enumerate(sources) if source is not None]


def same_id(id_: str, present: Container[str]) -> str:
    """Return an id as it is spelt among those present, in case it was taken for a number."""
    return next((spelling for spelling in id_spellings(id_) if spelling in present), id_)


def overruled(found: Pair | None, known: Pair | None) -> Pair | None:
    """Return the known pair if there is one, with the method's own choices as its runners-up."""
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
    """Return the articles with these ids, and each id as `same_id` spells it."""
    ids = set(ids)
    articles = side.find({spelling for id_ in ids for spelling in id_spellings(id_)})
    return articles, {id_: same_id(id_, articles.rows) for id_ in ids}
