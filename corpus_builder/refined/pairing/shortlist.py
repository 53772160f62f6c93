"""Retrieve from a window the few sources that are worth reading, for a target or one sentence."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from more_itertools import chunked

from corpus_builder.arrays import Flags, Floats, Ints, code_points, hash_spans, is_among, top_places
from corpus_builder.pairing.selection import RUNNERS_UP
from corpus_builder.pairing.windows import Similarities, Sources, Window
from corpus_builder.records import Article, Candidate, Pair
from corpus_builder.text.matching import matching_copies

_MOST, _LEAST_SHARE_OF_BEST = 6, 0.5
# A big story has more reports than that, all of which score high.
_MOST_IF_CLOSE, _CLOSE_SHARE_OF_BEST, _CLOSE_SCORE = 12, 0.75, 0.3
_FEW_ENOUGH_TO_SCAN, _RETRIEVED, _TARGETS_AT_ONCE = 2_000, 150, 32
_MOST_MENTIONS, _LEAST_SHARE = 4, 0.2
_WORD_LENGTHS = np.arange(2, 13)


@dataclass(frozen=True)
class Mention:
    """An article that has some of the words of one target sentence."""

    article: Article
    share: float
    """The share of the idf weight of the sentence's words that the article has."""
    rarity: float
    """The same weight, in units of a word that only one article has."""
    kinship: float
    """The share of the idf weight of the target's other words that the article has."""
    delay: int


@dataclass(frozen=True)
class Shortlist:
    """A target and its candidate sources, best first. Each array is [candidates]."""

    target: Article
    sources: list[Article]
    cosines: Floats
    coverages: Floats
    """The share of the target's idf weight that the source has."""
    delays: Ints
    dated: bool
    mentions: Callable[[str], list[Mention]]
    """Finds the mentions of one of the target's sentences in the whole window."""
    known: Pair | None
    spares: list[Candidate]
    """The next best sources, which are not read, but which a reviewer may want to see."""

    def only(self, kept: Flags) -> "Shortlist":
        """Return the shortlist with only the marked candidates."""
        return replace(
            self,
            sources=[source for source, keep in zip(self.sources, kept, strict=True) if keep],
            cosines=self.cosines[kept],
            coverages=self.coverages[kept],
            delays=self.delays[kept],
        )


def shortlists(
    window: Window, hidden: Mapping[str, str] | None = None, adaptive: bool = True
) -> Iterator[Shortlist]:
    """Yield a shortlist for each target, ranked by the mean of cosine and coverage.

    Training passes `hidden`, which names the only targets to list and a source to deny each.
    Without `adaptive`, every source is scanned, six at most are kept, and there are no spares.
    """
    pool, most = window.pool, _MOST_IF_CLOSE if adaptive else _MOST
    for neighbours in chunked(window.target_rows, _TARGETS_AT_ONCE):
        wanted = [row for row in neighbours if hidden is None or pool.targets.ids[row] in hidden]
        if not wanted:
            continue
        sources = _narrowed(window, neighbours) if adaptive else window.sources
        for row in wanted:
            similarities = Similarities(window, row, sources)
            cosines, coverages = similarities.cosines(), similarities.coverages()
            scores = (cosines + coverages) / 2
            ranked = window.best(scores, sources, most + 1).tolist()
            ids = {place: pool.sources.ids[sources.rows[place]] for place in ranked}
            if hidden is not None:
                ranked = [place for place in ranked if ids[place] != hidden[pool.targets.ids[row]]]
            places = np.array(ranked[: _worth_reading(scores[ranked[:most]].tolist())], int)
            spares = ranked[len(places) : 1 + RUNNERS_UP] if adaptive else []
            yield Shortlist(
                pool.targets[row],
                [pool.sources[source] for source in sources.rows[places].tolist()],
                cosines[places],
                coverages[places],
                window.delays(sources, places),
                pool.dated,
                partial(_find_mentions, window, row),
                window.known_pair(row),
                [Candidate(ids[place], float(cosines[place])) for place in spares],
            )


def _worth_reading(scores: list[float]) -> int:
    """Return how many of the ranked scores are close enough to the best."""
    best = max(scores, default=0)
    close = max(_CLOSE_SHARE_OF_BEST * best, _CLOSE_SCORE)
    count = sum(score >= _LEAST_SHARE_OF_BEST * best for score in scores[:_MOST])
    return count + sum(score >= close for score in scores[_MOST:])


def _narrowed(window: Window, target_rows: list[int]) -> Sources:
    """Cut a large window without dates down to the sources that have the targets' rare words."""
    pool, retrieved = window.pool, [np.array([0])]
    if pool.dated or len(window.sources.rows) <= _FEW_ENOUGH_TO_SCAN:
        return window.sources
    sizes = window.sources.norms**0.3  # Cosines favour short sources, and coverage does not.
    for row in target_rows:
        words, _ = pool.targets.counts.row(row)
        retrieved.append(_highest(window.search_rarest(words) / sizes, _RETRIEVED))
    return window.among(pool.sources, np.unique(np.concatenate(retrieved)))


def _highest(totals: Floats, count: int) -> Ints:
    """Return the places of the highest totals above 0, best first."""
    (places,) = (totals > 0).nonzero()
    places = places[top_places(totals[places], count)]
    return places[np.argsort(-totals[places], kind="stable")[:count]]


def _find_mentions(window: Window, target_row: int, sentence: str) -> list[Mention]:
    """Return the few articles of the window that have most of the weight of a sentence's words.

    A sentence's words are those of the target that it spells out, whichever dictionary cut them.
    """
    pool = window.pool
    codes = code_points(matching_copies([sentence])[0])
    starts, choices = np.nonzero(np.arange(len(codes))[:, None] + _WORD_LENGTHS <= len(codes))
    words, _ = pool.targets.counts.row(target_row)
    spelt = hash_spans(codes, starts, _WORD_LENGTHS[choices])
    is_spelt = is_among(pool.targets.counts.vocabulary[words], spelt)
    sought, rest = window.idf[words] * is_spelt, window.idf[words] * ~is_spelt
    places = _highest(window.search_rarest(words[is_spelt]), _MOST_MENTIONS)
    rows, delays = window.sources.rows[places], window.delays(window.sources, places)
    rarest, mentions = np.log1p(len(window.sources.rows)) + 1, []
    for row, delay in zip(rows.tolist(), delays.tolist(), strict=True):
        own, _ = pool.sources.counts.row(row)
        has = own.take(own.searchsorted(words), mode="clip") == words
        weight = sought @ has
        if (share := weight / sought.sum()) >= _LEAST_SHARE:
            kinship = rest @ has / (rest.sum() + 1)
            mentions.append(Mention(pool.sources[row], share, weight / rarest, kinship, delay))
    return mentions
