"""The kinds of term by which sentences are compared, such as kanji, words and readings.

Stored models refer to kinds by name, so a name must keep its meaning.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from corpus_builder.arrays import is_among, mix
from corpus_builder.linking.labelling import sentences_of
from corpus_builder.records import Pair
from corpus_builder.refined.model import Lexicon
from corpus_builder.refined.overlap import Grid
from corpus_builder.text.matching import Characters, Terms, normalize
from corpus_builder.text.morphemes import Morphemes
from corpus_builder.text.quantities import quantity_terms, respelt
from corpus_builder.text.shape_cleaning import clean_by_shape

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
