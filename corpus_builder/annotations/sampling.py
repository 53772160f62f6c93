"""Choose the pairs to give an annotator."""

from collections.abc import Iterable, Sequence

from corpus_builder.annotations.lookup import PairLookup, same_text_on_both_sides
from corpus_builder.digests import seeded_rank
from corpus_builder.errors import UserError, each_of, list_of
from corpus_builder.records import Pair
from corpus_builder.summary import Summary

PER_BAND, SIZE = 3, 50
BANDS = tuple(round(0.70 + 0.05 * step, 2) for step in range(6))
"""Where each band of similarity starts. The last includes 1."""


def sample_pairs(
    pairs: Iterable[Pair],
    strategy: str | None = None,
    size: int | None = None,
    seed: int = 0,
    annotated: Iterable[Pair] = (),
) -> tuple[list[Pair], Summary]:
    """Choose among the pairs that are neither decided nor `annotated`, and say what was left out.

    The strategy is `bands`, `random` or `least-confident`. The default is `bands` for a corpus that
    the paper's method paired, and otherwise `random`.
    """
    pairs, summary = list_of(pairs, Pair, "pairs"), Summary("sample", "pairs")
    fresh = _still_to_annotate(pairs, list_of(annotated, Pair, "annotated"))
    strategy = strategy or ("bands" if _spans_the_bands(pairs) else "random")
    if strategy == "bands":
        bands = sample_bands(fresh, size or PER_BAND, seed)
        chosen = [pair for band in bands.values() for pair in band]
        counts = (f"{len(band)} from {start:.2f}" for start, band in bands.items())
        summary.notes.append(f"by similarity: {', '.join(counts)}")
    elif strategy == "random":
        chosen = sample_random(fresh, size or SIZE, seed)
    elif strategy == "least-confident":
        chosen = least_confident(fresh, size or SIZE)
    else:
        raise UserError(
            f"strategy is {strategy!r}", remedy="Give bands, random or least-confident."
        )
    summary.kept = len(chosen)
    summary.dropped["not chosen"] = len(fresh) - len(chosen)
    summary.dropped["already annotated"] = len(pairs) - len(fresh)
    if not chosen:
        raise UserError(
            f"no pair to sample\n{summary}", remedy="Check the corpus and the strategy."
        )
    return chosen, summary


def sample_random(pairs: Iterable[Pair], size: int, seed: int = 0) -> list[Pair]:
    """Return a uniform sample. A larger one with the same seed starts with the smaller one."""
    pairs = each_of(pairs, Pair, "pairs")
    # The prefix keeps the draw independent of a split with the same seed.
    return sorted(pairs, key=lambda pair: seeded_rank(f"sample:{pair.id}", seed))[:size]


def sample_bands(
    pairs: Sequence[Pair], per_band: int = PER_BAND, seed: int = 0
) -> dict[float, list[Pair]]:
    """Return the paper's sample: some pairs from each 0.05 of similarity from 0.70 up."""
    bands: dict[float, list[Pair]] = {start: [] for start in BANDS}
    for pair in pairs:
        if pair.similarity is None:
            raise UserError(f"pair {pair.id} has no similarity", remedy="Use --strategy random.")
        if starts := [start for start in BANDS if start <= pair.similarity]:
            bands[starts[-1]].append(pair)
    return {start: sample_random(band, per_band, seed) for start, band in bands.items()}


def least_confident(pairs: Sequence[Pair], size: int) -> list[Pair]:
    """Return the pairs whose pairing or linking is least sure, the least sure first."""
    return sorted(pairs, key=lambda pair: (_confidence(pair), pair.id))[:size]


def _still_to_annotate(pairs: Sequence[Pair], annotated: Sequence[Pair]) -> list[Pair]:
    """Leave out the decided pairs, and those whose present text someone has had to annotate."""
    lookup = PairLookup(pairs if annotated else ())
    taken = set()
    for annotation in annotated:
        if (position := lookup.position(annotation)) is not None:
            if same_text_on_both_sides(annotation, pairs[position]):
                taken.add(position)
        elif annotation.checked and not annotation.rejected:  # The target has another source.
            taken.update(lookup.unchanged_targets(annotation))
    return [
        pair
        for position, pair in enumerate(pairs)
        if not (pair.checked or pair.rejected or pair.disputed or position in taken)
    ]


def _spans_the_bands(pairs: Sequence[Pair]) -> bool:
    """Tell whether the pairs were chosen by similarity, and most lie in the paper's range."""
    similarities = [pair.similarity for pair in pairs if pair.probability is None]
    in_range = sum(similarity is not None and similarity >= BANDS[0] for similarity in similarities)
    return None not in similarities and 2 * in_range > len(pairs)


def _confidence(pair: Pair) -> float:
    """Return the lower of the refined method's two probabilities, or else the similarity."""
    refined = [pair.probability, pair.alignment.confidence if pair.alignment else None]
    known = [value for value in refined if value is not None]
    if (confidence := min(known, default=pair.similarity)) is None:
        raise UserError(
            f"pair {pair.id} has no probability, confidence or similarity",
            remedy="Label it with --method refined, or use --strategy random.",
        )
    return confidence
