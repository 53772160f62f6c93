"""Edits of a text, and the facts that no edit may change: numbers, names and negation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from corpus_builder.linking.wording import Word, negations, spelled

_HONORIFICS = {"さん", "氏", "君", "くん", "ちゃん", "様", "さま"}
_FREE_NOUNS = ("代名詞", "非自立", "副詞可能")
# Brackets around a title or a term. Quoted speech has them too, but ends in kana or a stop.
_QUOTED_NAME = re.compile("『[^』]{1,60}』|「[^「」]{0,40}[^「」ぁ-ん。！？]」")


@dataclass(frozen=True, slots=True)
class Edit:
    """The replacement of one phrase of a text by a simpler one."""

    start: int
    """The offset of `hard` in the source text."""
    hard: str
    simple: str
    pairs: int | None = None
    """The number of training pairs that make this edit. None if the decoder wrote it freely."""

    @classmethod
    def of(cls, words: Sequence[Word], span: slice, simple: str, pairs: int) -> "Edit":
        """Return the edit that puts `simple` for a span of words, and keeps the space before it."""
        start, hard = len(spelled(words[: span.start])), spelled(words[span])
        if not simple:
            return cls(start, hard, simple, pairs)
        return cls(start + len(hard) - len(hard.lstrip()), hard.lstrip(), simple.lstrip(), pairs)

    @property
    def end(self) -> int:
        """Return the offset just after `hard`."""
        return self.start + len(self.hard)

    def __str__(self) -> str:
        change = f"{self.hard.strip() or '∅'} → {self.simple.strip() or '∅'}"
        if self.pairs is None:
            return f"{change} (the decoder's)"
        return f"{change} ({self.pairs:,} {'pairs' if self.pairs > 1 else 'pair'})"

    def moved(self, offset: int) -> "Edit":
        """Return the same edit, `offset` characters later."""
        return Edit(self.start + offset, self.hard, self.simple, self.pairs)


@dataclass(frozen=True, slots=True)
class Revision:
    """A simplified text, and the edits that made it from its source."""

    text: str
    edits: tuple[Edit, ...]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return `text` after edits that do not overlap."""
    parts, done = list[str](), 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        parts += text[done : edit.start], edit.simple
        done = edit.end
    return "".join(parts) + text[done:]


def keeps_facts(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Tell whether both have the same numbers and names in order, and as many negations."""
    old, new = ([w.text.strip() for w in words if w.is_number_or_name] for words in (before, after))
    return old == new and negations(before) == negations(after)


def drops_content(hard: Sequence[Word], simple: Sequence[Word]) -> bool:
    """Tell whether the hard phrase has a content word and the simple one has none."""
    return any(word.is_content for word in hard) and not any(word.is_content for word in simple)


def protected_words(words: Sequence[Word]) -> list[bool]:
    """Tell for each word whether no edit may touch it.

    These are numbers with their units, names, words before an honorific, and quoted titles.
    """
    protected = [word.is_number_or_name for word in words]
    for index, word in enumerate(words[1:], 1):
        if word.subclass == "接尾" and word.base in _HONORIFICS:
            protected[index - 1] = True
        elif in_compound(words[index - 1], word) and protected[index - 1]:
            protected[index] = True
    quoted = {at for name in _QUOTED_NAME.finditer(spelled(words)) for at in range(*name.span())}
    ends = accumulate(len(word.text) for word in words)
    return [flag or end - 1 in quoted for flag, end in zip(protected, ends, strict=True)]


def in_compound(left: Word, right: Word) -> bool:
    """Tell whether two neighbouring words are parts of one compound noun."""
    if left.part not in ("名詞", "接頭詞") or right.part != "名詞":
        return False
    bound = right.subclass == "接尾" or left.part == "接頭詞"
    return bound or not (left.subclass in _FREE_NOUNS or right.subclass in _FREE_NOUNS[:2])
