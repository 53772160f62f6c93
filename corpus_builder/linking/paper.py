"""Nagai et al.'s four conditions (their Table 5), as links."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from corpus_builder.records import Alignment, BestMatch, Pair
from corpus_builder.settings import Settings


def link_sentences(pairs: Iterable[Pair], settings: Settings, cores: int | None) -> Iterator[Pair]:
    pairs = list(pairs)
    if any(pair.forward is None or pair.backward is None for pair in pairs):
        from corpus_builder.linking.cats import align_sentences

        pairs = align_sentences(pairs)
    for pair in pairs:
        alignment = _apply_conditions(pair.forward or (), pair.backward or (), settings)
        yield replace(pair, alignment=alignment)


def _apply_conditions(
    forward: Sequence[BestMatch], backward: Sequence[BestMatch], settings: Settings
) -> Alignment:
    def close(matches: Sequence[BestMatch]) -> dict[int, int]:
        return {
            number: best
            for number, (best, cosine) in enumerate(matches, 1)
            if cosine >= settings.link_threshold and cosine > 0
        }

    best_target, best_source = close(forward), close(backward)
    mutual = {s: t for s, t in best_target.items() if best_source.get(t) == s}  # Condition 1
    mutual_targets = set(mutual.values())
    links = {(s, t) for t, s in best_source.items() if s in mutual}  # Conditions 1 and 2
    links |= {(s, t) for s, t in best_target.items() if t in mutual_targets}  # Condition 3
    linked = {target for _, target in links}
    inserted = [  # Condition 4
        target
        for target, (_, cosine) in enumerate(backward, 1)
        if cosine <= settings.insert_threshold and target not in linked
    ]
    return Alignment(tuple(sorted(links)), tuple(inserted))
