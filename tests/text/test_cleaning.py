import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder import clean_text, split_sentences
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import remove_brackets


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
        ("避難所（ひなんじょ）（にげるところ）へ", "避難所（にげるところ）へ"),
        ("市役所 （しやくしょ）へ", "市役所へ"),
        ("申し込み（もうしこみ）は", "申し込みは"),
        ("申（もう）し込（こ）みが見直（みなお）された", "申し込みが見直された"),
        ("学校（ガッコウ）へ", "学校へ"),
        ("学（がっ）校（こう）が破（は）綻（たん）", "学校が破綻"),
        ("お金（おかね）と消しゴム（けしごむ）", "お金と消しゴム"),
        ("２日（ふつか）に１人（ひとり）", "２日に１人"),
        ("五十嵐陽（いがらし・あきら）さん", "五十嵐陽さん"),
        ("山田 心愛（やまだ ここあ）は", "山田 心愛は"),
        ("山田歩夢（あゆむ）選手", "山田歩夢選手"),
        ("月（らいと）くん", "月くん"),
        ("王小明（ワン・シャオミン）社長", "王小明社長"),
        ("｜本気《マジ》だ", "本気だ"),
        (
            '<p><span><ruby>雪<rt>ゆき</rt></ruby></span>が<a href="#">ふる</a>。</p><p>寒い。</p>',
            "雪がふる。\n寒い。",
        ),
        ("<ruby>\n  雪\n  <rt>ゆき</rt>\n</ruby>\nがふる。", "雪がふる。"),
        ("<ruby>雪<rt>ゆき</ruby>の日\n寒い。", "雪の日\n寒い。"),
        (
            "<h2>雪</h2><p>雪が\n  ふる<br>寒い<script>x<y</script><!-- 広告 -->。",
            "雪\n雪がふる\n寒い。",
        ),
        ("<ruby><rb>東<rt>とう<rb>京<rt>きょう</ruby>に", "東京に"),
        ("<ruby>東京<rtc>とうきょう</rtc><rtc><rt>Tokyo</rtc></ruby>に", "東京に"),
        ("<nav><div>案内</nav>雪だ。</body>寒い。<span hidden>隠す。</span>", "雪だ。寒い。"),
        ("<p>New\n York だ。</p><pre>雪\n雨</pre>", "New York だ。\n雪\n雨"),
        ("古[ふる]い橋［はし］と豪雨[おおあめ]", "古い橋と豪雨[おおあめ]"),
        ("ハ\u3099スか\u3099\ufa19社へ", "バスが\ufa19社へ"),
        ("﹁橋︵はし︶だ︑広い﹂︒", "「橋だ、広い」。"),
        ("　一段目。\r\n\r\n　二\0段目。", "一段目。\n二段目。"),
    ],
)
def test_furigana_and_layout_go(text, kept):
    assert clean_text(text) == kept


@pytest.mark.parametrize(
    "text",
    [
        "人工知能（ＡＩ）と合衆国（アメリカ）",
        "３〜５日、－５度、１００００円",
        "あ（い）",
        "1<2>0",
        "避難所（にげるところ）へ",
        "豪雨（おおあめ）で死亡（しぬこと）",
        "特集｜美術館が名画《港の朝》を",
        "特集｜美術館が名画《ひまわり》を",
        "野菜（なす・きゅうり）",
        "山田太郎（ヤクルト）が",
        "森林地帯（タイ）と",
        "3<5で、Ａ&Ｂだ。",
        "<NHK>はa<bでc>d、?a=1&copy=2",
    ],
)
def test_content_stays(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("text", "in_a_table", "on_the_discs"),
    [
        ("避難所（にげるところ）", False, False),
        ("野菜（なす・きゅうり）", False, False),
        ("野菜（ぬゃぺ）", False, True),
    ],
)
def test_only_the_discs_give_a_bracket_the_benefit_of_the_doubt(text, in_a_table, on_the_discs):
    assert counted(clean_text, text)[1] == in_a_table
    assert counted(remove_brackets, text, from_discs=True)[1] == on_the_discs


def counted(clean, text, brackets="furigana", **options):
    summary = Summary("load", "articles")
    return clean(text, brackets, summary, **options), summary.details.get("readings_removed", 0)


def test_readings_are_counted_or_kept():
    text = "<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>と川（かわ）と｜空《そら》"
    assert counted(clean_text, text) == ("山と川と空", 3)
    assert counted(clean_text, text, "none") == ("山（やま）と川（かわ）と｜空《そら》", 0)


def test_all_brackets_can_go():
    assert clean_text("花子（はなこ）さん（１０（とお）)と（友", "all") == "花子さんと（友"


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
