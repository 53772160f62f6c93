"""Readings in brackets, told from the glosses that look like them."""

import re

from corpus_builder.text.readings import (
    can_be_any_reading,
    can_be_irregular,
    dictionary_reads,
    is_usual_reading,
)
from corpus_builder.text.scripts import DIGITS, HIRAGANA, KANJI, KATAKANA

_KANA = f"[{HIRAGANA}{KATAKANA}ｦ-ﾝ][{HIRAGANA}{KATAKANA}ｦ-ﾟー・＝　 \u3099\u309a]{{0,39}}+"
_BRACKETED = re.compile(f"[（(《]({_KANA})[）)》]")
_AOZORA = re.compile(f"[｜|]([^｜|《》\n]{{1,20}}+)《({_KANA})》")
_WORDS = re.compile(f"[{KANJI}{HIRAGANA}{KATAKANA}{DIGITS}ー]*+")
_KANJI_RUN = re.compile(f"[{KANJI}]*+")
_HAS_KANJI = re.compile(f"[{KANJI}]")
_HAS_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_CONTEXT = 20
_SPACES = " \u3000"


def remove_furigana(text: str, from_discs: bool = False) -> tuple[str, int]:
    """The text without its readings, and their number.

    The discs give nearly every word a reading, so there a bracket goes even when in doubt.
    """
    removed = 0

    def explicit(ruby: re.Match[str]) -> str:
        nonlocal removed
        if _HAS_HIRAGANA.search(ruby[1]) and not _is_reading(ruby[1], ruby[2], "", False):
            return ruby[0]
        removed += 1
        return ruby[1]

    if "《" in text:
        text = _AOZORA.sub(explicit, text)
    pieces: list[str] = []
    before, position = "", 0
    for bracket in _BRACKETED.finditer(text):
        piece, position = text[position : bracket.start()], bracket.end()
        before = (before + piece)[-_CONTEXT:]
        word = before.rstrip(_SPACES)
        # A second bracket on one word gets no benefit of the doubt.
        if _is_reading(word, bracket[1], text[position : position + 4], from_discs and bool(piece)):
            removed, before = removed + 1, word
            pieces.append(piece.rstrip(_SPACES))
        else:
            before += bracket[0]
            pieces += piece, bracket[0]
    return "".join(pieces) + text[position:], removed


def _is_reading(before: str, kana: str, after: str, when_in_doubt: bool) -> bool:
    """Asks with as little context as will do, since the answers for single words repeat."""
    backwards = before[::-1]
    kanji = _leading(_KANJI_RUN, backwards)[::-1]
    if kanji:
        if is_usual_reading(kanji, kana):
            return True
        if when_in_doubt and _HAS_HIRAGANA.match(kana) and can_be_any_reading(kanji, kana):
            return True
        if dictionary_reads(kanji, kana):
            return True
    after = _leading(_WORDS, after)
    if kanji and after and dictionary_reads(kanji, kana, after[:2]):
        return True
    if " " in kana or "\u3000" in kana or "・" in kana:  # A full name may be spaced like this.
        backwards = re.sub(f"[{_SPACES}]", "", backwards, count=1)
    words = _leading(_WORDS, backwards)[: len(kana) + 3][::-1]
    return bool(_HAS_KANJI.search(words)) and (
        dictionary_reads(words, kana, after) or can_be_irregular(words, kana, after)
    )


def _leading(pattern: re.Pattern[str], text: str) -> str:
    return match[0] if (match := pattern.match(text)) else ""
