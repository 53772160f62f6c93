"""Dumps in the tagged format of the Mainichi and Maishō discs."""

import datetime
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from io import IncrementalNewlineDecoder
from pathlib import Path
from typing import NamedTuple

from corpus_builder.files.decoding import MARK_BAD_BYTES, Note, check_text, open_bytes
from corpus_builder.files.formats import MOST_AT_ONCE, check_size

RECORD_START = "＼ＩＤ＼"
OLD_TAGS = re.compile("^＼(ＴＩＮ|ＨＯＮ)＼", re.MULTILINE)

# A value continues over lines that an editor has wrapped.
_FIELD = re.compile("\n＼(Ｃ０|ＡＦ|Ｔ１|Ｔ２|ＺＺ)＼(.*+(?:\n[^＼\n].*+)*+)")
_NOT_DIGITS = re.compile("^[A-Za-z]|[-/.]")
_BYLINE = re.compile("【[^【】\n]*+】")
_WITHHELD_NOTICE = re.compile("【(?=[^【】\n]*+】)[^【】\n]*?著作権交渉中")
_PICTURE = "(?:写真|地図|グラフ|イラスト|似顔絵|図|表)"
_NOTE = "(?:＜[^＜＞\n]{1,9}＞|[左右上下中央手前奥①-⑳０-９])"
_CREDIT = "[^＝。\n]{0,40}?(?:撮影|提供|ＡＰ|ロイター|共同|ＵＰＩ)"
# A pointer to a picture, such as ＝写真＝, may give a position or a credit. It ends with a
# second ＝, which is removed with it, or at the end of the clause. Any other ＝ is text.
_POINTER = re.compile(
    f"＝{_PICTURE}(?:[・、]?{_PICTURE})?{_NOTE}{{0,4}}(?:参照)?"
    f"(?:(?:[・、，（(は][^＝。\n]{{0,60}}+)?＝|(?<=写真){_CREDIT}＝"
    f"|[・、，]{_CREDIT}(?![^。、\n])|(?:（[^（）\n]{{0,40}}+）)?(?![^。、\n]))"
)

# The same JIS characters, as Python decodes them from EUC-JP and from the discs' own cp932.
_CP932_GLYPHS = list(zip("〜‖−¢£¬—", "～∥－￠￡￢―", strict=True))


class DiscRecord(NamedTuple):
    """One record, with its text exactly as on the disc."""

    line: int
    """The line of its first tag, counted from 1 in the parsed text."""
    id: str
    """The article number in half-width characters, or empty if there is none."""
    date: datetime.date | None
    title: str
    paragraphs: list[str]
    withheld: bool


class DumpChunk(NamedTuple):
    """The bytes of some whole records of a dump, for any process to decode."""

    path: Path
    encoding: str
    data: bytes
    lines_before: int

    def text(self, warn: Note) -> str:
        """Return the decoded records, with newlines as their line ends."""
        text = self.data.decode(self.encoding, MARK_BAD_BYTES)
        text = check_text(text, self.encoding, self.path, self.lines_before, warn)
        text = text.replace("\ufeff", "").replace("\x1a", "")
        text = _mend_tags(IncrementalNewlineDecoder(None, translate=True).decode(text, True))
        return as_cp932(text) if self.encoding == "euc_jp" else text


def dump_chunks(
    path: Path, encoding: str, start: int, end: int | None, size: int
) -> Iterator[DumpChunk]:
    """Cut a dump into chunks of about `size` bytes, and yield those that start within a range."""
    newline = "\n".encode(encoding)
    record_start = newline + RECORD_START.encode(encoding)
    waiting, position, lines = bytearray(), 0, 0
    with open_bytes(path) as file:
        while (end is None or position < end) and (block := file.read(size)):
            waiting += block
            check_size(len(waiting), MOST_AT_ONCE, path)
            if not file.peek(1):
                cut = len(waiting)
            elif (found := waiting.rfind(record_start, -len(block))) >= 0:
                cut = found + len(newline)
            else:
                continue
            data, waiting = bytes(waiting[:cut]), waiting[cut:]
            if position >= start:
                yield DumpChunk(path, encoding, data, lines)
            position, lines = position + cut, lines + data.count(newline)


def parse_records(text: str) -> Iterator[DiscRecord]:
    """Yield the records of a dump, or of a part of one, whose line ends are newlines."""
    before, *records = f"\n{text}".split(f"\n{RECORD_START}")
    line = before.count("\n") + 1
    for record in records:
        fields: dict[str, list[str]] = {}
        for tag, value in _FIELD.findall(record):
            fields.setdefault(tag, []).append(value.replace("\n", ""))
        number = _half_width(fields.get("Ｃ０", [""])[0])
        paragraphs = fields.get("Ｔ２", [])
        yield DiscRecord(
            line=line,
            id=number,
            date=_date(number) or _date(_half_width(fields.get("ＡＦ", [""])[0])),
            title="".join(fields.get("Ｔ１", [])),
            paragraphs=paragraphs,
            withheld="ＺＺ" in fields or bool(_WITHHELD_NOTICE.search("".join(paragraphs))),
        )
        line += record.count("\n") + 1


def _mend_tags(text: str) -> str:
    """Restore a damaged tag that opens a record or a paragraph, so that neither is lost."""
    if "\ufffd" not in text:
        return text
    damaged = "(?m)^(?=.{0,4}\ufffd)(?!＼[^\ufffd]{2}＼)"
    text = re.sub(f"{damaged}.*(?=\n(?:＼Ａ.＼.*\n)*＼Ｃ０＼)", RECORD_START, text)
    return re.sub(f"{damaged}.{{3,6}}?(?=\u3000)", "＼Ｔ２＼", text)


def remove_boilerplate(text: str) -> str:
    """Remove bylines, datelines, edition marks and pointers to pictures."""
    text = _BYLINE.sub("", text) if "【" in text else text
    return _POINTER.sub("", text) if "＝" in text else text


def as_cp932(text: str) -> str:
    """Spell the characters that other encodings map differently as the original discs do."""
    for other, original in _CP932_GLYPHS:
        if other in text:
            text = text.replace(other, original)
    return text


def _half_width(value: str) -> str:
    return unicodedata.normalize("NFKC", value).strip()


def _date(number: str) -> datetime.date | None:
    """Return the date that starts `YYMMDDNNN` or `YYYYMMDD…`, after Maishō's S if there is one."""
    digits = _NOT_DIGITS.sub("", number[:24])
    # 201112003 could be read both ways. Nine digits are the discs' own form.
    first, second = (6, 8) if len(digits) == 9 else (8, 6)
    return _day(digits[:first]) or _day(digits[:second])


@lru_cache(maxsize=1 << 14)
def _day(digits: str) -> datetime.date | None:
    """Return the date that six or eight digits spell, if they spell one."""
    if len(digits) == 6:
        digits = ("19" if digits[0] == "9" else "20") + digits
    if not re.fullmatch(r"(19|20)\d{6}", digits):
        return None
    try:
        return datetime.date.fromisoformat(digits)
    except ValueError:
        return None
