"""Choose the pairs to give an annotator: at random, by similarity, or where errors are expected."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from corpus_builder.annotations.decisions import labelling_method
from corpus_builder.annotations.lookup import PairLookup, same_text_on_both_sides
from corpus_builder.digests import seeded_rank
from corpus_builder.errors import UserError, each_of, list_of
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Settings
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
    settings: Settings = DEFAULTS,
) -> tuple[list[Pair], Summary]:
    """Choose among the pairs that are neither decided nor `annotated`, and say what was left out.

    The strategy is `bands`, `random` or `least-confident`. The default is `bands` for a corpus that
    the paper's method paired, and otherwise `random`. `settings.model` made the corpus.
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
        if unscored := [pair.id for pair in fresh if _confidence(pair) is None]:
            remedy = "Label it with --method refined, or use --strategy random."
            raise UserError(f"pair {unscored[0]} has no probability or similarity", remedy=remedy)
        chosen = least_confident(fresh)[: size or SIZE]
    else:
        remedy = "Give bands, random or least-confident."
        raise UserError(f"strategy is {strategy!r}", remedy=remedy)
    summary.kept = len(chosen)
    summary.dropped["not chosen"] = len(fresh) - len(chosen)
    summary.dropped["already annotated"] = len(pairs) - len(fresh)
    if not chosen:
        remedy = "Check the corpus and the strategy."
        raise UserError(f"no pair to sample\n{summary}", remedy=remedy)
    if seen := ids_in_training(chosen, settings):
        summary.notes.append(training_note(len(seen)))
    return chosen, summary


def sample_random(pairs: Iterable[Pair], size: int | None = None, seed: int = 0) -> list[Pair]:
    """Return the first `size` pairs, or all, in a random order that their ids and the seed decide.

    So a larger sample starts with a smaller one, and correcting a corpus leaves its order as it is.
    """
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


def least_confident(pairs: Iterable[Pair]) -> list[Pair]:
    """Return the pairs by their expected errors per target sentence, the most first."""
    return sorted(pairs, key=lambda pair: (_confidence(pair) or 0, pair.id))


def error_chances(pair: Pair) -> list[float]:
    """Return the chance that each target sentence has wrong sources. Their sum is the expectation.

    A sentence is right only if the article pair is too. The list is empty if the links have no
    doubts, as the paper's method's and an annotator's have not, and for a rejected pair.
    """
    doubts = pair.alignment.doubt if pair.alignment and not pair.rejected else None
    right_articles = article_chance(pair)
    return [1 - right_articles * (1 - doubt) for doubt in doubts or ()]


def article_chance(pair: Pair) -> float:
    """Return the chance that two articles belong together, which is 1 if the user paired them."""
    return 1 if pair.known or pair.probability is None else pair.probability


def ids_in_training(pairs: Sequence[Pair], settings: Settings) -> set[str]:
    """Return the ids of the pairs that the refined method made after being trained on them.

    Recognising a pair is slow, and most corpora have none of the shipped model's. So a large corpus
    is searched for those only if some 200 pairs from all over it include one.
    """
    refined = [p for p in pairs if p.probability is not None or labelling_method(p) == "refined"]
    if not refined:
        return set()
    from corpus_builder.refined.model import load_model  # The paper's method needs no model.

    was_seen = load_model(settings.model).was_trained_on
    if not (settings.model or any(map(was_seen, refined[:: len(refined) // 200 or 1]))):
        return set()
    return {pair.id for pair in refined if was_seen(pair)}


def training_note(count: int) -> str:
    """Return the warning that goes with a number of pairs from `ids_in_training`."""
    warning = "Such pairs get better links and lower doubts than new text would."
    return f"The model's training included {count:,} of the pairs. {warning}"


def _confidence(pair: Pair) -> float | None:
    """Return the expected share of right sentences or, without doubts, the pair's lowest score."""
    if chances := error_chances(pair):
        return 1 - fmean(chances)
    refined = [pair.probability, pair.alignment.confidence if pair.alignment else None]
    return min((value for value in refined if value is not None), default=pair.similarity)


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
