"""Fit networks by L-BFGS, from scratch or held near existing ones.

scikit-learn's networks can do neither the latter nor a choice among candidates.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import Bounds, minimize

from corpus_builder.arrays import Floats, Ints
from corpus_builder.refined.model import Features, Network, softmax_with_none
from corpus_builder.refined.training.parameters import (
    Loss,
    averaged,
    blank_network,
    flatten,
    input_tables,
    loss_and_gradient,
    unflatten,
)

_ITERATIONS = 150


@dataclass(frozen=True)
class Cases:
    features: Features
    labels: Floats
    weights: Floats
    """Equal within a group."""
    groups: Ints | None = None
    """Cases among which at most one is true."""
    signs: Mapping[str, int] = field(default_factory=dict)
    """1 for a feature that may only count for a case, -1 for one that may only count against."""

    def loss(self, logits: Sequence[Floats]) -> tuple[float, Sequence[Floats]]:
        clipped, groups = np.clip(logits[0], -60, 60), self.groups
        probabilities = softmax_with_none(clipped, groups)
        sizes = 1 if groups is None else np.bincount(groups)[groups]
        loss = self.weights @ ((clipped - np.log(probabilities)) / sizes - self.labels * clipped)
        return float(loss), [self.weights * (probabilities - self.labels)]


def fit_new(cases: Cases, penalty: float, hidden: int = 0, members: int = 1) -> Network:
    """The mean logit of `members` networks with different random starts, as one network."""
    blank, fitted = blank_network(cases.features, hidden), []
    for seed in range(members):
        start = np.random.default_rng(seed).normal(0, 0.1, len(flatten([blank])))
        fitted += _fit([blank], [cases.features], cases.loss, penalty, start, _bounds(blank, cases))
    return averaged(fitted)


def refit(network: Network, cases: Cases, penalty: float) -> Network:
    """The more cases there are, the further the result may move from `network`."""
    start, bounds = flatten([network]), _bounds(network, cases)
    return averaged(_fit([network], [cases.features], cases.loss, penalty, start, bounds))


def refit_together(
    networks: Sequence[Network], tables: Sequence[Features], loss: Loss, penalty: float
) -> list[Network]:
    """Like `refit`, for networks that share a loss."""
    fitted = _fit(networks, tables, loss, penalty, flatten(networks), bounds=None)
    return [averaged([network]) for network in fitted]


def _fit(
    priors: Sequence[Network],
    tables: Sequence[Features],
    loss: Loss,
    penalty: float,
    start: Floats,
    bounds: Bounds | None,
) -> list[Network]:
    inputs, centre = input_tables(priors, tables), flatten(priors)

    def penalised(parameters: Floats) -> tuple[float, Floats]:
        networks, offset = unflatten(priors, parameters.astype(np.float32)), parameters - centre
        value, gradient = loss_and_gradient(networks, inputs, loss)
        return value + penalty / 2 * float(offset @ offset), gradient + penalty * offset

    options = {"maxiter": _ITERATIONS}
    result = minimize(penalised, start, method="L-BFGS-B", jac=True, bounds=bounds, options=options)
    return unflatten(priors, result.x)


def _bounds(network: Network, cases: Cases) -> Bounds:
    """A feature's sign holds for its direct weight."""
    signs = np.zeros(len(flatten([network])))
    direct = slice(0, network.weights.size, len(network.biases))
    signs[direct] = [cases.signs.get(name, 0) for name in network.features]
    return Bounds(np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf))
