"""The one rule for when two records are the same pair."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from corpus_builder.annotations.identity import (
    alike,
    same_division,
    same_sentences,
    same_wording,
    wording_key,
)
from corpus_builder.records import POSITIONAL_ID, Document, Pair, pair_id


def same_pair(a: Pair, b: Pair) -> bool:
    """Ids decide where both records have them, and must be on much the same text.

    The articles' ids come first, then the pair's. Without either, the wording decides.
    """
    return _same_side(a, b, a.target, b.target) and _same_side(a, b, a.source, b.source)


def same_target(a: Pair, b: Pair) -> bool:
    """The same pair, or two that name different sources for one target."""
    if (a.target.id and b.target.id) or _same_id(a, b):
        return _same_side(a, b, a.target, b.target)
    return same_pair(a, b)


def lined_up(a: Pair, b: Pair) -> bool:
    """Their links can be compared: sentences differ by readings, glosses and spaces at most."""
    return same_division(a.source, b.source) and same_division(a.target, b.target)


class PairLookup:
    """Pairs, indexed to be found by `same_pair`."""

    def __init__(self, pairs: Iterable[Pair] = ()) -> None:
        self._pairs: defaultdict[object, list[Pair]] = defaultdict(list)
        for pair in pairs:
            self.add(pair)

    def add(self, pair: Pair) -> None:
        for key in (*_ids(pair), _text(pair)):
            self._pairs[key].append(pair)

    def find(self, pair: Pair) -> Pair | None:
        """The same pair or, if its target is unknown here, its wording under other ids."""
        found = self.matching(pair, same_pair)
        if not found and not self.same_target(pair):
            found = [other for other in self._by_text(pair) if _same_wording(pair, other)]
        if len(found) > 1:
            found.sort(key=lambda other: (not _same_sentences(pair, other), pair.id != other.id))
        return found[0] if found else None

    def same_target(self, pair: Pair) -> list[Pair]:
        return self.matching(pair, same_target)

    def matching(self, pair: Pair, same: Callable[[Pair, Pair], bool]) -> list[Pair]:
        found = [other for other in self.sharing_an_id(pair) if same(pair, other)]
        return found or [other for other in self._by_text(pair) if same(pair, other)]

    def sharing_an_id(self, pair: Pair) -> list[Pair]:
        """Those with the id of `pair` or of its target, whatever their text."""
        named = {id(other): other for key in _ids(pair) for other in self._pairs.get(key, ())}
        return list(named.values())

    def _by_text(self, pair: Pair) -> list[Pair]:
        return self._pairs.get(_text(pair), [])


def group_pairs(pairs: Iterable[Pair], same: Callable[[Pair, Pair], bool]) -> list[list[Pair]]:
    """The pairs that are the `same`, together, in the order of their first appearance."""
    pairs = list(pairs)
    lookup, groups, group_of = PairLookup(), list[list[Pair]](), dict[int, list[Pair]]()
    # Records with ids found the groups, so that one without cannot join two of them.
    for pair in sorted(pairs, key=lambda pair: (not pair.target.id, not _is_named(pair))):
        if found := lookup.matching(pair, same):
            group_of[id(pair)] = group_of[id(found[0])]
        else:
            group_of[id(pair)] = []
        lookup.add(pair)
    for pair in pairs:
        if not (group := group_of[id(pair)]):
            groups.append(group)
        group.append(pair)
    return groups


def _same_side(a: Pair, b: Pair, first: Document, second: Document) -> bool:
    named_apart = a.id != b.id and _is_named(a) and _is_named(b)
    if first.id and second.id:
        # Several simple versions of one article may all carry its id.
        return first.id == second.id and (same_wording if named_apart else alike)(first, second)
    if _same_id(a, b):
        return alike(first, second)
    by_target_id = a.target.id and a.target.id == b.target.id
    return bool(by_target_id or not named_apart) and same_wording(first, second)


def _same_id(a: Pair, b: Pair) -> bool:
    return a.id == b.id and not POSITIONAL_ID.fullmatch(a.id)


def _is_named(pair: Pair) -> bool:
    """Someone chose its id, which follows from neither its articles nor its place in a file."""
    derived = pair_id(pair.source.id or "", pair.target.id or "")
    return pair.id != derived and not POSITIONAL_ID.fullmatch(pair.id)


def _same_sentences(a: Pair, b: Pair) -> bool:
    return same_sentences(a.source, b.source) and same_sentences(a.target, b.target)


def _same_wording(a: Pair, b: Pair) -> bool:
    return same_wording(a.target, b.target) and same_wording(a.source, b.source)


def _ids(pair: Pair) -> list[object]:
    ids: list[object] = [] if POSITIONAL_ID.fullmatch(pair.id) else [("pair", pair.id)]
    return [*ids, ("target", pair.target.id)] if pair.target.id else ids


def _text(pair: Pair) -> object:
    return wording_key(pair.source), wording_key(pair.target)
