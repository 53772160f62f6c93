"""How good a corpus is: expected from the model's doubts, and measured on a random sample.

A target sentence is *right* if its article pair is right and it has exactly the right sources.
The estimate is a survey's difference estimator. It takes the errors that the doubts expect in the
whole corpus, and adds the sample's difference between real and expected errors. So it holds
however wrong the doubts are, and good doubts narrow its interval. Without doubts, nothing is
expected, and it is the sample's plain share.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import ceil
from statistics import fmean
from typing import Any

import numpy as np

from corpus_builder.annotations import sampling
from corpus_builder.annotations.decisions import as_annotation
from corpus_builder.annotations.lookup import PairLookup, lined_up, same_text_on_both_sides
from corpus_builder.annotations.sampling import article_chance, error_chances
from corpus_builder.arrays import Floats
from corpus_builder.errors import each_of, list_of
from corpus_builder.evaluation.agreement import count_pairs
from corpus_builder.methods import label_pairs
from corpus_builder.records import Decision, Pair, resolve
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.identity import same_wording, wording, wording_key

LEAST_SAMPLE = 10
"""The fewest pairs whose spread is worth an interval."""
_PERCENTS = range(0, 101, 5)
"""How much of the corpus is checked at each point of `after_checking`."""

_LEAST_SQUARES = 4
"""A floor under the sum of squared errors. A faultless sample then gets about Wilson's interval."""

_EXPECTED = {
    "value": "Expectation, from the model's own doubts: {value:.1%} of the {sentences:,} target"
    " sentences got the right sources automatically.",
    "article_pairs": "Of the article pairs, {article_pairs:.1%} are expected to be right.",
    "corrected": "With the corrections, {corrected:.1%} of the sentences are expected to be right,"
    " and about {errors_left:,.0f} errors to be left.",
}
_GAINS = (
    "Checking the most doubtful 10%, 25% or 50% of the unchecked sentences is expected to make"
    " {sentences[10%]:.1%}, {sentences[25%]:.1%} or {sentences[50%]:.1%} right."
)
_BIASED = "An estimate needs the run's folder or the annotations, since rejected pairs are gone."
_NO_AUTOMATIC_LINKS = "Left out {} without automatic links. A release's data card has its estimate."
_MEASURED = {
    "value": "Estimate, from a random sample of {pairs:,} pairs with {sentences:,} target"
    " sentences: {value:.1%} of all target sentences got the right sources automatically"
    " (95% interval {interval[0]:.1%} to {interval[1]:.1%}).",
    "article_pairs": "Of the article pairs, {article_pairs[value]:.1%} are right"
    " ({article_pairs[interval][0]:.1%} to {article_pairs[interval][1]:.1%}).",
    "model_labelled": "A model, not a person, decided {model_labelled:,} of the sample.",
    "prefilled": "On {prefilled:,} of the sample, the annotator started from automatic links,"
    " which sways an annotator towards them.",
    "disputed": "On {disputed:,} of the sample, annotators differ, and their mean is used.",
    "left_out": "The estimate leaves out {left_out:,} of the corpus's pairs, which its own model"
    " was trained on or whose automatic links are gone.",
}


@dataclass(frozen=True)
class Quality:
    """A corpus's quality. docs/evaluation.md lists the keys of the expectation and the estimate."""

    expectation: dict[str, Any] | None
    """None if the corpus has no doubts."""
    estimate: dict[str, Any] | None
    """None if too few pairs at the head of the random order are decided."""
    in_training: int
    pairs_to_check: int
    """How many more random pairs would give an estimate or, if there is one, halve its interval."""
    advice: list[str]
    """Sentences on what more checking would bring."""

    @property
    def findings(self) -> list[str]:
        """Return paragraphs that give the figures and what they rest on. They quote no input."""
        paragraphs = []
        for figures, sentences in (self.estimate, _MEASURED), (self.expectation, _EXPECTED):
            if figures:
                apply = [key for key in sentences if figures[key] or key == "value"]
                paragraphs.append(" ".join(sentences[key].format(**figures) for key in apply))
        if self.in_training:
            paragraphs.append(sampling.training_note(self.in_training))
        return paragraphs

    def to_record(self) -> dict[str, Any]:
        """Return the keys that `evaluate --json` prints, which are also a run's quality.json."""
        about = {**vars(self), "findings": self.findings}
        figures = {f"corpus_{name}": about.pop(name) for name in ("estimate", "expectation")}
        return figures | {"quality": about}

    def __str__(self) -> str:
        return "\n".join(self.findings + self.advice)


