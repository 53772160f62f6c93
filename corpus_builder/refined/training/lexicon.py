"""Learn paraphrases from pairs of hard and simple sentences."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import read_lines
from corpus_builder.progress import progress
from corpus_builder.refined.model.lexicon import Lexicon
from corpus_builder.text.matching import matching_copies
from corpus_builder.text.morphemes import Morphemes

_EM_ROUNDS = 5
_LEAST_REMOVALS = 2
_LEAST_CHANCE = 0.13
_MOST_PARAPHRASES = 5


def read_rewrites(path: Path) -> list[tuple[str, str]]:
    """Lines of hard<TAB>simple. Further columns, blank lines and # comments are ignored."""
    rewrites = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.startswith("#"):
            if len(cells := line.split("\t")) < 2:
                raise UserError("no tab", f"{path}:{number}", "Write hard<TAB>simple on each line.")
            rewrites.append((cells[0], cells[1]))
    return rewrites


WordChange = tuple[list[str], list[str]]
"""The words that a rewrite removes, and those that it adds."""


def word_changes(rewrites: Sequence[tuple[str, str]]) -> list[WordChange]:
    changed = [pair for pair in rewrites if pair[0] != pair[1]]
    sides = (_word_sets([pair[side] for pair in changed]) for side in (0, 1))
    return [(sorted(a - b), sorted(b - a)) for a, b in zip(*sides, strict=True) if a - b and b - a]


def learn_lexicon(rewrites: Sequence[tuple[str, str]]) -> Lexicon:
    return fit_lexicon(word_changes(rewrites))


def fit_lexicon(changes: Sequence[WordChange]) -> Lexicon:
    """IBM Model 1, from the words that a rewrite removes to those that it adds."""
    removals = Counter(word for removed, _ in changes for word in removed)
    chances: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for _ in progress(range(_EM_ROUNDS), "Learning paraphrases"):
        expected: dict[tuple[str, str], float] = defaultdict(float)
        for removed, added in changes:
            for simple in added:
                total = sum(chances[hard, simple] for hard in removed)
                for hard in removed:
                    expected[hard, simple] += chances[hard, simple] / total
        # The added count keeps a word that was rarely seen from looking certain.
        chances = {key: count / (removals[key[0]] + 2) for key, count in expected.items()}

    paraphrases: dict[str, dict[str, float]] = defaultdict(dict)
    for (hard, simple), chance in sorted(chances.items(), key=lambda item: (-item[1], item[0])):
        reliable = chance >= _LEAST_CHANCE and removals[hard] >= _LEAST_REMOVALS
        if reliable and len(paraphrases[hard]) < _MOST_PARAPHRASES:
            paraphrases[hard][simple] = round(chance, 2)
    return Lexicon(dict(sorted(paraphrases.items())))


def _word_sets(texts: Sequence[str]) -> list[set[str]]:
    sets: list[set[str]] = [set() for _ in texts]
    for text, word in Morphemes(matching_copies(texts)).content_words():
        sets[text].add(word.lower())
    return sets
