"""Train, validation and test splits that share no article."""

import math
import re
from collections.abc import Sequence

from corpus_builder.arrays import connected_groups
from corpus_builder.digests import seeded_rank
from corpus_builder.errors import UserError
from corpus_builder.exports.ties import article_marks
from corpus_builder.records import Pair

SPLITS = ("train", "validation", "test")
Shares = tuple[float, float, float]
DEFAULT_SHARES: Shares = (80, 10, 10)


def parse_shares(text: str) -> Shares:
    """`80/10/10`, `8:1:1` or `0.8,0.1,0.1`."""
    try:
        train, validation, test = map(float, re.split("[/:,]", text))
    except ValueError:
        raise _bad_shares(text) from None
    return train, validation, test


def split_pairs(
    pairs: Sequence[Pair], shares: Shares = DEFAULT_SHARES, seed: int = 0
) -> dict[str, list[Pair]]:
    """The pairs of each split whose share is not 0, in their given order."""
    quotas = split_sizes(len(pairs), shares)
    groups = sorted(
        connected_groups([*map(article_marks, pairs)]),
        key=lambda group: min(seeded_rank(pairs[i].id, seed) for i in group),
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


def split_sizes(count: int, shares: Shares) -> dict[str, float]:
    """How many of `count` pairs each split should have, if its share is not 0."""
    if min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise _bad_shares("/".join(f"{share:g}" for share in shares))
    named = zip(SPLITS, shares, strict=True)
    return {name: count * (share / sum(shares)) for name, share in named if share}


def _bad_shares(text: str) -> UserError:
    return UserError(
        f"the split is {text!r}", remedy="Give the shares of train, validation and test: 80/10/10."
    )
