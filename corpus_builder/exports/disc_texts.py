"""The texts that published offsets may count in, made from a record on the discs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from corpus_builder.articles.discs import DiscRecord, remove_boilerplate
from corpus_builder.settings import Brackets
from corpus_builder.text.cleaning import remove_brackets
from corpus_builder.text.shape_cleaning import clean_by_shape

_STOPS = "。？！?!"
_CLOSERS = "」』）】〉》〕”"
_SPACES = " \u3000"
_INNERMOST_BRACKETS = re.compile("（[^（][^（）]*+）")
# What JADOS deletes next, in this order. Its offsets hold only if every quirk is kept.
_DELETIONS = (
    "(?<=。)\u3000",
    "＝.[^＝]*+＝",
    "＝写真[^。]+?(?:撮影|提供)",
    "＝写真(?:＜.+?＞|.*?(?:ＡＰ|ロイター|共同|ＵＰＩ))??(?=。)",
    "＝地図",
    "＝(?:グラフ|評価|イラスト)(?:参照)?。",
    "【.[^】]*+】",
    "…",
    "――",
    "◇",
)


def jados_text(text: str) -> str:
    """Apply JADOS's own preprocessing to an article's joined paragraphs."""
    removed = 1
    while removed:
        text, removed = _INNERMOST_BRACKETS.subn("", text)
    for pattern in _DELETIONS:
        text = re.sub(pattern, "", text)
    return text


def jados_sentences(record: DiscRecord, offsets: Sequence[int]) -> list[str] | None:
    """Cut a record at JADOS's own offsets, or return None if they do not follow sentence ends."""
    cuts = [cut_at(text, offsets) for text in _jados_bodies(record)]
    # A text that is one character off can still end on 。」, so a bare stop is better evidence.
    for trailing in "", _CLOSERS + _SPACES:
        for pieces in cuts:
            ended = all(piece.rstrip(trailing).endswith(tuple(_STOPS)) for piece in pieces[:-1])
            if ended and pieces and all(piece.strip(_STOPS + _SPACES) for piece in pieces):
                return [piece.strip() for piece in pieces]
    return None


def cut_at(text: str, offsets: Sequence[int]) -> list[str]:
    """Return the pieces of a text that start at these offsets."""
    return [text[start:end] for start, end in pairwise([*offsets, len(text)])]


def known_bodies(record: DiscRecord) -> Iterator[str]:
    """Yield each text that a corpus may have been cut from: cleaned by us, by JADOS, or raw."""
    body = "\n".join(record.paragraphs)
    yield from _cleanings(remove_boilerplate(body))
    yield from _jados_bodies(record)
    yield body


def known_titles(record: DiscRecord) -> list[str | None]:
    """List each title that a corpus may have given the record, the usual one first."""
    return [*_cleanings(remove_boilerplate(record.title)), record.title, None]


def _jados_bodies(record: DiscRecord) -> Iterator[str]:
    """Yield JADOS's text with and without the paragraphs' indents, since it does not say which."""
    yield jados_text("".join(record.paragraphs))
    yield jados_text("".join(paragraph.strip() for paragraph in record.paragraphs))
    yield jados_text("".join(record.paragraphs)).lstrip()


def _cleanings(text: str) -> Iterator[str]:
    """Yield a text as each of our cleanings leaves it, and lastly as it is."""
    for brackets in get_args(Brackets):
        yield remove_brackets(text, brackets, from_discs=True)
    yield clean_by_shape(text)
    yield clean_by_shape(text, all_brackets=True)
    yield text
