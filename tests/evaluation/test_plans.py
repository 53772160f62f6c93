import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from corpus_builder import write_pairs
from corpus_builder.errors import UserError
from corpus_builder.evaluation.plans import Plan, holds_plans, read_plans, score_plans
from corpus_builder.operations import OPERATIONS
from corpus_builder.records import Alignment, Document, Pair

TARGET = Document(tuple("あいう"))
ANNOTATED = [
    # edit, split, delete, delete
    Pair("a", Document(tuple("一二三四")), TARGET, alignment=Alignment(((1, 1), (2, 2), (2, 3)))),
    # merge, merge, delete
    Pair("b", Document(tuple("五六七")), TARGET, alignment=Alignment(((1, 1), (2, 1)))),
]
GUESSES = ["edit", "edit", "delete", "delete"], ["merge", "delete", "delete"]


@pytest.fixture
def score(tmp_path):
    def score(*records):
        path = tmp_path / "plans.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        assert holds_plans(path)
        return score_plans(iter(ANNOTATED), iter(read_plans(path)))

    return score


def test_known_values_beside_the_majority_class(score):
    scores = score({"id": "b", "operations": GUESSES[1]}, {"id": "a", "operations": GUESSES[0]})
    record = scores.to_record()
    assert record["macro_f1"] == pytest.approx((2 / 3 + 0 + 2 / 3 + 6 / 7) / 4, abs=1e-6)
    assert list(record["operations"]["delete"].values()) == [3, 4, 3, 0.75, 1, 0.857143]
    assert (record["majority_class"], record["majority"]["macro_f1"]) == ("delete", 0.15)
    assert record["differences"]["accuracy"]["interval"] == (0.25, 0.333333)
    assert str(scores).startswith("Scored 2 pairs with 7 source sentences.")
    assert "always delete" in str(scores)


def test_a_plan_is_found_by_its_source_and_may_spell_labels_as_sheets_do(score):
    scores = score(
        {"source": {"sentences": list("五六七")}, "operations": ["M", "マージ", "Delete"]}
    )
    record = scores.to_record()
    assert (record["pairs"], record["left_out"], record["macro_f1"]) == (1, 1, 1)


@pytest.mark.parametrize(
    "records, message",
    [
        ([{"id": "a", "operations": ["edit"]}], "pair a has 1 operations for 4 sentences"),
        ([{"id": "a", "operations": ["copy"]}], 'plans.jsonl:1: "operations" holds copy'),
        ([{"id": "a", "operations": "edit"}], "no list of"),
        ([{"id": "c", "operations": ["edit"]}], "none of the annotated pairs has a plan"),
        ([{"id": "a", "operations": ["edit"], "source": {"text": "他。"}}], "sentences of pair a"),
        ([{"id": "a", "operations": guesses} for guesses in GUESSES], "two different plans"),
    ],
)
def test_plans_that_do_not_fit_are_refused(score, records, message):
    with pytest.raises(UserError, match=message):
        score(*records)


def test_a_plan_that_is_found_by_its_source_needs_an_operation_for_each_sentence():
    with pytest.raises(UserError, match="pair x has 1 operations for 3 sentences"):
        score_plans(ANNOTATED, [Plan("x", ("edit",), tuple("五六七"))])


@settings(max_examples=10)
@given(st.lists(st.sampled_from(OPERATIONS), min_size=4, max_size=4))
def test_macro_f1_is_scikit_learns(guesses):
    scores = score_plans(ANNOTATED, [Plan("a", tuple(guesses))])
    expected = f1_score(ANNOTATED[0].operations, guesses, average="macro")
    assert scores.planner.scores["macro_f1"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("checked", [0, 1])
def test_a_split_is_scored_on_its_automatic_labels_and_says_so(cli, tmp_path, checked):
    split, plans = tmp_path / "test.jsonl", tmp_path / "plans.jsonl"
    write_pairs(split, ANNOTATED)
    text = split.read_text("utf-8").replace('"checked":false', '"checked":true', checked)
    split.write_text(text, "utf-8")
    records = ({"id": name, "operations": each} for name, each in zip("ab", GUESSES, strict=True))
    plans.write_text("".join(json.dumps(record) + "\n" for record in records))
    record = json.loads(cli("evaluate", split, "--predicted", plans, "--json").stdout)
    if checked:
        assert (record["pairs"], record["accuracy"]) == (1, 0.75)
        assert record["measured_on"]["automatic"] == 0
        record = record["with_automatic"]
    assert (record["pairs"], record["accuracy"]) == (2, 0.714286)
    assert record["measured_on"]["automatic"] == 2 - checked
    assert "are automatic and unchecked" in cli("evaluate", split, "--predicted", plans).stdout
