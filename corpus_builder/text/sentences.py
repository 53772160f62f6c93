"""Split a text into sentences."""

import re

from corpus_builder.errors import UserError
from corpus_builder.text.characters import DIGITS, LATIN, BracketPairs
from corpus_builder.text.mecab import split_words

_PAIRED = BracketPairs(
    *[("「｢", "」｣"), ("（(", "）)"), ("〝", "〟〞"), ('"＂', '"＂'), ("“", "”")],
    *zip("『【〈《〔［｛＜‘", "』】〉》〕］｝＞’", strict=True),
)
_TRAILING = f"[。？！｡︒?!{re.escape(_PAIRED.closers)}]*+"
# Half-width ? and ! end a sentence only after Japanese text, which spares URLs and `Yahoo!`.
_STOP = f"[。？！｡︒?!\n](?<![!-~][?!])(?:(?<=\n)|{_TRAILING})"
# A full stop ends one too, unless it belongs to a number, an abbreviation or a list item's mark.
_NUMERALS = "〇一二三四五六七八九十"
_FULL_STOP = (
    rf"(?:(?<![\s!-~．{LATIN}{DIGITS}{_NUMERALS}])|(?<=[%)])|(?<=[A-ZＡ-Ｚ]{{2}})(?![.．][{LATIN}]))"
    rf"(?:．(?![ａ-ｚ])|\.(?![0-9A-Za-z]))(?![.．]){_TRAILING}"
)
_END, _END_WITH_FULL_STOPS = re.compile(_STOP), re.compile(f"{_STOP}|{_FULL_STOP}")

_PARTICLES = {"と", "という", "といった", "とか", "って", "っていう", "など", "なんて", "を", "の"}
_OPENING_PHRASE = re.compile("と(?:いう(?:わけ|訳|こと[では]|事で|のも|か)|はいえ|は言え|ころ)")


def split_sentences(text: str) -> list[str]:
    """Return a text's sentences. They end after 。？！ outside brackets, and with a paragraph.

    In a text that is written with ．, that mark stands for 。.
    """
    if not isinstance(text, str):
        raise UserError(f"text is a {type(text).__name__}", remedy="Give one string.")
    sentences, start = [], 0
    spans = _PAIRED.spans(text)[::-1]
    with_full_stops = text.count("．") + text.count(".") > 2 * text.count("。")
    for end in (_END_WITH_FULL_STOPS if with_full_stops else _END).finditer(text):
        while spans and spans[-1][1] <= end.start():
            spans.pop()
        if not (spans and spans[-1][0] < end.start()) and not _is_quoted(text, end):
            sentences.append(text[start : end.end()])
            start = end.end()
    return list(filter(None, map(str.strip, [*sentences, text[start:]])))


def _is_quoted(text: str, end: re.Match[str]) -> bool:
    """Tell whether a ？ or ！ ends a quotation that has no marks, as in なぜ？と聞く."""
    if end[0][0] not in "？！?!":
        return False
    rest = text[end.end() : end.end() + 10].lstrip(" \u3000")
    if not rest.startswith(tuple(_PARTICLES)) or _OPENING_PHRASE.match(rest):
        return False
    return split_words(f"何？{rest}")[2] in _PARTICLES
