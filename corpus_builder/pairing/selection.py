"""Make each target's best candidate a pair, and keep those that reach the cut-off."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from corpus_builder.errors import UserError
from corpus_builder.records import Article, Candidate, Pair, pair_id
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

RUNNERS_UP = 3
_THRESHOLDS = [step / 20 for step in range(21)]


def candidate_pair(source: Article, target: Article, ranking: Sequence[Candidate]) -> Pair:
    """Pair a target with a source, which must be the first of the ranked candidates."""
    from corpus_builder.articles.loading import to_document  # The cut-off needs no cleaning.

    return Pair(
        pair_id(source.id, target.id),
        to_document(source),
        to_document(target),
        similarity=ranking[0].similarity,
        probability=ranking[0].probability,
        runners_up=tuple(ranking[1 : 1 + RUNNERS_UP]),
    )


@dataclass(frozen=True)
class Selection:
    """Every target's best candidate, and the pairs that a cut-off makes of them."""

    candidates: tuple[Pair, ...]
    loaded: tuple[Summary, Summary]
    """What was read of the sources and of the targets."""
    settings: Settings

    @property
    def pairs(self) -> list[Pair]:
        """Return the candidates that reach the cut-off."""
        return select_pairs(self.candidates, self.settings)[0]

    @property
    def summary(self) -> Summary:
        """Return how many targets were paired, and why the others were not."""
        return select_pairs(self.candidates, self.settings, self.loaded[1].kept)[1]

    def at(self, threshold: float) -> "Selection":
        """Return the same candidates under another cut-off. Nothing is recomputed."""
        return replace(self, settings=with_cut_off(self.settings, threshold))


def with_cut_off(settings: Settings, threshold: float | None) -> Settings:
    """Return settings in which `threshold` cuts whichever score the method gives."""
    if threshold is None:
        return settings
    return replace(settings, threshold=threshold, min_probability=threshold)


def select_pairs(
    candidates: Iterable[Pair], settings: Settings, target_count: int = 0
) -> tuple[list[Pair], Summary]:
    """Return the candidates that reach the cut-off, and a summary of all the targets."""
    kept, summary = [], Summary("article pairs", "targets")
    name, threshold, scores, known = "similarity", settings.threshold, [], 0
    for pair in candidates:
        score = pair.similarity
        if pair.probability is not None:
            name, threshold, score = "probability", settings.min_probability, pair.probability
        if score is None:
            raise UserError(f"pair {pair.id} has no score", remedy="Give align-articles' output.")
        if pair.known:
            known, score = known + 1, 1.0
        scores.append(score)
        if score < threshold:
            summary.dropped[f"{name} below {threshold:g}"] += 1
        elif settings.complete_only and not pair.complete:
            summary.dropped["a sentence does not end in 。？！"] += 1
        else:
            kept.append(pair)
    summary.kept = len(kept)
    if target_count > len(scores):
        summary.dropped["no source in the window"] = target_count - len(scores)

    scores.sort()
    counts = [(step, len(scores) - bisect_left(scores, step)) for step in _THRESHOLDS]
    summary.details = {"score": name, "threshold": threshold, "yield": counts}
    reached = len(scores) - bisect_left(scores, threshold)
    lower = [f"{count:,} at {step:g}" for step, count in counts[::-2] if step and count > reached]
    if lower:
        summary.notes.append(f"a lower threshold would give {', '.join(lower[:5])}")
    if known:
        summary.details["known"] = known
        summary.notes.append(f"{known:,} pairs were known, and are kept whatever their {name}")
    if name == "similarity" and scores and 2 * summary.kept < summary.read:
        summary.notes.append(
            "fewer than half of the targets are paired; --method refined finds rewritten ones too"
        )
    if scores and not summary.kept:
        best = ", ".join(f"{score:.3f}" for score in scores[:-4:-1])
        summary.notes.append(f"warning: no pair is left; the best {name} scores are {best}")
    return kept, summary


def require_pairs(*summaries: Summary) -> None:
    """Raise an error unless at least one of the methods has found a pair."""
    if not any(summary.kept for summary in summaries):
        raise UserError(
            "\n".join(["found no article pairs", *map(str, summaries)]),
            remedy="Lower the threshold, or check that the two sides cover the same stories.",
        )
