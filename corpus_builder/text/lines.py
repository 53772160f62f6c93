"""Lines to paragraphs."""

import re
from collections import Counter
from collections.abc import Callable

from corpus_builder.text.scripts import DIGITS, HIRAGANA

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
_ESCAPED_BREAK = r"(?:\\r)?\\n"
_STOPS = tuple("。．！？!?")
_FINISHED = (*_STOPS, *(stop + closer for stop in _STOPS for closer in "」』）)"))
_ITEM = re.compile(f"[・●○◆◇■□▼▽▲△★☆※①-⑳]|[(（]?[{DIGITS}]{{1,2}}[.．)）](?![{DIGITS}])")
_NEW_PARAGRAPH = re.compile(rf"\s|$|{_ITEM.pattern}")
_CONTINUATION = re.compile(f"(?=[{HIRAGANA}、，。．」）ー]).*[。．]")
_NARROWEST = 15
_SLACK = 2
"""Characters by which a wrapped line may miss the width, to keep punctuation off a line's start."""


def tidy_lines(text: str) -> str:
    """Remove control characters, indents and blank lines."""
    lines = map(str.strip, text.splitlines())
    visible = [line if line.isprintable() else _CONTROLS.sub("", line).strip() for line in lines]
    return "\n".join(filter(None, visible))


def unescape_breaks(text: str) -> str:
    """Make line breaks of backslash and n, if the text uses them between sentences."""
    if "\\n" in text and re.search(rf"(?:[。．！？」]|\\n)\s?{_ESCAPED_BREAK}", text):
        return re.sub(_ESCAPED_BREAK, "\n", text)
    return text


def join_wrapped_lines(text: str) -> str:
    """Undo wrapping at a fixed width and after commas. Headings and list items stay apart."""
    lines = [line.rstrip() for line in text.splitlines()]
    if all(line.endswith(_FINISHED) for line in lines[:-1] if line):
        return text
    wrapped = max(_wrapped(lines, len), _wrapped(lines, _full_width_characters), key=len)
    pieces: list[str] = []
    for number, line in enumerate(lines):
        if not line:
            continue
        after_comma = (
            pieces and pieces[-1].endswith(("、", "，")) and not _ITEM.match(line.lstrip())
        )
        if after_comma or number - 1 in wrapped:
            pieces += [word_gap(pieces[-1], line), line.lstrip()]
        else:
            pieces += ["\n", line]
    return "".join(pieces)


def word_gap(before: str, after: str) -> str:
    """What a line break stood for: a space between English words, and otherwise nothing."""
    return " " if re.fullmatch("[a-z,.][A-Za-z]", before[-1:] + after[:1]) else ""


def _wrapped(lines: list[str], measure: Callable[[str], int]) -> set[int]:
    """The numbers of the lines that run on because they have reached a common width."""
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
    return len(line) - len(line.encode("ascii", "ignore")) // 2
