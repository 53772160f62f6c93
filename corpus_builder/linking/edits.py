"""The word and phrase edits that pairs of hard and simple sentences attest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from corpus_builder.linking.wording import Word, spelled, words_of

_LONGEST_PHRASE = 7
"""In words. A longer difference is a rewrite, and says nothing about its parts."""
_LONGEST_PAIR = 2_000
"""In characters. Comparing two texts is quadratic, and no pair of sentences comes near this."""
_USUAL = 0.1
"""An edit is usual if this share of the pairs that have its phrase make it."""


class Phrase(NamedTuple):
    text: str
    conjugation: str = ""
    """If set, the text ends in a dictionary form, and stands for all its inflections."""

    @classmethod
    def of(cls, words: Sequence[Word], inflecting: bool) -> "Phrase":
        if inflecting:
            return cls((spelled(words[:-1]) + words[-1].base).strip(), words[-1].conjugation)
        return cls(spelled(words).strip())


class Rule(NamedTuple):
    """An edit apart from any sentence."""

    hard: Phrase
    simple: Phrase


RuleOf = Callable[[Sequence[Word], Sequence[Word]], Rule | None]
"""Says which rule it is, if any, when some hard words give way to some simple ones."""


@dataclass(slots=True)
class Support:
    pairs: int = 0
    """The pairs that make the edit."""
    occurrences: int = 0
    """The pairs whose hard side has the phrase."""
    before: set[str] = field(default_factory=set)
    after: set[str] = field(default_factory=set)
    """The `neighbours` that the edit was made between."""


class Difference(NamedTuple):
    """Where two sentences differ, as a slice of the words of each."""

    hard: slice
    simple: slice


def differences(hard: Sequence[Word], simple: Sequence[Word]) -> list[Difference]:
    old, new = ([word.text.strip() for word in side] for side in (hard, simple))
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [Difference(slice(a, b), slice(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]


def phrases_in(words: Sequence[Word], known: Container[Phrase]) -> Iterator[tuple[slice, Phrase]]:
    """Each run of words that is one of the `known` phrases. Plain tuples look up faster."""
    for start in range(len(words)):
        head = ""
        for end, word in enumerate(words[start : start + _LONGEST_PHRASE], start + 1):
            if word.inflects and (key := ((head + word.base).strip(), word.conjugation)) in known:
                yield slice(start, end), Phrase(*key)
            head += word.text
            if (key := (head.strip(), "")) in known:
                yield slice(start, end), Phrase(*key)


def neighbours(words: Sequence[Word], span: slice) -> tuple[str, str]:
    """The role of the word before a span, and of the word after it; "" at a sentence's edge."""
    before = words[span.start - 1].role if span.start else ""
    return before, words[span.stop].role if span.stop < len(words) else ""


def count_edits(pairs: Iterable[tuple[str, str]], rule_of: RuleOf) -> dict[Rule, Support]:
    """Every edit that stands clear in one of the distinct pairs, with its support."""
    distinct = (pair for pair in dict.fromkeys(pairs) if sum(map(len, pair)) <= _LONGEST_PAIR)
    compared = [_compare(hard, simple, rule_of) for hard, simple in distinct]
    seen = Counter(rule for _, runs in compared for run in runs for rule in run.singles if rule)
    joint = {rule for _, runs in compared for run in runs for rule in run.doubles if rule}
    phrases = {rule.hard for rule in joint.union(seen)}
    occurrences = Counter(
        phrase for hard, _ in compared for phrase in {p for _, p in phrases_in(hard, phrases)}
    )
    usual = {rule for rule, count in seen.items() if count >= _USUAL * occurrences[rule.hard]}
    supports: defaultdict[Rule, Support] = defaultdict(Support)
    for hard, runs in compared:
        for rule, span in dict(edit for run in runs for edit in run.clear_edits(usual)).items():
            support, (before, after) = supports[rule], neighbours(hard, span)
            support.pairs += 1
            support.occurrences = occurrences[rule.hard]
            support.before.add(before)
            support.after.add(after)
    return dict(supports)


class _Run(NamedTuple):
    """Differences with only function words between them, which may depend on each other."""

    spans: list[slice]
    singles: list[Rule | None]
    doubles: list[Rule | None]
    """The rule that each two neighbours make together."""

    def clear_edits(self, usual: Container[Rule | None]) -> Iterator[tuple[Rule, slice]]:
        """Those beside usual edits only: 読書をする → 本を読む is no evidence for 読書 → 本."""
        for size, rules in (1, self.singles), (2, self.doubles):
            for first, rule in enumerate(rules):
                end = first + size
                beside = self.singles[max(first - 1, 0) : first] + self.singles[end : end + 1]
                if rule and all(other in usual for other in beside):
                    yield rule, slice(self.spans[first].start, self.spans[end - 1].stop)


def _compare(hard_text: str, simple_text: str, rule_of: RuleOf) -> tuple[list[Word], list[_Run]]:
    hard = words_of(hard_text)
    if hard_text == simple_text:
        return hard, []
    simple = words_of(simple_text)
    found = [
        each
        for each in differences(hard, simple)
        if not all(word.is_mark for word in hard[each.hard] + simple[each.simple])
    ]
    removed = {word for each in found for word in _content(hard[each.hard])}
    moved = removed & {word for each in found for word in _content(simple[each.simple])}

    def rule(first: Difference, last: Difference) -> Rule | None:
        """None for an insertion, a rewrite, or words that only moved within the sentence."""
        old = hard[first.hard.start : last.hard.stop]
        new = simple[first.simple.start : last.simple.stop]
        if not old or max(len(old), len(new)) > _LONGEST_PHRASE:
            return None
        return None if moved & (_content(old) ^ _content(new)) else rule_of(old, new)

    runs = [found[:1]] if found else []
    for left, right in pairwise(found):
        if any(word.is_content or word.is_mark for word in hard[left.hard.stop : right.hard.start]):
            runs.append([])
        runs[-1].append(right)
    return hard, [
        _Run(
            [d.hard for d in run], [rule(d, d) for d in run], [rule(*two) for two in pairwise(run)]
        )
        for run in runs
    ]


def _content(words: Sequence[Word]) -> set[str]:
    return {word.base for word in words if word.is_content}
