import pytest

from corpus_builder.annotations.identity import same_sentences, text_key
from corpus_builder.records import Document


@pytest.mark.parametrize(
    ("original", "saved"),
    [
        ("３〜５日、−５度", "３～５日、－５度"),
        ("𠮷田さん", "?田さん"),
        ("𠮷田さん", "??田さん"),
        ("café☕?", "caf???"),
        ("café", "cafe"),
        (" 改行\nあり", "改行\r\nあり"),
    ],
)
def test_what_saving_does_is_tolerated(original, saved):
    assert same_sentences(Document((original,)), Document((saved,)))
    assert same_sentences(Document((saved,)), Document((original,)))
    assert text_key(original) == text_key(saved)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (["吉田さん"], ["?田さん"]),
        (["𠮷田さん"], ["𩸽田さん"]),
        (["𠮷田さん"], ["田さん"]),
        (["３日"], ["3日"]),
        (["雨だ。", "風だ。"], ["雨だ。風だ。"]),
        (["雨だ。"], ["雨だ。", "風だ。"]),
    ],
)
def test_any_other_change_is_a_different_text(a, b):
    assert not same_sentences(Document(tuple(a)), Document(tuple(b)))
