"""The text that offsets count in, made from a disc record."""

import re
from collections.abc import Iterator
from typing import get_args

from corpus_builder.articles.discs import DiscRecord, remove_furniture
from corpus_builder.settings import Brackets
from corpus_builder.text.cleaning import clean
from corpus_builder.text.shape_cleaning import clean_by_shape

_INNERMOST_BRACKETS = re.compile("（[^（][^（）]*+）")
# What JADOS deletes next, in this order. Its offsets hold only if every quirk is kept.
_DELETIONS = [
    re.compile(pattern)
    for pattern in (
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
]


def jados_text(text: str) -> str:
    """JADOS's own preprocessing of an article's joined paragraphs."""
    removed = 1
    while removed:
        text, removed = _INNERMOST_BRACKETS.subn("", text)
    for pattern in _DELETIONS:
        text = pattern.sub("", text)
    return text


def jados_readings(record: DiscRecord) -> Iterator[str]:
    """JADOS does not say whether paragraphs keep their indent when joined: each way in turn."""
    yield jados_text("".join(record.paragraphs))
    yield jados_text("".join(paragraph.strip() for paragraph in record.paragraphs))
    yield jados_text("".join(record.paragraphs)).lstrip()


def known_bodies(record: DiscRecord) -> Iterator[str]:
    """Each text that a corpus may have been cut from: our cleanings, JADOS's, and none."""
    body = "\n".join(record.paragraphs)
    yield from _cleanings(remove_furniture(body))
    yield from jados_readings(record)
    yield body


def known_titles(record: DiscRecord) -> list[str | None]:
    """Each title that a corpus may have given the record, the usual one first."""
    return [*_cleanings(remove_furniture(record.title)), record.title, None]


def _cleanings(text: str) -> Iterator[str]:
    for brackets in get_args(Brackets):
        yield clean(text, brackets, from_discs=True).text
    yield clean_by_shape(text)
    yield clean_by_shape(text, all_brackets=True)
    yield text
