"""A small neural network over named features, which is a linear model if it has no hidden units."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corpus_builder.arrays import Floats, Ints
from corpus_builder.errors import UserError

Features = Mapping[str, Floats]


@dataclass(frozen=True)
class Network:
    """Column 0 of `weights` and `biases` adds straight to the logit; the rest are ReLU units."""

    features: tuple[str, ...]
    means: Floats
    scales: Floats
    weights: Floats
    """Features by columns."""
    biases: Floats
    outputs: Floats
    """One weight per hidden unit."""

    def inputs(self, features: Features) -> Floats:
        """Cases by standardised features."""
        if unknown := [name for name in self.features if name not in features]:
            raise UserError(
                f"the model is damaged, or from a later version: it asks for {unknown[0]!r}",
                remedy="Upgrade corpus-builder, restore the model, or train it again.",
            )
        table = np.array([features[name] for name in self.features], float)
        table -= self.means[:, None]
        table /= self.scales[:, None]
        return table.T

    def logits(self, features: Features) -> Floats:
        units = self.inputs(features) @ self.weights + self.biases
        return np.asarray(units[:, 0] + np.maximum(units[:, 1:], 0) @ self.outputs)

    def probabilities(self, features: Features, groups: Ints | None = None) -> Floats:
        return choose(self.logits(features), groups)


def choose(logits: Floats, groups: Ints | None) -> Floats:
    """Probabilities when at most one case of each group is true. Without groups, a sigmoid."""
    odds = np.exp(np.clip(logits, -60, 60))
    total = odds if groups is None else np.bincount(groups, odds)[groups]
    return np.asarray(odds / (1 + total))
