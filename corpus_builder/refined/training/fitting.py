"""Fit a network by L-BFGS, from scratch or held near an existing one.

scikit-learn's networks can do neither the latter nor a choice among candidates.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import Bounds, minimize

from corpus_builder.arrays import Floats, Ints
from corpus_builder.refined.model.network import Features, Network, choose

_ITERATIONS = 150
_DIGITS = 4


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


def fit_new(cases: Cases, penalty: float, hidden: int = 0, members: int = 1) -> Network:
    """The mean logit of `members` networks with different random starts, as one network."""
    table = np.array(list(cases.features.values()))
    means, scales = table.mean(axis=1).round(_DIGITS), (table.std(axis=1) + 0.1).round(_DIGITS)
    shape = len(table), 1 + hidden
    zero = Network(
        tuple(cases.features),
        means,
        scales,
        np.zeros(shape),
        np.zeros(1 + hidden),
        np.zeros(hidden),
    )
    fitted = []
    for seed in range(members):
        start = np.random.default_rng(seed).normal(0, 0.1, len(_flatten(zero)))
        fitted.append(_fit(cases, zero, start, penalty))

    def join(parts: list[Floats]) -> Floats:
        direct = np.mean([part[..., :1] for part in parts], axis=0)
        return np.concatenate([direct, *(part[..., 1:] for part in parts)], axis=-1)

    weights, biases = join([n.weights for n in fitted]), join([n.biases for n in fitted])
    outputs = np.concatenate([network.outputs for network in fitted]) / members
    joined = replace(zero, weights=weights, biases=biases, outputs=outputs)
    return _unflatten(joined, _flatten(joined).round(_DIGITS))


def refit(network: Network, cases: Cases, penalty: float) -> Network:
    """The more cases there are, the further the result may move from `network`."""
    fitted = _fit(cases, network, _flatten(network), penalty)
    return _unflatten(fitted, _flatten(fitted).round(_DIGITS))


def _fit(cases: Cases, prior: Network, start: Floats, penalty: float) -> Network:
    inputs = np.ascontiguousarray(prior.inputs(cases.features), np.float32)
    centre, labels, groups = _flatten(prior), cases.labels, cases.groups
    sizes = 1 if groups is None else np.bincount(groups)[groups]

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        network = _unflatten(prior, parameters.astype(np.float32))
        units = inputs @ network.weights + network.biases
        np.maximum(units[:, 1:], 0, out=units[:, 1:])
        outputs = np.append(np.float32(1), network.outputs)
        logits = np.clip(units @ outputs, -60, 60).astype(float)
        probabilities = choose(logits, groups)
        normalisers = logits - np.log(probabilities)
        errors = (cases.weights * (probabilities - labels)).astype(np.float32)
        slopes = np.outer(errors, outputs)
        slopes[:, 1:] *= units[:, 1:] > 0
        gradient: Floats = np.concatenate(
            [(inputs.T @ slopes).ravel(), slopes.sum(0), (errors @ units)[1:]]
        )
        offset = parameters - centre
        loss = cases.weights @ (normalisers / sizes - labels * logits)
        return loss + penalty / 2 * offset @ offset, gradient + penalty * offset

    signs = np.zeros(len(centre))
    signs[: prior.weights.size : len(prior.biases)] = [
        cases.signs.get(n, 0) for n in prior.features
    ]
    bounds = Bounds(np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf))
    result = minimize(
        loss_and_gradient, start, jac=True, bounds=bounds, options={"maxiter": _ITERATIONS}
    )
    return _unflatten(prior, result.x)


def _flatten(network: Network) -> Floats:
    return np.concatenate([network.weights.ravel(), network.biases, network.outputs])


def _unflatten(like: Network, parameters: Floats) -> Network:
    size = like.weights.size
    weights, biases, outputs = np.split(parameters, [size, size + len(like.biases)])
    return replace(
        like, weights=weights.reshape(like.weights.shape), biases=biases, outputs=outputs
    )
