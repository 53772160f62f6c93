"""The text that offsets count in, made from a disc record."""

import re
from collections.abc import Iterator

from corpus_builder.articles.discs import DiscRecord, remove_furniture
from corpus_builder.articles.reading import disc_text
from corpus_builder.text.cleaning import clean_text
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
    """Each text that a corpus may have been cut from: our two cleanings, JADOS's, and none."""
    yield disc_text(record, "furigana")
    yield disc_text(record, "all")
    yield clean_by_shape(remove_furniture("\n".join(record.paragraphs)))
    yield clean_by_shape(remove_furniture("\n".join(record.paragraphs)), all_brackets=True)
    yield from jados_readings(record)
    yield remove_furniture("\n".join(record.paragraphs))
    yield "\n".join(record.paragraphs)


def known_titles(record: DiscRecord) -> list[str | None]:
    """Each title that a corpus may have given the record, the usual one first."""
    bare = remove_furniture(record.title)
    return [
        clean_text(bare, "furigana"),
        clean_text(bare, "all"),
        clean_by_shape(bare),
        record.title,
        None,
    ]
