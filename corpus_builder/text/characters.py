"""Classes of characters: the scripts of Japanese, and the brackets that come in pairs."""

import re
import unicodedata

# These ranges go inside the brackets of a regular expression.
KANJI = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef々〆〇ヶ〓"
)
HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
DIGITS = "0-9０-９"
LATIN = "A-Za-zＡ-Ｚａ-ｚ"

# These tables go to `str.translate`.
TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
TO_KATAKANA = {hiragana: katakana for katakana, hiragana in TO_HIRAGANA.items()}


def folded(text: str) -> str:
    """Return the text in NFKC and lower case, so that width and case do not affect a match."""
    return unicodedata.normalize("NFKC", text).lower()


def compose_kana(text: str) -> str:
    """Join each voicing mark to the kana before it, which macOS stores as two characters.

    Only these are normalised, since NFC would also replace kanji such as 神 in names.
    """
    if "\u3099" not in text and "\u309a" not in text:
        return text
    return re.sub(".[\u3099\u309a]", lambda kana: unicodedata.normalize("NFC", kana[0]), text)


class BracketPairs:
    """Finds paired brackets, in linear time at any depth.

    Each kind of bracket is given as its openers and its closers. A mark may be both.
    """

    def __init__(self, *kinds: tuple[str, str]) -> None:
        self._opens = {mark: kind for kind, (marks, _) in enumerate(kinds) for mark in marks}
        self._closes = {mark: kind for kind, (_, marks) in enumerate(kinds) for mark in marks}
        self.closers = "".join(mark for mark in self._closes if mark not in self._opens)
        self._marks = re.compile(f"[{re.escape(''.join(self._opens) + self.closers)}\n]")

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Return the outermost bracketed spans. A mark with no partner on its line is text."""
        spans: list[tuple[int, int]] = []
        unclosed: dict[int, list[int]] = {}  # The positions of the open brackets of each kind.
        for match in self._marks.finditer(text):
            mark = match[0]
            if mark == "\n":
                unclosed.clear()
            elif mark in self._closes and unclosed.get(self._closes[mark]):
                start = unclosed[self._closes[mark]].pop()
                for starts in unclosed.values():
                    while starts and starts[-1] > start:
                        starts.pop()
                while spans and spans[-1][0] > start:
                    spans.pop()
                spans.append((start, match.end()))
            elif mark in self._opens:
                unclosed.setdefault(self._opens[mark], []).append(match.start())
        return spans


_ROUND = BracketPairs(("（(", "）)"))
_PLAIN_ROUND = re.compile(r"（[^（()）\n]*+）")


def remove_round_brackets(text: str) -> str:
    """Return the text without any round bracket or its content, as the paper cleans it."""
    text = _PLAIN_ROUND.sub("", text)  # One quick scan removes nearly all of them.
    if "（" not in text and "(" not in text:
        return text
    pieces, position = [], 0
    for start, end in _ROUND.spans(text):
        pieces.append(text[position:start])
        position = end
    return "".join([*pieces, text[position:]])
