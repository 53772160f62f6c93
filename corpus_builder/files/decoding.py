"""Bytes to text, for every reader. An `encoding` of None is detected."""

import codecs
import mmap
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from corpus_builder.errors import UserError

UTF8 = "utf_8"
"""The encoding of the files that this package writes for itself."""

Note = Callable[[str], None]
"""Takes a line for a summary. Given one as `warn`, a reader goes on past a single bad byte."""

# Text that fits one of these often fits a later one too, but hardly ever an earlier one.
# The library takes NEC's characters, such as ①, for EUC-JP only under the wider standard's name.
_CODECS = {"utf_8": UTF8, "euc_jis_2004": "euc_jp", "cp932": "cp932"}
# The first few non-ASCII characters, up to a byte that cannot be half of one. They are enough to
# tell these encodings apart, and few enough not to hold a damaged byte.
_SAMPLE = re.compile(rb"(?:[\x80-\xff][\0-\x7f]{0,999}+){1,32}+[^\0-\x3f]*+")
_CONTROL_BYTE = re.compile(rb"[\0-\x08]|\x1b(?=[$(])")  # As in unmarked UTF-16 and ISO-2022-JP.
_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_REMEDY = "Save the whole file as UTF-8, or name its encoding with --encoding."

_BAD = "\udcff"
# Python's cp932 maps its five unassigned bytes instead of failing.
_CP932_BAD = "\x80\uf8f0\uf8f1\uf8f2\uf8f3"
# It also decodes much of UTF-8 and EUC-JP, whose kana and disc tags then look like this.
_CP932_MISREAD = {"縺": "縺.{1,2}[縺繧繝]", "､": "(?:､[ｦ-ﾟ]){4}", "｡": "｡ﾀ｣"}
_PAIRS_TO_ASCII = re.compile(rb"(?:[\x80-\xff]{2}){1,999}+(?![\x80-\xff])")
_SPOT = f"{_BAD}{{1,3}}+"  # One damaged byte spoils at most the three of its character.
_RUN = f"(?s){_SPOT}(?:.{{0,60}}?{_SPOT}){{2}}"


def ignore(warning: str) -> None:
    """For a second look at a file, whose warnings the first has given."""


def encoding_of(path: Path, encoding: str | None = None) -> str:
    """The codec of a text file. It leaves any byte order mark in the text."""
    if encoding and encoding != "utf_16":
        return encoding
    with path.open("rb") as file:
        head = file.read(1 << 10)
        if encoding or head[:2] in _BYTE_ORDERS:
            return _BYTE_ORDERS.get(head[:2], "utf_16_le")
        if not head:
            return UTF8
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            sample = found[0] if (found := _SAMPLE.search(data)) else b""

    from charset_normalizer import from_bytes

    # The default threshold takes the discs' full-width tags for noise.
    matches = from_bytes(sample, cp_isolation=[*_CODECS], threshold=10, preemptive_behaviour=False)
    fitting = [codec for name, codec in _CODECS.items() if any(m.encoding == name for m in matches)]
    if not fitting or len(_CONTROL_BYTE.findall(head)) > 1 + len(head) // 100:
        problem = "not text in UTF-8, cp932, EUC-JP, or UTF-16 with a byte order mark"
        raise UserError(problem, path, f"{_REMEDY} If it is compressed, unpack it.")
    return fitting[0]


def stream_lines(
    path: Path, encoding: str | None = None, warn: Note | None = None
) -> Iterator[str]:
    """Each line with its end, as it is in the file. Without `warn`, a bad byte is an error."""
    encoding, lines_before = encoding_of(path, encoding), 0
    with path.open(encoding=encoding, errors=__name__, newline="") as file:
        while lines := file.readlines(1 << 18):
            if not lines_before:
                lines[0] = lines[0].removeprefix("\ufeff")
            text = "".join(lines)
            checked = _checked(text, encoding, path, lines_before, warn)
            yield from lines if checked is text else re.findall(r"[^\r\n]*(?:\r\n?|\n)|.+", checked)
            lines_before += len(lines)


def read_text(path: Path, encoding: str | None = None, warn: Note | None = None) -> str:
    return "".join(stream_lines(path, encoding, warn))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Lines without their ends. Unlike `str.splitlines`, this breaks only at real line ends."""
    return [line.rstrip("\r\n") for line in stream_lines(path, encoding)]


def read_start(path: Path, encoding: str, length: int) -> str:
    """The first characters of a file, unchecked: enough to see what it is."""
    with path.open(encoding=encoding, errors=__name__) as file:
        return file.read(length).removeprefix("\ufeff")


def decode(data: bytes, encoding: str, path: Path, lines_before: int, warn: Note) -> str:
    """Some whole lines from the middle of a file."""
    return _checked(data.decode(encoding, __name__), encoding, path, lines_before, warn)


def _checked(text: str, encoding: str, path: Path, lines_before: int, warn: Note | None) -> str:
    """The text with U+FFFD for each bad byte. A run of them is in another encoding: an error."""

    def place(position: int) -> str:
        line = len(re.findall(r"\r\n?|\n", text[:position])) + 1
        return f"{path}:{lines_before + line}"

    runs = []
    if encoding == "cp932":
        runs = [pattern for mark, pattern in _CP932_MISREAD.items() if mark in text]
        for mark in _CP932_BAD:
            text = text.replace(mark, _BAD)
    if damaged := _BAD in text:
        runs.append(_RUN)
    if starts := [run.start() for pattern in runs if (run := re.search(pattern, text))]:
        raise UserError(f"from here on, the text is not {encoding}", place(min(starts)), _REMEDY)
    if not damaged:
        return text
    first = place(text.find(_BAD))
    if not warn:
        raise UserError(f"a byte that is not {encoding} text", first, f"Correct it. {_REMEDY}")
    text, count = re.subn(_SPOT, "\ufffd", text)
    more = f", as for {count - 1} more in the lines that follow" if count > 1 else ""
    warn(f"warning: {first}: a byte that is not text; a placeholder stands for it{more}")
    return text


def _undecodable(error: UnicodeError) -> tuple[str, int]:
    """Mark bad bytes. Python's EUC-JP lacks the rows of ① and 髙, which are cp932's."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding != "euc_jp":
        return _BAD, error.end
    pair = error.object[error.start : error.start + 2]
    row, cell = pair[0] - 0xA1, pair[-1] - 0xA1
    if row in (12, 88, 89, 90, 91) and 0 <= cell < 94 and len(pair) == 2:
        lead, trail = row // 2 + (0x81 if row < 62 else 0xC1), row % 2 * 94 + cell
        with suppress(UnicodeDecodeError):
            return bytes([lead, trail + 0x40 + (trail >= 63)]).decode("cp932"), error.start + 2
    # Stay in step with the two-byte characters that follow, up to the next ASCII one.
    whole_pairs = _PAIRS_TO_ASCII.match(error.object, error.start)
    return _BAD, error.start + (2 if whole_pairs else 1)


codecs.register_error(__name__, _undecodable)
