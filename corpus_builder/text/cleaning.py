"""Clean a text for the corpus: remove its markup, line wrapping and furigana."""

import html
import re
from collections import Counter
from collections.abc import Callable

from corpus_builder.errors import UserError
from corpus_builder.settings import Brackets
from corpus_builder.summary import Summary
from corpus_builder.text import markup
from corpus_builder.text.characters import DIGITS, HIRAGANA, compose_kana, remove_round_brackets
from corpus_builder.text.furigana import remove_furigana

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
_OPENER = re.compile(r"[（(《［\[]")
_ESCAPED_BREAK = r"(?:\\r)?\\n"
_STOPS = tuple("。．！？!?")
_FINISHED = (*_STOPS, *(stop + closer for stop in _STOPS for closer in "」』）)"))
_ITEM = re.compile(f"[・●○◆◇■□▼▽▲△★☆※①-⑳]|[(（]?[{DIGITS}]{{1,2}}[.．)）](?![{DIGITS}])")
_NEW_PARAGRAPH = re.compile(rf"\s|$|{_ITEM.pattern}")
_CONTINUATION = re.compile(f"(?=[{HIRAGANA}、，。．」）ー]).*[。．]")
_BREAK_AFTER_COMMA = re.compile(rf"(?<=[、，])\n\s*+(?!{_ITEM.pattern})")
_NARROWEST = 15
_SLACK = 2
"""How far a wrapped line may miss the width, which keeps punctuation off the next line's start."""

# A sentence runs on after a particle, and after other open ends if no blank line follows. The
# lookbehinds spare the usual ends of headings, and of sentences that lack their 。.
_PARTICLE = "[がをにはでとものて](?<!ついて)(?<!とは)(?<!はじめに)"
_PARTICLE_AT_END = re.compile(f"{_PARTICLE}\n")
_OPEN_END = "(?:[へやばらるくたなういど](?<![人方ん]へ)(?<!ださい|しょう|お願い)(?<!した))"
_LINE = rf"\s*+(?!{_ITEM.pattern})[^\n。？！\x03]{{1,80}}+"
_PHRASES = re.compile(
    rf"(?:{_PARTICLE}\n|{_OPEN_END}\n(?!\n))(?:{_LINE}(?<!す)\n){{0,20}}{_LINE}[。？！]"
)

_VERTICAL = str.maketrans("︐︑︒︓︕︖︙︵︶︻︼︽︾﹁﹂﹃﹄", "，、。：！？…（）【】《》「」『』")
_VERTICAL_MARK = re.compile("[︐-︙︵-﹄]")

# This only tells markup from text such as 3<5 and <NHK>.
_SIGN_OF_MARKUP = re.compile(
    rf"(?i)</[a-z][a-z0-9]*+>|<!--|<(?:{'|'.join(sorted(markup.BLOCKS))}|[abi]|br|em|font|img"
    r"|r[bt]|ruby|script|span|strong|su[bp])(?:\s*+/?>|\s++[a-z-]++=)(?<!<[abi]>)"
)
_SPREAD_RUBY = re.compile(r"(?i)<ruby>[ \t\r]*+\n|\n[ \t]*+<(?:rt|rp|/ruby)>")
_ENTITY = re.compile(r"&#?[A-Za-z0-9]{1,32};")


def clean_text(text: str, brackets: Brackets = "furigana", summary: Summary | None = None) -> str:
    """Return a text without markup, furigana, control characters, indents or wrapping.

    Other round brackets hold ages and glosses, and stay unless `brackets` is "all". With "none",
    the readings stay too. Those that are removed are counted in `summary`.
    """
    if not isinstance(text, str):
        raise UserError(f"text is a {type(text).__name__}", remedy="Give one string.")
    text = _strip_markup(_unescape_breaks(text), brackets == "none", summary)
    text = _VERTICAL_MARK.sub(lambda mark: mark[0].translate(_VERTICAL), compose_kana(text))
    return remove_brackets(_join_lines(text), brackets, summary)