def corpus_quality(
    corpus: Iterable[Pair],
    annotations: Iterable[Pair] = (),
    settings: Settings = DEFAULTS,
    automatic: Iterable[Pair] | None = None,
) -> Quality:
    """Return how good a corpus is expected to be, and how good its random sample shows it to be.

    The sample is the run of decided pairs at the head of `sample_random`'s order, so that pairs
    chosen in any other way cannot bias it. The corpus's own decisions count where the annotations
    have none. `automatic` is the corpus before its corrections. Without it, that is rebuilt as far
    as possible. `settings.model` is the model that made the corpus.
    """
    corpus = list_of(corpus, Pair, "corpus")
    annotations = list(map(as_annotation, each_of(annotations, Pair, "annotations")))
    lost_rejections = automatic is None and any(pair.corrected for pair in corpus)
    if automatic is None:
        # Added, re-divided and released pairs have lost their automatic links.
        uncorrected = [pair for pair in map(Pair.undecided, corpus) if pair.alignment]
        left_out = len(corpus) - len(uncorrected)
        if lost_rejections:
            uncorrected += _dropped_pairs(uncorrected, annotations, settings)
    else:
        uncorrected, left_out = list_of(automatic, Pair, "automatic"), 0

    # Users train their own model on the pairs that they checked, which then are no random sample.
    # What the shipped model saw has nothing to do with the sample.
    in_training = sampling.ids_in_training(uncorrected, settings)
    excluded = in_training if settings.model else set()
    order = sampling.sample_random(uncorrected)
    population = [pair for pair in order if pair.target.sentences and pair.id not in excluded]
    lookup = PairLookup(annotations + [pair for pair in corpus if pair.decisions])
    sample = list(takewhile(lambda pair: _decisions_on(pair, lookup), population))

    estimate, size = None, LEAST_SAMPLE
    is_biased = lost_rejections and not annotations
    if sample and not is_biased and len(sample) >= min(LEAST_SAMPLE, len(population)):
        estimate = _estimate(population, [_decisions_on(pair, lookup) for pair in sample])
        estimate["left_out"] = left_out + len(uncorrected) - len(population)
        # The variance goes as 1 / size - 1 / population, and must fall to a quarter.
        size = ceil(4 / (1 / len(sample) + 3 / len(population)))
    # `sample` draws from all pairs, so it may pass some that the population lacks.
    drawn = order[: order.index(population[:size][-1]) + 1] if population else []
    to_check = sum(not _decisions_on(pair, lookup) for pair in drawn)
    advice = [_BIASED if is_biased else _advice_on_sampling(len(sample), len(population), to_check)]
    if left_out and not estimate:
        advice.insert(0, _NO_AUTOMATIC_LINKS.format(count_pairs(left_out)))
    if (expectation := _expectation(uncorrected, corpus)) and expectation["errors_left"]:
        advice.insert(0, _GAINS.format_map(expectation["after_checking"]))
    return Quality(expectation, estimate, len(in_training), to_check, advice)


def _advice_on_sampling(sampled: int, pairs: int, to_check: int) -> str:
    """Return a sentence on how many more pairs to check, given the sample's and corpus's sizes."""
    more = f"{count_pairs(to_check)} more, in the random order"
    if not pairs:
        return "No pair can be sampled: all were in the model's training, or lack automatic links."
    if sampled == pairs:
        return "The sample covers every pair, so the shares are exact, despite their intervals."
    if sampled < LEAST_SAMPLE:
        return f"The random sample is too small for an estimate. Check at least {more}."
    return f"To halve the interval, check {more}."


def _dropped_pairs(kept: list[Pair], annotations: list[Pair], settings: Settings) -> list[Pair]:
    """Return the rejected pairs that correcting a corpus has removed, with their doubts restored.

    The method never had a pair below its cut-off, or one whose target has another source in `kept`.
    """
    rejected = {wording_key(pair.target): pair for pair in annotations if pair.rejected}
    for pair in kept if rejected else ():
        rejected.pop(wording_key(pair.target), None)
    dropped = [p for p in rejected.values() if article_chance(p) >= settings.min_probability]
    dropped = list(map(Pair.undecided, dropped))
    return label_pairs(dropped, "refined", settings) if any(map(error_chances, kept)) else dropped


# The expectation


def _expectation(automatic: Sequence[Pair], corpus: Sequence[Pair]) -> dict[str, Any] | None:
    """Return what the doubts expect of the automatic corpus, and of the corpus as it stands."""
    before = [chance for pair in automatic for chance in error_chances(pair)]
    if not any(before):
        return None
    sentences = sum(len(pair.target.sentences) for pair in corpus if not pair.rejected)
    unchecked = [chances for pair in corpus if (chances := error_chances(pair))]
    by_pair = [sum(chances) for chances in sorted(unchecked, key=fmean, reverse=True)]
    by_sentence = sorted((chance for chances in unchecked for chance in chances), reverse=True)

    def after_checking(errors: Sequence[float]) -> dict[str, float]:
        left = {f"{n}%": sum(errors[round(len(errors) * n / 100) :]) for n in _PERCENTS}
        return {percent: round(1 - left[percent] / (sentences or 1), 6) for percent in left}

    curves = {"pairs": after_checking(by_pair), "sentences": after_checking(by_sentence)}
    is_corrected = len(by_sentence) < max(sentences, len(before))
    searched = any(pair.probability is not None for pair in automatic)
    return {
        "value": round(1 - fmean(before), 6),
        "sentences": len(before),
        "article_pairs": round(fmean(map(article_chance, automatic)), 6) if searched else None,
        "corrected": curves["pairs"]["0%"] if is_corrected else None,
        "errors_left": round(sum(by_pair), 1),
        "after_checking": curves,
    }


