"""Which split each pair of a release goes to. Earlier versions bind later ones."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from corpus_builder.arrays import connected_groups
from corpus_builder.digests import seeded_rank
from corpus_builder.errors import UserError
from corpus_builder.exports.release.history import Tracked
from corpus_builder.exports.release.manifest import Entry, Splitting
from corpus_builder.exports.release.near_duplicates import near_duplicates
from corpus_builder.exports.splits import DEFAULT_SHARES, SPLITS, split_sizes
from corpus_builder.records import Pair

_HELD_OUT = ("test", "validation")
_LEAKS = "would share an article or a story between splits"
_NOT_HELD_OUT = "checked, but shares an article or a story with the training split"


class Placement:
    """`split_of` and `left_out` are by index. No mark ever belongs to two splits."""

    def __init__(
        self, tracked: Sequence[Tracked], earlier: Iterable[Entry], splitting: Splitting
    ) -> None:
        self.splitting = splitting
        self.split_of: dict[int, str] = {}
        self.left_out: dict[int, str] = {}
        self._pairs = [item.pair for item in tracked]
        self._marks = _marks(tracked)
        self._owners: dict[Hashable, str] = {
            mark: entry.split for entry in earlier for mark in entry.articles
        }
        self._sizes: Counter[str] = Counter()
        self._quotas = split_sizes(len(tracked), splitting.shares or DEFAULT_SHARES)
        if len(self._quotas) < len(SPLITS):
            raise UserError("a release has three splits", remedy="Give each a share above 0.")

        for index in sorted(range(len(tracked)), key=lambda index: tracked[index].changed):
            if before := tracked[index].earlier:
                self._place(index, before.split)
        new = [index for index, item in enumerate(tracked) if not item.earlier]
        new.sort(key=lambda index: seeded_rank(self._pairs[index].id, splitting.seed))
        if splitting.by_date:
            self._place_by_date(new)
        else:
            self._place_by_share(new)
        if empty := [split for split in SPLITS if not self._sizes[split]]:
            raise UserError(
                f"too few unrelated pairs to split: none is left for {' and '.join(empty)}",
                remedy="Add pairs, or use `export`, which needs no splits.",
            )

    def _place(self, index: int, split: str) -> None:
        if self._bound_to([index]) - {split}:
            self.left_out[index] = _LEAKS
        else:
            self._owners.update(dict.fromkeys(self._marks[index], split))
            self.split_of[index] = split
            self._sizes[split] += 1

    def _bound_to(self, group: Iterable[int]) -> set[str]:
        marks = (mark for index in group for mark in self._marks[index])
        return {self._owners[mark] for mark in marks if mark in self._owners}

    def _place_by_date(self, new: list[int]) -> None:
        if self.splitting.first_days is None:
            days = sorted(map(_day, self._pairs))
            test = min(round(len(days) - self._quotas["test"]), len(days) - 1)
            validation = min(round(self._quotas["train"]), days.index(days[test]) - 1)
            first_days = {"validation": days[max(validation, 0)], "test": days[test]}
            self.splitting = replace(self.splitting, first_days=first_days)
        starts = self.splitting.first_days or {}
        for index in sorted(new, key=lambda index: _day(self._pairs[index])):
            day = _day(self._pairs[index])
            self._place(index, next((s for s in _HELD_OUT if day >= starts[s]), "train"))

    def _place_by_share(self, new: list[int]) -> None:
        # Where no shares are asked for, the held-out splits grow to take every checked pair.
        checked = sum(self._pairs[index].checked for index in new)
        held_out = sum(self._sizes[split] for split in _HELD_OUT) + checked
        stretch = self.splitting.shares is None and held_out <= len(self._pairs) / 2
        free: list[list[int]] = []
        for members in connected_groups([self._marks[index] for index in new]):
            group = [new[member] for member in members]
            if self._bound_to(group):
                free += self._follow_earlier(group, stretch)
            else:
                free.append(group)
        # Checked groups first, then large ones, while there is room for them.
        free.sort(key=lambda group: (-self._checked(group) / len(group), -len(group)))
        for remaining, group in zip(range(len(free), 0, -1), free, strict=True):
            split = self._choose(group, remaining, stretch)
            for index in group:
                self._place(index, split)

    def _follow_earlier(self, group: list[int], stretch: bool) -> list[list[int]]:
        """Place the pairs that are tied to a split, and return the groups of the others."""
        while bound := [index for index in group if self._bound_to([index])]:
            for index in bound:
                split = min(self._bound_to([index]))
                if stretch and split == "train" and self._pairs[index].checked:
                    self.left_out[index] = _NOT_HELD_OUT
                else:
                    self._place(index, split)
            group = [i for i in group if i not in self.split_of and i not in self.left_out]
        groups = connected_groups([self._marks[index] for index in group])
        return [[group[member] for member in members] for members in groups]

    def _choose(self, group: list[int], remaining: int, stretch: bool) -> str:
        """The split with most room left, a held-out one for checked pairs, and none left empty."""
        room = {split: self._quotas[split] - self._sizes[split] for split in (*_HELD_OUT, "train")}
        empty = [split for split in room if not self._sizes[split]]
        choices = empty if remaining <= len(empty) else list(room)
        if self._checked(group):
            fits = stretch and len(group) <= self._quotas["test"]
            held_out = [s for s in choices if s != "train" and (fits or room[s] >= len(group) / 2)]
            choices = held_out or choices
        return max(choices, key=room.__getitem__)

    def _checked(self, group: Iterable[int]) -> int:
        return sum(self._pairs[index].checked for index in group)


def _marks(tracked: Sequence[Tracked]) -> list[list[Hashable]]:
    """Each pair's articles, and a mark shared with each pair that has a near-duplicate text."""
    marks: list[list[Hashable]] = [list(item.entry.articles) for item in tracked]
    texts = [side.sentences for item in tracked for side in (item.pair.source, item.pair.target)]
    for story in {(first // 2, second // 2) for first, second in near_duplicates(texts)}:
        for index in story:
            marks[index].append(story)
    return marks


def _day(pair: Pair) -> str:
    if not (date := pair.target.date or pair.source.date):
        raise UserError(f"pair {pair.id} has no date", remedy="Leave out --by-date.")
    return date.isoformat()
