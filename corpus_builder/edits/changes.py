"""The typed edits between a hard text and its simple version."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from corpus_builder.edits.links import link_units
from corpus_builder.edits.units import Unit, clauses_outside, term_of, units_of
from corpus_builder.text.wording import Word, negations, spelled, words_of

EditType = Literal[
    "substitution", "spelling", "style", "number", "deletion", "insertion", "reordering"
]
EDIT_TYPES: tuple[EditType, ...] = get_args(EditType)


@dataclass(frozen=True, slots=True)
class WordEdit:
    """One change of wording. Its `source` is `source_start:source_end` of the hard text.

    An empty side has the offset at which the words would stand.
    """

    type: EditType
    source: str
    target: str
    source_start: int
    source_end: int
    target_start: int
    target_end: int


class Piece(NamedTuple):
    """Some words of the source and those of the target that stand for them, as two slices."""

    source: slice
    target: slice
    type: EditType | None
    """None if nothing has changed."""
    moved: bool = False


def word_edits(source: str, target: str) -> list[WordEdit]:
    """Align the words of a hard text and its simple version, and list the edits in source order.

    No two edits overlap. A change of punctuation alone is no edit, and a negation that comes or
    goes is a substitution, not a matter of style.
    """
    old, new = words_of(source), words_of(target)
    old_ends, new_ends = ([0, *accumulate(len(word.text) for word in side)] for side in (old, new))
    edits = []
    for piece in align_words(old, new):
        if piece.type:
            hard, simple = spelled(old[piece.source]).lstrip(), spelled(new[piece.target]).lstrip()
            hard_end, simple_end = old_ends[piece.source.stop], new_ends[piece.target.stop]
            offsets = hard_end - len(hard), hard_end, simple_end - len(simple), simple_end
            reverses = negations(old[piece.source]) % 2 != negations(new[piece.target]) % 2
            kind = "substitution" if piece.type == "style" and reverses else piece.type
            edits.append(WordEdit(kind, hard, simple, *offsets))
    return edits


def align_words(old: Sequence[Word], new: Sequence[Word]) -> list[Piece]:
    """Cut the words of a hard and of a simple text into pieces that correspond, in source order."""
    source, target = units_of(old), units_of(new)
    pieces: list[Piece] = []
    for link in link_units(source, target):
        hard, simple = [source[i] for i in link.source], [target[j] for j in link.target]
        pieces += _linked_pieces(old, new, hard, simple, link.moved)
    sources, targets = [piece.source for piece in pieces], [piece.target for piece in pieces]
    pieces += (Piece(span, at, "deletion") for span, at in _left_over(old, sources, targets))
    pieces += (Piece(at, span, "insertion") for span, at in _left_over(new, targets, sources))
    pieces.sort(key=lambda piece: (piece.source.start, piece.source.stop, piece.target.start))
    return _with_whole_moves(pieces)


def _linked_pieces(
    old: Sequence[Word], new: Sequence[Word], hard: list[Unit], simple: list[Unit], moved: bool
) -> Iterator[Piece]:
    """Compare the cores, the hedges, the glosses and the tails of linked units."""
    a, b = hard[-1], simple[-1]
    core, new_core = _joined(hard[0].core, a.core), _joined(simple[0].core, b.core)
    kind = _type(old[core], new[new_core])
    if kind in ("number", "spelling") and len(hard + simple) > 3:
        kind = "substitution"  # A phrase was rewritten, and happens to hold numbers.
    if len(hard + simple) > 2 or (kind == "number" and not (old[a.hedge] and new[b.hedge])):
        core, new_core = _joined(core, hard[0].hedge), _joined(new_core, simple[0].hedge)
        core, new_core = _joined(core, a.hedge), _joined(new_core, b.hedge)
    else:
        for extra, new_extra in (a.gloss, b.gloss), (a.hedge, b.hedge):
            if old[extra] or new[new_extra]:
                yield Piece(extra, new_extra, _type(old[extra], new[new_extra]), moved=True)

    tail, new_tail = spelled(old[a.tail]), spelled(new[b.tail])
    if tail != new_tail and (a.tail.start, b.tail.start) == (core.stop, new_core.stop):
        # An ending goes with its word, unless that is a kept noun or is replaced like for like.
        is_alike = tail and new_tail and len(hard + simple) == 2 and a.term.kind == b.term.kind
        if kind is None and a.term.kind == "predicate":
            kind = "style"
        if kind == "style" or (kind == "substitution" and not is_alike):
            yield Piece(_joined(core, a.tail), _joined(new_core, b.tail), kind, moved)
            return
    if moved and a.term.kind != "quote":
        kind = kind or "reordering"
    yield Piece(core, new_core, kind, moved)
    if tail or new_tail:
        yield Piece(a.tail, b.tail, None if tail == new_tail else "style", moved)


def _type(old: Sequence[Word], new: Sequence[Word]) -> EditType | None:
    """Tell how some words differ from those that they stand for, or None if they do not."""
    if old == new or spelled(old).strip() == spelled(new).strip():
        return None
    if not (old and new):
        return "deletion" if old else "insertion"
    a, b = term_of(*old), term_of(*new)
    if a.base == b.base and "predicate" in (a.kind, b.kind):
        return "style"
    if a.base == b.base or a.sound == b.sound:
        return "spelling"
    if a.kind == b.kind == "quantity":
        digits = [[unicodedata.numeric(c) for c in term.base if c.isnumeric()] for term in (a, b)]
        if digits[0] != digits[1]:
            return "number"
        if digits[0] and (a.base[-1] == b.base[-1] or re.search("[a-z%]", a.base + b.base)):
            return "spelling"
    return "substitution"


def _left_over(
    words: Sequence[Word], spans: Sequence[slice], counterparts: Sequence[slice]
) -> Iterator[tuple[slice, slice]]:
    """Yield the clauses outside the linked spans, each with its place in the other text.

    That place is an empty slice after the counterpart of the span before the clause.
    """
    ends = sorted((span.stop, other.stop) for span, other in zip(spans, counterparts, strict=True))
    for clause in clauses_outside(words, spans):
        before = bisect_left(ends, (clause.start + 1,))
        place = ends[before - 1][1] if before else 0
        yield clause, slice(place, place)


def _with_whole_moves(pieces: list[Piece]) -> list[Piece]:
    """Join the reorderings of words that moved together."""
    joined = [*pieces[:1]]
    for piece in pieces[1:]:
        last = joined[-1]
        follows = (last.source.stop, last.target.stop) == (piece.source.start, piece.target.start)
        if last.type == "reordering" and follows and piece.type in ("reordering", None):
            source, target = _joined(last.source, piece.source), _joined(last.target, piece.target)
            joined[-1] = last._replace(source=source, target=target)
        else:
            joined.append(piece)
    return joined


def _joined(first: slice, second: slice) -> slice:
    """Return the shortest slice that holds both."""
    return slice(min(first.start, second.start), max(first.stop, second.stop))
