"""The text that the corpus keeps."""

import re

from corpus_builder.settings import Brackets
from corpus_builder.text.brackets import remove_round_brackets

KANJI = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef々〆〇ヶ〓"
)
_READING = "[ぁ-ゖ][ぁ-ゖゝゞー・　 \u3099\u309a]*+"


def _furigana(opener: str, closers: str) -> str:
    # Starting with a literal lets the regex engine skip ahead to it.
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
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


def clean_text(text: str, brackets: Brackets = "furigana") -> str:
    """Remove furigana, control characters, indents and blank lines.

    Other round brackets hold ages and glosses, and stay unless `brackets` is "all".
    """
    tidy = text = _tidy(text)
    for mark, pattern, replacement in _READINGS:
        if mark in text and brackets != "none":
            text = re.sub(pattern, replacement, text)
    if brackets == "all":
        text = remove_round_brackets(text)
    return text if len(text) == len(tidy) else _tidy(text)


def _tidy(text: str) -> str:
    lines = map(str.strip, text.splitlines())
    visible = [line if line.isprintable() else _CONTROLS.sub("", line).strip() for line in lines]
    return "\n".join(filter(None, visible))
