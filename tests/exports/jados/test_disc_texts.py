import pytest

from corpus_builder.exports.disc_texts import jados_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("国連（国際（こくさい）連合）と(半角)", "国連と(半角)"),
        ("空（）だ", "空（）だ"),
        ("　雨。　　風？　雪。", "　雨。　風？　雪。"),
        ("１ドル＝百円だ。昨日は１ドル＝九十円。", "１ドル九十円。"),
        ("開いた＝写真・山川一郎撮影。", "開いた。"),
        ("開いた＝写真。ＡＰ。", "開いた。ＡＰ。"),
        ("開いた＝写真＜上＞。", "開いた。"),
        ("開いた＝写真・ロイター。", "開いた。"),
        ("島＝地図。", "島。"),
        ("増えた＝グラフ参照。次だ。", "増えた次だ。"),
        ("【北京】◇まさか……――だ―。", "まさかだ―。"),
    ],
)
def test_known_values(text, expected):
    assert jados_text(text) == expected
