"""Count the replacements that many texts make, for the lexicon and for the simplifier's table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus_builder.edits.changes import Piece, align_words
from corpus_builder.progress import progress
from corpus_builder.text.wording import Word, spelled, words_of

LONGEST_PHRASE = 7
"""The most words on either side of a rule. A longer change is a rewrite, and yields none."""
_EXAMPLES = 3


class Phrase(NamedTuple):
    """One side of a rule."""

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


RulesIn = Callable[[list[Word], list[Word], list[Piece]], Iterable[tuple[Rule | None, slice]]]
"""A function from two texts' words and their pieces to rules, each with its span of hard words.

None marks a span that is lost, so that it counts neither for nor against any rule.
"""


@dataclass(slots=True)
class Support:
    """The evidence for a rule."""

    pairs: int = 0
    """The number of pairs of texts that follow the rule."""
    occurrences: int = 0
    """The number of pairs that keep the phrase or edit it, and do not lose it."""
    words: int = 0
    """The number of hard words in all the pairs that follow the rule."""
    before: set[str] = field(default_factory=set)
    after: set[str] = field(default_factory=set)
    """The roles of the words that stood before and after the phrase."""
    examples: list[tuple[str, str]] = field(default_factory=list)
    """The first few pairs that follow the rule."""


def count_rules(pairs: Iterable[tuple[str, str]], rules_in: RulesIn) -> dict[Rule, Support]:
    """Align pairs of a hard and a simple text, and return the support for each rule in them.

    A repeated pair counts once.
    """
    supports: defaultdict[Rule, Support] = defaultdict(Support)
    seen = []
    for texts in progress(dict.fromkeys(pairs), "Aligning words"):
        hard, simple = map(words_of, texts)
        pieces = align_words(hard, simple) if hard != simple else []
        found = list(rules_in(hard, simple, pieces))
        rules = {rule: span for rule, span in found if rule}
        for rule, span in rules.items():
            support, (before, after) = supports[rule], neighbours(hard, span)
            support.pairs += 1
            support.words += len(hard)
            support.before.add(before)
            support.after.add(after)
            if support.pairs <= _EXAMPLES:
                support.examples.append(texts)
        lost = [span for rule, span in found if not rule]
        seen.append((hard, lost, {rule.hard for rule in rules}))
    known = {rule.hard for rule in supports}
    occurrences = Counter[Phrase]()
    for hard, lost, edited in seen:
        gone = {index for span in lost for index in range(span.start, span.stop)}
        kept = {phrase for span, phrase in phrases_in(hard, known) if span.start not in gone}
        occurrences.update(edited | kept)
    for rule, support in supports.items():
        support.occurrences = occurrences[rule.hard]
    return dict(supports)


def is_rewrite(*spans: slice) -> bool:
    """Tell whether any of the spans has too many words for a rule."""
    return any(span.stop - span.start > LONGEST_PHRASE for span in spans)


def phrases_in(words: Sequence[Word], known: Container[Phrase]) -> Iterator[tuple[slice, Phrase]]:
    """Yield each span of words that is one of the `known` phrases, with that phrase.

    The keys are plain tuples, which are faster to build than phrases and equal to them.
    """
    for start in range(len(words)):
        head = ""
        for end, word in enumerate(words[start : start + LONGEST_PHRASE], start + 1):
            if word.inflects and (key := ((head + word.base).strip(), word.conjugation)) in known:
                yield slice(start, end), Phrase(*key)
            head += word.text
            if (key := (head.strip(), "")) in known:
                yield slice(start, end), Phrase(*key)


def neighbours(words: Sequence[Word], span: slice) -> tuple[str, str]:
    """Return the roles of the words before and after a span, or "" at a sentence's edge."""
    before = words[span.start - 1].role if span.start else ""
    return before, words[span.stop].role if span.stop < len(words) else ""
