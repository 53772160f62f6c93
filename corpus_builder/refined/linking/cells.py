"""What several link features need to know about each pair of a source and a target sentence.

Such a pair is a cell of a `Grid`. Arrays have one value per cell unless they say otherwise.
Sentences are compared by several `KINDS` of term, such as kanji, words and readings. Stored models
refer to kinds by name, so a name must keep its meaning.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from corpus_builder.arrays import Flags, Floats, is_among, mix
from corpus_builder.linking.labelling import sentences_of
from corpus_builder.records import Pair
from corpus_builder.refined.model import Lexicon
from corpus_builder.refined.overlap import Grid, Matches, root_share
from corpus_builder.text.matching import Characters, Terms, normalize
from corpus_builder.text.morphemes import Morphemes
from corpus_builder.text.quantities import quantity_terms, respelt
from corpus_builder.text.shape_cleaning import clean_by_shape

_DILUTION = 0.375
_SCORED_KINDS = ("kanji", "bigram", "paraphrase", "reading")
_ENDING_LENGTH = 16
_PREDICATE_WORDS = 3
_PAIR_SHIFT = 48  # Adding a pair's number to a hash's top bits makes it specific to that pair.


def comparable(texts: Sequence[str]) -> list[str]:
    """Return the texts normalised, in lower case and without furigana.

    Unlike the paper's matching copy, this keeps glosses in brackets, which rewrites often draw on.
    """
    return [text.lower() for text in normalize(list(map(clean_by_shape, texts)))]


class Wording:
    """The sentences of a batch of pairs, numbered as in the grid, and their terms."""

    def __init__(self, pairs: Sequence[Pair], grid: Grid, lexicon: Lexicon, respell: bool) -> None:
        self._pairs, self._grid, self._lexicon = pairs, grid, lexicon
        self.dates = [  # An undated side takes the other's date, so that both read 去年 alike.
            side.date or pair.source.date or pair.target.date
            for pair in pairs
            for side in (pair.source, pair.target)
            for _ in side.sentences
        ]
        self.texts = comparable(sentences_of(pairs))
        if respell:
            self.texts = list(map(respelt, self.texts, self.dates))
        self.characters = Characters(self.texts)
        self.bigrams = self.characters.terms.ngrams(2)
        self.morphemes = morphemes = Morphemes(self.texts)
        weights = np.where(morphemes.is_content, 1.0, 0.3)
        self.tokens = Terms(morphemes.texts, morphemes.hashes, weights)
        self.words = self.tokens[morphemes.is_content]

    def matches(self, kind: str) -> Matches:
        """Return the matches of one kind of term."""
        return Matches.of(self._grid, KINDS[kind](self), _DILUTION)

    def contains(self, pattern: str) -> Floats:
        """Return [texts]: 1 where a sentence has the regular expression, else 0.

        A pattern that ends in $ is sought in the sentence's last 16 characters only.
        """
        start = -_ENDING_LENGTH if pattern.endswith("$") else 0
        found = map(re.compile(pattern).search, [text[start:] for text in self.texts])
        return np.fromiter(map(bool, found), float)

    @cached_property
    def sounds(self) -> Terms:
        """Return each kana of the readings, since children's papers spell hard kanji in kana."""
        morphemes, words = self.morphemes, self.morphemes.sound_words
        weights = np.where(morphemes.is_content, 1, 0.1)[words]
        return Terms(morphemes.texts[words], mix(morphemes.sounds), weights)

    @cached_property
    def paraphrases(self) -> Terms:
        """Return the simple words that the sources' words may become."""
        hard = self.words[~self._grid.is_target[self.words.texts]]
        origins, simple, probabilities = self._lexicon.paraphrase(hard.hashes)
        return Terms(hard.texts[origins], simple, probabilities**0.35)

    def beyond_titles(self) -> Terms:
        """Return the bigrams that the source's title lacks. Any sentence may name the subject."""
        titles = comparable([pair.source.title or "" for pair in self._pairs])
        subjects = Characters(titles).terms.ngrams(2)
        known = subjects.hashes + (subjects.texts << _PAIR_SHIFT).view(np.uint64)
        pairs = self._grid.text_pair.take(self.bigrams.texts)
        keys = self.bigrams.hashes + (pairs << _PAIR_SHIFT).view(np.uint64)
        return self.bigrams[~is_among(keys, known)]

    def predicates(self) -> Terms:
        """Return the sources' words and paraphrases, and only the last words of each target.

        The last words of a Japanese sentence say what happened, rather than to whom.
        """
        texts = self.words.texts
        is_late = np.append(texts, [-1] * _PREDICATE_WORDS)[_PREDICATE_WORDS:] != texts
        return self.words[is_late | ~self._grid.is_target[texts]] + self.paraphrases


