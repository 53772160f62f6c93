"""The one rule for when two records are the same pair, and an index that finds pairs by it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from corpus_builder.digests import ROW_ID
from corpus_builder.records import POSITIONAL_ID, Document, Pair, pair_id
from corpus_builder.text.identity import alike, same_division, same_wording, wording_key


def same_pair(a: Pair, b: Pair) -> bool:
    """Tell whether two records are about the same two articles, which may have been edited.

    Ids decide where both records have them, as long as the texts are alike. The articles' ids come
    first, then the pair's. Without either, the wording must be the same.
    """
    return _same_article(a, b, a.target, b.target) and _same_article(a, b, a.source, b.source)


def same_target(a: Pair, b: Pair) -> bool:
    """Tell whether two records are the same pair, or name different sources for one target."""
    if (a.target.id and b.target.id) or _same_pair_id(a, b):
        return _same_article(a, b, a.target, b.target)
    return same_pair(a, b)


def same_text_on_both_sides(a: Pair, b: Pair) -> bool:
    """Tell whether two records have the same wording, wherever their sentences end."""
    sides = (a.source, b.source), (a.target, b.target)
    return all(same_wording(*side) or same_division(*side) for side in sides)


def lined_up(a: Pair, b: Pair) -> bool:
    """Tell whether two records have the same sentences, so that their links can be compared."""
    return same_division(a.source, b.source) and same_division(a.target, b.target)


def may_be_edited_copy(a: Pair, b: Pair) -> bool:
    """Tell whether two records have like texts, and no ids that show them to be different pairs."""
    named = (_has_chosen_id(pair) and not ROW_ID.search(pair.id) for pair in (a, b))
    if (a.target.id and b.target.id) or all(named):
        return False
    return alike(a.source, b.source) and alike(a.target, b.target)


class PairLookup:
    """A list of pairs, indexed by their ids and by their wording.

    Wording is tried first, so that many versions under one id are not each compared with all.
    """

    def __init__(self, pairs: Iterable[Pair] = ()) -> None:
        self.pairs: list[Pair] = []
        self._positions: defaultdict[Hashable, list[int]] = defaultdict(list)
        for pair in pairs:
            self.add(pair)

    def add(self, pair: Pair) -> None:
        """Append a pair to `pairs`."""
        target_key = wording_key(pair.target)
        keys: list[Hashable] = [target_key, (wording_key(pair.source), target_key)]
        if pair.target.id:
            keys.append(("target", pair.target.id, _has_chosen_id(pair)))
        if not POSITIONAL_ID.fullmatch(pair.id):
            keys.append(("pair", pair.id))
        for key in keys:
            self._positions[key].append(len(self.pairs))
        self.pairs.append(pair)

    def find(self, pair: Pair) -> Pair | None:
        """Return the pair at `position(pair)`, if there is one."""
        position = self.position(pair)
        return None if position is None else self.pairs[position]

    def position(self, pair: Pair) -> int | None:
        """Return where the same pair is or, if its target is unknown, its text under other ids."""
        for position in self._positions.get(("pair", pair.id), ()):  # The usual case, and quick.
            if lined_up(pair, self.pairs[position]) and same_pair(pair, self.pairs[position]):
                return position
        with_wording = self._positions.get((wording_key(pair.source), wording_key(pair.target)), [])
        unchanged = [n for n in with_wording if same_text_on_both_sides(pair, self.pairs[n])]
        found = [n for n in unchanged if same_pair(pair, self.pairs[n])]
        if not found and next(self.unchanged_targets(pair), None) is None:
            found = unchanged
        found = found or [n for n in self.sharing_an_id(pair) if same_pair(pair, self.pairs[n])]

        def distance(position: int) -> tuple[bool, bool]:
            return not lined_up(pair, self.pairs[position]), pair.id != self.pairs[position].id

        return min(found, key=distance, default=None)

    def same_target(self, pair: Pair) -> list[Pair]:
        """Return the pairs at `target_positions(pair)`."""
        return [self.pairs[position] for position in self.target_positions(pair)]

    def target_positions(self, pair: Pair) -> list[int]:
        """Return where the pairs with this target are, whatever their source."""
        edited = (n for n in self.sharing_an_id(pair) if same_target(pair, self.pairs[n]))
        return list(self.unchanged_targets(pair)) or list(edited)

    def unchanged_targets(self, pair: Pair) -> Iterator[int]:
        """Yield where the pairs are that have this target, with the very same wording."""
        for position in self._positions.get(wording_key(pair.target), ()):
            other = self.pairs[position]
            if same_target(pair, other) and same_wording(pair.target, other.target):
                yield position

    def sharing_an_id(self, pair: Pair) -> list[int]:
        """Return where the pairs are whose ids make them this pair, if their text is alike."""
        keys: list[Hashable] = [("pair", pair.id), ("target", pair.target.id, False)]
        if not _has_chosen_id(pair):
            keys.append(("target", pair.target.id, True))
        return sorted({position for key in keys for position in self._positions.get(key, ())})


def _same_article(a: Pair, b: Pair, article_of_a: Document, article_of_b: Document) -> bool:
    # Several simple versions of one article may all carry its id, and differ in the pair's id.
    named_apart = a.id != b.id and _has_chosen_id(a) and _has_chosen_id(b)
    if article_of_a.id and article_of_b.id:
        compare = same_wording if named_apart else alike
        return article_of_a.id == article_of_b.id and compare(article_of_a, article_of_b)
    if _same_pair_id(a, b):
        return alike(article_of_a, article_of_b)
    same_target_id = bool(a.target.id) and a.target.id == b.target.id
    return (same_target_id or not named_apart) and same_wording(article_of_a, article_of_b)


def _same_pair_id(a: Pair, b: Pair) -> bool:
    return a.id == b.id and not POSITIONAL_ID.fullmatch(a.id)


def _has_chosen_id(pair: Pair) -> bool:
    """Tell whether the pair's id follows from neither its articles nor its place in a file."""
    derived = pair_id(pair.source.id or "", pair.target.id or "")
    return pair.id != derived and not POSITIONAL_ID.fullmatch(pair.id)
