"""The edits that training pairs attest, where they fit in a sentence, and how risky each is.

The weights of the risk are a logistic regression on about 1,000 model-labelled edits of SNOW's
validation sentences (Maruyama and Yamamoto 2018; Katsuta and Yamamoto 2018) and of NHK's news.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from corpus_builder.linking.edits import Phrase, Rule, Support, count_edits, neighbours, phrases_in
from corpus_builder.linking.wording import Word, spelled, words_of
from corpus_builder.simplifier.edits import (
    Edit,
    apply_edits,
    drops_content,
    in_compound,
    keeps_facts,
    protected_words,
)

RISK = 0.18
"""The default for the most that the risks of one sentence's edits may add up to."""

_TYPICAL_WORDS = 11
_GAIN_WEIGHT, _LARGEST_GAIN = -0.06, 10
_LEAST_APPEAL = -1.0
_MOST_CHOICES = 4
_LEAST_PROBABILITY = 0.02
_INFLECTION_SENTENCES = 40_000
_LEAST_USES_OF_ENDING = 3
"""A rarer ending may be a slip of the writer or of MeCab."""
_FREE_SUFFIXES = ("たち", "達", "ら", "氏")
"""These follow any word for a person, and make no compound with it."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """An edit that fits its sentence, before the network has scored it."""

    edit: Edit
    log_odds: float
    """The log odds that the edit changes the meaning."""
    evidence: float
    """The log of its pairs times its probability. A common edit needs less from the network."""

    @classmethod
    def of(
        cls, words: Sequence[Word], span: slice, new: Sequence[Word], support: Support
    ) -> "Proposal":
        """Return the proposal to replace a span of a sentence's words by `new`."""
        old = words[span]
        edit = Edit.of(words, span, spelled(new), support.pairs)
        pairs = math.log(support.pairs)
        probability = math.log(support.pairs / (support.occurrences + 1))
        usual_length = max(support.words / support.pairs, _TYPICAL_WORDS)
        log_odds = (
            -1.5
            - 0.47 * pairs
            - 0.58 * probability
            - 1.11 * (_reading(old) == _reading(new))  # Only the spelling changes.
            + 0.48 * (edit.simple in edit.hard)  # Something is dropped.
            + 0.53 * (old[0].part == "動詞")  # Verbs have many senses, and make idioms.
            + 0.29 * math.log(max(len(words) / usual_length, 0.5))  # The sentence is long for it.
        )
        return cls(edit, log_odds, pairs + probability)

    def risk(self, gain: float) -> float:
        """Return the probability that the edit changes the meaning.

        `gain` is the log of how much likelier the network finds the edit than copying.
        """
        gain = max(-_LARGEST_GAIN, min(gain, _LARGEST_GAIN))
        return 1 / (1 + math.exp(-self.log_odds - _GAIN_WEIGHT * gain))


def safest_edits(gains: Iterable[tuple[Proposal, float]], budget: float) -> list[Edit]:
    """Choose edits that do not overlap, safest first, until their risks use up the budget.

    Each proposal comes with its gain, and is considered only if the network favours it enough.
    """
    wanted = [(p.risk(gain), p.edit) for p, gain in gains if gain + p.evidence > _LEAST_APPEAL]
    chosen: list[Edit] = []
    for risk, edit in sorted(wanted, key=lambda option: option[0]):
        overlaps = any(other.start < edit.end and edit.start < other.end for other in chosen)
        if risk <= budget and not overlaps:
            chosen.append(edit)
            budget -= risk
    return chosen


