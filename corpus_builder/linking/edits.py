"""The word and phrase edits found in pairs of hard and simple sentences, with their counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from corpus_builder.text.wording import Word, spelled, words_of

_LONGEST_PHRASE = 7
"""The most words in an edit. A longer difference is a rewrite, and yields no edit."""
_LONGEST_PAIR = 2_000
"""The most characters in a pair of texts, since comparing them takes quadratic time."""
_USUAL = 0.1
"""An edit is usual if this share of the pairs that have its phrase make it."""


class Phrase(NamedTuple):
    """One side of an edit."""

    text: str
    conjugation: str = ""
    """If set, the text ends in a dictionary form, and stands for all its inflections."""

    @classmethod
    def of(cls, words: Sequence[Word], inflecting: bool) -> "Phrase":
        """Join words into a phrase, which ends in a dictionary form if it is `inflecting`."""
        if inflecting:
            return cls((spelled(words[:-1]) + words[-1].base).strip(), words[-1].conjugation)
        return cls(spelled(words).strip())


class Rule(NamedTuple):
    """The replacement of a hard phrase by a simple one, in whatever sentence."""

    hard: Phrase
    simple: Phrase


RuleOf = Callable[[Sequence[Word], Sequence[Word]], Rule | None]
"""A function that gives the rule, if any, for some hard words and those that replace them."""


@dataclass(slots=True)
class Support:
    """The evidence for a rule."""

    pairs: int = 0
    """The number of pairs that make the edit."""
    occurrences: int = 0
    """The number of pairs that keep the phrase or edit it, and do not lose it in a rewrite."""
    words: int = 0
    """The number of hard words in all the pairs that make the edit."""
    before: set[str] = field(default_factory=set)
    after: set[str] = field(default_factory=set)
    """The roles of the words that stood before and after the edit."""


class WordDiff(NamedTuple):
    """A place where two sentences differ, as a slice of the words of each."""

    hard: slice
    simple: slice

    @property
    def is_rewrite(self) -> bool:
        """Tell whether either side is too long to be an edit."""
        return any(side.stop - side.start > _LONGEST_PHRASE for side in self)

    def through(self, last: "WordDiff") -> "WordDiff":
        """Return the difference that runs from the start of this one to the end of `last`."""
        return WordDiff(*(slice(a.start, b.stop) for a, b in zip(self, last, strict=True)))


def differences(hard: Sequence[str], simple: Sequence[str]) -> list[WordDiff]:
    """List the places where two sequences of words differ."""
    opcodes = SequenceMatcher(None, hard, simple, autojunk=False).get_opcodes()
    return [WordDiff(slice(a, b), slice(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]


def phrases_in(words: Sequence[Word], known: Container[Phrase]) -> Iterator[tuple[slice, Phrase]]:
    """Yield each span of words that is one of the `known` phrases, with that phrase.

    The keys are plain tuples, which are faster to build than phrases and equal to them.
    """
    for start in range(len(words)):
        head = ""
        for end, word in enumerate(words[start : start + _LONGEST_PHRASE], start + 1):
            if word.inflects and (key := ((head + word.base).strip(), word.conjugation)) in known:
                yield slice(start, end), Phrase(*key)
            head += word.text
            if (key := (head.strip(), "")) in known:
                yield slice(start, end), Phrase(*key)


def neighbours(words: Sequence[Word], span: slice) -> tuple[str, str]:
    """Return the roles of the words before and after a span, or "" at a sentence's edge."""
    before = words[span.start - 1].role if span.start else ""
    return before, words[span.stop].role if span.stop < len(words) else ""


