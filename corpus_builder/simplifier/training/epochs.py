"""What each epoch of training sees: examples as tokens with levels, augmented and batched."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from more_itertools import chunked

from corpus_builder.simplifier import dataset
from corpus_builder.simplifier.dataset import Example
from corpus_builder.simplifier.inference import batches_by_length
from corpus_builder.simplifier.model import Simplifier
from corpus_builder.simplifier.presets import StageName
from corpus_builder.simplifier.vocabulary import MAX_TOKENS, Tokens

# What the shortcuts add to each epoch of the second stage, as shares of the pairs that differ.
_INVENTED_SHARE = 0.15
_UNCHANGED_SHARE = 0.08
_RECONSTRUCTED_SHARE = 0.08

# A script is its first and last letter, and the least and most letters of a name in it.
_KANJI, _KATAKANA = ("一", "龠", 1, 2), ("ァ", "ヴ", 3, 7)
_LATIN = [("a", "z", 3, 8), ("A", "Z", 2, 5)]
_DIGITS = [("0", "9", 1, 4), ("０", "９", 1, 4)]
_JAPANESE = [*[_KANJI, _KATAKANA] * 3, *_LATIN, ("Ａ", "Ｚ", 2, 5)]
# Each kind of word, with the scripts of the names that can stand in its place.
_REPLACEABLE_WORDS = [
    (re.compile("[一-龠]+(?=[はがのをにへとでも]|さん)|[ァ-ヶー]{2,}"), _JAPANESE),
    (re.compile("(?<= )[A-Z][a-z]+"), _LATIN),
    (re.compile("[0-9０-９]+"), _DIGITS),
]


@dataclass(frozen=True, slots=True)
class EncodedPair:
    """The tokens of a source and of the text to write from it, and the levels of both."""

    source: Tokens
    target: Tokens
    source_level: float
    target_level: float

    @property
    def length(self) -> int:
        """Return the number of tokens of the longer side."""
        return max(len(self.source), len(self.target))


class TrainingSet:
    """The examples of one stage, from which each epoch is drawn."""

    balanced = False
    """Whether an epoch of autoencoding holds as many sentences of each level."""

    def __init__(
        self, examples: Sequence[Example], tokens: Mapping[str, Tokens], model: Simplifier
    ) -> None:
        """Give each sentence a level: from its label if it has one, or else by the estimator."""
        self.examples, self._vocabulary = examples, model.vocabulary
        texts, labels = dataset.distinct_sentences(examples), dataset.labelled_sentences(examples)
        estimated = model.estimator.levels([tokens[text] for text in texts])
        given = model.estimator.level_of(np.array(list(labels.values())))
        levels = dict(zip(texts, estimated.tolist(), strict=True))
        levels.update(zip(labels, given.tolist(), strict=True))
        self.sentences = {
            text: EncodedPair(tokens[text], tokens[text], level, level)
            for text, level in levels.items()
        }
        """Each sentence as its own target."""

    def epoch(self, stage: StageName, shortcuts: bool, rng: random.Random) -> list[EncodedPair]:
        """Draw what one epoch of a stage trains on."""
        if stage == "autoencoding":
            return self._balanced(rng) if self.balanced else list(self.sentences.values())
        pairs = [example for example in self.examples if example.simple is not None]
        if not shortcuts:
            return [self._encoded(pair) for pair in pairs]
        differing = [pair for pair in pairs if pair.differs]

        def some(examples: list[Example], share: float) -> list[Example]:
            return rng.sample(examples, min(len(examples), round(share * len(differing))))

        unchanged = some([pair for pair in pairs if not pair.differs], _UNCHANGED_SHARE)
        epoch = [self._encoded(pair) for pair in differing + unchanged]
        # Only the norm tells these from the pairs, so the decoder has to heed it.
        epoch += [self.sentences[pair.text] for pair in some(differing, _RECONSTRUCTED_SHARE)]
        return epoch + self._with_invented_names(some(pairs, _INVENTED_SHARE), rng)

    def _balanced(self, rng: random.Random) -> list[EncodedPair]:
        """Draw as many sentences of each level, repeating those of rare levels."""
        levels = dataset.group_by_label(self.examples)
        count = len(self.examples) // len(levels)
        drawn = (islice(cycle(rng.sample(level, len(level))), count) for level in levels)
        return [self.sentences[each.text] for level in drawn for each in level]

    def _encoded(self, pair: Example) -> EncodedPair:
        hard, simple = (self.sentences[text] for text, _ in pair.sentences)
        return EncodedPair(hard.source, simple.source, hard.source_level, simple.source_level)

    def _with_invented_names(self, pairs: list[Example], rng: random.Random) -> list[EncodedPair]:
        """Put random names in the pairs, which teaches the model to copy unknown words."""
        invented = []
        for pair in pairs:
            if texts := _with_invented_name(pair.text, pair.simple or "", rng):
                source, target = self._vocabulary.encode(texts)
                old = self._encoded(pair)
                invented.append(EncodedPair(source, target, old.source_level, old.target_level))
        return [pair for pair in invented if pair.length <= MAX_TOKENS]


def shuffled_batches(
    pairs: Sequence[EncodedPair], size: int, by_length: bool, rng: random.Random
) -> list[list[EncodedPair]]:
    """Cut an epoch into random batches. With `by_length`, a batch's pairs are of similar length."""
    pairs = rng.sample(pairs, len(pairs))
    if not by_length:
        return list(chunked(pairs, size))
    lengths = [pair.length for pair in pairs]
    batches = [[pairs[index] for index in batch] for batch in batches_by_length(lengths, size)]
    return rng.sample(batches, len(batches))


def _with_invented_name(hard: str, simple: str, rng: random.Random) -> tuple[str, str] | None:
    """Replace a word that both sides have by a random name or number, if there is such a word."""
    shared = [
        (word, scripts)
        for kind, scripts in _REPLACEABLE_WORDS
        for word in kind.findall(hard)
        if hard.count(word) == simple.count(word) == kind.findall(simple).count(word)
    ]
    if not shared:
        return None
    word, scripts = rng.choice(shared)
    first, last, shortest, longest = rng.choice(scripts)
    length = rng.randint(shortest, longest)
    name = "".join(chr(rng.randint(ord(first), ord(last))) for _ in range(length))
    name = name[0].upper() + name[1:]
    return hard.replace(word, name), simple.replace(word, name)
