import json

import pandas as pd
import pytest

import corpus_builder as cb
from tests.samples import ANNOTATIONS, pair_record, read_records, write_records

SOURCES, TARGETS = list("一二三四五"), list("あいうえおか")
# edit, split, merge, merge, delete; against edit, edit, edit, delete, delete
ANNOTATED = pair_record(
    SOURCES, TARGETS, id="p", links=[[1, 1], [2, 2], [2, 3], [3, 4], [4, 4]], inserted=[5, 6]
)
PREDICTED = ANNOTATED | {"links": [[1, 1], [2, 2], [3, 4]], "inserted": [3, 5]}


@pytest.fixture
def compare(cli, tmp_path):
    def run(annotated, predicted, *options, option="--predicted", status=0):
        files = (
            write_records(tmp_path / "a.jsonl", annotated),
            write_records(tmp_path / "p.jsonl", predicted),
        )
        return cli("evaluate", files[0], option, files[1], *options, status=status)

    return run


def test_known_values(compare):
    scores = json.loads(compare([ANNOTATED], [PREDICTED], "--json").stdout)
    assert scores["agreement"] == 0.4
    assert scores["links"] == {"precision": 1, "recall": 0.6, "f1": 0.75}
    assert {name: record["f1"] for name, record in scores["operations"].items()} == pytest.approx(
        {"edit": 0.5, "split": 0, "merge": 0, "delete": 2 / 3, "insert": 0.5}, abs=1e-6
    )
    assert {name: (row["given"], row["matched"]) for name, row in scores["table6"].items()} == {
        "edit": (3, 1),
        "split": (0, 0),
        "merge": (0, 0),
        "delete": (2, 1),
        "insert": (2, 1),
        "none": (1, 0),
        "total": (8, 3),
    }
    assert scores["confusion"]["merge"] == {"edit": 1, "split": 0, "merge": 0, "delete": 1}


def test_the_right_label_with_the_wrong_target_is_no_match(compare):
    annotated = pair_record(["一"], ["あ", "い"], links=[[1, 1]])
    scores = json.loads(compare([annotated], [annotated | {"links": [[1, 2]]}], "--json").stdout)
    assert (scores["agreement"], scores["confusion"]["edit"]["edit"]) == (0, 1)


def test_intervals_resample_pairs(compare):
    annotated = [ANNOTATED | {"id": str(n)} for n in range(100)]
    predicted = annotated[:50] + [PREDICTED | {"id": str(n)} for n in range(50, 100)]
    scores = json.loads(compare(annotated, predicted[::-1], "--json").stdout)
    assert scores["agreement"] == 0.7
    assert scores["intervals"]["agreement"] == pytest.approx([0.641, 0.759], abs=0.01)


def test_two_annotators(compare):
    scores = json.loads(compare([ANNOTATED], [PREDICTED], "--json", option="--against").stdout)
    assert scores["kappa"] == pytest.approx((2 / 5 - 5 / 25) / (1 - 5 / 25))


def test_disagreements_show_their_sentences(compare):
    listed = json.loads(compare([ANNOTATED], [PREDICTED], "--json", "--disagreements").stdout)
    assert [record["sentence"] for record in listed["disagreements"]] == list("二三四うか")
    text = compare([ANNOTATED], [PREDICTED], "--disagreements").stdout
    assert "p, source 2: 二\n  annotated: split\n    2: い\n    3: う\n" in text


@pytest.mark.parametrize("named", [True, False])
def test_other_sentences_are_an_error(compare, named):
    annotated = {key: value for key, value in ANNOTATED.items() if named or key != "id"}
    changed = annotated | {"target": {"sentences": list("あいウえおか")}}
    assert "differ from the annotation's" in compare([annotated], [changed], status=2).stderr


def test_missing_pairs_are_counted_and_none_is_an_error(compare):
    other = pair_record(["山"], ["川"], id="q", links=[])
    assert json.loads(compare([ANNOTATED, other], [PREDICTED], "--json").stdout)["left_out"] == 1
    assert "none of the annotated pairs" in compare([other], [PREDICTED], status=2).stderr


def test_methods_side_by_side(cli):
    text = cli("evaluate", ANNOTATIONS, "--method", "paper", "--method", "refined").stdout
    assert "refined - paper" in text and "refined: Total" in text
    assert (
        "Scored 13 pairs with 107 source sentences.\n  The annotations are model-labelled." in text
    )


def test_a_planted_mistake_is_listed_first(cli, tmp_path):
    pair = read_records(ANNOTATIONS)[0]
    removed = pair["links"].pop(0)
    result = cli("evaluate", write_records(tmp_path / "a.jsonl", [pair]), "--mistakes", "--json")
    first = json.loads(result.stdout)["mistakes"][0]
    assert (first["problem"], [first["source"], first["target"]]) == ("link missing", removed)


def test_one_pair_has_no_interval(compare):
    scores = json.loads(compare([ANNOTATED], [PREDICTED], "--json").stdout)
    assert set(scores["intervals"].values()) == {None}


FUNCTIONS_OF_PAIRS = {
    "evaluate": lambda pairs: cb.evaluate(pairs()).to_record(),
    "measure_agreement": lambda pairs: cb.measure_agreement(pairs(), pairs()).scores,
    "list_disagreements": lambda pairs: list(cb.list_disagreements(pairs(), pairs())),
    "likely_mistakes": lambda pairs: cb.likely_mistakes(pairs()),
    "score_article_pairs": lambda pairs: cb.score_article_pairs({"b": "a"}, pairs()),
    "split_sari": lambda pairs: cb.split_sari(pairs(), iter(["雨。", "雪。"])),
    "corpus_statistics": lambda pairs: str(cb.corpus_statistics(pairs())),
}


@pytest.mark.parametrize("name", FUNCTIONS_OF_PAIRS)
def test_any_iterable_of_pairs_works_and_nothing_else(name):
    call, pairs = FUNCTIONS_OF_PAIRS[name], cb.read_annotations(ANNOTATIONS)[:2]
    assert call(lambda: iter(pairs)) == call(lambda: pd.Series(pairs)) == call(lambda: pairs)
    for wrong in "corpus.jsonl", ["a sentence"], pairs[0]:
        with pytest.raises(cb.UserError, match="iterable, of Pair"):
            call(lambda wrong=wrong: wrong)


def test_lists_of_different_pairs_are_refused():
    pairs = cb.read_annotations(ANNOTATIONS)
    with pytest.raises(cb.UserError, match="same pairs in the same order"):
        cb.measure_agreement(pairs, pairs[1:])
