"""Fit networks to annotated choices: from a random start, or held close to given weights.

scikit-learn's networks can do neither the latter nor a choice among candidates.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import Bounds, minimize

from corpus_builder.arrays import Floats, Ints, offsets, owners, ranges, sums
from corpus_builder.refined.linking.source_sets import marginals
from corpus_builder.refined.model import Features, Network

_DIGITS = 4
_LBFGS_ITERATIONS = 150
_HIDDEN_UNITS = 32
_LEARNING_RATE, _WEIGHT_DECAY = 0.005, 0.6
_LEAST_STEPS, _WARM_UP_STEPS = 200, 20


@dataclass(frozen=True)
class Choices:
    """Annotated choices, each among its own candidates. Choosing none of them is always possible.

    With one network, at most one candidate is chosen, and with one candidate each this is logistic
    regression. With a second network, which scores each two candidates, any set can be chosen.
    """

    sizes: Ints
    """The number of candidates of each choice."""
    weights: Floats
    """The weight of each choice."""
    labels: Sequence[Floats]
    """For the first network, 1 for each chosen candidate. For the second, `merge_weights`."""

    def loss(self, logits: Sequence[Floats]) -> tuple[float, Sequence[Floats]]:
        """Return the negative log-likelihood, and its slope along each network's logits."""
        expected: list[Floats]
        if len(logits) == 1:
            odds, choice = np.exp(np.clip(logits[0], -60, 60)), owners(self.sizes)
            totals = 1 + sums(choice, odds, len(self.sizes))
            expected, normalisers = [odds / totals[choice]], np.log(totals)
        else:
            *expected, normalisers = marginals(self.sizes, *logits)
        loss, slopes = self.weights @ normalisers, []
        for network, labels in enumerate(self.labels):
            weights = np.repeat(self.weights, self._row_counts[network])
            loss -= weights @ (labels * logits[network])
            slopes.append(weights * (expected[network] - labels))
        return float(loss), slopes

    def batch(self, inputs: Sequence[Floats], chosen: Ints) -> tuple[list[Floats], "Choices"]:
        """Return the rows of each network's inputs that some choices own, and those choices."""
        rows = [ranges(offsets(counts)[chosen], counts[chosen]) for counts in self._row_counts]
        labels = [labels[kept] for labels, kept in zip(self.labels, rows, strict=True)]
        tables = [table[kept] for table, kept in zip(inputs, rows, strict=True)]
        return tables, Choices(self.sizes[chosen], self.weights[chosen], labels)

    @cached_property
    def _row_counts(self) -> list[Ints]:
        """Return for each network the number of rows that each choice has."""
        return [self.sizes, self.sizes * (self.sizes - 1) // 2][: len(self.labels)]


def blank_network(features: Features, hidden: int = 0) -> Network:
    """Return a network whose weights are all 0, and which standardises these features."""
    means, deviations = np.transpose(
        [(values.mean(), values.std()) if len(values) else (0, 0) for values in features.values()]
    )
    means, scales = means.round(_DIGITS), (deviations + 0.1).round(_DIGITS)
    weights = np.zeros((len(features), 1 + hidden))
    return Network(tuple(features), means, scales, weights, np.zeros(1 + hidden), np.zeros(hidden))


def fit_near(
    priors: Sequence[Network],
    tables: Sequence[Features],
    choices: Choices,
    penalty: float,
    signs: Mapping[str, int] | None = None,
) -> list[Network]:
    """Fit networks by L-BFGS, with an L2 penalty on their distance from `priors`.

    The more choices there are, the further they move. `signs` is for a single linear network, and
    has 1 for each feature that may only count for a candidate, and -1 for the reverse.
    """
    inputs, centre = _inputs(priors, tables), _flatten(priors)

    def penalised(parameters: Floats) -> tuple[float, Floats]:
        networks, offset = _unflatten(priors, parameters.astype(np.float32)), parameters - centre
        loss, gradient = _loss_and_gradient(networks, inputs, choices)
        return loss + penalty / 2 * float(offset @ offset), gradient + penalty * offset

    bounds, options = None, {"maxiter": _LBFGS_ITERATIONS}
    if signs:
        sign = np.array([*(signs[name] for name in priors[0].features), 0])  # The bias is free.
        bounds = Bounds(np.where(sign > 0, 0, -np.inf), np.where(sign < 0, 0, np.inf))
    best = minimize(penalised, centre, method="L-BFGS-B", jac=True, bounds=bounds, options=options)
    return _unflatten(priors, best.x.round(_DIGITS))


def fit_ensemble(
    tables: Sequence[Features], choices: Choices, members: int, epochs: int, batch_size: int
) -> list[Network]:
    """Return a new network for each table: the mean of `members` fits from random starts."""
    blanks = [blank_network(features, _HIDDEN_UNITS) for features in tables]
    inputs = _inputs(blanks, tables)
    fits = [_adamw(blanks, inputs, choices, epochs, batch_size, seed) for seed in range(members)]
    ensembles = list(map(_averaged, zip(*fits, strict=True)))
    return _unflatten(ensembles, _flatten(ensembles).astype(float).round(_DIGITS))


def _adamw(
    blanks: list[Network], inputs: list[Floats], choices: Choices, epochs: int, size: int, seed: int
) -> list[Network]:
    """Fit networks by AdamW. On this much data it is faster than L-BFGS, and overfits less."""
    rng, count = np.random.default_rng(seed), len(choices.sizes)
    parts = np.array_split(rng.permutation(count), count // size + 1)
    batches = [choices.batch(inputs, chosen) for chosen in parts]
    parameters = rng.normal(0, 0.05, len(_flatten(blanks))).astype(np.float32)
    mean, square, decay = np.zeros((3, len(parameters)), np.float32)
    networks = _unflatten(blanks, parameters)
    for view in _unflatten(blanks, decay):
        view.weights[:] = view.outputs[:] = _WEIGHT_DECAY
    epochs = max(epochs, _LEAST_STEPS // len(batches))
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    for step, index in enumerate(order.tolist(), 1):
        _, gradient = _loss_and_gradient(networks, *batches[index])
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = _LEARNING_RATE * min(1, step / _WARM_UP_STEPS) * (1 - step / len(order))
        direction = mean / np.sqrt(square / (1 - 0.99**step) + 1e-12)
        parameters -= rate * (direction + decay * parameters)
    return networks


def _loss_and_gradient(
    networks: Sequence[Network], inputs: Sequence[Floats], choices: Choices
) -> tuple[float, Floats]:
    """Return the loss, and its gradient along the parameters in the order of `_flatten`."""
    layers, logits, gradients = [], [], []
    for network, table in zip(networks, inputs, strict=True):
        units = table @ network.weights + network.biases
        active = units > 0
        active[:, 0] = True  # The direct column has no ReLU.
        units *= active
        outputs = np.append(np.float32(1), network.outputs)
        layers.append((table, units, active, outputs))
        logits.append((units @ outputs).astype(float))
    loss, slopes = choices.loss(logits)
    for (table, units, active, outputs), of_logits in zip(layers, slopes, strict=True):
        of_logits = of_logits.astype(np.float32)
        of_units = active * of_logits[:, None] * outputs
        gradients += [(table.T @ of_units).ravel(), of_units.sum(0), of_logits @ units[:, 1:]]
    return loss, np.concatenate(gradients)


def _inputs(networks: Sequence[Network], tables: Sequence[Features]) -> list[Floats]:
    """Return each network's standardised inputs, in single precision for speed."""
    inputs = map(Network.inputs, networks, tables)
    return [np.ascontiguousarray(table, np.float32) for table in inputs]


def _averaged(members: Sequence[Network]) -> Network:
    """Return one network whose logit is the mean of its members', by keeping all hidden units."""

    def join(parts: list[Floats]) -> Floats:
        direct = np.mean([part[..., :1] for part in parts], axis=0)
        return np.concatenate([direct, *(part[..., 1:] for part in parts)], axis=-1)

    weights = join([member.weights for member in members])
    biases = join([member.biases for member in members])
    outputs = np.concatenate([member.outputs for member in members]) / len(members)
    return replace(members[0], weights=weights, biases=biases, outputs=outputs)


def _flatten(networks: Sequence[Network]) -> Floats:
    """Return all the networks' parameters as one vector."""
    return np.concatenate([a.ravel() for n in networks for a in (n.weights, n.biases, n.outputs)])


def _unflatten(shapes: Sequence[Network], parameters: Floats) -> list[Network]:
    """Return networks like `shapes`, whose parameters are views of the vector."""
    networks = []
    for like in shapes:
        ends = np.cumsum([like.weights.size, like.biases.size, like.outputs.size])
        weights, biases, outputs, parameters = np.split(parameters, ends)
        weights = weights.reshape(like.weights.shape)
        networks.append(replace(like, weights=weights, biases=biases, outputs=outputs))
    return networks
