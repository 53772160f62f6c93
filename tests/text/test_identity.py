import pytest

from corpus_builder.digests import stable_bytes
from corpus_builder.text.identity import same_text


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
    assert same_text(original, saved)
    assert same_text(saved, original)
    assert stable_bytes(original) == stable_bytes(saved)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("吉田さん", "?田さん"),
        ("𠮷田さん", "𩸽田さん"),
        ("𠮷田さん", "田さん"),
        ("３日", "3日"),
    ],
)
def test_any_other_change_is_a_different_text(a, b):
    assert not same_text(a, b)
