"""How often the corpus estimate's interval holds the truth, in simulated samples."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from statistics import fmean

import numpy as np

import corpus_builder as cb
from corpus_builder.annotations.decisions import as_annotation
from corpus_builder.annotations.sampling import least_confident
from corpus_builder.arrays import Floats
from corpus_builder.evaluation.quality import count_errors, estimate_right_sentences, forecast
from corpus_builder.evaluation.result_table import text_table

HEADING = ["Set", "Decided", "Truth", "Bias", "Holds it", "Half width", "Plain", "Ratio"]


def estimate_table(
    name: str,
    annotated: Sequence[cb.Pair],
    predicted: Sequence[cb.Pair],
    samples: int = 500,
    size: int = 30,
) -> str:
    """Return a table of simulated estimates, from held-out `predicted` pairs and their annotations.

    Each sample shuffles the corpus and decides its first `size` pairs. In the second row, as many
    of the most doubtful pairs are decided too. "Plain" is the half width that the same
    sample gives without the doubts.
    """
    decisions = (as_annotation(pair).decisions for pair in annotated)
    errors = np.array([wrong for wrong, _ in map(count_errors, predicted, decisions)])
    forecasts = np.array(list(map(forecast, predicted)))
    numbered = [replace(pair, id=f"{number:09}") for number, pair in enumerate(predicted)]
    doubtful = {int(pair.id) for pair in least_confident(numbered)[:size]}
    rounds = {f"{size} random": set(), f"and the {size} most doubtful": doubtful}
    rows = [
        [name, label, *simulate(forecasts, errors, also, samples, size)]
        for label, also in rounds.items()
    ]
    return text_table([HEADING, *rows])


def simulate(
    forecasts: Floats, errors: Floats, also: set[int], samples: int, size: int
) -> list[str]:
    """Return a row's figures. The pairs at the positions in `also` are decided in every sample."""
    truth = 1 - errors.sum() / forecasts[:, 0].sum()
    without_doubts = forecasts * [1, 0, 0]
    shuffler, values, holds, widths, plain_widths = random.Random(0), [], [], [], []
    for _ in range(samples):
        order = shuffler.sample(range(len(errors)), len(errors))
        decided = also.union(order[:size])
        found = errors[list(takewhile(decided.__contains__, order))]
        estimate = estimate_right_sentences(forecasts[order], found)
        plain = estimate_right_sentences(without_doubts[order], found)
        low, high = estimate["interval"]
        values.append(estimate["value"])
        holds.append(low <= truth <= high)
        widths.append((high - low) / 2)
        plain_widths.append((plain["interval"][1] - plain["interval"][0]) / 2)
    width, plain_width = fmean(widths), fmean(plain_widths)
    shares = [f"{truth:.3f}", f"{fmean(values) - truth:+.3f}", f"{fmean(holds):.1%}"]
    return [*shares, f"{width:.3f}", f"{plain_width:.3f}", f"{width / plain_width:.2f}"]
