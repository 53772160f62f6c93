"""Retrieve the few sources in a window that are worth reading closely."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, code_points, hash_spans
from corpus_builder.pairing.selection import RUNNERS_UP
from corpus_builder.pairing.windows import Window
from corpus_builder.records import Article, Candidate, Pair
from corpus_builder.text.matching import matching_copies

_MOST_MENTIONS = 4
_LEAST_SHARE = 0.2
_WORD_LENGTHS = np.arange(2, 13)


@dataclass(frozen=True)
class Mention:
    article: Article
    share: float
    """How much it has of the idf weight of the sentence's words."""
    rarity: float
    """The same weight, in units of a word that one article alone has."""
    kinship: float
    """How much it has of the idf weight of the target's other words."""
    delay: int


def find_mentions(window: Window, target_row: int, sentence: str) -> list[Mention]:
    """A sentence's words are those of the target that it spells, whichever dictionary cut them."""
    pool, idf = window.pool, window.idf
    codes = code_points(matching_copies([sentence])[0])
    starts, choices = np.nonzero(np.arange(len(codes))[:, None] + _WORD_LENGTHS <= len(codes))
    spelt = hash_spans(codes, starts, _WORD_LENGTHS[choices])
    words = pool.target_counts.words_of(range(target_row, target_row + 1))
    is_spelt = np.isin(pool.vocabulary[words], spelt)
    weights = idf[words]
    sought, rest = weights * is_spelt, weights * ~is_spelt  # [the target's words]
    rarest, mentions = np.log1p(len(window.reach)) + 1, []
    for row in pool.rare_words.search(
        words[is_spelt], weights[is_spelt], window.reach, _MOST_MENTIONS
    ):
        has = np.isin(words, pool.source_counts.words_of(range(row, row + 1)), assume_unique=True)
        if (share := sought @ has / sought.sum()) >= _LEAST_SHARE:
            rarity, kinship = sought @ has / rarest, rest @ has / (rest.sum() + 1)
            delay = (pool.targets.days[target_row] - pool.sources.days[row]) * window.dated
            mentions.append(Mention(pool.sources[row], share, rarity, kinship, delay))
    return mentions


_MOST, _LEAST_SHARE_OF_BEST = 6, 0.5
# A big story has more reports than that, all of which score high.
_MOST_IF_CLOSE, _CLOSE_SHARE_OF_BEST, _CLOSE_SCORE = 12, 0.75, 0.3
_FEW_ENOUGH_TO_SCAN, _RETRIEVED = 2_000, 150


@dataclass(frozen=True)
class Shortlist:
    """A target and its candidates, best first. Each array is [candidates]."""

    target: Article
    sources: list[Article]
    cosines: Floats
    coverages: Floats
    """The share of the target's idf weight that the source has."""
    delays: Ints
    dated: bool
    mentions: Callable[[str], list[Mention]]
    """The articles of the whole window that have most of one target sentence's words."""
    known: Pair | None
    spares: list[Candidate]
    """The next best, which are not read, but which a reviewer may want to see."""

    def only(self, kept: Flags) -> "Shortlist":
        return replace(
            self,
            sources=[source for source, keep in zip(self.sources, kept, strict=True) if keep],
            cosines=self.cosines[kept],
            coverages=self.coverages[kept],
            delays=self.delays[kept],
        )


def shortlists(
    window: Window, hidden: Mapping[str, str] | None = None, plainly: bool = False
) -> Iterator[Shortlist]:
    """One per target. Training passes `hidden`: only these targets, each denied one source.

    `plainly` scans every source and keeps six at most, as models of format 1 expect.
    """
    pool = window.pool
    if hidden is not None and not any(pool.targets.ids[r] in hidden for r in window.target_rows):
        return
    window, most = (window, _MOST) if plainly else (_narrowed(window), _MOST_IF_CLOSE)
    rows = window.sources.rows
    cosines, coverages, delays = window.cosines(), window.coverages(), window.delays()
    scores = (cosines + coverages) / 2
    for index, ranked in enumerate(window.best(scores, most + 1)):
        row = window.target_rows[index]
        if hidden is not None:
            if (denied := hidden.get(pool.targets.ids[row])) is None:
                continue
            ranked = ranked[np.array([pool.sources.ids[r] != denied for r in rows[ranked]], bool)]
        columns = ranked[:most][_worth_reading(scores[index, ranked[:most]])]
        spares = [] if plainly else ranked[len(columns) : 1 + RUNNERS_UP]
        yield Shortlist(
            pool.targets[row],
            [pool.sources[source] for source in rows[columns]],
            cosines[index, columns],
            coverages[index, columns],
            delays[columns],
            window.dated,
            partial(find_mentions, window, row),
            window.known_pair(row),
            [Candidate(pool.sources.ids[rows[c]], float(cosines[index, c])) for c in spares],
        )


def _worth_reading(scores: Floats) -> Flags:
    best = scores.max(initial=0)
    close = max(_CLOSE_SHARE_OF_BEST * best, _CLOSE_SCORE)
    return scores >= np.where(np.arange(len(scores)) < _MOST, _LEAST_SHARE_OF_BEST * best, close)


def _narrowed(window: Window) -> Window:
    """A large window without dates, cut down to the sources that have the targets' rare words."""
    if window.dated or len(window.reach) <= _FEW_ENOUGH_TO_SCAN:
        return window
    pool, retrieved = window.pool, [np.array([window.reach.start])]
    sizes = window.sources.norms**0.3  # Cosines favour short sources, and coverage does not.
    for row in window.target_rows:
        words = pool.target_counts.words_of(range(row, row + 1))
        retrieved.append(
            pool.rare_words.search(words, window.idf[words], window.reach, _RETRIEVED, sizes)
        )
    return window.among(np.unique(np.concatenate(retrieved)))
