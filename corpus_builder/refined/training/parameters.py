"""Networks as one flat vector of parameters, and the gradient along it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.refined.model import Features, Network

Loss = Callable[[Sequence[Floats]], tuple[float, Sequence[Floats]]]
"""From each network's logits to the loss, and its slope along each logit."""

_DIGITS = 4


def blank_network(features: Features, hidden: int) -> Network:
    """All weights are 0, and the inputs are standardised as `features` need."""
    means, deviations = np.transpose(
        [(values.mean(), values.std()) if len(values) else (0, 0) for values in features.values()]
    )
    return Network(
        tuple(features),
        means.round(_DIGITS),
        (deviations + 0.1).round(_DIGITS),
        weights=np.zeros((len(features), 1 + hidden)),
        biases=np.zeros(1 + hidden),
        outputs=np.zeros(hidden),
    )


def input_tables(networks: Sequence[Network], tables: Sequence[Features]) -> list[Floats]:
    """For each network, cases by standardised features."""
    return [
        np.ascontiguousarray(network.inputs(features), np.float32)
        for network, features in zip(networks, tables, strict=True)
    ]


def loss_and_gradient(
    networks: Sequence[Network], inputs: Sequence[Floats], loss: Loss
) -> tuple[float, Floats]:
    logits, backwards = zip(*map(_forward, networks, inputs), strict=True)
    value, slopes = loss(logits)
    return value, np.concatenate([back(s) for back, s in zip(backwards, slopes, strict=True)])


def _forward(network: Network, inputs: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """The logits, and a function from their slopes to the gradient of the flat parameters."""
    units = inputs @ network.weights + network.biases  # Cases by units.
    active = units > 0
    active[:, 0] = True
    units *= active
    outputs = np.append(np.float32(1), network.outputs)

    def backward(slopes: Floats) -> Floats:
        slopes = slopes.astype(np.float32)
        of_units = active * slopes[:, None] * outputs
        return np.concatenate(
            [(inputs.T @ of_units).ravel(), of_units.sum(0), slopes @ units[:, 1:]]
        )

    return (units @ outputs).astype(float), backward


def averaged(members: Sequence[Network]) -> Network:
    """One network whose logit is the members' mean, with parameters rounded for the file."""

    def join(parts: list[Floats]) -> Floats:
        direct = np.mean([part[..., :1] for part in parts], axis=0)
        return np.concatenate([direct, *(part[..., 1:] for part in parts)], axis=-1)

    joined = replace(
        members[0],
        weights=join([member.weights for member in members]),
        biases=join([member.biases for member in members]),
        outputs=np.concatenate([member.outputs for member in members]) / len(members),
    )
    return unflatten([joined], flatten([joined]).astype(float).round(_DIGITS))[0]


def flatten(networks: Sequence[Network]) -> Floats:
    return np.concatenate([a.ravel() for n in networks for a in (n.weights, n.biases, n.outputs)])


def unflatten(shapes: Sequence[Network], parameters: Floats) -> list[Network]:
    """Networks like `shapes`, whose parameters are views of the vector."""
    networks = []
    for like in shapes:
        ends = np.cumsum([like.weights.size, like.biases.size, like.outputs.size])
        weights, biases, outputs, parameters = np.split(parameters, ends)
        weights = weights.reshape(like.weights.shape)
        networks.append(replace(like, weights=weights, biases=biases, outputs=outputs))
    return networks
