"""The word aligner. All the sentences are model-written."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_builder as cb
from corpus_builder.edits import links
from corpus_builder.edits.units import units_of
from corpus_builder.text.wording import words_of


def edits(source, target):
    return [f"{edit.type} {edit.source}→{edit.target}" for edit in cb.word_edits(source, target)]


@pytest.mark.parametrize(
    "source, target, expected",
    [
        (
            "船長が死亡した。",
            "船長が亡くなりました。",
            ["substitution 死亡し→亡くなり", "style た→ました"],
        ),
        ("およそ３０人が来た。", "３０人ぐらいが来た。", ["substitution およそ→ぐらい"]),
        ("熊に注意する。", "熊に気をつける。", ["substitution 注意する→気をつける"]),
        ("弟が饂飩を食べる。", "弟がパンを食べる。", ["substitution 饂飩→パン"]),
        ("１５位になる。", "１５番になる。", ["substitution １５位→１５番"]),
        ("妹も頑張る。", "妹もがんばる。", ["spelling 頑張る→がんばる"]),
        ("５キロメートル歩く。", "５ｋｍ歩く。", ["spelling ５キロメートル→５ｋｍ"]),
        ("ことしは暑い。", "今年は暑い。", ["spelling ことし→今年"]),
        ("母が話した。", "母が話しました。", ["style 話した→話しました"]),
        ("今日は参加できる。", "今日は参加できない。", ["substitution 参加できる→参加できない"]),
        ("韓国料理を作る。", "韓国の料理を作る。", ["style →の"]),
        ("村の祭りを開く。", "村で祭りを開く。", ["style の→で"]),
        ("京都の寺を見る。", "京都にある寺を見る。", ["style の→にある"]),
        ("市によりますと、晴れる。", "市によると、晴れる。", ["style によりますと→によると"]),
        ("６５．１％が答えた。", "約６５％が答えた。", ["number ６５．１％→約６５％"]),
        ("少なくとも２０人以上が来た。", "２０人以上が来た。", ["deletion 少なくとも→"]),
        ("３２６８人が来た。", "３２００人以上が来た。", ["number ３２６８人→３２００人以上"]),
        ("令和４年に建てた。", "２０２２年に建てた。", ["number 令和４年→２０２２年"]),
        ("先月、橋ができた。", "８月、橋ができた。", ["number 先月→８月"]),
        ("店は休むということです。", "店は休む。", ["deletion ということです→"]),
        ("役所の担当者は笑った。", "役所は笑った。", ["deletion の担当者→"]),
        ("大統領が来た。", "アメリカの大統領が来た。", ["insertion →アメリカの"]),
        ("寺を見る。", "寺（仏教の建物）を見る。", ["insertion →（仏教の建物）"]),
        (
            "駅の前で、兄が弟に本を渡した。",
            "兄が弟に本を駅の前で渡した。",
            ["reordering 駅の前で→駅の前で"],
        ),
        ("雨が降って、風が吹く。", "雨が降って風が吹く！", []),
        ("We purchase food.", "We buy food.", ["substitution purchase→buy"]),
        ("", "", []),
        ("猫がいる。", "", ["deletion 猫がいる→"]),
    ],
)
def test_each_change_has_its_words_and_its_type(source, target, expected):
    assert edits(source, target) == expected


def test_the_empty_side_has_the_offset_where_the_words_would_stand():
    assert cb.word_edits("𠮷田は 古い 本を読む。", "𠮷田は本を読む。") == [
        cb.WordEdit("deletion", "古い", "", 4, 6, 3, 3)
    ]


WORDS = "猫 犬 が を の は 、 。 「 」 （ ） と 死亡 し た 亡くなり ます"
WORDS += " およそ ３ 人 ぐらい など 𠮷 km . ということ"
TEXTS = st.lists(st.sampled_from([*WORDS.split(), " ", "\n", "\0"]), max_size=25).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS | st.text(max_size=20), TEXTS)
def test_edits_quote_their_texts_and_never_overlap(source, target):
    found = cb.word_edits(source, target)
    for edit in found:
        assert source[edit.source_start : edit.source_end] == edit.source
        assert target[edit.target_start : edit.target_end] == edit.target
        if edit.type != "style":  # A function word can be added or dropped.
            assert (edit.type == "insertion") == (not edit.source)
            assert (edit.type == "deletion") == (not edit.target)
        assert (edit.source == edit.target) == (edit.type == "reordering")
    for spans in (
        [(edit.source_start, edit.source_end) for edit in found if edit.source],
        sorted((edit.target_start, edit.target_end) for edit in found if edit.target),
    ):
        assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert cb.word_edits(source, source) == []


def test_a_word_that_fills_a_long_text_is_compared_with_only_a_few_of_its_uses():
    units = units_of(words_of("猫が鳴く。" * 500))
    assert len(links._matches(units, units)) <= 8 * len(units)
    half = "猫が鳴く。" * 250
    assert edits(f"{half}犬が走った。{half}", f"{half}犬が走る。{half}") == ["style 走った→走る"]