# The estimate


def _estimate(population: Sequence[Pair], head: Sequence[list[Decision]]) -> dict[str, Any]:
    """Return the estimate's record, from the decisions on the first pairs of the `population`."""
    errors, right_articles = zip(*map(count_errors, population, head), strict=True)
    starts = [{d.started_from for d in decisions} - {"nothing", "unknown"} for decisions in head]
    return {
        **estimate_right_sentences(np.array(list(map(forecast, population))), errors),
        "article_pairs": _wilson(fmean(right_articles), len(head)),
        "pairs": len(head),
        "sentences": sum(len(pair.target.sentences) for pair in population[: len(head)]),
        "model_labelled": sum(decisions[0].by == "model" for decisions in head),
        "prefilled": sum(map(bool, starts)),
        "disputed": sum(resolve(decisions).status == "disputed" for decisions in head),
    }


def forecast(pair: Pair) -> tuple[int, float, float]:
    """Return a pair's number of target sentences, and the mean and variance of its errors."""
    doubt = (pair.alignment and pair.alignment.doubt) or ()
    chance, right = article_chance(pair), len(doubt) - sum(doubt)
    variance = chance * sum(d * (1 - d) for d in doubt) + chance * (1 - chance) * right**2
    return len(pair.target.sentences), sum(error_chances(pair)), variance


def estimate_right_sentences(forecasts: Floats, errors: Sequence[float]) -> dict[str, Any]:
    """Return the `value` and 95% `interval` of the share of right sentences in a whole corpus.

    `forecasts` has a row from `forecast` for every pair, and `errors` are those of the first pairs.
    The interval is Student's, over pairs. A small sample often misses the few bad pairs and then
    looks too even, so its variance is taken to be at least what the doubts imply.
    """
    from scipy.special import stdtrit  # A run without annotations starts sooner without SciPy.

    sizes, expected, variances = forecasts.T
    count, freedom = len(errors), max(len(errors) - 1, 1)
    surprises, sentences = errors - expected[:count], sizes[:count].sum()
    excess = surprises.sum() / sentences
    variance = max(((surprises - excess * sizes[:count]) ** 2).sum() / freedom, variances.mean())
    squares = max(count * variance * (1 - count / len(sizes)), _LEAST_SQUARES)
    margin = stdtrit(freedom, 0.975) * np.sqrt(squares) / sentences
    value = np.clip(1 - expected.sum() / sizes.sum() - excess, 0, 1)
    return _with_interval(value, value - margin, value + margin)


def _wilson(share: float, size: int, z: float = 1.96) -> dict[str, Any]:
    """Return a share of a sample with Wilson's 95% interval, which has a width even at 0 and 1."""
    centre = (size * share + z**2 / 2) / (size + z**2)
    margin = z * np.sqrt(size * share * (1 - share) + z**2 / 4) / (size + z**2)
    return _with_interval(share, centre - margin, centre + margin)


def _with_interval(value: float, low: float, high: float) -> dict[str, Any]:
    value, low, high = np.clip([value, low, high], 0, 1).round(6).tolist()
    return {"value": value, "interval": [low, high]}


def count_errors(pair: Pair, decisions: Sequence[Decision]) -> tuple[float, float]:
    """Return how many target sentences of an automatic pair are wrong, and 1 if its articles match.

    If the pair is rejected or its target is given another source, all its sentences are wrong.
    Where annotators differ, both numbers are their means.
    """
    versions = [Pair(pair.id, d.source, d.target, alignment=d.alignment) for d in decisions]
    accepted = [v for v in versions if v.alignment and same_text_on_both_sides(pair, v)]
    right = sum(_count_right(pair, version) for version in accepted) / len(versions)
    return len(pair.target.sentences) - right, len(accepted) / len(versions)


def _count_right(automatic: Pair, annotated: Pair) -> int:
    """Count the target sentences that have the annotated sources.

    If the annotator has moved sentence boundaries, the numbers differ, so wording is compared.
    """
    by_number = lined_up(automatic, annotated)

    def with_sources(pair: Pair) -> list[tuple[object, set[object]]]:
        sources, targets = (
            range(len(side.sentences)) if by_number else list(map(wording, side.sentences))
            for side in (pair.source, pair.target)
        )
        found: list[tuple[object, set[object]]] = [(target, set()) for target in targets]
        for source, target in pair.links:
            found[target - 1][1].add(sources[source - 1])
        return found

    right = with_sources(annotated)
    return sum(sentence in right for sentence in with_sources(automatic))


def _decisions_on(pair: Pair, annotations: PairLookup) -> list[Decision]:
    """Return the decisions that count for a pair: on its present text, or for another source."""

    def applies(decision: Decision) -> bool:
        if decision.alignment and decision.source.id != pair.source.id:
            return same_wording(decision.target, pair.target)
        decided = Pair(pair.id, decision.source, decision.target)
        return decision.verdict != "dispute" and same_text_on_both_sides(pair, decided)

    for annotation in filter(None, [annotations.find(pair), *annotations.same_target(pair)]):
        if decisions := list(filter(applies, annotation.outcome.decisions)):
            return decisions
    return []
