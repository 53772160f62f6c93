"""Headings, list items and URLs, which are numbered like sentences but are none."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Kind = Literal["sentence", "heading", "list item", "URL"]

_LONGEST_HEADING = 60
_CLOSERS = r"[\s」』)】〉》〕\]”’〟\"']*"
# The next three patterns are for normalised text, in which digits and marks are half-width.
_URL = re.compile(r"\W*(?:URL\W+)?(?:https?://|www\.)[!-~]+\W*", re.IGNORECASE)
_ITEM = re.compile(
    r"([・•▽▼△▲▶►●○◯◎])(?!\1)"  # A doubled mark, as in ○○さん, is a blank to fill in.
    r"|[-*]\s|\(?\d{1,2}\)|\d{1,2}\.(?!\d)|\d{1,3}位[、:\s「]"
)
_POLITE_ENDING = re.compile("(?:です|ます|ました|でした|ません|ましょう|ください)$")
_CIRCLED_NUMBER = re.compile("[①-⑳]")
_STOP = re.compile(f"[。．｡？！?!.][）］＂]?{_CLOSERS}$")


def sentence_kind(text: str) -> Kind:
    """Tell whether one of a document's sentences is really a heading, a list item or a bare URL.

    A list item starts with a bullet or a number. A heading is short, and ends with neither a stop
    nor a polite verb, which is how a sentence ends whose writer left the stop out.
    """
    if text.endswith("。") and "ぁ" <= text[0] <= "鿿" and text[0].isalpha():
        return "sentence"  # Most are, and this is ten times quicker than the rest.
    normal = unicodedata.normalize("NFKC", text).strip()
    if _URL.fullmatch(normal):
        return "URL"
    if _ITEM.match(normal) or _CIRCLED_NUMBER.match(text):
        return "list item"
    if len(text) > _LONGEST_HEADING or _STOP.search(text) or _POLITE_ENDING.search(normal):
        return "sentence"
    return "heading"


def join_sentences(sentences: Iterable[str]) -> str:
    """Join sentences into running text, with a line break after each one that lacks a stop.

    Without the break, a heading, a list item or a URL would read as the next sentence's start.
    """
    pieces = (text if _STOP.search(text) else f"{text}\n" for text in sentences)
    return "".join(pieces).removesuffix("\n")
