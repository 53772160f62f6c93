"""Ranges of characters, for use inside a regular expression's brackets."""

import re
from collections.abc import Iterable

KANJI = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef々〆〇ヶ〓"
)
HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
DIGITS = "0-9０-９"
LATIN = "A-Za-zＡ-Ｚａ-ｚ"


Span = tuple[int, int]


class Brackets:
    """Kinds of bracket, each given as its openers and its closers. A mark may be both."""

    def __init__(self, *kinds: tuple[str, str]) -> None:
        self._opens = {mark: kind for kind, (marks, _) in enumerate(kinds) for mark in marks}
        self._closes = {mark: kind for kind, (_, marks) in enumerate(kinds) for mark in marks}
        self._kinds = len(kinds)
        self.closers = "".join(mark for mark in self._closes if mark not in self._opens)
        self._marks = re.compile(f"[{re.escape(''.join(self._opens) + self.closers)}\n]")

    def spans(self, text: str) -> list[Span]:
        """The outermost bracketed stretches. A mark with no partner on its line is plain text."""
        spans: list[Span] = []
        stack: list[tuple[int, int]] = []
        waiting = [0] * self._kinds
        for match in self._marks.finditer(text):
            mark = match[0]
            if mark == "\n":
                while stack:
                    waiting[stack.pop()[0]] = 0
            elif mark in self._closes and waiting[self._closes[mark]]:
                kind = None
                while kind != self._closes[mark]:
                    kind, start = stack.pop()
                    waiting[kind] -= 1
                while spans and spans[-1][0] > start:
                    spans.pop()
                spans.append((start, match.end()))
            elif mark in self._opens:
                stack.append((self._opens[mark], match.start()))
                waiting[self._opens[mark]] += 1
        return spans

    def remove(self, text: str) -> str:
        """`text` without its bracketed stretches."""
        return remove_spans(text, self.spans(text))


def remove_spans(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces.append(text[position:start])
        position = end
    return "".join([*pieces, text[position:]])


_ROUND = Brackets(("（(", "）)"))
_PLAIN_ROUND = re.compile(r"（[^（()）\n]*+）")


def remove_round_brackets(text: str) -> str:
    """Delete every round bracket with its content, as the paper does."""
    text = _PLAIN_ROUND.sub("", text)  # Nearly all of them, at the speed of one scan.
    return _ROUND.remove(text) if "（" in text or "(" in text else text
