"""MeCab's output for many texts, read with numpy rather than word by word."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from corpus_builder.arrays import (
    Flags,
    Hashes,
    Ints,
    code_points,
    hash_spans,
    offsets,
    owners,
    ranges,
)
from corpus_builder.text.mecab import Tagger


class Analysis:
    """The words of `texts`, from a tagger that prints `fields` lines for each word."""

    def __init__(self, tagger: Tagger, texts: Sequence[str], fields: int) -> None:
        self._outputs = list(map(cache(tagger.parse), texts))
        self._output = "".join(self._outputs)
        self._codes = code_points(self._output)
        self._line_starts = np.concatenate([[0], np.flatnonzero(self._codes == ord("\n")) + 1])
        self._fields = fields
        self._initials: dict[int, Ints] = {}

    @cached_property
    def texts(self) -> Ints:
        """The index of each word's text."""
        bounds = offsets([len(output) for output in self._outputs])
        return owners(np.diff(np.searchsorted(self._line_starts, bounds)) // self._fields)

    def spans(self, field: int) -> tuple[Ints, Ints]:
        """Where a field of each word starts in the output, and its length."""
        starts = self._line_starts[field : -1 : self._fields]
        return starts, self._line_starts[field + 1 :: self._fields] - starts - 1

    def begins(self, field: int, *names: str) -> Flags:
        """Whether a field has the initial of any of the names. Mind that 数接続 shares 数's."""
        if field not in self._initials:
            self._initials[field] = self._codes[self._line_starts[field : -1 : self._fields]]
        matches: Flags = np.logical_or.reduce([self._initials[field] == ord(n[0]) for n in names])
        return matches

    def hashes(self, field: int) -> Hashes:
        return hash_spans(self._codes, *self.spans(field))

    def strings(self, field: int, words: Ints) -> list[str]:
        starts, lengths = (array[words].tolist() for array in self.spans(field))
        return [self._output[at : at + length] for at, length in zip(starts, lengths, strict=True)]

    def characters(self, field: int) -> tuple[Ints, Ints]:
        """A field's code points for all words in order, and the word that each belongs to."""
        starts, lengths = self.spans(field)
        return self._codes[ranges(starts, lengths)], owners(lengths)
