"""Pairs with invented names, which teach the model to copy a word that it has never seen."""

import random
import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class _Script:
    first: str
    last: str
    shortest: int
    longest: int

    def invent(self, rng: random.Random) -> str:
        length = rng.randint(self.shortest, self.longest)
        letters = (chr(rng.randint(ord(self.first), ord(self.last))) for _ in range(length))
        return "".join(letters)


_KANJI, _KATAKANA = _Script("一", "龠", 1, 2), _Script("ァ", "ヴ", 3, 7)
_LATIN = [_Script("a", "z", 3, 8), _Script("A", "Z", 2, 5)]
_DIGITS = [_Script("0", "9", 1, 4), _Script("０", "９", 1, 4)]
_JAPANESE = [*[_KANJI, _KATAKANA] * 3, *_LATIN, _Script("Ａ", "Ｚ", 2, 5)]

# A kind of word, and the scripts of the names that can stand in its place.
_KINDS = [
    (re.compile("[一-龠]+(?=[はがのをにへとでも]|さん)|[ァ-ヶー]{2,}"), _JAPANESE),
    (re.compile("(?<= )[A-Z][a-z]+"), _LATIN),
    (re.compile("[0-9０-９]+"), _DIGITS),
]


def with_invented_name(hard: str, simple: str, rng: random.Random) -> tuple[str, str] | None:
    """The pair with a random name or number in place of a word that both sides have."""
    shared = [
        (word, scripts)
        for kind, scripts in _KINDS
        for word in kind.findall(hard)
        if hard.count(word) == simple.count(word) == kind.findall(simple).count(word)
    ]
    if not shared:
        return None
    word, scripts = rng.choice(shared)
    name = rng.choice(scripts).invent(rng)
    name = name[0].upper() + name[1:]
    return hard.replace(word, name), simple.replace(word, name)
