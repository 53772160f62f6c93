"""How likely an edit is to change the meaning, and which edits a sentence can afford.

The weights are a logistic regression on about 1,000 model-labelled edits of SNOW's validation
sentences (Maruyama and Yamamoto 2018; Katsuta and Yamamoto 2018) and of NHK news sentences.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpus_builder.linking.edits import Support
from corpus_builder.linking.wording import Word, spelled
from corpus_builder.simplifier.edits.records import Edit

RISK = 0.18
"""The default for the most that the risks of one sentence's edits add up to."""

_TYPICAL_WORDS = 11
_GAIN_WEIGHT, _LARGEST_GAIN = -0.06, 10
_LEAST_APPEAL = -1.0


@dataclass(frozen=True, slots=True)
class Proposal:
    """An edit that fits, before the network has judged it."""

    edit: Edit
    log_odds: float
    """That it changes the meaning."""
    evidence: float
    """The log of its pairs times its probability. A usual edit needs less of the network."""

    @classmethod
    def of(
        cls, words: Sequence[Word], span: slice, new: Sequence[Word], support: Support
    ) -> "Proposal":
        old = words[span]
        edit = Edit.of(words, span, spelled(new), support.pairs)
        pairs = math.log(support.pairs)
        probability = math.log(support.pairs / (support.occurrences + 1))
        usual_length = max(support.words / support.pairs, _TYPICAL_WORDS)
        log_odds = (
            -1.5
            - 0.47 * pairs
            - 0.58 * probability
            - 1.11 * (_sound(old) == _sound(new))  # Only the spelling changes.
            + 0.48 * (edit.simple in edit.hard)  # Something is dropped.
            + 0.53 * (old[0].part == "動詞")  # Verbs have many senses, and make idioms.
            + 0.29 * math.log(max(len(words) / usual_length, 0.5))  # Unlike its evidence.
        )
        return cls(edit, log_odds, pairs + probability)

    def risk(self, gain: float) -> float:
        """`gain` is the log of how much likelier the network finds the edit than copying."""
        gain = max(-_LARGEST_GAIN, min(gain, _LARGEST_GAIN))
        return 1 / (1 + math.exp(-self.log_odds - _GAIN_WEIGHT * gain))


def affordable(gains: Iterable[tuple[Proposal, float]], budget: float) -> list[Edit]:
    """Of the edits that the level calls for, the safest ones that do not overlap."""
    wanted = [(p.risk(gain), p.edit) for p, gain in gains if gain + p.evidence > _LEAST_APPEAL]
    chosen: list[Edit] = []
    for risk, edit in sorted(wanted, key=lambda option: option[0]):
        if risk <= budget and all(edit.end <= it.start or it.end <= edit.start for it in chosen):
            chosen.append(edit)
            budget -= risk
    return chosen


def _sound(words: Sequence[Word]) -> str:
    return "".join(word.reading or word.text for word in words)
