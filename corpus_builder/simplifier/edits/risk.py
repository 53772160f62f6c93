"""How likely an edit is to change the meaning, and which edits a sentence can afford."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpus_builder.linking.edits import Rule, Support
from corpus_builder.linking.wording import Word
from corpus_builder.simplifier.edits.records import Edit
from corpus_builder.text.scripts import KANJI

_KANJI = re.compile(f"[{KANJI}]")
_BUDGET = 0.2
_SURE_GAIN = 10.0
_LEAST_GAIN = -1.0


@dataclass(frozen=True, slots=True)
class Proposal:
    edit: Edit
    support: Support
    kanji_kept: float
    same_sound: bool


def likeness(old: Sequence[Word], new: Sequence[Word]) -> tuple[float, bool]:
    texts = ["".join(word.text for word in words) for words in (old, new)]
    sounds = ["".join(word.reading or word.text for word in words) for words in (old, new)]
    return _kanji_kept(*texts), sounds[0] == sounds[1]


def _kanji_kept(hard: str, simple: str) -> float:
    kanji = set(_KANJI.findall(hard))
    return len(kanji.intersection(simple)) / (len(kanji) or 1)


def worth_keeping(rule: Rule, support: Support) -> bool:
    return support.pairs >= 0.02 * support.occurrences


def risk(p: Proposal, gain: float) -> float:
    s = p.support
    z = (
        -0.9
        - 0.63 * math.log(s.pairs)
        - 0.62 * math.log(s.pairs / (s.occurrences + 1))
        - 0.66 * p.kanji_kept
        - 0.9 * p.same_sound
        - 0.08 * min(gain, _SURE_GAIN)
    )
    return 1 / (1 + math.exp(-z))


def affordable(weighed: Iterable[tuple[Proposal, float]]) -> list[Edit]:
    chosen: list[Edit] = []
    spent = 0.0
    for cost, edit in sorted(
        ((risk(p, g), p.edit) for p, g in weighed if g > _LEAST_GAIN - math.log(p.support.pairs)),
        key=lambda x: x[0],
    ):
        if spent + cost <= _BUDGET and all(
            edit.end <= e.start or e.end <= edit.start for e in chosen
        ):
            chosen.append(edit)
            spent += cost
    return chosen
