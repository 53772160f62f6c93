"""Unpack a file, detect its encoding, and deal with the bytes that are not text in that encoding.

Every reader decodes with `errors=MARK_BAD_BYTES`, and passes the result to `check_text`.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import cast

from chardetng_py import EncodingDetector

from corpus_builder.errors import UserError

UTF8 = "utf_8"
"""The encoding of the files that this package writes."""

Note = Callable[[str], None]
"""A function that takes one line for a summary."""

MARK_BAD_BYTES = __name__
"""The name under which `_mark_bad_bytes` is registered as an error handler."""

_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd")  # gzip, bzip2, xz, zstd
_CODECS = {"Shift_JIS": "cp932", "EUC-JP": "euc_jp", "ISO-2022-JP": "iso2022_jp"}
_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_ASCII = bytes(range(128)).replace(b"\x1b", b"")  # The escape byte starts ISO-2022-JP.
_BLOCKS_SEARCHED = 1 << 12  # A file that starts with 256 MB of ASCII is taken for UTF-8.
_REMEDY = "Save the whole file as UTF-8, or name its encoding with --encoding."
_DAMAGE_REMEDY = "It is damaged, encrypted or misnamed. Save it again, without a password."
_BAD = "\udcff"
# Three places close together that are not text. Unmarked UTF-16 shows by its NULs.
_MANY_BAD = re.compile(f"(?s)(?:(?:{_BAD}{{1,3}}+|\0++).{{0,60}}?){{3}}")


@contextmanager
def refusing_damage(path: Path, kind: str, remedy: str = _DAMAGE_REMEDY) -> Iterator[None]:
    """Turn whatever a library raises while it reads a file into one message with the file's name.

    Libraries raise many unrelated classes for damaged data, and document few of them.
    """
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"not a readable {kind} ({error})", path, remedy) from None


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedReader]:
    """Open a file for reading, and unpack it on the way if it is compressed."""
    if path.is_dir():
        raise UserError("is a folder", path, "Give one of the files in it.")
    with path.open("rb") as file:
        if not _COMPRESSED.match(file.peek(8)):
            yield file
            return
        from xopen import xopen

        with refusing_damage(path, "compressed file"), xopen(file, "rb", threads=0) as unpacked:
            yield cast(BufferedReader, unpacked)


def encoding_of(path: Path, encoding: str | None = None) -> str:
    """Return the codec of a text file: the given `encoding`, or else the detected one.

    The detector sees the 32 bytes after any opening ASCII. More would be slower, and a damaged
    byte among them would rule out the right encoding.
    """
    if encoding and encoding != "utf_16":
        return encoding
    with open_bytes(path) as file:
        first_bytes = file.peek(2)[:2]
        if encoding or first_bytes in _BYTE_ORDERS:
            return _BYTE_ORDERS.get(first_bytes, "utf_16_le")
        blocks = islice(iter(partial(file.read, 1 << 16), b""), _BLOCKS_SEARCHED)
        first = next((block for block in blocks if not block.isascii() or b"\x1b" in block), b"")
        start = first.lstrip(_ASCII) + file.read(32)
    detector = EncodingDetector()
    detector.feed(start[:32], last=False)
    return _CODECS.get(detector.guess(tld=b"jp", allow_utf8=True), UTF8)


def check_text(text: str, encoding: str, path: Path, lines_before: int, warn: Note | None) -> str:
    """Return some decoded lines of a file, with a placeholder for each damaged byte.

    The damage is reported to `warn`, and is an error if that is None. Many bad bytes close
    together are always an error, since the text is then in another encoding.
    """
    if encoding == "cp932":
        for unassigned in "\x80\uf8f0\uf8f1\uf8f2\uf8f3":  # Python decodes these five bytes.
            text = text.replace(unassigned, _BAD)
    many = (_BAD in text or "\0" in text) and _MANY_BAD.search(text)
    first = many.start() if many else text.find(_BAD)
    if first < 0:
        return text
    line = lines_before + len(re.findall(r"\r\n?|\n", text[:first])) + 1
    place = f"{path}:{line}"
    if many:
        raise UserError(f"from here on, the text is not {encoding}", place, _REMEDY)
    if not warn and first == len(text) - 1:
        raise UserError("the file is cut off in the middle of a character", place, "Copy it again.")
    if not warn:
        raise UserError(f"a byte that is not {encoding} text", place, f"Correct it. {_REMEDY}")
    text, count = re.subn(f"{_BAD}{{1,3}}", "\ufffd", text)
    warn(f"warning: {place}: a byte that is not text became \ufffd ({count:,} in this block)")
    return text


def _mark_bad_bytes(error: UnicodeDecodeError) -> tuple[str, int]:
    """Return what stands for undecodable bytes, and the position at which decoding goes on."""
    if error.encoding != "euc_jp":
        return _BAD, error.end
    rest = error.object[error.start : error.start + 2000]
    # Python's EUC-JP lacks the rows of ① and 髙, which cp932 has at the same row and cell.
    if re.match(rb"[\xad\xf9-\xfc][\xa1-\xfe]", rest):
        row, cell = rest[0] - 0xA1, rest[1] - 0xA1
        lead, trail = row // 2 + (0x81 if row < 62 else 0xC1), row % 2 * 94 + cell
        character = bytes([lead, trail + 0x40 + (trail >= 63)]).decode("cp932", MARK_BAD_BYTES)
        return character[0], error.start + 2
    # Stay in step with the two-byte characters that follow, up to the next ASCII one.
    whole_pairs = re.match(rb"(?:[\x80-\xff]{2})++(?![\x80-\xff])", rest)
    return _BAD, error.start + (2 if whole_pairs else 1)


codecs.register_error(MARK_BAD_BYTES, _mark_bad_bytes)  # type: ignore[arg-type]
