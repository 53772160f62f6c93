"""What no edit may change: numbers, names and negation."""

import re
from collections.abc import Sequence
from itertools import accumulate

from corpus_builder.linking.wording import Word, negations, spelled

_HONORIFICS = {"さん", "氏", "君", "くん", "ちゃん", "様", "さま"}
_FREE_NOUNS = ("代名詞", "非自立", "副詞可能")
# Marks around a title or a term. Quoted speech has them too, but ends in kana or a stop.
_QUOTED_NAME = re.compile("『[^』]{1,60}』|「[^「」]{0,40}[^「」ぁ-ん。！？]」")


def keeps_facts(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Both have the same numbers and names in the same order, and as many negations."""
    old, new = ([w.text.strip() for w in words if w.is_number_or_name] for words in (before, after))
    return old == new and negations(before) == negations(after)


def drops_content(hard: Sequence[Word], simple: Sequence[Word]) -> bool:
    """Content words give way to none, which loses their meaning however often it was done."""
    return any(word.is_content for word in hard) and not any(word.is_content for word in simple)


def fixed_words(words: Sequence[Word]) -> list[bool]:
    """Numbers with their units, names, and what an honorific or quotation marks show to be one."""
    fixed = [word.is_number_or_name for word in words]
    for index, word in enumerate(words[1:], 1):
        previous = words[index - 1]
        if word.subclass == "接尾" and word.base in _HONORIFICS:
            fixed[index - 1] = True
        elif in_compound(previous, word) and fixed[index - 1]:
            fixed[index] = True
    quoted = {at for name in _QUOTED_NAME.finditer(spelled(words)) for at in range(*name.span())}
    ends = accumulate(len(word.text) for word in words)
    return [is_fixed or end - 1 in quoted for is_fixed, end in zip(fixed, ends, strict=True)]


def in_compound(left: Word, right: Word) -> bool:
    """Whether two neighbours are parts of one noun."""
    if left.part not in ("名詞", "接頭詞") or right.part != "名詞":
        return False
    bound = right.subclass == "接尾" or left.part == "接頭詞"
    return bound or not (left.subclass in _FREE_NOUNS or right.subclass in _FREE_NOUNS[:2])
