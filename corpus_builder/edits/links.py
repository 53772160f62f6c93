# ruff: noqa
"""Decide which units of a hard text became which units of its simple version.

Units that are alike are linked first. What is left between those links is then paired by its place.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from corpus_builder.edits.units import Unit

W = dict(
    light=0.3,
    enough=0.6,
    move=0.9,
    diag=0.35,
    anti=0.1,
    near=0.15,
    role=0.15,
    pred=0.2,
    comp=0.1,
    dist=0.1,
    ratio=0.25,
    ratio2=0.25,
    size=0.02,
    lt=0.35,
    ll=0.2,
    lp=0.1,
    rt=0.35,
    rl=0.25,
    rp=0.15,
    prole=0.1,
    frole=0.2,
    fpred=0.2,
    lex=1,
    thr=0.45,
    wa=0.05,
    wb=0.05,
    fin=0.05,
    quant=0.2,
    longest=8,
    rounds=1,
    scrap=1,
    sscrap=0,
    cmp=0.1,
    both=0.0,
    no=0.05,
    w1=1,
    w2=1,
)
W.update(
    move=0.8, diag=0.25, anti=0, pred=0.3, size=0, prole=0, lex=1.4, wa=0.15, rounds=2, sscrap=1
)
_NEAREST = 4


@dataclass(slots=True)
class Link:
    """Some units of the source, and the units of the target that say the same."""

    source: range
    target: range
    score: float = 0
    moved: bool = False


def link_units(source, target):
    likeness = _likeness(source, target)
    links = _ordered(_link_alike(source, target, likeness))
    links = [link for link in links if not link.moved or link.score >= W["move"]]
    if W["w1"] > 0.5:
        _widen(source, target, links, likeness, 0, 0)
    for _ in range(round(W["rounds"])):
        links += _link_by_place(source, target, links, likeness)
    if W["w2"] > 0.5:
        _widen(source, target, links, likeness, round(W["sscrap"]), round(W["scrap"]))
    return _ordered(links)


def _ordered(links):
    links = sorted(links, key=lambda link: link.source.start)
    ends, chains = [], [None]
    for link in links:
        link.moved = True
        length = bisect_left(ends, link.target.start)
        ends[length : length + 1] = [link.target.start]
        chains[length + 1 : length + 2] = [(link, chains[length])]
    chain = chains[-1]
    while chain:
        link, chain = chain
        link.moved = False
    return links


def free_runs(units, linked):
    taken = {index for span in linked for index in span}
    runs: list[range] = []
    for index in range(len(units)):
        if index not in taken:
            continues = runs and runs[-1].stop == index and units[index - 1].pause != "。"
            runs.append(range(runs.pop().start if continues else index, index + 1))
    return runs


def _likeness(source, target):
    places = defaultdict(list)
    for j, unit in enumerate(target):
        for key in unit.term.offers:
            places[key].append(j)
    likeness = {}
    for i, unit in enumerate(source):
        for key, strength in unit.term.seeks.items():
            if found := places.get(key):
                middle = bisect_left(found, i * len(target) // len(source))
                for j in found[max(middle - _NEAREST, 0) : middle + _NEAREST]:
                    likeness[i, j] = strength
    return likeness


def _link_alike(source, target, likeness):
    scored = []
    N = [(-1, -1, W["diag"]), (1, 1, W["diag"]), (-1, 1, W["anti"]), (1, -1, W["anti"])]
    N += [(i, j, W["near"]) for i, j in [(-1, -2), (-2, -1), (1, 2), (2, 1)]]
    for (i, j), score in likeness.items():
        old, new = source[i], target[j]
        if old.term.is_light or new.term.is_light:
            score = min(score, W["light"])
        for down, across, weight in N:
            score += weight * likeness.get((i + down, j + across), 0)
        score += W["role"] * (old.role == new.role) - W["comp"] * (bool(old.role) != bool(new.role))
        score -= W["pred"] * ((old.role == "predicate") != (new.role == "predicate"))
        if score >= W["enough"]:
            scored.append((score - W["dist"] * abs(i / len(source) - j / len(target)), i, j))
    chosen, taken = {}, set()
    for score, i, j in sorted(scored, reverse=True):
        if i not in chosen and j not in taken:
            chosen[i] = Link(range(i, i + 1), range(j, j + 1), score)
            taken.add(j)
    return list(chosen.values())


def _widen(source, target, links, likeness, sscrap, scrap) -> None:
    free_source = set(range(len(source))).difference(*(link.source for link in links))
    free_target = set(range(len(target))).difference(*(link.target for link in links))
    for link in links:
        old, new = source[link.source[-1]], target[link.target[-1]]
        if (
            old.term.sound == new.term.sound
            or old.term.base == new.term.base
            or old.term.kind == "quantity"
        ):
            continue
        related = {
            j for j in (link.target.start - 1, link.target.stop) if (link.source[-1], j) in likeness
        }
        link.target = _widened(target, link.target, free_target, related, old, scrap)
        related = {
            i for i in (link.source.start - 1, link.source.stop) if (i, link.target[-1]) in likeness
        }
        link.source = _widened(source, link.source, free_source, related, new, sscrap)


def _widened(units, span, free, related, other, scrap):
    start, stop = span.start, span.stop
    k = start
    while k - 1 in free and not units[k - 1].pause and start - k <= scrap:
        k -= 1
    if start - k <= scrap:
        start = k
    elif start - 1 in related or (scrap and not units[start - 1].role):
        start -= 1
    k = stop
    while k in free and not units[k - 1].pause and k - stop <= scrap:
        k += 1
    if k - stop <= scrap:
        stop = k
    else:
        last, following = units[stop - 1], units[stop].term
        completes = other.role == "predicate" == following.kind and last.role != "predicate"
        place = last.role == "の" and following.is_light and following.kind == "noun"
        if stop in related or completes or place:
            stop += 1
    free -= set(range(start, stop))
    return range(start, stop)


def _link_by_place(source, target, links, likeness):
    after = {link.source.stop: link.target.stop for link in links} | {0: 0}
    before = {link.source.start: link.target.start for link in links} | {len(source): len(target)}
    olds, wa = _phrases(source, [link.source for link in links])
    news, wb = _phrases(target, [link.target for link in links])
    options = set()
    seeds = [*after.items(), *((i - 1, j - 1) for i, j in before.items()), *likeness]
    seeds += product(
        [i for i in olds if source[i].pause == "。"], [j for j in news if target[j].pause == "。"]
    )
    for i, j in seeds:
        if i in olds and j in news:
            options.update(product(olds[i], news[j]))
    scored = []
    for a, b in options:
        old, new, old_before, new_before = (
            source[a[-1]],
            target[b[-1]],
            source[a.start - 1],
            target[b.start - 1],
        )
        r = math.log(len(a) / len(b))
        score = -(W["ratio"] * r if r > 0 else -W["ratio2"] * r) - W["size"] * max(len(a), len(b))
        left, right = after.get(a.start) == b.start, before.get(a.stop) == b.stop
        if left:
            score += W["lt"] if a.start and not (old_before.pause or new_before.pause) else W["ll"]
        elif old_before.pause and new_before.pause:
            score += W["lp"]
        if right:
            score += W["rt"] if not (old.pause or new.pause) else W["rl"]
        elif old.pause and new.pause:
            score += W["rp"]
        score += W["prole"] * (old_before.role == new_before.role) + W["both"] * (left and right)
        score += W["frole"] * (old.role == new.role) - W["fpred"] * (
            (old.role == "predicate") != (new.role == "predicate")
        )
        score += (
            W["wa"] * (a in wa)
            + W["wb"] * (b in wb)
            + W["fin"] * (old.role == new.role == "predicate")
            - W["no"] * (old.role in ("の", "") or new.role in ("の", ""))
        )
        score -= W["quant"] * ((old.term.kind == "quantity") != (new.term.kind == "quantity")) + W[
            "cmp"
        ] * ((old.role == "other") != (new.role == "other"))
        score += (
            W["lex"]
            * sum(max(likeness.get((i, j), 0) for j in b) for i in a)
            / math.sqrt(len(a) + len(b))
        )
        scored.append(Link(a, b, score))
    found, taken = [], set()
    for link in sorted(
        scored,
        key=lambda link: (
            -link.score,
            link.source.start,
            link.source.stop,
            link.target.start,
            link.target.stop,
        ),
    ):
        places = {*link.source, *(~j for j in link.target)}
        if link.score >= W["thr"] and taken.isdisjoint(places):
            found.append(link)
            taken |= places
    return found


def _phrases(units, linked):
    holding = defaultdict(set)
    runs = free_runs(units, linked)
    for run in runs:
        for cuts in (
            [i for i in run[1:] if units[i - 1].role],
            [i for i in run[1:] if units[i - 1].pause],
            [],
        ):
            for start, stop in pairwise([run.start, *cuts, run.stop]):
                if stop - start <= W["longest"]:
                    for i in range(start, stop):
                        holding[i].add(range(start, stop))
    return holding, set(runs)
