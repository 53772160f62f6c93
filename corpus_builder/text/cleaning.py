"""Clean a text for the corpus: remove its markup, line wrapping and furigana."""

import html
import re
from collections import Counter
from collections.abc import Callable

from corpus_builder.errors import UserError
from corpus_builder.settings import Brackets
from corpus_builder.summary import Summary
from corpus_builder.text.characters import DIGITS, HIRAGANA, remove_round_brackets
from corpus_builder.text.furigana import remove_furigana

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
_ESCAPED_BREAK = r"(?:\\r)?\\n"
_STOPS = tuple("。．！？!?")
_FINISHED = (*_STOPS, *(stop + closer for stop in _STOPS for closer in "」』）)"))
_ITEM = re.compile(f"[・●○◆◇■□▼▽▲△★☆※①-⑳]|[(（]?[{DIGITS}]{{1,2}}[.．)）](?![{DIGITS}])")
_NEW_PARAGRAPH = re.compile(rf"\s|$|{_ITEM.pattern}")
_CONTINUATION = re.compile(f"(?=[{HIRAGANA}、，。．」）ー]).*[。．]")
_NARROWEST = 15
_SLACK = 2
"""How far a wrapped line may miss the width, which keeps punctuation off the next line's start."""

_BLOCKS = {
    *("address", "article", "aside", "blockquote", "br", "dd", "div", "dl", "dt", "footer"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "table", "td", "th", "tr", "ul"),
}
_HIDDEN = {"figure", "head", "iframe", "nav", "noscript", "rp", "script", "style", "svg"}
_INLINE = {"a", "b", "em", "font", "i", "img", "rb", "rt", "ruby", "span", "strong", "sub", "sup"}
# This only tells markup from text such as 3<5 and <NHK>. lxml does the parsing.
_SIGN_OF_MARKUP = re.compile(
    rf"(?i)</[a-z][a-z0-9]*+>|<!--|<(?:{'|'.join(sorted(_BLOCKS | _HIDDEN | _INLINE))})"
    r"(?:\s*+/?>|\s++[a-z-]++=)(?<!<[abipABIP]>)|<p>"
)
_ENTITY = re.compile(r"&#?[A-Za-z0-9]{1,32};")
_BREAK = re.compile(r"[\r\n]\s*+")


def clean_text(text: str, brackets: Brackets = "furigana", summary: Summary | None = None) -> str:
    """Return a text without markup, furigana, control characters, indents or wrapping.

    Other round brackets hold ages and glosses, and stay unless `brackets` is "all". With "none",
    the readings stay too. Those that are removed are counted in `summary`.
    """
    if not isinstance(text, str):
        raise UserError(f"text is a {type(text).__name__}", remedy="Give one string.")
    text = _strip_markup(_unescape_breaks(text), brackets == "none", summary)
    return remove_brackets(_join_wrapped_lines(text), brackets, summary)


def remove_brackets(
    text: str, brackets: Brackets, summary: Summary | None = None, from_discs: bool = False
) -> str:
    """Tidy the lines of plain text, and remove the brackets that the setting names.

    This is all the cleaning that the discs need: they have no markup, and one paragraph to a line.
    """
    tidy = text = tidy_lines(text)
    if brackets != "none" and ("（" in text or "(" in text or "《" in text):
        text, readings = remove_furigana(text, from_discs)
        if summary:
            summary.count_readings(readings)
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


def _join_wrapped_lines(text: str) -> str:
    """Join lines that wrap at a fixed width or after a comma, but not headings or list items."""
    lines = [line.rstrip() for line in text.splitlines()]
    if all(line.endswith(_FINISHED) for line in lines[:-1] if line):
        return text
    wrapped = max(
        _wrapped_lines(lines, len), _wrapped_lines(lines, _full_width_characters), key=len
    )
    pieces: list[str] = []
    for number, line in enumerate(lines):
        if not line:
            continue
        after_comma = pieces and pieces[-1].endswith(("、", "，"))
        if (after_comma and not _ITEM.match(line.lstrip())) or number - 1 in wrapped:
            pieces += [_word_gap(pieces[-1], line), line.lstrip()]
        else:
            pieces += ["\n", line]
    return "".join(pieces)


def _word_gap(before: str, after: str) -> str:
    """Return what a line break stood for: a space between English words, or else nothing."""
    return " " if re.fullmatch("[a-z,.][A-Za-z]", before[-1:] + after[:1]) else ""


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


# Markup


def _strip_markup(text: str, keep_readings: bool, summary: Summary | None) -> str:
    """Return the text that a browser shows, with each paragraph on one line.

    With `keep_readings`, a reading follows its word in round brackets.
    """
    if "<" in text and _SIGN_OF_MARKUP.search(text):
        from lxml import etree

        reader = _TextReader(keep_readings, summary)
        parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
        source = "<body>" + text.replace("\0", "")
        return str(etree.fromstring(source.encode(errors="replace"), parser))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


class _TextReader:
    """Collects the visible text from lxml's parsing events.

    A line break in the source ends a paragraph, as in plain text, unless it only lays out the
    markup: inside a block element, and inside or around ruby that is spread over lines.
    """

    def __init__(self, keep_readings: bool, summary: Summary | None) -> None:
        self._keep_readings = keep_readings
        self._summary = summary
        self._open: Counter[str] = Counter()
        self._pieces: list[str] = []
        self._ruby_is_spread = False

    def start(self, tag: str, _attributes: object) -> None:
        self._open[_role(tag)] += 1
        if tag == "rt" and self._summary and not (self._keep_readings or self._open["hidden"]):
            self._summary.count_readings(1)
        self._mark(tag, "（")

    def end(self, tag: str) -> None:
        self._mark(tag, "）")
        self._open[_role(tag)] -= 1

    def data(self, text: str) -> None:
        if self._open["hidden"] or (self._open["rt"] and not self._keep_readings):
            return
        if self._open["ruby"]:
            self._ruby_is_spread |= "\n" in text
            text = text.strip()
        elif self._open["block"] and not self._open["pre"]:
            text = _BREAK.sub("\r", text)
        self._pieces.append(text)

    def close(self) -> str:
        """Join the pieces, in which CR marks a break that is layout and NUL a block's edge."""
        text = "".join(self._pieces)
        if self._ruby_is_spread:
            text = _BREAK.sub("\r", text)
        parts = [part for part in (part.strip(" \t") for part in text.split("\r")) if part]
        gaps = (
            "\n" if before.endswith("。") else _word_gap(before, after)
            for before, after in zip(parts, [*parts[1:], ""], strict=False)
        )
        return "".join(map(str.__add__, parts, gaps)).replace("\0", "\n")

    def _mark(self, tag: str, bracket: str) -> None:
        """Record the start or end of a block, or put a bracket around a reading."""
        if tag in _BLOCKS:
            self._pieces.append("\0")
        elif tag == "rt":
            self.data(bracket)


def _role(tag: str) -> str:
    """Return the name under which an open element is counted."""
    return "hidden" if tag in _HIDDEN else "block" if tag in _BLOCKS and tag != "pre" else tag
