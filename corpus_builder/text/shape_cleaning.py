"""Remove furigana by shape alone: any hiragana in brackets after a kanji.

The features of stored models and stored offsets depend on exactly this text, so never change it.
"""

import re

from corpus_builder.text.characters import KANJI, remove_round_brackets
from corpus_builder.text.cleaning import tidy_lines

_READING = "[ぁ-ゖ][ぁ-ゖゝゞー・　 \u3099\u309a]*+"


def _furigana(opener: str, closers: str) -> str:
    """Return the pattern of one or more bracketed readings after a kanji.

    It starts with a literal, which lets the regex engine skip ahead.
    """
    bracketed = f"[（(]{_READING}[）)]"
    return f"{opener}(?<=[{KANJI}]{opener}){_READING}[{closers}](?:{bracketed})*+"


_HTML_RUBY = r"(?i)<(r[tp])(?:\s[^<>]*+)?>[^<>]*+(?:</\1>)?|</?r(?:uby|b)(?:\s[^<>]*+)?>"
_AOZORA_RUBY = r"[｜|]([^｜|《》\n]++)《[^《》\n]++》"

# A mark without which the pattern cannot match, the pattern, and its replacement. The patterns
# are slow to compile, so that is left until they are used.
_READINGS = [
    ("<", _HTML_RUBY, ""),
    ("《", _AOZORA_RUBY, r"\1"),
    ("《", _furigana("《", "》"), ""),
    ("（", _furigana("（", "）)"), ""),
    ("(", _furigana(r"\(", "）)"), ""),
]


def clean_by_shape(text: str, all_brackets: bool = False) -> str:
    """Return a text without what looks like furigana, or also without any round bracket."""
    tidy = text = tidy_lines(text)
    for mark, pattern, replacement in _READINGS:
        if mark in text:
            text = re.sub(pattern, replacement, text)
    if all_brackets:
        text = remove_round_brackets(text)
    return text if len(text) == len(tidy) else tidy_lines(text)
