"""How verbs and adjectives inflect, as the training sentences show it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from corpus_builder.linking.edits import Phrase
from corpus_builder.linking.wording import Word

_LEAST_USES = 3
"""A rarer ending may be a slip of the writer or of MeCab."""


@dataclass(frozen=True)
class Inflections:
    endings: Mapping[str, Sequence[str]]
    """For each `_setting`, the end of the dictionary form and what takes its place."""

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[Word]]) -> "Inflections":
        counts: Counter[tuple[str, tuple[str, str]]] = Counter()
        for words in sentences:
            for index, word in enumerate(words):
                if word.inflects:
                    text = word.text.strip()
                    stem = sum(takewhile(bool, map(str.__eq__, word.base, text)))
                    ending = word.base[stem:], text[stem:]
                    counts[_setting(word.conjugation, words, index), ending] += 1
        # The commonest ending of each setting comes last, and so stays.
        return cls(dict(key for key, n in reversed(counts.most_common()) if n >= _LEAST_USES))

    def inflected(self, phrase: Phrase, words: Sequence[Word], index: int) -> str | None:
        """`phrase` as it would stand in place of a word; None if no training sentence shows how."""
        if not phrase.conjugation:
            return phrase.text
        ending = self.endings.get(_setting(phrase.conjugation, words, index))
        if ending is None or not phrase.text.endswith(ending[0]):
            return None
        return phrase.text.removesuffix(ending[0]) + ending[1]


def _setting(conjugation: str, words: Sequence[Word], index: int) -> str:
    """What decides an ending: the class, the family of forms, and an auxiliary that follows."""
    following = words[index + 1] if index + 1 < len(words) else Word("")
    family = words[index].form[:2]
    free = family == "基本" or following.is_content
    return f"{conjugation} {family} {'' if free else following.text.strip()[:1]}"
