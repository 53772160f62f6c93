"""Train, validation and test splits that share no article and no story.

Exports and releases are split by the same `Splitter`. A release first places the pairs and articles
of its earlier versions.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from corpus_builder.arrays import connected_groups
from corpus_builder.digests import checksum, seeded_rank
from corpus_builder.errors import UserError, list_of
from corpus_builder.exports.near_duplicates import near_duplicates
from corpus_builder.files.corpus import SPLITS
from corpus_builder.records import Pair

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
    and validation first, and to train if they find no room there.
    """
    pairs = list_of(pairs, Pair, "pairs")
    return Splitter(pairs, Splitting(shares, seed)).split(kept={})


def first_days(pairs: list[Pair], shares: Shares | None) -> dict[str, str]:
    """Return the days on which validation and test must begin in order to have these shares."""
    days = sorted(map(_day, pairs))
    sizes = quotas(len(pairs), shares)
    test = min(round(len(days) - sizes["test"]), len(days) - 1)
    validation = min(round(sizes["train"]), days.index(days[test]) - 1)
    return {"validation": days[max(validation, 0)], "test": days[test]}


class Splitter:
    """The assignment of pairs, known by their positions, to splits. No mark is ever in two."""

    def __init__(self, pairs: list[Pair], splitting: Splitting) -> None:
        self.pairs = pairs
        self.marks = list(map(ArticleMarks.of, pairs))
        self.split_of: dict[int, str] = {}
        self.left_out: dict[str, list[str]] = defaultdict(list)
        """The ids of the pairs that can have no split, by reason. Only a split by date has any,
        or one that starts with kept pairs or `owners`."""
        self.owners: dict[Hashable, str] = {}
        """The split to which each mark or story belongs."""
        self._splitting = splitting
        self._quotas = quotas(len(pairs), splitting.shares)
        self._sizes: Counter[str] = Counter()
        self._ties: list[list[Hashable]] = [list(marks.all) for marks in self.marks]
        """The marks of each pair, and the stories that it shares with another."""
        texts = ["".join(side.sentences) for pair in pairs for side in (pair.source, pair.target)]
        for first, second in near_duplicates(texts):
            story = first // 2, second // 2  # Each pair gave two texts.
            for position in story:
                self._ties[position].append(story)

    def tied_to(self, position: int) -> set[str]:
        """Return the splits that already have one of a pair's marks or stories."""
        return {self.owners[tie] for tie in self._ties[position] if tie in self.owners}

    def split(self, kept: Mapping[int, str]) -> dict[str, list[Pair]]:
        """Place every pair, and return the pairs of each split.

        `kept` gives the splits that some pairs must keep. Where two of them clash, the first stays.
        """
        for position, split in kept.items():
            self._place(position, split)
        new = [position for position in range(len(self.pairs)) if position not in kept]
        new.sort(key=lambda position: seeded_rank(self.pairs[position].id, self._splitting.seed))
        if starts := self._splitting.first_days:
            for position in sorted(new, key=lambda position: _day(self.pairs[position])):
                day = _day(self.pairs[position])
                begun = (split for split in _HELD_OUT if day >= starts[split])
                self._place(position, next(begun, "train"))
        else:
            self._place_by_share(new)

        splits: dict[str, list[Pair]] = {split: [] for split in self._quotas}
        for position, split in sorted(self.split_of.items()):
            splits[split].append(self.pairs[position])
        if empty := [split for split, pairs in splits.items() if not pairs]:
            problem = f"too few unrelated pairs to split: none is left for {' and '.join(empty)}"
            other_way = "leave out --by-date" if starts else "use `export` without --split"
            raise UserError(problem, remedy=f"Add pairs, or {other_way}.")
        return splits

    def _place(self, position: int, split: str) -> None:
        """Put a pair into a split, or leave it out if it is tied to another."""
        if self.tied_to(position) - {split}:
            self.left_out[_LEAKS].append(self.pairs[position].id)
        else:
            self.owners.update(dict.fromkeys(self._ties[position], split))
            self.split_of[position] = split
            self._sizes[split] += 1

    def _place_by_share(self, new: list[int]) -> None:
        """Let pairs follow their ties, and then place each group where there is most room."""
        held_out = sum(self._sizes[split] for split in _HELD_OUT) + self._count_checked(new)
        hold_out_checked = self._splitting.shares is None and held_out <= len(self.pairs) / 2
        while tied := list(filter(self.tied_to, new)):
            for position in tied:
                split = min(self.tied_to(position))  # Any will do: a pair tied to two is left out.
                if hold_out_checked and split == "train" and self.pairs[position].checked:
                    self.left_out[_NOT_HELD_OUT].append(self.pairs[position].id)
                else:
                    self._place(position, split)
            done = set(tied)
            new = [position for position in new if position not in done]

        related = connected_groups([self._ties[position] for position in new])
        groups = [[new[member] for member in members] for members in related]
        # Checked groups come first and then large ones, while there is still room for them.
        groups.sort(key=lambda group: (-self._count_checked(group) / len(group), -len(group)))
        for placed, group in enumerate(groups):
            split = self._choose_split(group, len(groups) - placed, hold_out_checked)
            for position in group:
                self._place(position, split)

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

    def _count_checked(self, positions: Iterable[int]) -> int:
        return sum(self.pairs[position].checked for position in positions)


def quotas(count: int, shares: Shares | None) -> dict[str, float]:
    """Return how many of `count` pairs each split should have, if its share is not 0."""
    shares = DEFAULT_SHARES if shares is None else shares
    list_of(shares, Real, "shares")
    if len(shares) != len(SPLITS) or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise UserError(f"the split is {'/'.join(map(str, shares))}", remedy=_SHARES_REMEDY)
    named = zip(SPLITS, shares, strict=True)
    return {split: count * (share / sum(shares)) for split, share in named if share}


def _day(pair: Pair) -> str:
    if not (date := pair.target.date or pair.source.date):
        raise UserError(f"pair {pair.id} has no date", remedy="Leave out --by-date.")
    return date.isoformat()
