"""Learn the lexicon of paraphrases from hard and simple text."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus_builder.arrays import offsets, owners, ranges, sums
from corpus_builder.articles.sentence_tables import read_sentence_table
from corpus_builder.linking.labelling import batches
from corpus_builder.records import Pair
from corpus_builder.refined.linking.cells import Cells, comparable
from corpus_builder.refined.model import Lexicon
from corpus_builder.text.morphemes import Morphemes

_WordChange = tuple[list[str], list[str]]
"""The words that a rewrite removes, and those that it adds."""

_FOLDS = 4
_EM_ROUNDS = 8
_DISCOUNT = 0.4
_LEAST_COUNT, _LEAST_PROBABILITY, _MOST_PARAPHRASES = 0.9, 0.06, 6
_LEAST_SCORE = 0.2
_REWRITE_WEIGHT = 0.5


def read_rewrites(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """Return the hard and simple sentences of a table. Lines that start with # are comments."""
    rows = read_sentence_table(path, encoding)
    rewrites = [(row.text, row.simple) for row in rows if row.text and row.simple]
    return [(hard, simple) for hard, simple in rewrites if not hard.startswith("#")]


class Rewrites:
    """Hard sentences with their simple versions, such as SNOW's, tokenised once for all folds."""

    def __init__(self, sentences: Sequence[tuple[str, str]]) -> None:
        self.sentences, self.changes = sentences, _word_changes(sentences)


def learn_lexicons(
    pairs: Sequence[Pair], unlabelled: Sequence[Pair], rewrites: Rewrites
) -> tuple[Lexicon, list[tuple[Sequence[Pair], Lexicon]]]:
    """Return the lexicon of all the data, and the pairs in folds, each with a lexicon of the rest.

    Words learned from a pair explain it better than they would explain new text. The networks
    therefore see each annotated pair with a lexicon that has not seen it.
    """
    guessed = _word_changes(_closest_sentences(unlabelled, _ibm_model_1(rewrites.changes, [])))
    folds: list[list[Pair]] = [[] for _ in range(_FOLDS)]
    for pair in pairs:
        folds[zlib.crc32("".join(pair.source.sentences).encode()) % _FOLDS].append(pair)
    changes = [_word_changes(_linked_sentences(fold)) for fold in folds]

    def without(left_out: int | None) -> Lexicon:
        rest = [change for n, found in enumerate(changes) if n != left_out for change in found]
        return _ibm_model_1(rewrites.changes, guessed + rest)

    return without(None), [(fold, without(number)) for number, fold in enumerate(folds)]


def _word_changes(rewrites: Sequence[tuple[str, str]]) -> list[_WordChange]:
    """Return the content words that each rewrite removes and adds, if it does both."""
    changed = [pair for pair in rewrites if pair[0] != pair[1]]
    sides = (_word_sets([pair[side] for pair in changed]) for side in (0, 1))
    return [(sorted(a - b), sorted(b - a)) for a, b in zip(*sides, strict=True) if a - b and b - a]


def _closest_sentences(pairs: Sequence[Pair], lexicon: Lexicon) -> list[tuple[str, str]]:
    """Pair each target sentence with the source that overlaps it most, without annotation."""
    rewrites = []
    for batch in batches(pair for pair in pairs if pair.source.sentences):
        cells = Cells(batch, lexicon)
        for pair, scores in zip(batch, cells.grid.split(cells.score), strict=True):
            for target, column in zip(pair.target.sentences, scores.T, strict=True):
                if column.max() >= _LEAST_SCORE:
                    rewrites.append((pair.source.sentences[column.argmax()], target))
    return rewrites


def _linked_sentences(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    """Pair each target sentence with its annotated sources, joined."""
    return [
        ("".join(pair.source.sentences[s - 1] for s, t in pair.links if t == number), target)
        for pair in pairs
        for number, target in enumerate(pair.target.sentences, 1)
    ]


def _ibm_model_1(rewrites: Sequence[_WordChange], in_pairs: Sequence[_WordChange]) -> Lexicon:
    """Learn by EM how the words that a rewrite removes, or none, turn into those that it adds."""
    changes = [*rewrites, *in_pairs]
    weights = np.repeat([_REWRITE_WEIGHT, 1], [len(rewrites), len(in_pairs)])
    words = sorted({word for change in changes for side in change for word in side} | {""})
    numbers = {word: number for number, word in enumerate(words)}
    removed = np.array([numbers[word] for hard, _ in changes for word in ["", *hard]], int)
    added = np.array([numbers[word] for _, simple in changes for word in simple], int)
    sizes = np.array([len(hard) + 1 for hard, _ in changes], int)
    change = owners([len(simple) for _, simple in changes])
    removals = sums(removed, np.repeat(weights, sizes))

    # A guess is one added word of a rewrite with one of its removed words.
    addition = owners(sizes[change])
    guesses = removed[ranges(offsets(sizes)[change], sizes[change])] * len(words) + added[addition]
    entries, entry = np.unique(guesses, return_inverse=True)
    hard, simple = np.divmod(entries, len(words))
    # The translation table: the probability of each entry's simple word, given its hard word.
    table, weight = np.ones(len(entries)), weights[change][addition]
    for round_ in range(_EM_ROUNDS):
        counts = sums(entry, weight * table[entry] / sums(addition, table[entry])[addition])
        # The discount and the added count keep what was rarely seen from looking certain.
        discounted = counts - _DISCOUNT * (hard > 0) * (round_ > 1)
        table = np.maximum(discounted, 1e-4 * counts) / (removals[hard] + 2)

    reliable = np.flatnonzero((hard > 0) & (counts >= _LEAST_COUNT) & (table >= _LEAST_PROBABILITY))
    paraphrases: dict[str, dict[str, float]] = defaultdict(dict)
    for index in reliable[np.lexsort((-table[reliable], hard[reliable]))].tolist():
        if len(row := paraphrases[words[hard[index]]]) < _MOST_PARAPHRASES:
            row[words[simple[index]]] = round(float(table[index]), 2)
    return Lexicon(dict(paraphrases))


def _word_sets(texts: Sequence[str]) -> list[set[str]]:
    sets: list[set[str]] = [set() for _ in texts]
    for text, word in Morphemes(comparable(texts)).content_words():
        sets[text].add(word)
    return sets
