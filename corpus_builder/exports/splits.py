"""Train, validation and test splits that share no article."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from corpus_builder.annotations.sampling import seeded_rank
from corpus_builder.errors import UserError
from corpus_builder.records import Pair

SPLITS = ("train", "validation", "test")
Shares = tuple[float, float, float]


def parse_shares(text: str) -> Shares:
    """`80/10/10`, `8:1:1` or `0.8,0.1,0.1`."""
    try:
        train, validation, test = map(float, re.split("[/:,]", text))
    except ValueError:
        raise _bad_shares(text) from None
    return train, validation, test


def split_pairs(
    pairs: Sequence[Pair], shares: Shares = (80, 10, 10), seed: int = 0
) -> dict[str, list[Pair]]:
    """The pairs of each split whose share is not 0, in their given order."""
    if min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise _bad_shares("/".join(f"{share:g}" for share in shares))
    quotas = {
        name: len(pairs) * (share / sum(shares))
        for name, share in zip(SPLITS, shares, strict=True)
        if share
    }
    groups = sorted(
        _groups(pairs), key=lambda group: min(seeded_rank(pairs[i].id, seed) for i in group)
    )
    if len(groups) < len(quotas):
        raise UserError(
            f"{len(quotas)} splits need as many unrelated pairs, and there are {len(groups)}",
            remedy="Export without --split.",
        )
    members: dict[str, list[int]] = {name: [] for name in quotas}
    for remaining, group in zip(range(len(groups), 0, -1), groups, strict=True):
        # A group goes where most room is left, unless a split would then stay empty.
        empty = [name for name in quotas if not members[name]]
        open_splits = empty if remaining <= len(empty) else list(quotas)
        members[max(open_splits, key=lambda name: quotas[name] - len(members[name]))] += group
    return {name: [pairs[i] for i in sorted(indices)] for name, indices in members.items()}


def _groups(pairs: Sequence[Pair]) -> list[list[int]]:
    """The indices of pairs that share an article, directly or through other pairs."""
    leaders = list(range(len(pairs)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first_seen: dict[Hashable, int] = {}
    for index, pair in enumerate(pairs):
        for article in _articles(pair):
            leaders[leader(index)] = leader(first_seen.setdefault(article, index))
    groups = defaultdict(list)
    for index in range(len(pairs)):
        groups[leader(index)].append(index)
    return list(groups.values())


def _articles(pair: Pair) -> Iterator[Hashable]:
    """What marks an article: its id, or else its title; and its text, which editions share."""
    for side, document in ("source", pair.source), ("target", pair.target):
        if name := document.id or document.title:
            yield side, name
        if text := "".join(document.sentences):
            yield text


def _bad_shares(text: str) -> UserError:
    return UserError(
        f"the split is {text!r}", remedy="Give the shares of train, validation and test: 80/10/10."
    )