def remove_brackets(
    text: str, brackets: Brackets, summary: Summary | None = None, from_discs: bool = False
) -> str:
    """Tidy the lines of plain text, and remove the brackets that the setting names.

    This is all the cleaning that the discs need: they have no markup, and one paragraph to a line.
    """
    tidy = text = tidy_lines(text)
    if brackets != "none" and _OPENER.search(text):
        text, readings = remove_furigana(text, from_discs)
        if summary:
            summary.count("readings_removed", readings)
    if brackets == "all":
        text = remove_round_brackets(text)
    return text if len(text) == len(tidy) else tidy_lines(text)


# Lines


def tidy_lines(text: str) -> str:
    """Return a text without control characters, indents and blank lines."""
    lines = map(str.strip, text.splitlines())
    visible = [line if line.isprintable() else _CONTROLS.sub("", line).strip() for line in lines]
    return "\n".join(filter(None, visible))


def _unescape_breaks(text: str) -> str:
    """Turn backslash and n into a line break, if the text has them between sentences."""
    if "\\n" in text and re.search(rf"(?:[。．！？」]|\\n)\s?{_ESCAPED_BREAK}", text):
        return re.sub(_ESCAPED_BREAK, "\n", text)
    return text


def _join_lines(text: str) -> str:
    """Join lines that wrap at a fixed width, a comma or a phrase, but no heading or item."""
    lines = [line.rstrip() for line in text.splitlines()]
    if all(line.endswith(_FINISHED) for line in lines[:-1] if line):
        return text
    wrapped = max(
        _wrapped_lines(lines, len), _wrapped_lines(lines, _full_width_characters), key=len
    )
    ended = (line + ("\r" if number in wrapped else "\n") for number, line in enumerate(lines))
    text = re.sub("(?<=[a-z,.])\r(?=[A-Za-z])", " ", "".join(ended)).replace("\r", "")
    return _join_phrases(_BREAK_AFTER_COMMA.sub("", text))


def _wrapped_lines(lines: list[str], measure: Callable[[str], int]) -> set[int]:
    """Return the numbers of the lines that continue because they reached a common width."""
    lengths = [0 if line.isascii() else measure(line) for line in lines]
    followed = [n for n, line in enumerate(lines[1:]) if not _NEW_PARAGRAPH.match(line)]
    unfinished = [n for n in followed if not lines[n].endswith(_FINISHED)]
    counts = Counter(lengths[n] for n in unfinished if lengths[n] >= _NARROWEST)
    if not counts or not any(stop in line for line in lines for stop in "。．"):
        return set()
    width = max(counts, key=lambda length: (counts[length], length))
    full = {n for n in followed if abs(lengths[n] - width) <= _SLACK}
    broken = full.intersection(unfinished)
    too_long = sum(length > width + _SLACK for length in lengths)
    # One such line may be a long heading, unless the next could hardly start a sentence.
    alone = len(broken) == 1 and not _CONTINUATION.match(lines[min(broken) + 1])
    if alone or too_long > len(broken) // 4:
        return set()
    return broken | {n for n in full if lines[n].endswith(_STOPS) or lines[n + 1][0] == "と"}


def _full_width_characters(line: str) -> int:
    """Return a line's width, counting two ASCII characters as one."""
    return len(line) - len(line.encode("ascii", "ignore")) // 2


def _join_phrases(text: str) -> str:
    """Join the lines of each sentence, if the text breaks its lines after phrases.

    A few lines that end in a particle are no sign of that, since headings do so too.
    """
    if 2 * len(_PARTICLE_AT_END.findall(text)) < max(text.count("。"), 1):
        return text
    return _PHRASES.sub(lambda lines: "".join(map(str.strip, lines[0].split("\n"))), text)


# Markup


def _strip_markup(text: str, keep_readings: bool, summary: Summary | None) -> str:
    """Return the text that a browser shows, with each paragraph on one line.

    With `keep_readings`, a reading follows its word in round brackets.
    """
    if "<" in text and _SIGN_OF_MARKUP.search(text):
        paragraphs = markup.visible_paragraphs(markup.parse_html(f"<body>{text}"))
        text = markup.plain_text(paragraphs, keeps_breaks=not _SPREAD_RUBY.search(text))
    else:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text, readings = markup.READING.subn(r"（\1）" if keep_readings else "", text)
    if summary and not keep_readings:
        summary.count("readings_removed", readings)
    return text
