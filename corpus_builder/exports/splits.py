"""Train, validation and test splits that share no article and no story.

Exports and releases are split by the same `Splitter`. A release also tells it where its earlier
versions put pairs and articles.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from corpus_builder.arrays import connected_groups
from corpus_builder.digests import checksum, seeded_rank
from corpus_builder.errors import UserError, list_of
from corpus_builder.exports.near_duplicates import near_duplicates
from corpus_builder.records import Pair

SPLITS = ("train", "validation", "test")
Shares = tuple[float, float, float]
DEFAULT_SHARES: Shares = (80, 10, 10)

_HELD_OUT = ("test", "validation")
_LEAKS = "would share an article or a story between splits"
_NOT_HELD_OUT = "checked, but shares an article or a story with the training split"
_SHARES_REMEDY = "Give the shares of train, validation and test: 80/10/10."
_BRACKETED = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Splitting:
    """The options that decide each pair's split. A release passes them on to the next."""

    shares: Shares | None = None
    """None means 80/10/10, with validation and test enlarged to take all checked pairs."""
    seed: int = 0
    by_date: bool = False
    first_days: dict[str, str] | None = None
    """The days on which validation and test begin, in a split by date."""


class ArticleMarks(NamedTuple):
    """Checksums that identify a pair's articles. Pairs that share one must share a split."""

    names: list[str]
    """Those of each side's id or, lacking that, its title."""
    wordings: list[str]
    """Those of each side's text, whatever its character widths, spaces and round brackets."""
    all: list[str]
    """Both of those, and those of the exact texts and of the borrowed sources' ids."""

    @classmethod
    def of(cls, pair: Pair) -> "ArticleMarks":
        """Return the marks of a pair. Releases store them, so they must never change."""
        names, wordings, texts = [], [], []
        for side, document in ("source", pair.source), ("target", pair.target):
            if name := document.id or document.title:
                names.append(checksum([side, name]))
            if text := "".join(document.sentences):
                wording = _BRACKETED.sub("", unicodedata.normalize("NFKD", text))
                wordings.append(checksum("".join(wording.split()) or text))
                texts.append(checksum(text))
        borrowed = [checksum(["source", article]) for _, article in pair.borrowed or ()]
        return cls(names, wordings, names + wordings + texts + borrowed)


def parse_shares(text: str) -> Shares:
    """Read the shares of the three splits from `80/10/10`, `8:1:1` or `0.8,0.1,0.1`."""
    try:
        train, validation, test = map(float, re.split("[/:,]", text))
    except ValueError:
        raise UserError(f"the split is {text!r}", remedy=_SHARES_REMEDY) from None
    return train, validation, test


def split_pairs(
    pairs: Iterable[Pair], shares: Shares = DEFAULT_SHARES, seed: int = 0
) -> dict[str, list[Pair]]:
    """Divide pairs among the splits whose share is not 0, and keep their order within each.

    Pairs that share an article or a near-duplicate story stay together. Checked pairs go to test
    and validation first.
    """
    pairs = list_of(pairs, Pair, "pairs")
    splitter = Splitter(pairs, list(map(ArticleMarks.of, pairs)), Splitting(shares, seed))
    return splitter.split(earlier={}, reserved={})


