"""The copy of a text that matching runs on: no round brackets, and normalised by neologdn."""

from collections.abc import Sequence

import neologdn
import numpy as np

from corpus_builder.arrays import code_points
from corpus_builder.text.brackets import remove_round_brackets

_NEWLINE = ord("\n")
_UNSEEN, _NEEDS_CONTEXT = 0, 1
_replacements = np.zeros(0x110000, np.uint32)
"""What neologdn makes of each character, filled in as characters are met."""


def matching_copies(texts: Sequence[str]) -> list[str]:
    return normalize([remove_round_brackets(text) for text in texts])


def normalize(texts: Sequence[str]) -> list[str]:
    """neologdn applied to each line of each text, many times faster than calling it on each.

    Nearly every character has one replacement, looked up for all texts at once. Only lines with
    spaces, loose voicing marks or doubled dashes, where context matters, go through neologdn.
    """
    joined = "\n".join(texts)
    codes = code_points(joined)
    replaced = _replacements.take(codes)
    if not replaced.all():
        for code in np.unique(codes[replaced == _UNSEEN]).tolist():
            _replacements[code] = _replacement(chr(code))
        replaced = _replacements.take(codes)

    dash = (replaced == ord("ー")) | (replaced == ord("-"))
    needs_context = replaced == _NEEDS_CONTEXT
    needs_context[1:] |= dash[1:] & dash[:-1]
    lines = replaced.tobytes().decode("utf-32-le", "surrogatepass").split("\n")
    line_ends = np.append(np.flatnonzero(codes == _NEWLINE), len(codes))
    for index in np.unique(np.searchsorted(line_ends, np.flatnonzero(needs_context))).tolist():
        end = line_ends[index]
        lines[index] = _neologdn(joined[end - len(lines[index]) : end])

    normalized, start = [], 0
    for text in texts:
        end = start + text.count("\n") + 1
        normalized.append("\n".join(lines[start:end]))
        start = end
    return normalized


def _neologdn(line: str) -> str:
    # By default a tilde is deleted, which turns 3〜5日 into 35日. NUL would end MeCab's input.
    return str(neologdn.normalize(line.replace("\0", ""), tilde="normalize"))


def _replacement(character: str) -> int:
    if character == "\n":
        return _NEWLINE
    alone, voiced = _neologdn(character), _neologdn("ハ" + character)
    return ord(alone) if len(alone) == 1 and voiced == "ハ" + alone else _NEEDS_CONTEXT
