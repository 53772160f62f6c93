"""The simulation of corpus estimates runs, and its intervals hold the truth."""

import random

from benchmarks.accuracy.estimates import estimate_table
from tests.evaluation.test_quality import ONE_WRONG, RIGHT, accept, make_corpus


def test_the_interval_holds_the_truth_and_good_doubts_narrow_it():
    corpus = make_corpus(150, (0, 0.05))[:100] + make_corpus(150, (0, 0.9))[100:]
    chance = random.Random(0).random
    annotated = [accept(p, ONE_WRONG if chance() < p.alignment.doubt[1] else RIGHT) for p in corpus]
    for row in estimate_table("invented", annotated, corpus, samples=200).splitlines()[1:]:
        *_, bias, holds, _, _, ratio = row.split()
        assert abs(float(bias)) < 0.01 and float(holds[:-1]) >= 93 and float(ratio) < 0.9
