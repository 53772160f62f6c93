"""The edits that the training pairs attest, and the places in a sentence where they fit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corpus_builder.linking.edits import Phrase, Rule, Support, count_edits, neighbours, phrases_in
from corpus_builder.linking.wording import Word, spelled, words_of
from corpus_builder.simplifier.edits.facts import (
    drops_content,
    fixed_words,
    in_compound,
    keeps_facts,
)
from corpus_builder.simplifier.edits.inflection import Inflections
from corpus_builder.simplifier.edits.records import Edit, edited
from corpus_builder.simplifier.edits.risk import Proposal

_INFLECTION_SENTENCES = 40_000
_MOST_CHOICES = 4
_LEAST_PROBABILITY = 0.02
_FREE_SUFFIXES = ("たち", "達", "ら", "氏")
"""These join any word for a person, and make no compound."""


@dataclass(frozen=True)
class EditTable:
    choices: Mapping[Phrase, Mapping[Phrase, Support]]
    """For each hard phrase, the simple ones that may take its place."""
    inflections: Inflections

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> "EditTable":
        """Give the pairs that change nothing too: they show how often a phrase is left alone."""
        choices: dict[Phrase, dict[Phrase, Support]] = {}
        supports = count_edits(pairs, _rule_of)
        for rule, support in sorted(supports.items(), key=lambda item: (-item[1].pairs, item[0])):
            likely = support.pairs >= _LEAST_PROBABILITY * support.occurrences
            if likely and len(choices.get(rule.hard, ())) < _MOST_CHOICES:
                choices.setdefault(rule.hard, {})[rule.simple] = support
        sample = pairs[:: len(pairs) // _INFLECTION_SENTENCES + 1]
        return cls(choices, Inflections.learn(words_of(simple) for _, simple in sample))

    def __len__(self) -> int:
        return sum(map(len, self.choices.values()))

    def proposals(self, sentence: str) -> Iterator[Proposal]:
        """Each edit that fits its neighbours and keeps the sentence's facts."""
        words = words_of(sentence)
        fixed = fixed_words(words)
        for span, hard in phrases_in(words, self.choices):
            if any(fixed[span]):
                continue
            for simple, support in self.choices[hard].items():
                text = self.inflections.inflected(simple, words, span.stop - 1)
                if text is None:
                    continue
                result = words_of(edited(sentence, [Edit.of(words, span, text, support.pairs)]))
                new = result[span.start : len(result) - len(words) + span.stop]
                # Unless the words around it are read as before, it has made another word of them.
                whole = spelled(new).strip() == text
                if whole and _fits(words, span, new, support) and keeps_facts(words, result):
                    yield Proposal.of(words, span, new, support)

    def to_record(self) -> dict[str, Any]:
        edits = [
            [
                [*hard],
                [*simple],
                [it.pairs, it.occurrences, it.words],
                sorted(it.before),
                sorted(it.after),
            ]
            for hard, simples in self.choices.items()
            for simple, it in simples.items()
        ]
        return {"edits": edits, "endings": self.inflections.endings}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "EditTable":
        choices: dict[Phrase, dict[Phrase, Support]] = {}
        for hard, simple, (pairs, occurrences, words), before, after in record["edits"]:
            support = Support(pairs, occurrences, words, set(before), set(after))
            choices.setdefault(Phrase(*hard), {})[Phrase(*simple)] = support
        return cls(choices, Inflections(record["endings"]))


def _rule_of(hard: Sequence[Word], simple: Sequence[Word]) -> Rule | None:
    """購入した → 買った and 購入します → 買います make one rule, in dictionary forms."""
    if not keeps_facts(hard, simple) or drops_content(hard, simple):
        return None
    if all(word.is_mark for word in hard):
        return None  # ・ may mean "of" or "and", or join the parts of a name.
    old, new = hard[-1], simple[-1] if simple else Word("")
    inflecting = old.inflects and (old.part, old.form[:2]) == (new.part, new.form[:2])
    rule = Rule(Phrase.of(hard, inflecting), Phrase.of(simple, inflecting))
    return rule if rule.hard.text != rule.simple.text else None


def _fits(words: Sequence[Word], span: slice, new: Sequence[Word], support: Support) -> bool:
    """No compound is broken, and each end is of the kind that it was or has a known neighbour."""
    old, (before, after) = words[span], neighbours(words, span)
    if (
        span.stop < len(words)
        and in_compound(old[-1], words[span.stop])
        and after not in _FREE_SUFFIXES
    ):
        return False
    suffixes = bool(new) and old[0].base in _FREE_SUFFIXES and new[0].subclass == "接尾"
    if span.start and in_compound(words[span.start - 1], old[0]) and not suffixes:
        return False
    first_alike = bool(new) and (suffixes or (old[0].is_content and new[0].is_content))
    last_alike = bool(new) and _ending(old[-1], after) == _ending(new[-1], after)
    return (first_alike or before in support.before) and (last_alike or after in support.after)


def _ending(word: Word, after: str) -> tuple[str, ...]:
    """What the next word needs of a phrase's last. Only some nouns take する or な, for example."""
    if word.part == "名詞":
        return word.part, word.subclass if after in ("する", "できる", "だ") else ""
    return (word.part, word.form[:2]) if word.is_content or word.form else (word.base,)
