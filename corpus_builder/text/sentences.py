"""Sentence splitting."""

import re

from corpus_builder.text.brackets import Brackets

_PAIRED = Brackets(
    ("「｢", "」｣"), ("（(", "）)"), *zip("『【〈《〔［｛＜“", "』】〉》〕］｝＞”", strict=True)
)
# Half-width ? and ! end a sentence only after Japanese text, which spares URLs and `Yahoo!`.
_END = re.compile(
    f"[。？！｡?!\n](?<![!-~][?!])(?:(?<=\n)|[。？！｡?!{re.escape(_PAIRED.closers)}]*+)"
)


def split_sentences(text: str) -> list[str]:
    """Split after 。？！ outside paired brackets, and at the end of each paragraph."""
    sentences, start = [], 0
    spans = _PAIRED.spans(text)[::-1]
    for end in _END.finditer(text):
        while spans and spans[-1][1] <= end.start():
            spans.pop()
        if not (spans and spans[-1][0] < end.start()):
            sentences.append(text[start : end.end()])
            start = end.end()
    return list(filter(None, map(str.strip, [*sentences, text[start:]])))
