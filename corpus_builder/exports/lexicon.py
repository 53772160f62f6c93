"""A lexicon: the hard-to-simple words and phrases that a corpus's links support."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from corpus_builder.annotations.sheets.cells import shown
from corpus_builder.errors import each_of
from corpus_builder.files.atomic import write_text
from corpus_builder.linking.edits import Phrase, Rule, count_edits
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair
from corpus_builder.text.wording import Word, negations

_LEAST_COUNT = 2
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
    """The number of groups that keep the phrase or edit it, and do not lose it in a rewrite."""
    probability: float
    """`count` over `occurrences`."""
    share: float
    """`count` over all replacements of the phrase."""


def lexicon_of(pairs: Iterable[Pair]) -> list[LexiconEntry]:
    """List the replacements that the pairs make more than once, the best supported first."""
    kept = (pair for pair in each_of(pairs, Pair, "pairs") if not pair.rejected)
    supports = count_edits((t for _, texts in grouped_texts(kept) for t in texts), _headwords)
    replaced, written = Counter[Phrase](), Counter[str]()
    for rule, support in supports.items():
        replaced[rule.hard] += support.pairs
        written[rule.simple.text] += support.pairs
    entries = []
    for (hard, simple), support in supports.items():
        count, occurrences = support.pairs, support.occurrences
        if count >= max(_LEAST_COUNT, _LEAST_PROBABILITY * occurrences):
            probability = round(count / occurrences, 4)
            share = round(count / replaced[hard], 4)
            entry = LexiconEntry(hard.text, simple.text, count, occurrences, probability, share)
            entries.append(entry)

    def strength(entry: LexiconEntry) -> float:
        """Score an entry by its count, and by how specific its two sides are to each other.

        Words such as ある and なる replace almost anything, so they score low.
        """
        specificity = entry.share * entry.count / written[entry.simple]
        return (entry.count - _DISCOUNT) * math.sqrt(specificity)

    return sorted(entries, key=lambda entry: (-strength(entry), entry.hard, entry.simple))


def write_lexicon(path: str | Path, pairs: Iterable[Pair]) -> None:
    """Write the lexicon of some pairs as TSV with a header."""
    rows = [[field.name for field in fields(LexiconEntry)]]
    for hard, simple, *figures in map(astuple, lexicon_of(pairs)):
        rows.append([shown(hard, typed=False), shown(simple, typed=False), *map(str, figures)])
    write_text(Path(path), "".join("\t".join(row) + "\n" for row in rows))


def _headwords(hard: Sequence[Word], simple: Sequence[Word]) -> Rule | None:
    """Return a replacement as a dictionary would list it, or None if it is not vocabulary."""
    old, new = _headword(hard), _headword(simple)
    if not (old and new):
        return None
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
    """Return the words from the first content word to the last, with a noun's suffixes."""
    content = [index for index, word in enumerate(words) if word.is_content]
    if not content:
        return []
    end = content[-1] + 1
    while end < len(words) and (words[end].part, words[end].subclass) == ("名詞", "接尾"):
        end += 1
    return words[content[0] : end]
