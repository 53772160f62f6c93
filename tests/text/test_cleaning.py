import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder import clean_text, split_sentences


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("首相（しゅしょう）は学校(がっこう)へ", "首相は学校へ"),
        ("花子（はなこ）さん（１０）", "花子さん（１０）"),
        ("山田太郎（やまだ・たろう）さん", "山田太郎さん"),
        ("国連（国際連合（こくさいれんごう））", "国連（国際連合）"),
        ("人々（ひとびと）と一ケ月（いっかげつ）", "人々と一ケ月"),
        ("𠮟（しか）る", "𠮟る"),
        ("山（やま。川（かわ）へ。", "山（やま。川へ。"),
        ("<ruby>山<rp>（</rp><rt>やま</rt><rp>）</rp></ruby>", "山"),
        ("｜青空《あおぞら》と雲《くも》", "青空と雲"),
        ("　一段目。\r\n\r\n　二\0段目。", "一段目。\n二段目。"),
    ],
)
def test_furigana_and_layout_go(text, kept):
    assert clean_text(text) == kept


@pytest.mark.parametrize(
    "text",
    ["人工知能（ＡＩ）と合衆国（アメリカ）", "３〜５日、－５度、１００００円", "あ（い）", "1<2>0"],
)
def test_content_stays(text):
    assert clean_text(text) == text


def test_all_brackets_can_go():
    assert clean_text("花子（はなこ）さん（１０（とお）)と（友", "all") == "花子さんと（友"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("「雨だ。帰る」と言った。晴れた。", ["「雨だ。帰る」と言った。", "晴れた。"]),
        ("「『行こう。』と聞いた。」と話した。", ["「『行こう。』と聞いた。」と話した。"]),
        ("本当！？うそだ。", ["本当！？", "うそだ。"]),
        ("「雨だ。帰った。寝た。", ["「雨だ。", "帰った。", "寝た。"]),
        ("晴れた。」次だ。", ["晴れた。」", "次だ。"]),
        ("力士（２０歳。東京出身）が勝った。", ["力士（２０歳。東京出身）が勝った。"]),
        ("◇見出し\n本文だ。", ["◇見出し", "本文だ。"]),
        ("「雨だ。風だ\n雪だ。寒い」", ["「雨だ。", "風だ", "雪だ。", "寒い」"]),
        ("Yahoo!で見た?はい", ["Yahoo!で見た?", "はい"]),
        ("", []),
    ],
)
def test_sentences(text, sentences):
    assert split_sentences(text) == sentences


AWKWARD = st.text("山川あい（）()「」『』。！?\n　a", max_size=30)


@given(AWKWARD)
def test_splitting_loses_only_white_space(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@given(AWKWARD, st.sampled_from(["furigana", "all"]))
def test_cleaning_twice_changes_nothing(text, brackets):
    once = clean_text(text, brackets)
    assert clean_text(once, brackets) == once


@pytest.mark.parametrize("opener", ["（", "山（あ", "「", "《", "｜", "<rt "])
def test_unclosed_brackets_are_plain_text(opener):
    text = opener * 50_000 + "。次。"
    assert split_sentences(clean_text(text, "all")) == [text[:-2], "次。"]


def test_nesting_has_no_limit():
    assert clean_text("前" + "（" * 50_000 + "中" + "）" * 50_000 + "後", "all") == "前後"
