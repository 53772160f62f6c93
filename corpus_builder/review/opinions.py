"""What annotations, or another corpus, say about a pair under review."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from corpus_builder.annotations.lookup import PairLookup, same_pair_text
from corpus_builder.operations import Link
from corpus_builder.records import Pair

Kind = Literal["annotations", "corpus"]


@dataclass(frozen=True, slots=True)
class Opinion:
    kind: Kind
    verdict: Literal["links", "rejected", "other source", "other sentences", "absent"]
    links: tuple[Link, ...] = ()
    inserted: tuple[int, ...] = ()


class Reference:
    """Pairs to compare with."""

    def __init__(self, kind: Kind, pairs: Iterable[Pair]) -> None:
        pairs = list(pairs)
        self._kind = kind
        self._lookup = PairLookup(pairs)
        self._paired_targets = {pair.target.id for pair in pairs if not pair.rejected} - {None}

    def opinion(self, pair: Pair) -> Opinion | None:
        """None if there is nothing to compare: annotations cover only a part of a corpus."""
        other = self._lookup.find(pair)
        if not other:
            if pair.target.id in self._paired_targets:
                return Opinion(self._kind, "other source")
            return Opinion(self._kind, "absent") if self._kind == "corpus" else None
        if other.rejected:
            return Opinion(self._kind, "rejected")
        if not same_pair_text(pair, other):
            return Opinion(self._kind, "other sentences")
        if not other.alignment:
            return None
        return Opinion(self._kind, "links", other.links, other.inserted)
