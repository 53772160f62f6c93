"""From examples to what each stage trains on."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from corpus_builder.simplifier.data.batches import Item
from corpus_builder.simplifier.data.estimator import Estimator
from corpus_builder.simplifier.data.examples import Example, distinct_sentences, labelled_sentences
from corpus_builder.simplifier.data.splits import by_level
from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Tokens, Vocabulary
from corpus_builder.simplifier.presets import StageName
from corpus_builder.simplifier.training.names import with_invented_name

# What the shortcuts add to each epoch of the second stage, as shares of the pairs that differ.
_INVENTED_SHARE = 0.15
_UNCHANGED_SHARE = 0.08
_RECONSTRUCTED_SHARE = 0.08


@dataclass(frozen=True)
class Lessons:
    examples: Sequence[Example]
    sentences: Mapping[str, Item]
    """Each sentence as the target of itself."""
    vocabulary: Vocabulary
    balanced: bool = False
    """An epoch of autoencoding holds as many sentences of each level."""

    @classmethod
    def prepare(
        cls,
        examples: Sequence[Example],
        tokens: Mapping[str, Tokens],
        vocabulary: Vocabulary,
        estimator: Estimator,
    ) -> "Lessons":
        """Give each sentence its label, or else the estimator's."""
        texts, labels = distinct_sentences(examples), labelled_sentences(examples)
        levels = dict(
            zip(texts, estimator.levels([tokens[t] for t in texts]).tolist(), strict=True)
        )
        given = estimator.level_of(np.array(list(labels.values())))
        levels.update(zip(labels, given.tolist(), strict=True))
        items = {text: Item(tokens[text], tokens[text], n, n) for text, n in levels.items()}
        return cls(examples, items, vocabulary)

    def epoch(self, stage: StageName, shortcuts: bool, rng: random.Random) -> list[Item]:
        if stage == "autoencoding":
            return self._balanced(rng) if self.balanced else list(self.sentences.values())
        pairs = [example for example in self.examples if example.simple is not None]
        if not shortcuts:
            return [self._item(pair) for pair in pairs]
        differing = [pair for pair in pairs if pair.differs]

        def some(examples: list[Example], share: float) -> list[Example]:
            return rng.sample(examples, min(len(examples), round(share * len(differing))))

        unchanged = some([pair for pair in pairs if not pair.differs], _UNCHANGED_SHARE)
        items = [self._item(pair) for pair in differing + unchanged]
        # Only the norm tells these from the pairs, so the decoder has to heed it.
        items += [self.sentences[pair.text] for pair in some(differing, _RECONSTRUCTED_SHARE)]
        return items + self._invented(some(pairs, _INVENTED_SHARE), rng)

    def _balanced(self, rng: random.Random) -> list[Item]:
        levels = by_level(self.examples)
        count = len(self.examples) // len(levels)
        drawn = (islice(cycle(rng.sample(level, len(level))), count) for level in levels)
        return [self.sentences[each.text] for level in drawn for each in level]

    def _item(self, pair: Example) -> Item:
        hard, simple = (self.sentences[text] for text, _ in pair.sentences)
        return Item(hard.source, simple.source, hard.source_level, simple.source_level)

    def _invented(self, pairs: list[Example], rng: random.Random) -> list[Item]:
        """A name leaves a sentence's label as it was."""
        items = []
        for pair in pairs:
            if texts := with_invented_name(pair.text, pair.simple or "", rng):
                source, target = self.vocabulary.encode(texts)
                original = self._item(pair)
                items.append(Item(source, target, original.source_level, original.target_level))
        return [item for item in items if item.length <= MAX_TOKENS]
