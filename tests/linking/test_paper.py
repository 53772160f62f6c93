import json
import math

import numpy as np
import pytest

from corpus_builder import (
    Document,
    Pair,
    Settings,
    derive_operations,
    evaluate,
    label_pairs,
    read_pairs,
    sentence_similarities,
)
from tests.samples import ANNOTATIONS, pair_record, read_records, write_records


def test_cats_by_hand():
    pair = Pair("p", Document(("あいうえ", "かきく")), Document(("あいう（注）",)))
    shared, own = math.log(1 + 3 / 2), math.log(1 + 3 / 1)
    (cosines,) = sentence_similarities([pair])
    assert cosines[:, 0] == pytest.approx([shared / math.hypot(shared, own), 0], abs=1e-6)


def test_cats_equals_the_original_program(shared):
    pairs = read_pairs(shared / "cats/pairs.jsonl")
    for pair, cosines in zip(pairs, sentence_similarities(pairs), strict=True):
        np.testing.assert_allclose(cosines, pair.extra["cosine"], atol=1e-5)


def aligned(forward, backward):
    sides = Document(("文",) * len(forward)), Document(("文",) * len(backward))
    return Pair("p", *sides, forward=tuple(forward), backward=tuple(backward))


@pytest.mark.parametrize(
    ("forward", "backward", "links", "operations", "inserted"),
    [
        ([(1, 0.2)], [(1, 0.2)], [(1, 1)], ["edit"], []),
        ([(1, 0.19)], [(1, 0.19)], [], ["delete"], []),
        ([(1, 0.13)], [(1, 0.13)], [], ["delete"], [1]),
        ([(1, 0.6)], [(1, 0.6), (1, 0.2)], [(1, 1), (1, 2)], ["split"], []),
        ([(1, 0.6), (1, 0.2)], [(1, 0.6)], [(1, 1), (2, 1)], ["merge", "merge"], []),
        # The second source is nobody's mutual best, so the second target's claim links nothing.
        ([(1, 0.6), (1, 0.5)], [(1, 0.6), (2, 0.3)], [(1, 1), (2, 1)], ["merge", "merge"], []),
    ],
)
def test_the_four_conditions(forward, backward, links, operations, inserted):
    (pair,) = label_pairs([aligned(forward, backward)])
    assert (list(pair.links), pair.operations, list(pair.inserted)) == (links, operations, inserted)


def test_thresholds_are_settings():
    settings = Settings(link_threshold=0.5, insert_threshold=0.4)
    (pair,) = label_pairs([aligned([(1, 0.4)], [(1, 0.4)])], settings=settings)
    assert (pair.links, pair.inserted) == ((), (1,))


def test_the_partner_of_a_split_is_an_edit():
    assert derive_operations([(1, 1), (1, 2), (2, 2)], 3) == ["split", "edit", "delete"]


def test_operations_match_the_human_labels_of_jados(shared):
    matches = []
    for entry in json.loads((shared / "jados/mainichi_v0.0.0.json").read_text("utf-8")):
        _, *slots = entry["annotations"]["alignment_ids"]
        _, *labels = entry["annotations"]["simplification_labels"]
        links = [(s, int(t)) for s, slot in enumerate(slots, 1) for t in str(slot).split(",") if t]
        derived = derive_operations(links, len(slots))
        matches += [op[0].upper() == label for op, label in zip(derived, labels, strict=True)]
    assert (sum(matches), len(matches)) == (3950, 3962)


@pytest.mark.parametrize(
    ("name", "agreement"), [("wikipedia", 0.92), ("matcha", 0.81), ("news", 0.48)]
)
def test_agreement_matches_an_independent_reading(shared, name, agreement):
    scores = evaluate(read_pairs(shared / name / "pairs.jsonl")).agreements["paper"].scores
    assert scores["agreement"] == pytest.approx(agreement, abs=0.01)


def test_labelling_takes_pairs_or_aligned_pairs(cli, tmp_path):
    cli("align-sentences", ANNOTATIONS, "-o", tmp_path / "aligned")
    cli("label-ops", tmp_path / "aligned", "-o", tmp_path / "stepwise")
    cli("label-ops", ANNOTATIONS, "-o", tmp_path / "direct")
    assert (tmp_path / "stepwise").read_bytes() == (tmp_path / "direct").read_bytes()


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_records_keep_what_they_were_given(cli, tmp_path, method):
    given = {
        "source": {"text": "雨（あめ）が強く降った。虹だ。", "url": "u"},
        "target": {"sentences": [" 雨（あめ）が強く降った。"]},
        "links": [[9, 9]],
        "note": {"a": 1},
    }
    cli(
        "label-ops",
        write_records(tmp_path / "in", [given]),
        "-o",
        tmp_path / "out",
        "--method",
        method,
    )
    (labelled,) = read_records(tmp_path / "out")
    assert labelled["source"] == {"sentences": ["雨が強く降った。", "虹だ。"], "url": "u"}
    assert (labelled["target"], labelled["note"]) == (given["target"], {"a": 1})
    assert (labelled["links"], labelled["operations"]) == ([[1, 1]], ["edit", "delete"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"source": {"text": "雨。"}}, "no target"),
        (pair_record("雨。", []), '"sentences": expected array'),
        (pair_record(["雨。"] * 1001, []), "1,000 sentences"),
        (pair_record(["雨。"], ["雨。"], forward=[[2, 0.5]]), '"forward" holds 2'),
        (pair_record(["雨。"], ["雨。"], forward=[]), '"forward" does not fit'),
    ],
)
def test_a_bad_record_is_placed(cli, tmp_path, given, message):
    path = write_records(tmp_path / "in", [pair_record(["雨。"], ["雨。"]), given])
    result = cli("label-ops", path, "-o", tmp_path / "out", status=2)
    assert f"{path}:2: " in result.stderr and message in result.stderr
    assert not (tmp_path / "out").exists()
