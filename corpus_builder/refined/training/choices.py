"""Annotated choices of a set of sources, and new networks that make them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpus_builder.arrays import Floats, Ints, offsets, ranges
from corpus_builder.refined.linking.source_sets import marginals
from corpus_builder.refined.model import Features, Network
from corpus_builder.refined.training.parameters import (
    averaged,
    blank_network,
    flatten,
    input_tables,
    loss_and_gradient,
    unflatten,
)

_LEAST_STEPS, _WARM_UP_STEPS = 200, 20


@dataclass(frozen=True)
class Choices:
    """Each choice has some candidates. With one each, this is logistic regression."""

    sizes: Ints
    weights: Floats
    """Like `sizes`, one per choice."""
    labels: Sequence[Floats]
    """1 for each chosen candidate; then, for choices among several, the weight of each two."""

    def loss(self, logits: Sequence[Floats]) -> tuple[float, Sequence[Floats]]:
        *chances, normalisers = marginals(self.sizes, *logits)
        loss, slopes = self.weights @ normalisers, []
        for part, labels in enumerate(self.labels):
            weights = np.repeat(self.weights, self._counts[part])
            loss -= weights @ (labels * logits[part])
            slopes.append(weights * (chances[part] - labels))
        return float(loss), slopes

    def sample(self, chosen: Ints) -> tuple["Choices", list[Ints]]:
        """Some of the choices, and their rows in each table of features."""
        rows = [
            ranges(s[chosen], c[chosen]) for s, c in zip(self._starts, self._counts, strict=True)
        ]
        labels = [labels[kept] for labels, kept in zip(self.labels, rows, strict=True)]
        return Choices(self.sizes[chosen], self.weights[chosen], labels), rows

    @cached_property
    def _counts(self) -> list[Ints]:
        return [self.sizes, self.sizes * (self.sizes - 1) // 2][: len(self.labels)]

    @cached_property
    def _starts(self) -> list[Ints]:
        return list(map(offsets, self._counts))


@dataclass(frozen=True)
class Descent:
    """AdamW. On this much data it is faster than L-BFGS, and overfits less."""

    hidden: int
    members: int
    epochs: int
    batch: int
    rate: float = 0.005
    decay: float = 0.6

    def fit(self, tables: Sequence[Features], choices: Choices) -> list[Network]:
        """One network per table: the mean of `members` fits from different random starts."""
        blanks = [blank_network(features, self.hidden) for features in tables]
        inputs = input_tables(blanks, tables)
        fits = [self._descend(blanks, inputs, choices, seed) for seed in range(self.members)]
        return list(map(averaged, zip(*fits, strict=True)))

    def _descend(
        self, blanks: Sequence[Network], inputs: Sequence[Floats], choices: Choices, seed: int
    ) -> list[Network]:
        random, count = np.random.default_rng(seed), len(choices.sizes)
        batches = []
        for chosen in np.array_split(random.permutation(count), count // self.batch + 1):
            sample, rows = choices.sample(chosen)
            batches.append(([table[r] for table, r in zip(inputs, rows, strict=True)], sample.loss))

        parameters = random.normal(0, 0.05, len(flatten(blanks))).astype(np.float32)
        mean, square, decay = np.zeros((3, len(parameters)), np.float32)
        networks = unflatten(blanks, parameters)
        for view in unflatten(blanks, decay):
            view.weights[:] = view.outputs[:] = self.decay
        epochs = max(self.epochs, _LEAST_STEPS // len(batches))
        order = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)])
        for step, index in enumerate(order.tolist(), 1):
            _, gradient = loss_and_gradient(networks, *batches[index])
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            rate = self.rate * min(1, step / _WARM_UP_STEPS) * (1 - step / len(order))
            direction = mean / np.sqrt(square / (1 - 0.99**step) + 1e-12)
            parameters -= rate * (direction + decay * parameters)
        return networks
