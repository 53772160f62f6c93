# ruff: noqa
"""The typed edits between a hard text and its simple version."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from corpus_builder.edits.links import link_units
from corpus_builder.edits.units import Unit, term_of, units_of
from corpus_builder.text.wording import Word, spelled, words_of

EditType = Literal[
    "substitution", "spelling", "style", "number", "deletion", "insertion", "reordering"
]
EDIT_TYPES: tuple[EditType, ...] = get_args(EditType)


@dataclass(frozen=True, slots=True)
class WordEdit:
    """One change of wording. Its `source` is `source_start:source_end` of the hard text.

    The empty side of a deletion or an insertion has the offset at which the words would stand.
    """

    type: EditType
    source: str
    target: str
    source_start: int
    source_end: int
    target_start: int
    target_end: int


class Change(NamedTuple):
    """An edit as a slice of the words of each text."""

    type: EditType
    source: slice
    target: slice
    moved: bool = False


def word_edits(source: str, target: str) -> list[WordEdit]:
    """Align the words of a hard text and its simple version, and list the edits in source order."""
    old, new = words_of(source), words_of(target)
    old_offsets, new_offsets = ([0, *accumulate(len(w.text) for w in side)] for side in (old, new))
    edits = []
    for change in align_words(old, new):
        hard, simple = spelled(old[change.source]).lstrip(), spelled(new[change.target]).lstrip()
        hard_end, simple_end = old_offsets[change.source.stop], new_offsets[change.target.stop]
        offsets = hard_end - len(hard), hard_end, simple_end - len(simple), simple_end
        edits.append(WordEdit(change.type, hard, simple, *offsets))
    return edits


def align_words(old: Sequence[Word], new: Sequence[Word]) -> list[Change]:
    """Return the changes that turn the words of a hard text into those of a simple one."""
    source, target = units_of(old), units_of(new)
    links = link_units(source, target)
    linked = {i for link in links for i in link.source}, {j for link in links for j in link.target}
    changes: list[Change] = []
    covered: list[tuple[slice, slice]] = []
    previous = None
    for link in links:
        moved = link.moved
        u, v = source[link.source[-1]], target[link.target[-1]]
        a, b = (
            _joined(source[link.source.start].core, u.core),
            _joined(target[link.target.start].core, v.core),
        )
        ta, tb = u.tail, v.tail
        if u.role != v.role:
            ta = _later_tail(source, link.source.stop, linked[0], v.role)
            tb = _later_tail(target, link.target.stop, linked[1], u.role)
        kind = _type(old[a], new[b])
        parts = [(u.hedge, v.hedge), (u.gloss, v.gloss)]
        if kind == "number" and not (old[u.hedge] and new[v.hedge]):
            a, b = _joined(a, u.hedge), _joined(b, v.hedge)
            del parts[0]
        covered += (a, b), *parts
        for part in parts:
            if made := _type(old[part[0]], new[part[1]]):
                changes.append(Change(made, *part, True))
        styled = spelled(old[ta]) != spelled(new[tb])
        attached = ta.start == a.stop and tb.start == b.stop
        one_sided = not (old[ta] and new[tb])
        if styled and attached:
            if kind == "style" or (not kind and (not moved or old[a][-1].inflects)):
                kind, a, b, styled = "style", _joined(a, ta), _joined(b, tb), False
            elif kind == "substitution" and (
                one_sided
                or (u.term.kind, u.role == "predicate") != (v.term.kind, v.role == "predicate")
            ):
                a, b, styled = _joined(a, ta), _joined(b, tb), False
        if kind:
            changes.append(Change(kind, a, b, moved))
        elif moved:
            last = changes[-1] if changes else None
            if (
                last
                and last.type == "reordering"
                and previous == (link.source.start, link.target.start)
            ):
                changes.pop()
                a, b = _joined(last.source, a), _joined(last.target, b)
            changes.append(Change("reordering", a, b, True))
            previous = link.source.stop, link.target.stop
        if not (styled and one_sided):
            covered.append((ta, tb))
        if styled and not one_sided:
            changes.append(Change("style", ta, tb, moved))
    changes += (Change("deletion", *each) for each in _uncovered(old, covered))
    flipped = [(b, a) for a, b in covered]
    changes += (Change("insertion", a, b) for b, a in _uncovered(new, flipped))
    return sorted(changes, key=lambda change: (change.source.start, change.target.start))


def _uncovered(words, covered):
    marks = [
        "。"
        if word.text in "。！？" or "\n" in word.text
        else "m"
        if word.is_mark and word.text not in "（）()"
        else "w"
        for word in words
    ]
    places = {}
    for here, there in covered:
        marks[here] = " " * (here.stop - here.start)
        places[here.stop] = there.stop
    place = 0
    for run in re.finditer("[。m]*+(w(?:m*+w)*+)?", "".join(marks)):
        place = places.get(run.start(), place)
        span = slice(*run.span(1))
        if any(
            word.is_content or word.part == "名詞" or word.base == "という" for word in words[span]
        ):
            yield span, slice(place, place)


def _joined(a, b):
    return slice(min(a.start, b.start), max(a.stop, b.stop))


def _later_tail(units, stop, linked, role):
    last = units[stop - 1]
    index = stop
    while index < len(units) and index not in linked and units[index - 1].role in ("", "の"):
        if units[index].role == role != "" or (
            not last.role and units[index].role not in ("", "predicate", "other")
        ):
            return units[index].tail
        index += 1
    return last.tail


def _type(old, new):
    if spelled(old).strip() == spelled(new).strip():
        return None
    if not (old and new):
        return "deletion" if old else "insertion"
    a, b = term_of(tuple(old)), term_of(tuple(new))
    if a.base == b.base and "predicate" in (a.kind, b.kind):
        return "style"
    if a.sound == b.sound or a.base == b.base:
        return "spelling"
    if "quantity" == a.kind == b.kind:
        digits = [[unicodedata.numeric(c) for c in term.base if c.isnumeric()] for term in (a, b)]
        if digits[0] != digits[1]:
            return "number"
        if a.base.isascii() or b.base.isascii() or a.base[-1] == b.base[-1] and digits[0]:
            return "spelling"
    return "substitution"
