"""A corpus beside the entries of earlier versions: what is new, changed and gone."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from corpus_builder.digests import checksum
from corpus_builder.exports.outlines import public_id
from corpus_builder.exports.release.manifest import Entry
from corpus_builder.exports.ties import article_marks
from corpus_builder.records import POSITIONAL_ID, Pair


@dataclass(frozen=True, slots=True)
class Tracked:
    """A pair with its entry, whose split is still empty, and the one that it had before."""

    pair: Pair
    entry: Entry
    earlier: Entry | None

    @property
    def changed(self) -> bool:
        return self.earlier is not None and self.earlier.content != self.entry.content

    @property
    def added(self) -> bool:
        return self.earlier is None or self.earlier.removed


def track(pairs: Sequence[Pair], earlier: Sequence[Entry]) -> list[Tracked]:
    """Find each pair among the entries: by its text if that is as it was, and else by its id."""
    entries = list(map(_entry, pairs))
    found: dict[int, Entry] = {}
    keys: list[Callable[[Entry], Hashable]] = [
        lambda entry: (entry.id, entry.text),
        lambda entry: entry.text,
        lambda entry: (entry.id, POSITIONAL_ID.fullmatch(entry.id) and entry.text),
    ]
    for key in keys:
        taken = set(map(id, found.values()))
        free = {key(entry): entry for entry in earlier if id(entry) not in taken}
        for index, entry in enumerate(entries):
            if index not in found and key(entry) in free:
                found[index] = free.pop(key(entry))
    return [Tracked(pairs[i], entry, found.get(i)) for i, entry in enumerate(entries)]


def placed_entry(tracked: Tracked, split: str) -> Entry:
    before = tracked.earlier.articles if tracked.earlier else []
    return replace(tracked.entry, split=split, articles=sorted({*before, *tracked.entry.articles}))


def absent_entries(earlier: Iterable[Entry], released: Iterable[Tracked]) -> list[Entry]:
    continued = {id(tracked.earlier) for tracked in released}
    return [entry for entry in earlier if id(entry) not in continued]


def _entry(pair: Pair) -> Entry:
    sides = pair.source, pair.target
    text = checksum(["".join(side.sentences) for side in sides])
    articles = [(side.id, side.date, side.title, list(map(len, side.sentences))) for side in sides]
    labels = pair.links, pair.inserted, pair.borrowed or (), pair.checked
    content = checksum([pair.id, text, articles, labels])
    return Entry(public_id(pair.id), "", text, content, list(article_marks(pair)))
