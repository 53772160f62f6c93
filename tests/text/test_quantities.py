import datetime
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.text.quantities import (
    _FROM_TODAY,
    _MENTION,
    _from_today,
    _read,
    quantity_terms,
    respelt,
)

TODAY = datetime.date(2020, 1, 1)


def quantities(text):
    found = (match[0] for match in _MENTION.finditer(unicodedata.normalize("NFKC", text).lower()))
    return [_from_today(*_FROM_TODAY[m], TODAY) if m in _FROM_TODAY else _read(m) for m in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("約４万７０００人と1,200名", [(47000, "人"), (1200, "人")]),
        ("１億２千万円、三千五百円、1.5兆", [(1.2e8, "円"), (3500, "円"), (1.5e12, "")]),
        ("平成３０年と令和元年度と二〇一八年", [(2018, "年"), (2019, "年"), (2018, "年")]),
        ("おととし、先月、きのう", [(2018, "年"), (12, "月"), (31, "日")]),
        ("１．５キロメートルは1500ｍ、３０センチ", [(1500, "m"), (1500, "m"), (0.3, "m")]),
        ("３割、半分、５分の１、7パーセント", [(30, "%"), (50, "%"), (20, "%"), (7, "%")]),
        ("３カ月と３月と３５℃", [(3, "か月"), (3, "月"), (35, "度")]),
        ("３・５％", [(3.5, "%")]),
        ("九州の一部では十分に、数十人が", []),
    ],
)
def test_values(text, expected):
    assert quantities(text) == expected


def test_each_quantity_has_one_spelling():
    assert respelt("平成30年に4万7千名、去年は3割", TODAY) == "2018年に4.7万人、2019年は30%"
    assert respelt("去年は47,000人", None) == "去年は4.7万人"


def shared_terms(first, second, today=TODAY):
    terms = quantity_terms([first, second], [today, today])
    return len(set(terms.hashes[terms.texts == 0]) & set(terms.hashes[terms.texts == 1]))


def test_equal_quantities_share_more_terms_than_rounded_ones():
    assert shared_terms("3268世帯", "3268軒") > shared_terms("3268世帯", "3200以上") > 0
    assert shared_terms("おととし", "2018年") > shared_terms("18年", "2018年") > 0
    assert shared_terms("去年", "昨年", today=None) > 0


@pytest.mark.parametrize("pair", [("2018年", "2019年"), ("3日", "3月"), ("3268人", "5200人")])
def test_different_quantities_share_none(pair):
    assert shared_terms(*pair) == 0


@given(st.text("019.,〇一十千万兆元年分の平成半m割", max_size=30))
def test_any_jumble_of_numerals_is_read(text):
    assert all(value >= 0 for value, _ in quantities(text))
    assert set(quantity_terms([text], [None]).texts) <= {0}
