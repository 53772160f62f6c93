"""Find the pair that an annotation is about."""

from collections import defaultdict
from collections.abc import Iterable

from corpus_builder.annotations.identity import same_sentences
from corpus_builder.records import POSITIONAL_ID, Pair


def same_pair_text(a: Pair, b: Pair) -> bool:
    return same_sentences(a.source, b.source) and same_sentences(a.target, b.target)


class PairLookup:
    """Pairs by their articles' ids, their own id, or their sentences."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._pairs: defaultdict[object, list[Pair]] = defaultdict(list)
        for pair in pairs:
            for key in _keys(pair):
                self._pairs[key].append(pair)

    def find(self, pair: Pair, by_position: bool = False) -> Pair | None:
        """The same pair, with the same sentences if there is such a one.

        An id that only gives a pair's position in its file counts only if `by_position`.
        """
        named = [found for key in _keys(pair) for found in self._pairs.get(key, ())]
        named = [found for found in named if not _different_articles(found, pair)]
        same = (found for found in named if same_pair_text(found, pair))
        trust_id = by_position or not POSITIONAL_ID.fullmatch(pair.id)
        return next(same, named[0] if named and trust_id else None)


def _keys(pair: Pair) -> list[object]:
    ids = pair.source.id, pair.target.id
    keys: list[object] = [pair.id, (pair.source.sentences, pair.target.sentences)]
    return [ids, *keys] if all(ids) else keys


def _different_articles(a: Pair, b: Pair) -> bool:
    sides = (a.source.id, b.source.id), (a.target.id, b.target.id)
    return a.id != b.id and any(first and second and first != second for first, second in sides)
