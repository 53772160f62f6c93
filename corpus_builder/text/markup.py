"""Turn HTML into the paragraphs that a browser shows.

Lexbor builds the tree that the HTML standard prescribes, so a missing end tag loses no text. A
reading stays in its paragraph, between the two characters that Unicode has for annotations.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from string import digits
from typing import cast

from selectolax.lexbor import LexborHTMLParser, LexborNode

READING = re.compile("\ufffa([^\ufffa\ufffb]*+)\ufffb")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ITEMS = ("li", "dt", "dd", "th", "td", "caption")
BLOCKS = {
    *("address", "article", "aside", "blockquote", "center", "details", "div", "dl", "fieldset"),
    *("footer", "form", "header", "hr", "main", "meta", "ol", "p", "pre", "section", "summary"),
    *("table", "tr", "ul", *HEADINGS, *ITEMS),
}
_NEVER_TEXT = (
    "title, script, style, noscript, template, svg, iframe, video, audio, select, textarea, rp,"
    " nav, dialog, figcaption, span[class*=caption], figure:not(:has(> table))"
)
_HIDDEN = (
    ":is([hidden], [aria-hidden=true], [style*='display:none' i], [style*='display: none' i],"
    " [style*='-999'], .hide, .hidden, .skip, .sr-only, [class*=visually i], [class*=offscreen],"
    " [class*=screen-reader], [class*=no-display], [popover], [role$=dialog], [role=tooltip])"
    ":not(rt, [class*=':block'], :has(main, h1))"
)
"""What a page hides, or keeps for screen readers. Scripts reveal a box that holds the article."""
_LINKS = "a[href]:not(:is(h2, h3, h4) > [href^='#']), :not(h2, h3, h4) > :is(button, label)"
"""Links and controls, apart from a heading's own anchor or its switch to unfold a section."""
_DATES = "time[datetime], [itemprop=datePublished]"
_LAYOUT = re.compile(r"(?<![ \t。])[ \t]*+\n[ \t\n]*+")
_LAYOUT_IN_ENGLISH = re.compile(r"(?<=[a-z,.])[ \t]*+\n\s*+(?=[A-Za-z])")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_DEEPEST = 512
"""Browsers, too, flatten the elements that are nested more deeply."""


@dataclass(eq=False, slots=True)
class Box:
    """A block element."""

    tag: str
    kind: str = ""
    """Its tag with its classes or unnumbered id, which the boxes of one series share."""
    names: str = ""
    """Its tag, classes, id and role, in lower case: sideBar becomes side-bar."""


@dataclass(eq=False)
class Paragraph:
    """The text between two edges of blocks."""

    boxes: tuple[Box, ...]
    """The blocks around it, from the body inwards."""
    pieces: list[str] = field(default_factory=list)
    """Its text with the readings. A line feed is layout, and a carriage return is a <br>."""
    linked: list[str] = field(default_factory=list)
    """The pieces that are links or controls."""
    date: str = ""
    """The date that its markup states."""

    @cached_property
    def text(self) -> str:
        """Return the text on one line, without readings."""
        return one_line(self.pieces)

    @property
    def tag(self) -> str:
        """Return the tag of the innermost block."""
        return self.boxes[-1].tag


def one_line(pieces: list[str]) -> str:
    """Join pieces of text, without their readings and line breaks."""
    return " ".join(READING.sub("", "".join(pieces)).split())


def parse_html(source: str) -> LexborHTMLParser:
    """Return the tree that a browser builds from a page or a fragment."""
    return LexborHTMLParser(source.encode(errors="replace"), scripting=True)


def visible_paragraphs(tree: LexborHTMLParser) -> list[Paragraph]:
    """Return the paragraphs that a sighted reader gets. The tree is changed on the way."""
    if (body := tree.body) is None:
        return []
    for node in tree.css(f"body :is({_NEVER_TEXT}, {_HIDDEN})"):
        node.decompose(recursive=False)
    for node in reversed(body.css("rt, rtc")):
        reading = node.text(strip=True).strip("\ufffa\ufffb")
        node.replace_with(f"\ufffa{reading}\ufffb" if reading else "")
    for node in reversed(body.css("ruby")):
        node.replace_with(node.text(strip=True))
    return [paragraph for paragraph in _walk(body) if paragraph.text or paragraph.date]


def _walk(body: LexborNode) -> list[Paragraph]:
    """Collect the text nodes into paragraphs, some of which are empty."""
    paragraphs = [Paragraph((Box("body"),))]
    links = {link.mem_id for link in body.css(_LINKS)}
    dates = {node.mem_id for node in body.css(_DATES)}
    around = {body.mem_id: paragraphs[0].boxes}
    for node in islice(body.traverse(include_text=True), 1, None):
        tag, key, parent = node.tag, node.mem_id, cast(LexborNode, node.parent).mem_id
        boxes = around[parent]
        # A time that stands beside a headline is no part of it.
        if tag in BLOCKS or (tag == "time" and "title" in boxes[-1].names):
            boxes = (*boxes[:_DEEPEST], _box(node))
        if boxes is not paragraphs[-1].boxes:
            paragraphs.append(Paragraph(boxes))
        around[key], paragraph = boxes, paragraphs[-1]
        text = "\r" if tag == "br" else node.text_content or ""
        paragraph.pieces.append(text)
        if parent in links:
            links.add(key)
            paragraph.linked.append(text)
        if key in dates and not paragraph.date:
            paragraph.date = node.attrs.sget("datetime") or node.attrs.sget("content")
    return paragraphs


def _box(node: LexborNode) -> Box:
    """Return the box of a block element."""
    classes, id_, role = map(node.attrs.sget, ("class", "id", "role"))
    names = _CAMEL_HUMP.sub("-", f"{node.tag} {classes} {id_} {role}").lower().strip()
    return Box(str(node.tag), f"{node.tag} {classes or id_.rstrip(digits)}", names)


def plain_text(paragraphs: Iterable[Paragraph], keeps_breaks: bool = False) -> str:
    """Return paragraphs as text, with a blank line between them.

    With `keeps_breaks`, a line break outside all blocks counts, as in a table's cell. A heading or
    an item ends in a control character, which keeps it from running on and goes in cleaning.
    """
    texts = []
    for paragraph in paragraphs:
        text, tag = "".join(paragraph.pieces).strip(), paragraph.tag
        if tag != "pre" and not (keeps_breaks and tag == "body"):
            text = _LAYOUT.sub("", _LAYOUT_IN_ENGLISH.sub(" ", text))
        texts.append(f"{text}\x03" if tag in HEADINGS or tag in ITEMS else text)
    return "\n\n".join(texts).replace("\r", "\n")
