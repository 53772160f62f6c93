import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.files.pairs import read_pairs
from corpus_builder.report.statistics import corpus_statistics
from corpus_builder.text.readability import GRADES, count_characters, readability

DOCUMENTS = st.lists(st.lists(st.text("あア山𠮷A1、。 ー\n", max_size=6), max_size=3), max_size=4)


def score(*sentences):
    return readability(count_characters([sentences]))[0]


def test_the_formula_on_a_worked_example():
    # Runs: 人工知能 and 便利; は, だ and を; ロボット; ＡＩ. One comma to two full stops.
    runs = -23.18 * 3 + 7.4 * 1 - 5.4 * 4 - 1.37 * 2
    expected = 115.79 - 0.12 * 19 / 2 + runs - 4.67 / 2
    assert score("人工知能は、便利だ。", "ＡＩロボットを１。") == pytest.approx(expected)


def test_spaces_marks_in_numbers_and_other_punctuation_change_only_the_length():
    plain = score("これは、１０００５円です。")
    assert score("これは，１，０００．５円　です．") == pytest.approx(plain - 0.12 * 3)
    assert score("これ は、１０００５円で す。") == pytest.approx(plain - 0.12 * 2)


@pytest.mark.parametrize("sentences", [(), ("",), ("It rains.",)])
def test_text_that_is_not_japanese_has_no_score(sentences):
    assert math.isnan(score(*sentences))


def test_kanji_are_graded_and_the_repeat_mark_is_not():
    counts = count_characters([["山々の海で茨城の桃と苺と𠮷"]])
    assert [counts[grade][0] for grade in GRADES] == [1, 1, 0, 2, 0, 0, 1, 2]
    assert counts["kanji"][0] == 8


@given(DOCUMENTS)
def test_a_document_counts_the_same_alone_and_among_others(documents):
    together = count_characters(documents)
    for index, document in enumerate(documents):
        alone = count_characters([document])
        assert all(together[key][index] == alone[key][0] for key in alone if key != "other runs")


def test_rewritten_news_is_easier(shared):
    statistics = corpus_statistics(read_pairs(shared / "news/pairs.jsonl"))
    assert statistics.tables["simplicity"].groups["all"]["Readability"][2].value >= 0.95
