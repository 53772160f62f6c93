"""The normalised copies of texts that matching runs on, and the terms that they are compared by."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import neologdn
import numpy as np

from corpus_builder.arrays import Flags, Floats, Hashes, Ints, code_points, hash_spans, mix, owners
from corpus_builder.text.characters import compose_kana, remove_round_brackets

_UNSEEN, _NEEDS_CONTEXT = 0, "\x01"
_replacements = np.zeros(0x110000, np.uint32)
"""What neologdn makes of each character, filled in as characters are met."""
_NGRAM_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_SCRIPT_WEIGHTS = np.array([1.0, 0.6, 0.1])  # Most characters, hiragana, and punctuation.


def matching_copies(texts: Sequence[str]) -> list[str]:
    """Return the texts as the paper compares them: without round brackets, and normalised."""
    return normalize([remove_round_brackets(text) for text in texts])


def normalize(texts: Sequence[str]) -> list[str]:
    """Apply neologdn to each line of each text, many times faster than calling it on each.

    Nearly every character has one replacement, looked up for all texts at once. Only lines with
    spaces, loose voicing marks or doubled dashes, where context matters, go through neologdn.
    """
    codes = code_points("".join(texts))
    replaced = _replacements.take(codes)
    if not replaced.all():
        for code in np.unique(codes[replaced == _UNSEEN]).tolist():
            _replacements[code] = ord(_replacement(chr(code)))
        replaced = _replacements.take(codes)
    dash = (replaced == ord("ー")) | (replaced == ord("-"))
    replaced[1:][dash[1:] & dash[:-1]] = ord(_NEEDS_CONTEXT)
    joined = replaced.tobytes().decode("utf-32-le", "surrogatepass")
    bounds = pairwise(accumulate(map(len, texts), initial=0))
    return list(map(_finished, texts, (joined[start:stop] for start, stop in bounds)))


def _finished(text: str, replaced: str) -> str:
    """Return a text's replaced characters, with neologdn's own output for lines that need it."""
    if _NEEDS_CONTEXT not in replaced:
        return replaced
    lines = zip(text.split("\n"), replaced.split("\n"), strict=True)
    return "\n".join(_neologdn(old) if _NEEDS_CONTEXT in new else new for old, new in lines)


def _neologdn(line: str) -> str:
    # By default a tilde is deleted, which turns 3〜5日 into 35日. NUL would end MeCab's input.
    return str(neologdn.normalize(compose_kana(line).replace("\0", ""), tilde="normalize"))


def _replacement(character: str) -> str:
    """Return the one character that neologdn always makes of this one, or `_NEEDS_CONTEXT`."""
    alone, voiced = _neologdn(character), _neologdn("ハ" + character)
    return alone if len(alone) == 1 and voiced == "ハ" + alone else _NEEDS_CONTEXT


@dataclass(frozen=True)
class Terms:
    """The occurrences of one kind of term, such as bigrams, in a list of texts.

    Each array has one entry per occurrence, and the occurrences are in the order of their texts.
    """

    texts: Ints
    """The index of the text."""
    hashes: Hashes
    weights: Floats
    """How much the occurrence counts, from 0 to 1."""

    def __getitem__(self, keep: Flags) -> "Terms":
        kept = np.flatnonzero(keep)  # Three gathers are faster than three masks.
        return Terms(self.texts.take(kept), self.hashes.take(kept), self.weights.take(kept))

    def __add__(self, other: "Terms") -> "Terms":
        texts = np.concatenate([self.texts, other.texts])
        order = texts.argsort(kind="stable")
        hashes = np.concatenate([self.hashes, other.hashes]).take(order)
        weights = np.concatenate([self.weights, other.weights]).take(order)
        return Terms(texts.take(order), hashes, weights)

    def ngrams(self, n: int) -> "Terms":
        """Return the runs of `n` terms within a text, weighted by their mean weight to the 1.5."""
        count = max(0, len(self.texts) - n + 1)
        hashes, weights = self.hashes[:count].copy(), self.weights[:count].copy()
        for position in range(1, n):
            hashes *= _NGRAM_FACTOR
            hashes += self.hashes[position:][:count]
            weights += self.weights[position:][:count]
        weights /= n
        weights *= np.sqrt(weights)
        return Terms(self.texts[:count], hashes, weights)[self.texts[:count] == self.texts[n - 1 :]]


@dataclass(frozen=True)
class PlacedTerms(Terms):
    """Terms of full weight that also know where they are."""

    places: Ints
    """The index of the last character, in all the texts laid end to end."""


class Characters:
    """The characters of some texts laid end to end, and the kinds of term that they make."""

    def __init__(self, texts: list[str]) -> None:
        self._codes = codes = code_points("".join(texts))
        self._texts = owners([len(text) for text in texts])
        self._is_hiragana = self._between("ぁ", "ゟ")
        self._is_punctuation = (
            self._between("\0", "/") | self._between("、", "〿") | (codes == ord("・"))
        )

    @cached_property
    def terms(self) -> Terms:
        """Return every character, with less weight for hiragana and punctuation."""
        script = self._is_hiragana.view(np.uint8) + 2 * self._is_punctuation.view(np.uint8)
        return Terms(self._texts, mix(self._codes), _SCRIPT_WEIGHTS.take(script))

    def kanji(self) -> PlacedTerms:
        """Return every kanji as a term of its own, with its place in the text."""
        places = np.flatnonzero(self._between("\u3400", "\u9fff"))
        return self._terms_at(places, self._codes.take(places))

    def content_bigrams(self) -> PlacedTerms:
        """Return the bigrams without hiragana or punctuation, which survive heavy rewriting."""
        kept = ~(self._is_hiragana | self._is_punctuation)
        starts = np.flatnonzero(kept[:-1] & kept[1:] & (self._texts[:-1] == self._texts[1:]))
        packed = self._codes.take(starts).astype(np.int64) << 21 | self._codes[1:].take(starts)
        return self._terms_at(starts + 1, packed)

    def numbers(self) -> Terms:
        """Return each run of digits with the character after it, such as 19日 or 120人."""
        texts = self._texts
        digits = np.flatnonzero(self._between("0", "9"))
        apart = (np.diff(digits, prepend=-2) > 1) | (np.diff(texts[digits], prepend=-1) > 0)
        starts = digits[apart]
        ends = starts + np.diff(np.flatnonzero(apart), append=len(digits))
        ends += (ends < len(texts)) & (texts.take(ends, mode="clip") == texts[starts])
        return self._terms_at(ends - 1, hash_spans(self._codes, starts, ends - starts))

    def _terms_at(self, places: Ints, values: Ints) -> PlacedTerms:
        return PlacedTerms(self._texts.take(places), mix(values), np.ones(len(places)), places)

    def _between(self, first: str, last: str) -> Flags:
        return (self._codes >= ord(first)) & (self._codes <= ord(last))
