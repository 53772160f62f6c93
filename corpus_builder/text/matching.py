"""The copy of a text that matching runs on: no round brackets, and normalised by neologdn."""

from collections.abc import Sequence
from dataclasses import dataclass

import neologdn
import numpy as np

from corpus_builder.arrays import Flags, Floats, Hashes, Ints, code_points, hash_spans, mix, owners
from corpus_builder.text.characters import remove_round_brackets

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


_HIRAGANA_WEIGHT, _PUNCTUATION_WEIGHT = 0.6, 0.1


@dataclass(frozen=True)
class Terms:
    """Occurrences of terms in a list of texts."""

    texts: Ints
    hashes: Hashes
    weights: Floats
    """From 0 to 1."""

    def __getitem__(self, keep: Flags) -> "Terms":
        kept = np.flatnonzero(keep)  # Three gathers are faster than three masks.
        return Terms(self.texts.take(kept), self.hashes.take(kept), self.weights.take(kept))

    def __add__(self, other: "Terms") -> "Terms":
        return Terms(
            np.concatenate([self.texts, other.texts]),
            np.concatenate([self.hashes, other.hashes]),
            np.concatenate([self.weights, other.weights]),
        )

    def ngrams(self, n: int) -> "Terms":
        """Runs of `n` consecutive terms. One light term makes a run much lighter."""
        count = max(0, len(self.texts) - n + 1)
        hashes, weights = self.hashes[:count], self.weights[:count]
        for position in range(1, n):
            hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + self.hashes[position:][:count]
            weights = weights + self.weights[position:][:count]
        weights = weights / n
        within = self.texts[:count] == self.texts[n - 1 :]
        return Terms(self.texts[:count], hashes, weights * np.sqrt(weights))[within]


class Characters:
    def __init__(self, texts: list[str]) -> None:
        self._codes = codes = code_points("".join(texts))
        self.is_kanji = self._between("\u3400", "\u9fff")
        self.is_hiragana = self._between("ぁ", "ゟ")
        self.is_punctuation = (
            self._between("\0", "/") | self._between("、", "〿") | (codes == 0x30FB)
        )
        weights = np.where(self.is_hiragana, _HIRAGANA_WEIGHT, 1.0)
        weights[self.is_punctuation] = _PUNCTUATION_WEIGHT
        self.terms = Terms(owners([len(text) for text in texts]), mix(codes), weights)

    def bigrams(self, kept: Flags) -> Terms:
        """Each two adjacent characters that are both kept, at full weight."""
        texts = self.terms.texts
        starts = np.flatnonzero(kept[:-1] & kept[1:] & (texts[:-1] == texts[1:]))
        packed = self._codes[starts].astype(np.int64) << 21 | self._codes[starts + 1]
        return Terms(texts[starts], mix(packed), np.ones(len(starts)))

    def numbers(self) -> Terms:
        """Each run of digits with the character after it, such as 19日 or 120人."""
        texts = self.terms.texts
        digits = np.flatnonzero(self._between("0", "9"))
        apart = (np.diff(digits, prepend=-2) > 1) | (np.diff(texts[digits], prepend=-1) > 0)
        starts = digits[apart]
        lengths = np.diff(np.flatnonzero(apart), append=len(digits))
        lengths += np.append(texts, -1)[starts + lengths] == texts[starts]
        return Terms(texts[starts], hash_spans(self._codes, starts, lengths), np.ones(len(starts)))

    def _between(self, first: str, last: str) -> Flags:
        return (self._codes >= ord(first)) & (self._codes <= ord(last))
