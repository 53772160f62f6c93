"""Decide which units of a hard text became which units of its simple version.

Units that are alike are linked first. What is left is then paired as phrases, mainly by its place
between those links. The weights were tuned on model-labelled phrases of 147 groups of news.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from corpus_builder.edits.units import LIGHT_VERBS, Unit

_NEAREST = 4
"""A unit is compared with this many uses of a word on each side, which keeps the time linear."""
_NEIGHBOURS = {0.25: [(-1, -1), (1, 1)], 0.15: [(-1, -2), (-2, -1), (1, 2), (2, 1)]}
"""How much a match speaks for another one that is these steps away in the source and the target."""
_ENOUGH, _ENOUGH_TO_MOVE = 0.53, 0.9
_LONGEST_PHRASE = 8

_Matches = dict[tuple[int, int], float]
"""The strength of each match between a source unit and a target unit, by their indices."""


@dataclass(slots=True)
class Link:
    """Some units of the source, and the units of the target that say the same."""

    source: range
    target: range
    score: float
    moved: bool = False


def link_units(source: Sequence[Unit], target: Sequence[Unit]) -> list[Link]:
    """Return the links between two texts in source order. No unit is in two of them."""
    matches = _matches(source, target)
    links = _with_moves(_best_disjoint(_word_links(source, target, matches)))
    links = [link for link in links if not link.moved or link.score >= _ENOUGH_TO_MOVE]
    links = _with_moves(links + _best_disjoint(_phrase_links(source, target, links, matches)))
    # Each link may now take in free neighbours: a replaced word its phrase, a kept one a particle.
    free_sources, free_targets = _free(source, target, links)
    for link in links:
        old, new = source[link.source[-1]], target[link.target[-1]]
        is_replaced = old.term.sound != new.term.sound and old.term.base != new.term.base
        if is_replaced and old.term.kind not in ("quantity", "quote"):
            link.source = _widened(link.source, source, free_sources, new.role)
            link.target = _widened(link.target, target, free_targets, old.role)
        elif old.role != new.role:
            _take_later_tail(source, link.source[-1], free_sources, new.role)
            _take_later_tail(target, link.target[-1], free_targets, old.role)
    return links


def _matches(source: Sequence[Unit], target: Sequence[Unit]) -> _Matches:
    places: dict[str, list[int]] = defaultdict(list)
    for j, unit in enumerate(target):
        for key in unit.term.keys:
            places[key].append(j)
    matches = {}
    for i, unit in enumerate(source):
        for key, strength in unit.term.keys_with_paraphrases:
            found = places.get(key, [])
            if len(found) > _NEAREST:
                middle = bisect_left(found, i * len(target) // len(source))
                found = found[max(middle - _NEAREST, 0) : middle + _NEAREST]
            for j in found:
                is_light = unit.term.is_light or target[j].term.is_light
                matches[i, j] = min(strength, 0.5) if is_light else strength
    return matches


def _word_links(
    source: Sequence[Unit], target: Sequence[Unit], matches: _Matches
) -> Iterator[Link]:
    """Score each match as a link, by its strength, its neighbours, its roles and its place."""
    for (i, j), score in matches.items():
        old, new = source[i], target[j]
        for weight, steps in _NEIGHBOURS.items():
            for down, across in steps:
                score += weight * matches.get((i + down, j + across), 0)
        score += 0.15 * (old.role == new.role)
        score -= 0.3 * ((old.role == "predicate") != (new.role == "predicate"))
        score -= 0.2 * abs(i / len(source) - j / len(target))
        if score >= _ENOUGH:
            yield Link(range(i, i + 1), range(j, j + 1), score)


def _phrase_links(
    source: Sequence[Unit], target: Sequence[Unit], links: list[Link], matches: _Matches
) -> Iterator[Link]:
    """Score the pairs of free phrases that hold a match, or stand next to the same link or edge."""
    starts = {(link.source.stop, link.target.stop) for link in links} | {(0, 0)}
    ends = {(link.source.start - 1, link.target.start - 1) for link in links}
    ends.add((len(source) - 1, len(target) - 1))
    free_sources, free_targets = _free(source, target, links)
    old_phrases, new_phrases = _phrases(source, free_sources), _phrases(target, free_targets)
    likeness: dict[tuple[range, range], float] = defaultdict(float)
    for i, j in sorted({*starts, *ends, *matches}):
        if i in old_phrases and j in new_phrases:
            for phrases in product(old_phrases[i], new_phrases[j]):
                likeness[phrases] += matches.get((i, j), 0)
    for (hard, simple), alike in likeness.items():
        old, new = source[hard[-1]], target[simple[-1]]
        score = 1.4 * alike / math.sqrt(len(hard) + len(simple))
        score -= 0.15 * abs(math.log(len(hard) / len(simple)))
        score += 0.2 * (old.role == new.role)
        quantities = sum(source[i].term.kind == "quantity" for i in hard)
        score -= 0.1 * abs(quantities - sum(target[j].term.kind == "quantity" for j in simple))
        score += 0.15 * free_sources.isdisjoint((hard.start - 1, hard.stop))
        if (hard.start, simple.start) in starts:
            after_pause = source[hard.start - 1].pause or target[simple.start - 1].pause
            score += 0.05 if after_pause else 0.35
        if old.pause and new.pause:
            score += 0.35
        elif (hard[-1], simple[-1]) in ends:
            score += 0.3
        if score >= _ENOUGH:
            yield Link(hard, simple, score)


def _free(
    source: Sequence[Unit], target: Sequence[Unit], links: list[Link]
) -> tuple[set[int], set[int]]:
    """Return the indices of the source's and of the target's units that are in no link."""
    sources = set(range(len(source))).difference(*(link.source for link in links))
    return sources, set(range(len(target))).difference(*(link.target for link in links))


def _phrases(units: Sequence[Unit], free: set[int]) -> dict[int, list[range]]:
    """Return, for each free unit, the compound, the clause and the run of free units around it."""
    cuts = [i for i in range(1, len(units)) if i - 1 not in free or i not in free]
    run_cuts = {0, len(units), *cuts, *(i + 1 for i in free if units[i].pause == "。")}
    clause_cuts = run_cuts | {i + 1 for i in free if units[i].pause}
    compound_cuts = clause_cuts | {i + 1 for i in free if units[i].role}
    levels = compound_cuts, clause_cuts, run_cuts
    around = defaultdict(list)
    for start, stop in sorted({span for level in levels for span in pairwise(sorted(level))}):
        if start in free and stop - start <= _LONGEST_PHRASE:
            for index in range(start, stop):
                around[index].append(range(start, stop))
    return around


def _best_disjoint(links: Iterable[Link]) -> list[Link]:
    """Choose links that share no unit, from the highest score down."""
    chosen, sources, targets = [], set[int](), set[int]()
    for link in sorted(links, key=lambda link: -link.score):
        if sources.isdisjoint(link.source) and targets.isdisjoint(link.target):
            chosen.append(link)
            sources.update(link.source)
            targets.update(link.target)
    return chosen


def _with_moves(links: list[Link]) -> list[Link]:
    """Sort links by source, and mark as moved the fewest that leave the rest in target order.

    This finds a longest increasing subsequence by patience sorting.
    """
    links = sorted(links, key=lambda link: link.source.start)
    ends: list[int] = []
    ranks = []
    for link in links:
        rank = bisect_left(ends, link.target.start)
        ends[rank : rank + 1] = [link.target.start]
        ranks.append(rank)
    wanted = len(ends) - 1
    for link, rank in zip(reversed(links), reversed(ranks), strict=True):
        link.moved = rank != wanted
        wanted -= rank == wanted
    return links


def _widened(span: range, units: Sequence[Unit], free: set[int], role: str) -> range:
    """Add to a replaced span each free neighbour that stands alone in its clause.

    A hard word often becomes a phrase: 注意する matches only the last word of 気をつける. A span
    that has the `role` of its counterpart already ends where that does.
    """
    before, after = (span.start - 1, -1), (span.stop, 1)
    for index, step in [before] if units[span[-1]].role == role != "" else [before, after]:
        is_joined = index in free and not units[min(index, index - step)].pause
        if is_joined and (index + step not in free or units[min(index, index + step)].pause):
            free.remove(index)
            span = range(min(index, span.start), max(index + 1, span.stop))
    return span


def _take_later_tail(units: Sequence[Unit], index: int, free: set[int], role: str) -> None:
    """Extend the tail of a linked unit over free units, if its counterpart has another role.

    A light verb joins the tail, as in 東京の → 東京にある. After more nouns only their particle
    does: in 内閣府の担当者は → 内閣府は, the particle は is kept and の担当者 is deleted.
    """
    unit, later = units[index], index + 1
    if later in free and units[later].term.base in LIGHT_VERBS and not unit.pause:
        unit.tail = slice(unit.tail.start, units[later].tail.stop)
        free.remove(later)
    while later in free and units[later - 1].role in ("", "の", "quote"):
        is_particle = len(units[later].role) == 1
        if (is_particle and not unit.role) or units[later].role == role != "":
            unit.tail = units[later].tail
            free.remove(later)
            return
        later += 1
