"""Bytes to text, for every reader."""

import codecs
from pathlib import Path
from typing import TextIO

from corpus_builder.errors import UserError

_ENCODINGS = ["utf_8", "cp932", "euc_jp", "utf_16"]
_SAMPLE_BYTES = 1 << 16

# What a bad byte decodes to; Python's cp932 maps its five unassigned bytes instead of failing.
_BAD_BYTES = "\ufffd\x80\uf8f0\uf8f1\uf8f2\uf8f3"


def encoding_of(path: Path) -> str:
    """The codec of a text file, judged by its start. It leaves any byte order mark in the text."""
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        head = file.read(_SAMPLE_BYTES)
    if len(head) == _SAMPLE_BYTES:
        head = head[: max(map(head.rfind, b"\n\r "), default=0)]
    lines = [line for line in head.splitlines() if not line.isascii()]
    # A damaged byte spoils the sample it is in, so parts of the start stand in for the whole.
    parts = min(len(lines), 4 + len(lines) // 16)
    for sample in [head, *(b"\n".join(lines[part::parts]) for part in range(parts))]:
        # The default threshold takes the discs' full-width tags for noise.
        matches = from_bytes(
            sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
        )
        if (match := matches.best()) is not None:
            if match.encoding == "utf_16":
                return "utf_16_le" if head.startswith(codecs.BOM_UTF16_LE) else "utf_16_be"
            return match.encoding
    raise UserError("not a text file", path, "Save it as UTF-8, cp932, EUC-JP or UTF-16.")


def open_text(path: Path, newline: str | None = None) -> TextIO:
    """Open a text file past its byte order mark. `undecodable_at` finds its bad bytes."""
    file = path.open(encoding=encoding_of(path), errors="replace", newline=newline)
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file


def read_text(path: Path, newline: str | None = None) -> str:
    with open_text(path, newline) as file:
        return file.read()


def read_lines(path: Path) -> list[str]:
    """Lines without their ends. Unlike `str.splitlines`, this breaks only at real line ends."""
    with open_text(path) as file:
        return [line.removesuffix("\n") for line in file]


def undecodable_at(text: str) -> int | None:
    """The position of the first character that stands for a bad byte."""
    return min((at for mark in _BAD_BYTES if (at := text.find(mark)) >= 0), default=None)
