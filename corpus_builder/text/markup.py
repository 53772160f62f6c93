"""HTML inside a body to plain text."""

import html
import re
from collections import Counter

from corpus_builder.text.lines import word_gap

_BLOCKS = {
    *("address", "article", "aside", "blockquote", "br", "dd", "div", "dl", "dt", "footer"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "table", "td", "th", "tr", "ul"),
}
_HIDDEN = {"figure", "head", "iframe", "nav", "noscript", "rp", "script", "style", "svg"}
_INLINE = {"a", "b", "em", "font", "i", "img", "rb", "rt", "ruby", "span", "strong", "sub", "sup"}
# Only tells markup from text such as 3<5 and <NHK>. Parsing is lxml's.
_SIGN_OF_MARKUP = re.compile(
    rf"(?i)</[a-z][a-z0-9]*+>|<!--|<(?:{'|'.join(sorted(_BLOCKS | _HIDDEN | _INLINE))})"
    r"(?:\s*+/?>|\s++[a-z-]++=)(?<!<[abipABIP]>)|<p>"
)
_ENTITY = re.compile(r"&#?[A-Za-z0-9]{1,32};")
_BREAK = re.compile(r"[\r\n]\s*+")


def strip_markup(text: str, keep_readings: bool = False) -> tuple[str, int]:
    """The text that a browser shows, a paragraph to a line, and how many ruby readings went.

    With `keep_readings`, each follows its word in round brackets.
    """
    if "<" in text and _SIGN_OF_MARKUP.search(text):
        from lxml import etree

        reader = _TextReader(keep_readings)
        parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
        source = "<body>" + text.replace("\0", "")
        return etree.fromstring(source.encode(errors="replace"), parser), reader.readings_removed
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text, 0


class _TextReader:
    """Receives lxml's parsing events.

    A line break in the source ends a paragraph, as in plain text, unless it only lays out the
    markup: inside a block element, and inside or around ruby that is spread over lines.
    """

    def __init__(self, keep_readings: bool) -> None:
        self.readings_removed = 0
        self._keep_readings = keep_readings
        self._open: Counter[str] = Counter()
        self._pieces: list[str] = []
        self._ruby_is_spread = False

    def start(self, tag: str, _attributes: object) -> None:
        self._open[_role(tag)] += 1
        if tag == "rt" and not self._open["hidden"]:
            self.readings_removed += not self._keep_readings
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
        """Until here, a carriage return stands for a break that is layout, and NUL for a block."""
        text = "".join(self._pieces)
        if self._ruby_is_spread:
            text = _BREAK.sub("\r", text)
        parts = [part for part in (part.strip(" \t") for part in text.split("\r")) if part]
        gaps = (
            "\n" if before.endswith("。") else word_gap(before, after)
            for before, after in zip(parts, [*parts[1:], ""], strict=False)
        )
        return "".join(map(str.__add__, parts, gaps)).replace("\0", "\n")

    def _mark(self, tag: str, bracket: str) -> None:
        if tag in _BLOCKS:
            self._pieces.append("\0")
        elif tag == "rt":
            self.data(bracket)


def _role(tag: str) -> str:
    return "hidden" if tag in _HIDDEN else "block" if tag in _BLOCKS and tag != "pre" else tag
