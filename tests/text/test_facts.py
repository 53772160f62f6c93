"""Names and numbers, compared by value."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.text.facts import facts_in, missing_facts
from corpus_builder.text.wording import words_of


def missing(text, other, date=None):
    return [fact.text for fact in missing_facts(text, other, date)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("東京で約４万７０００人が三本の木を見た。", ["東京", "４万７０００人", "三"]),
        ("平成３０年にＮＨＫが５ｋｍ歩いた。", ["平成３０年", "ＮＨＫ", "５ｋｍ"]),
        ("四日市の一部では、去年、何人かが十分に休んだ。", ["四日市"]),
        ("The man I met left Paris with two dogs in 1990. It rained.", ["Paris", "two", "1990"]),
        ("", []),
    ],
)
def test_names_and_numbers_are_found_in_order(text, expected):
    assert [fact.text for fact in facts_in(words_of(text))] == expected


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("１万人が来た。", "10,000名が来た。"),
        ("３０頭いる。", "三十頭いる。"),
        ("2022年に始まる。", "令和4年に始まる。"),
        ("2018年に始まる。", "18年に始まる。"),
        ("1500ｍ走った。", "1.5キロメートル走った。"),
        ("30%が賛成した。", "３割が賛成した。"),
        ("午後3時に着く。", "15時に着く。"),
        ("12時に着く。", "正午に着く。"),
        ("9時30分に着く。", "９時半に着く。"),
        ("14日かかる。", "２週間かかる。"),
        ("3つの国が来た。", "3か国が来た。"),
        ("3200人以上が来た。", "3268人が来た。"),
        ("約3300人が来た。", "3268人が来た。"),
        ("13mぐらいの木だ。", "12.6メートルの木だ。"),
        ("アメリカの大統領が来た。", "米国の大統領が来た。"),
        ("日本とアメリカが話した。", "日米の首脳が会談した。"),
        ("大阪に行く。", "おおさかに行く。"),
        ("NHKが伝えた。", "ＮＨＫが伝えた。"),
        ("日本で雨が降った。", "東日本で雨が降った。"),
        ("He saw 2 dogs in Paris.", "paris had two dogs ."),
    ],
)
def test_the_same_value_in_other_words_is_not_missing(text, other):
    assert facts_in(words_of(text))
    assert missing(text, other) == []


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("東京で5人、東京で6人。", "大阪で5人。", ["東京", "6人"]),
        ("3月に来る。", "3日に来る。", ["3月"]),
        ("3200人が来た。", "3268人が来た。", ["3200人"]),
        ("3100人以上が来た。", "3268人が来た。", ["3100人"]),
        ("10人ぐらい来た。", "3人来た。", ["10人"]),
        ("京都に行く。", "東京都に行く。", ["京都"]),
        ("1000人が来た。", "千葉から来た。", ["1000人"]),
        ("They left the US.", "They left because of it.", ["US"]),
        ("東京に5人。", "", ["東京", "5人"]),
    ],
)
def test_another_value_is_missing(text, other, expected):
    assert missing(text, other) == expected


def test_a_date_gives_relative_words_a_value():
    texts = "2019年の3月に来た。", "去年の今月に来た。"
    assert missing(*texts) == ["2019年", "3月"]
    assert missing(*texts, datetime.date(2020, 3, 1)) == []


@given(st.text("01９.,〇一十千万元年分の平成半mＡ約割東京米㌔ 。\n", max_size=20))
def test_a_text_lacks_none_of_its_own_facts(text):
    assert missing(text, text) == []


def test_a_date_completes_a_day_of_the_month():
    date = datetime.date(2020, 3, 30)
    assert missing("3月29日に来た。", "29日に来た。", date) == []
    assert missing("4月29日に来た。", "29日に来た。", date) == ["4月"]
    assert missing("3月に来た。", "急いで来た。", date) == ["3月"]
