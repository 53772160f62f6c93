"""Ranges of characters, for use inside a regular expression's brackets."""

KANJI = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef々〆〇ヶ〓"
)
HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
DIGITS = "0-9０-９"
LATIN = "A-Za-zＡ-Ｚａ-ｚ"