KINDS: dict[str, Callable[[Wording], Terms]] = {
    "character": lambda w: w.characters.terms,
    "kanji": lambda w: w.characters.kanji(),
    "bigram": lambda w: w.bigrams,
    "bigram beyond title": Wording.beyond_titles,
    "trigram": lambda w: w.characters.terms.ngrams(3),
    "6-gram": lambda w: w.characters.terms.ngrams(6),
    "word": lambda w: w.words,
    "word pair": lambda w: w.tokens.ngrams(2),
    "paraphrase": lambda w: w.words + w.paraphrases,
    "predicate": Wording.predicates,
    "name": lambda w: w.tokens[w.morphemes.is_name],
    "quantity": lambda w: quantity_terms(w.texts, w.dates),
    "reading": lambda w: w.sounds.ngrams(3),
    "long reading": lambda w: replace(w.sounds, weights=np.ones(len(w.sounds.texts))).ngrams(5),
    # Unlike "quantity", this counts the prefixes 約, 第 and 計. New models do not use it.
    "name or number": lambda w: w.tokens[w.morphemes.is_name | w.morphemes.is_numeral_or_prefix],
}


class Cells:
    """The cells of a batch of pairs, with a first score for each from the texts alone.

    The score is a fixed mix of how much of the target and of the source the two sentences share.
    Only cells that score near the best of their row or column are *plausible*, and only those are
    shown to the networks.
    """

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon, respell: bool = True) -> None:
        """Compare the sentences. With `respell`, each quantity first gets one spelling."""
        self.grid = grid = Grid([(len(p.source.sentences), len(p.target.sentences)) for p in pairs])
        wording = Wording(pairs, grid, lexicon, respell)
        self.matches, self.contains = cache(wording.matches), cache(wording.contains)
        self.features: dict[str, Floats] = {}
        """[plausible cells] each: the text features so far, which later rounds use again."""
        self.lengths = np.log1p([len(text) for text in wording.texts])  # [texts]
        self.commas = np.log1p([text.count("、") for text in wording.texts])  # [texts]

        of_target = of_source = np.zeros(grid.size)
        for matches in map(self.matches, _SCORED_KINDS):
            weight = matches.weight
            of_target = of_target + root_share(weight, matches.target.total) / len(_SCORED_KINDS)
            of_source = of_source + root_share(weight, matches.source.total) / len(_SCORED_KINDS)
        first_wins_ties = 1 - 1e-9 * (grid.row + grid.column)
        self.score: Floats = of_target**0.7 * of_source**0.3 * first_wins_ties
        self.by_best_source = self.score / (grid.columns.best(self.score) + 0.01)
        self.by_best_target = self.score / (grid.rows.best(self.score) + 0.01)
        self.plausible = np.flatnonzero((self.by_best_source > 0.35) | (self.by_best_target > 0.7))

    def share_content(self) -> Flags:
        """Tell whether the sentences share a kanji, a word or three sounds, not just letters."""
        shared = [self.matches(kind).weight > 0 for kind in ("kanji", "paraphrase", "reading")]
        return np.asarray(np.any(shared, axis=0))

    def of_source(self, by_text: Floats) -> Floats:
        """Turn [texts] into the value of each cell's source sentence."""
        return by_text.take(self.grid.rows.text)

    def of_target(self, by_text: Floats) -> Floats:
        """Turn [texts] into the value of each cell's target sentence."""
        return by_text.take(self.grid.columns.text)


class LinkProbabilities:
    """Each cell's probability of being a link after one round, and what follows from it."""

    def __init__(self, cells: Cells, links: Floats) -> None:
        self.cells, self.grid, self.links = cells, cells.grid, links
        self.density = self.grid.pair_mean(links)

    @property
    def other_sources(self) -> Floats:
        """Return the expected number of other sources that the cell's target has."""
        return self.grid.columns.total(self.links) - self.links

    @property
    def other_targets(self) -> Floats:
        """Return the expected number of other targets that the cell's source has."""
        return self.grid.rows.total(self.links) - self.links

    @cached_property
    def crossings(self) -> Floats:
        """Return the expected number of links that the cell's link would cross."""
        grid, left = self.grid, self.grid.left(self.links)
        below_left = grid.columns.total(left) - grid.above(left) - left
        return np.maximum(grid.above(self.other_targets - left) + below_left, 0)

    @cached_property
    def best(self) -> "LinkProbabilities":
        """Return the probabilities with only the likeliest source of each target kept."""
        is_best = self.links == self.grid.columns.best(self.links)
        return LinkProbabilities(self.cells, self.links * is_best)

    def typical(self, values: Floats) -> Floats:
        """Return the mean value over the pair's links, up to 2. It shows how its rewriter works."""
        return np.minimum(self.grid.pair_mean(self.links * values) / (self.density + 1e-3), 2)

    def is_linked(self, right: int) -> Floats:
        """Return how likely the target this far to the right is to have a source."""
        return np.minimum(self.grid.shifted(self.grid.columns.total(self.links), 0, right), 1)

    def rows_past(self, right: int) -> Floats:
        """Return how far the source lies below the source of the target this far to the right."""
        grid = self.grid
        rows = grid.columns.total(self.links * grid.row) / (grid.columns.total(self.links) + 1e-6)
        return np.asarray(grid.row - grid.shifted(rows, 0, right))