class Splitter:
    """The assignment of pairs, known by their positions, to splits. No mark is ever in two."""

    def __init__(self, pairs: list[Pair], marks: list[ArticleMarks], splitting: Splitting) -> None:
        self.splitting = splitting
        self.split_of: dict[int, str] = {}
        self.left_out: dict[int, str] = {}
        """The reason for each pair that has no split."""
        self._pairs = pairs
        self._quotas = _quotas(len(pairs), splitting.shares or DEFAULT_SHARES)
        self._sizes: Counter[str] = Counter()
        self._owners: dict[Hashable, str] = {}
        self._marks: list[list[Hashable]] = [list(pair_marks.all) for pair_marks in marks]
        texts = ["".join(side.sentences) for pair in pairs for side in (pair.source, pair.target)]
        for first, second in near_duplicates(texts):
            story = first // 2, second // 2
            for position in story:
                self._marks[position].append(story)

    def split(
        self, earlier: Mapping[int, str], reserved: Mapping[str, str]
    ) -> dict[str, list[Pair]]:
        """Place every pair, and return the pairs of each split.

        `earlier` gives the splits that some pairs must keep; where two such pairs clash, the first
        stays. `reserved` gives the splits that marks already belong to. Only with these, or in a
        split by date, can a pair be left out.
        """
        self._owners.update(reserved.items())
        for position, split in earlier.items():
            self._place(position, split)
        new = [position for position in range(len(self._pairs)) if position not in earlier]
        new.sort(key=lambda position: seeded_rank(self._pairs[position].id, self.splitting.seed))
        if self.splitting.by_date:
            self._place_by_date(new)
        else:
            self._place_by_share(new)

        splits: dict[str, list[Pair]] = {split: [] for split in self._quotas}
        for position, split in sorted(self.split_of.items()):
            splits[split].append(self._pairs[position])
        if empty := [split for split, pairs in splits.items() if not pairs]:
            raise UserError(
                f"too few unrelated pairs to split: none is left for {' and '.join(empty)}",
                remedy="Add pairs, or use `export` without --split.",
            )
        return splits

    def _place(self, position: int, split: str) -> None:
        """Put a pair into a split, or leave it out if it is tied to another."""
        if self._tied_to(position) - {split}:
            self.left_out[position] = _LEAKS
        else:
            self._owners.update(dict.fromkeys(self._marks[position], split))
            self.split_of[position] = split
            self._sizes[split] += 1

    def _tied_to(self, position: int) -> set[str]:
        """Return the splits that already have one of a pair's marks."""
        return {self._owners[mark] for mark in self._marks[position] if mark in self._owners}

    def _place_by_date(self, new: list[int]) -> None:
        """Place pairs from the oldest to the newest, and fix the splits' first days if need be."""
        first_days = self.splitting.first_days
        if first_days is None:
            days = sorted(map(_day, self._pairs))
            test = min(round(len(days) - self._quotas["test"]), len(days) - 1)
            validation = min(round(self._quotas["train"]), days.index(days[test]) - 1)
            first_days = {"validation": days[max(validation, 0)], "test": days[test]}
            self.splitting = replace(self.splitting, first_days=first_days)
        for position in sorted(new, key=lambda position: _day(self._pairs[position])):
            day = _day(self._pairs[position])
            begun = (split for split in _HELD_OUT if day >= first_days[split])
            self._place(position, next(begun, "train"))

    def _place_by_share(self, new: list[int]) -> None:
        """Place each group of related pairs where there is most room for it."""
        held_out = sum(self._sizes[split] for split in _HELD_OUT) + self._count_checked(new)
        hold_out_checked = self.splitting.shares is None and held_out <= len(self._pairs) / 2
        untied = [
            position
            for group in self._groups(new)
            for position in self._follow_ties(group, hold_out_checked)
        ]
        # Checked groups come first and then large ones, while there is still room for them.
        groups = self._groups(untied)
        groups.sort(key=lambda group: (-self._count_checked(group) / len(group), -len(group)))
        for placed, group in enumerate(groups):
            split = self._choose_split(group, len(groups) - placed, hold_out_checked)
            for position in group:
                self._place(position, split)

    def _follow_ties(self, group: list[int], hold_out_checked: bool) -> list[int]:
        """Place the pairs of a group that are tied to a split, and return the others."""
        while tied := list(filter(self._tied_to, group)):
            for position in tied:
                split = min(self._tied_to(position))
                if hold_out_checked and split == "train" and self._pairs[position].checked:
                    self.left_out[position] = _NOT_HELD_OUT
                else:
                    self._place(position, split)
            done = set(tied)
            group = [position for position in group if position not in done]
        return group

    def _choose_split(self, group: list[int], groups_left: int, hold_out_checked: bool) -> str:
        """Return the split with most room, a held-out one for checked pairs, leaving none empty."""
        splits = [split for split in reversed(SPLITS) if split in self._quotas]
        room = {split: self._quotas[split] - self._sizes[split] for split in splits}
        empty = [split for split in splits if not self._sizes[split]]
        choices = empty if groups_left <= len(empty) else splits
        if self._count_checked(group):
            held_out = [split for split in choices if split in _HELD_OUT]
            if not hold_out_checked or len(group) > self._quotas["test"]:
                held_out = [split for split in held_out if room[split] >= len(group) / 2]
            choices = held_out or choices
        return max(choices, key=room.__getitem__)

    def _groups(self, positions: list[int]) -> list[list[int]]:
        """Group the pairs that share a mark, directly or through others among them."""
        groups = connected_groups([self._marks[position] for position in positions])
        return [[positions[member] for member in group] for group in groups]

    def _count_checked(self, positions: Iterable[int]) -> int:
        return sum(self._pairs[position].checked for position in positions)


def _quotas(count: int, shares: Shares) -> dict[str, float]:
    """Return how many of `count` pairs each split should have, if its share is not 0."""
    if len(shares) != len(SPLITS) or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise UserError(f"the split is {'/'.join(map(str, shares))}", remedy=_SHARES_REMEDY)
    named = zip(SPLITS, shares, strict=True)
    return {split: count * (share / sum(shares)) for split, share in named if share}


def _day(pair: Pair) -> str:
    if not (date := pair.target.date or pair.source.date):
        raise UserError(f"pair {pair.id} has no date", remedy="Leave out --by-date.")
    return date.isoformat()
