"""A lexicon: the hard-to-simple words and phrases that a corpus's links support."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus_builder.edits.changes import Piece
from corpus_builder.edits.rules import Phrase, Rule, count_rules, is_rewrite
from corpus_builder.errors import each_of
from corpus_builder.linking.groups import linked_groups
from corpus_builder.records import Pair
from corpus_builder.text.wording import Word, negations

_LEAST_COUNT = 2
_LONGEST_TRACEABLE = 3
"""A longer substitution does not show what became of each of its words."""
_DISCOUNT = 1.5
"""This is taken off each count in ranking, since two uses often come from one story."""
_LEAST_PROBABILITY = 0.015
"""A rarer replacement of a common word is probably a coincidence."""


@dataclass(frozen=True, slots=True)
class LexiconEntry:
    """A hard word or phrase with a simple one that replaces it."""

    hard: str
    simple: str
    count: int
    """The number of groups of linked sentences that make this replacement."""
    occurrences: int
    """The number of groups that keep the phrase or edit it, and neither delete nor rewrite it."""
    probability: float
    """`count` over `occurrences`."""
    share: float
    """`count` over all replacements of the phrase."""
    example_ids: tuple[str, ...]
    """The ids of up to three pairs that make this replacement."""


def lexicon_of(pairs: Iterable[Pair]) -> list[LexiconEntry]:
    """List the replacements that the pairs make more than once, the best supported first."""
    ids: dict[tuple[str, str], str] = {}
    for pair in each_of(pairs, Pair, "pairs"):
        for group in [] if pair.rejected else linked_groups(pair):
            ids.setdefault((group.source, group.target), pair.id)
    supports = count_rules(ids, _vocabulary_rules)
    replaced, written = Counter[Phrase](), Counter[str]()
    for rule, support in supports.items():
        replaced[rule.hard] += support.pairs
        written[rule.simple.text] += support.pairs
    entries = []
    for (hard, simple), support in supports.items():
        count, occurrences = support.pairs, support.occurrences
        if count >= max(_LEAST_COUNT, _LEAST_PROBABILITY * occurrences):
            shares = round(count / occurrences, 4), round(count / replaced[hard], 4)
            found_in = tuple(dict.fromkeys(ids[texts] for texts in support.examples))
            entries.append(
                LexiconEntry(hard.text, simple.text, count, occurrences, *shares, found_in)
            )

    def strength(entry: LexiconEntry) -> float:
        """Score an entry by its count, and by how specific its two sides are to each other.

        Words such as ある and なる replace almost anything, so they score low.
        """
        specificity = entry.share * entry.count / written[entry.simple]
        return (entry.count - _DISCOUNT) * math.sqrt(specificity)

    return sorted(entries, key=lambda entry: (-strength(entry), entry.hard, entry.simple))


def _vocabulary_rules(
    hard: list[Word], simple: list[Word], pieces: list[Piece]
) -> Iterator[tuple[Rule | None, slice]]:
    """Yield the substitutions and respellings, moved or not, that a dictionary could list."""
    for old, new, kind, _ in pieces:
        if kind == "deletion" or (kind == "substitution" and len(hard[old]) > _LONGEST_TRACEABLE):
            yield None, old
        is_replaced = kind in ("substitution", "spelling") and not is_rewrite(old, new)
        if is_replaced and (rule := _headwords(hard[old], simple[new])):
            yield rule, old


def _headwords(hard: Sequence[Word], simple: Sequence[Word]) -> Rule | None:
    """Return a replacement as a dictionary would list it, or None if it is not vocabulary."""
    old, new = _headword(hard), _headword(simple)
    if old[0].base in ("する", "という"):
        return None  # These only report speech, as in としています.
    if negations(hard) != negations(simple) or negations(old) != negations(new):
        return None
    if any(word.is_number_or_name or word.is_mark for word in (*old, *new)):
        return None
    if {word.base for word in new} < {word.base for word in old}:
        return None  # Words were dropped, not replaced.
    if len(old) == 1 and old[0].subclass == "代名詞" != new[0].subclass:
        return None  # Only the context says what a pronoun stands for.
    old_phrase = Phrase.of(old, old[-1].inflects)
    new_phrase = Phrase.of(new, new[-1].inflects)
    return Rule(old_phrase, new_phrase) if old_phrase.text != new_phrase.text else None


def _headword(words: Sequence[Word]) -> Sequence[Word]:
    """Return the words up to the last content word and its suffixes, or else just the first."""
    end = max((index for index, word in enumerate(words) if word.is_content), default=0) + 1
    while end < len(words) and (words[end].part, words[end].subclass) == ("名詞", "接尾"):
        end += 1
    return words[:end]
