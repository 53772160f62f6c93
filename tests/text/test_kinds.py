import pytest

from corpus_builder.text.kinds import join_sentences, sentence_kind
from corpus_builder.text.sentences import split_sentences

KINDS = {
    "sentence": [
        "橋ができた。",
        "「橋ができました。」",
        "（写真は去年のものです。）",
        "被害は３．５億円だった．",
        "１．５ｋｍの道に雪像が並びます。",
        "５、６月は暑くなります。",
        "○○に行き先を入れてください。",
        "１位は沖縄でした。",
        "あしたは休みです",
        "詳しくは https://example.com/ を見てください。",
        "The bridge is open.",
    ],
    "heading": [
        "橋の工事 来月に終了",
        "町長「安心して渡ってほしい」",
        "■申し込みの方法",
        "◇見出し",
        "＜北海道＞",
        "住民に聞いてみると…",
        "２０２４年の予定",
    ],
    "list item": [
        "・水",
        "･ 水を用意します。",
        "▽４位「パン屋」５．５％",
        "①名前",
        "（２）住所",
        "1. 電話番号",
        "- 地図",
        "３位「山の夜」",
    ],
    "URL": [
        "https://example.com/a/b.html?c=1",
        "ｈｔｔｐ：／／ｅｘａｍｐｌｅ．ｃｏｍ／",
        "（www.example.com）",
        "URL：https://example.com/。",
    ],
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_told_from_the_others(kind):
    assert {text: sentence_kind(text) for text in KINDS[kind]} == dict.fromkeys(KINDS[kind], kind)


def test_joined_sentences_can_be_split_again():
    sentences = [
        "橋ができた。",
        "工事の予定",
        "来月に終わる。",
        "・水",
        "http://example.com",
        "以上",
    ]
    text = join_sentences(sentences)
    assert text == "橋ができた。工事の予定\n来月に終わる。・水\nhttp://example.com\n以上"
    assert split_sentences(text) == sentences