def count_edits(pairs: Iterable[tuple[str, str]], rule_of: RuleOf) -> dict[Rule, Support]:
    """Count the edits in pairs of a hard and a simple text, and return each rule's support.

    A repeated pair counts once. An edit counts where it is independent, which means that all
    changes next to it are usual ones. A rule that is independent in two pairs counts everywhere.
    """
    distinct = (pair for pair in dict.fromkeys(pairs) if sum(map(len, pair)) <= _LONGEST_PAIR)
    compared = [_compare(hard, simple, rule_of) for hard, simple in distinct]
    seen = Counter(rule for each in compared for rule, _, _ in each.candidates)
    phrases = {rule.hard for rule in seen}
    occurrences = Counter(phrase for each in compared for phrase in each.traceable(phrases))
    usual = {rule for rule, count in seen.items() if count >= _USUAL * occurrences[rule.hard]}
    independent = Counter(
        rule for each in compared for rule in {r for r, _, near in each.candidates if near <= usual}
    )
    supports: defaultdict[Rule, Support] = defaultdict(Support)
    for each in compared:
        made = {r: span for r, span, near in each.candidates if independent[r] > 1 or near <= usual}
        for rule, span in made.items():
            support, (before, after) = supports[rule], neighbours(each.hard, span)
            support.pairs += 1
            support.words += len(each.hard)
            support.occurrences = max(occurrences[rule.hard], support.pairs)
            support.before.add(before)
            support.after.add(after)
    return dict(supports)


class _Candidate(NamedTuple):
    """A possible edit, with its span among the hard words."""

    rule: Rule
    span: slice
    near: frozenset[Rule | None]
    """The changes that only function words separate from this one, and on which it may depend.
    For example, 読書をする → 本を読む is no evidence for 読書 → 本."""


class _Comparison(NamedTuple):
    """What one pair of texts does to its hard words."""

    hard: list[Word]
    candidates: list[_Candidate]
    rewritten: set[int]
    """The positions of the hard words that lie in rewrites."""

    def traceable(self, known: Container[Phrase]) -> set[Phrase]:
        """Return the known phrases that the pair keeps or edits, but not those in rewrites."""
        found = phrases_in(self.hard, known)
        edited = {candidate.rule.hard for candidate in self.candidates}
        return edited | {phrase for span, phrase in found if span.start not in self.rewritten}


def _compare(hard_text: str, simple_text: str, rule_of: RuleOf) -> _Comparison:
    """Find the possible edits between two texts: each difference, and each two in a row."""
    hard = words_of(hard_text)
    comparison = _Comparison(hard, [], set())
    if hard_text == simple_text:
        return comparison
    simple = words_of(simple_text)
    found = [
        each
        for each in differences(*([word.text.strip() for word in side] for side in (hard, simple)))
        if not all(word.is_mark for word in hard[each.hard] + simple[each.simple])
    ]
    removed = {word for each in found for word in _content(hard[each.hard])}
    moved = removed & {word for each in found for word in _content(simple[each.simple])}

    def rule(difference: WordDiff) -> Rule | None:
        """Return its rule, or None for an insertion, a rewrite, or words that only moved."""
        old, new = hard[difference.hard], simple[difference.simple]
        if not old or difference.is_rewrite or moved & (_content(old) ^ _content(new)):
            return None
        return rule_of(old, new)

    for run in _runs(found, hard):
        singles = list(map(rule, run))
        for first, end in [(n, n + size) for size in (1, 2) for n in range(len(run) - size + 1)]:
            joint = run[first].through(run[end - 1])
            if made := singles[first] if end - first == 1 else rule(joint):
                near = frozenset(singles[max(first - 1, 0) : first] + singles[end : end + 1])
                comparison.candidates.append(_Candidate(made, joint.hard, near))
        if run[0].through(run[-1]).is_rewrite:
            comparison.rewritten.update(*(range(each.hard.start, each.hard.stop) for each in run))
    return comparison


def _runs(found: Sequence[WordDiff], hard: Sequence[Word]) -> list[list[WordDiff]]:
    """Group the differences that have only function words between them."""
    runs = [[each] for each in found[:1]]
    for left, right in pairwise(found):
        if any(word.is_content or word.is_mark for word in hard[left.hard.stop : right.hard.start]):
            runs.append([])
        runs[-1].append(right)
    return runs


def _content(words: Sequence[Word]) -> set[str]:
    return {word.base for word in words if word.is_content}
