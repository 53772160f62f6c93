"""`resolve` against the table of cases that the review page's script passes too.

Each case lists decisions on one target. The method chose the source "a". A decision that is
`joined` has joined that source's last two sentences. `counted` names the decisions that give the
target its status.
"""

import json
from itertools import permutations
from pathlib import Path

import pytest

import corpus_builder as cb
from corpus_builder.records import resolve

CASES = json.loads(Path(__file__).with_name("resolution_cases.json").read_bytes())


def decision(id, verdict, by, source, links=None, joined=False, replaces=()):
    sentences = ("雨だ。", "風だ。雪だ。") if joined else ("雨だ。", "風だ。", "雪だ。")
    sides = cb.Document(sentences, source), cb.Document(("あめです。",), "t")
    alignment = links and cb.Alignment(tuple(map(tuple, links)))
    return cb.Decision(id, verdict, by, *sides, alignment, replaces=tuple(replaces))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_outcome_in_every_order(case):
    for decisions in permutations(decision(**given) for given in case["decisions"]):
        outcome = resolve(decisions)
        counted = sorted(decision.id for decision in outcome.decisions)
        assert (outcome.status, counted) == (case["status"], case["counted"])
