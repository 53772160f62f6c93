"""A corpus set against a release's earlier versions: which pairs are new, changed and gone."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from corpus_builder.digests import checksum
from corpus_builder.errors import UserError
from corpus_builder.exports.published import public_id
from corpus_builder.exports.release.manifest import ManifestEntry
from corpus_builder.exports.splits import ArticleMarks, Splitter, Splitting
from corpus_builder.files.legacy_exports import renewed_text_checksums
from corpus_builder.records import POSITIONAL_ID, Pair

_LEAST_CARRIED_OVER = 0.25
"""The share of the smaller of two versions that must be known from the other."""
_MATCHING_KEYS: list[Callable[[ManifestEntry], Hashable]] = [
    lambda entry: entry.content,
    lambda entry: (entry.id, entry.text),
    lambda entry: entry.text,
    lambda entry: entry.text if POSITIONAL_ID.fullmatch(entry.id) else entry.id,
]
"""What a pair is recognised by, the surest first. An id that is only a place in a file is not."""


class NextVersion:
    """A corpus in splits, in which no pair or article leaves the split of an `earlier` entry."""

    def __init__(
        self, pairs: list[Pair], earlier: Sequence[ManifestEntry], splitting: Splitting
    ) -> None:
        self._marks = list(map(ArticleMarks.of, pairs))
        self._current = list(map(_unplaced_entry, pairs, self._marks))
        stored = {entry.text: entry.articles for entry in earlier}
        renewed = renewed_text_checksums(stored, pairs, (entry.text for entry in self._current))
        # An earlier manifest may have been less strict about which ids it left readable.
        self._earlier = [
            replace(entry, id=public_id(entry.id), text=renewed.get(entry.text, entry.text))
            for entry in earlier
        ]
        self._matches = _match(self._current, self._earlier)
        self._free_reused_ids()
        reserved = {mark: entry.split for entry in self._earlier for mark in entry.articles}
        self._require_carry_over(reserved)

        splitter = Splitter(pairs, self._marks, splitting)
        kept = {position: earlier[match].split for position, match in self._matches.items()}
        self.splits = splitter.split(kept, reserved)
        self.splitting = splitter.splitting
        self.entries: list[ManifestEntry] = []
        """The entries of all pairs that this or an earlier version has."""
        self.changes: dict[str, list[str]] = {"added": [], "changed": [], "removed": []}
        """The ids of the pairs that differ from the last version."""
        self._record_entries(pairs, splitter.split_of)
        self.left_out: dict[str, list[str]] = defaultdict(list)
        """The ids of the pairs that have no split, by reason."""
        for position, reason in sorted(splitter.left_out.items()):
            self.left_out[reason].append(pairs[position].id)

    def count_changes(self) -> str:
        """Return a phrase such as "3 added, 1 changed, 0 removed"."""
        return ", ".join(f"{len(ids):,} {change}" for change, ids in self.changes.items())

    def _free_reused_ids(self) -> None:
        """Take from the earlier entries the article ids that now name other known articles.

        After rows are renumbered, an id that was in train may name an article that stays in test.
        """
        reused: set[str] = set()
        for position, match in self._matches.items():
            if self._current[position].text == self._earlier[match].text:
                reused |= set(self._marks[position].names) - set(self._earlier[match].articles)
        for entry in self._earlier:
            entry.articles = [mark for mark in entry.articles if mark not in reused]

    def _require_carry_over(self, reserved: dict[str, str]) -> None:
        """Refuse a corpus that is hardly recognised, since its old test pairs could go to train."""
        known = sum(
            position in self._matches or any(mark in reserved for mark in marks.all)
            for position, marks in enumerate(self._marks)
        )
        count = min(len(self._current), sum(not entry.removed for entry in self._earlier))
        if known < _LEAST_CARRIED_OVER * count:
            problem = f"only {known:,} of {count:,} pairs are known from the previous version"
            remedy = "Give the pairs their earlier ids or texts, or start anew without --previous."
            raise UserError(f"{problem}, so its splits cannot be kept", remedy=remedy)

    def _record_entries(self, pairs: Sequence[Pair], split_of: dict[int, str]) -> None:
        """List the entries of the placed pairs and then of the absent ones, and note changes."""
        absent = dict(enumerate(self._earlier))
        for position, split in sorted(split_of.items()):
            entry = self._current[position]
            old = absent.pop(self._matches[position]) if position in self._matches else None
            articles = sorted({*entry.articles, *(old.articles if old else ())})
            self.entries.append(replace(entry, split=split, articles=articles))
            if not old or old.removed:
                self.changes["added"].append(pairs[position].id)
            elif old.content != entry.content:
                self.changes["changed"].append(pairs[position].id)
        self.changes["removed"] = [entry.id for entry in absent.values() if not entry.removed]
        self.entries += [replace(entry, removed=True) for entry in absent.values()]


def _unplaced_entry(pair: Pair, marks: ArticleMarks) -> ManifestEntry:
    """Return a pair's entry, with its split still empty."""
    sides = pair.source, pair.target
    texts = checksum(["".join(side.sentences) for side in sides])
    articles = [(side.id, side.date, side.title, list(map(len, side.sentences))) for side in sides]
    labels = pair.links, pair.inserted, pair.borrowed or (), pair.checked
    content = checksum([pair.id, texts, articles, labels])
    return ManifestEntry(public_id(pair.id), "", checksum(marks.wordings), content, marks.all)


def _match(current: Sequence[ManifestEntry], earlier: Sequence[ManifestEntry]) -> dict[int, int]:
    """Map the position of each recognised entry to its position among the earlier ones."""
    matches: dict[int, int] = {}
    for key in _MATCHING_KEYS:
        taken = set(matches.values())
        free = {key(entry): match for match, entry in enumerate(earlier) if match not in taken}
        for position, entry in enumerate(current):
            if position not in matches and key(entry) in free:
                matches[position] = free.pop(key(entry))
    return matches