@dataclass(frozen=True)
class EditTable:
    """The phrase replacements of the training pairs, and how their verbs and adjectives inflect."""

    choices: Mapping[Phrase, Mapping[Phrase, Support]]
    """For each hard phrase, the simple ones that may take its place."""
    endings: Mapping[str, tuple[str, str]]
    """For each `_inflection_context`, the end of the dictionary form and what replaces it."""

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> "EditTable":
        """Learn the table from hard and simple sentences.

        Include the pairs that change nothing, since they show how often a phrase is left alone.
        """
        choices: dict[Phrase, dict[Phrase, Support]] = {}
        supports = count_edits(pairs, _rule_of)
        for rule, support in sorted(supports.items(), key=lambda item: (-item[1].pairs, item[0])):
            likely = support.pairs >= _LEAST_PROBABILITY * support.occurrences
            if likely and len(choices.get(rule.hard, ())) < _MOST_CHOICES:
                choices.setdefault(rule.hard, {})[rule.simple] = support
        sample = pairs[:: len(pairs) // _INFLECTION_SENTENCES + 1]
        return cls(choices, _learn_endings(words_of(simple) for _, simple in sample))

    def __len__(self) -> int:
        return sum(map(len, self.choices.values()))

    def proposals(self, sentence: str) -> Iterator[Proposal]:
        """Yield each edit that fits its neighbouring words and keeps the sentence's facts."""
        words = words_of(sentence)
        protected = protected_words(words)
        for span, hard in phrases_in(words, self.choices):
            if any(protected[span]):
                continue
            for simple, support in self.choices[hard].items():
                text = self._inflected(simple, words, span.stop - 1)
                if text is None:
                    continue
                edit = Edit.of(words, span, text, support.pairs)
                result = words_of(apply_edits(sentence, [edit]))
                new = result[span.start : len(result) - len(words) + span.stop]
                # Otherwise the phrase has merged with a neighbour into another word.
                stands_alone = spelled(new).strip() == text
                if stands_alone and _fits(words, span, new, support) and keeps_facts(words, result):
                    yield Proposal.of(words, span, new, support)

    def _inflected(self, phrase: Phrase, words: Sequence[Word], index: int) -> str | None:
        """Inflect `phrase` like the word at `index`. Return None if no training pair shows how."""
        if not phrase.conjugation:
            return phrase.text
        ending = self.endings.get(_inflection_context(phrase.conjugation, words, index))
        if ending is None or not phrase.text.endswith(ending[0]):
            return None
        return phrase.text.removesuffix(ending[0]) + ending[1]


def _learn_endings(sentences: Iterable[Sequence[Word]]) -> dict[str, tuple[str, str]]:
    """Return the commonest change of ending in each `_inflection_context`."""
    counts: Counter[tuple[str, tuple[str, str]]] = Counter()
    for words in sentences:
        for index, word in enumerate(words):
            if word.inflects:
                text = word.text.strip()
                stem = sum(takewhile(bool, map(str.__eq__, word.base, text)))
                ending = word.base[stem:], text[stem:]
                counts[_inflection_context(word.conjugation, words, index), ending] += 1
    # The commonest ending of each context comes last, and so replaces the others.
    return dict(key for key, n in reversed(counts.most_common()) if n >= _LEAST_USES_OF_ENDING)


def _inflection_context(conjugation: str, words: Sequence[Word], index: int) -> str:
    """Name what decides an ending: the conjugation, the form, and an auxiliary that follows."""
    following = words[index + 1] if index + 1 < len(words) else Word("")
    family = words[index].form[:2]
    free = family == "基本" or following.is_content
    return f"{conjugation} {family} {'' if free else following.text.strip()[:1]}"


def _rule_of(hard: Sequence[Word], simple: Sequence[Word]) -> Rule | None:
    """Return the rule that an observed edit follows, or None if it must not be repeated.

    Rules hold dictionary forms, so 購入した → 買った and 購入します → 買います follow the same one.
    """
    if not keeps_facts(hard, simple) or drops_content(hard, simple):
        return None
    if all(word.is_mark for word in hard):
        return None  # ・ may mean "of" or "and", or join the parts of a name.
    old, new = hard[-1], simple[-1] if simple else Word("")
    inflecting = old.inflects and (old.part, old.form[:2]) == (new.part, new.form[:2])
    rule = Rule(Phrase.of(hard, inflecting), Phrase.of(simple, inflecting))
    return rule if rule.hard.text != rule.simple.text else None


def _fits(words: Sequence[Word], span: slice, new: Sequence[Word], support: Support) -> bool:
    """Tell whether `new` can replace a span of words grammatically.

    It must break no compound. Each of its ends must be of the same kind as the word that it
    replaces, or stand beside a word that it stood beside in training.
    """
    old, (before, after) = words[span], neighbours(words, span)
    continues = span.stop < len(words) and in_compound(old[-1], words[span.stop])
    if continues and after not in _FREE_SUFFIXES:
        return False
    suffixes = bool(new) and old[0].base in _FREE_SUFFIXES and new[0].subclass == "接尾"
    if span.start and in_compound(words[span.start - 1], old[0]) and not suffixes:
        return False
    first_alike = bool(new) and (suffixes or (old[0].is_content and new[0].is_content))
    last_alike = bool(new) and _kind_before(old[-1], after) == _kind_before(new[-1], after)
    return (first_alike or before in support.before) and (last_alike or after in support.after)


def _kind_before(word: Word, after: str) -> tuple[str, ...]:
    """Return what matters about a word to the next one. Only some nouns take する, for example."""
    if word.part == "名詞":
        return word.part, word.subclass if after in ("する", "できる", "だ") else ""
    return (word.part, word.form[:2]) if word.is_content or word.form else (word.base,)


def _reading(words: Sequence[Word]) -> str:
    return "".join(word.reading or word.text for word in words)
