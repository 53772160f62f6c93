"""The losses of both stages, equations 1 to 6."""

from collections.abc import Sequence

import torch
from torch import Tensor

from corpus_builder.simplifier.data.batches import Item, padded
from corpus_builder.simplifier.data.estimator import LEVEL_SPREAD
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder, Memory

_JITTER = 0.05
"""Relative noise on a target's norm. An exact norm gives away the reference's words."""


def pearson_loss(norms: Tensor, labels: Tensor) -> Tensor:
    """Equation 2: one minus the correlation. It is 1 where either side is constant."""
    return 1 - torch.cosine_similarity(norms - norms.mean(), labels - labels.mean(), 0, eps=1e-4)


def anchor_loss(norms: Tensor, levels: Tensor) -> Tensor:
    """Ties a batch's mean and spread to its labels'.

    Correlation ignores both, so batches of different lengths would drift to different scales.
    """
    shift = norms.mean() - levels.mean()
    stretch = (norms.var(correction=0) + 1e-8).sqrt() - levels.std(correction=0)
    return (shift**2 + stretch**2) / LEVEL_SPREAD**2


def generation_loss(network: EncoderDecoder, memory: Memory, target: Tensor) -> Tensor:
    """Equations 1 and 5: the cross-entropy per token of writing `target`."""
    tokens = (target[:, 1:] != network.marks.pad).sum()
    return -network.log_likelihoods(memory, target).sum() / tokens


def batch_loss(
    network: EncoderDecoder, batch: Sequence[Item], weight: float, shortcuts: bool
) -> Tensor:
    """Equation 3 if the targets are the sources themselves, and otherwise equation 6."""
    pad, device = network.marks.pad, network.device
    source = padded([item.source for item in batch], pad, device)
    target = padded([item.target for item in batch], pad, device)
    labels = torch.tensor([item.source_level for item in batch], device=device)
    target_labels = torch.tensor([item.target_level for item in batch], device=device)
    if network.shape.architecture == "level-token":
        return generation_loss(network, network.remember(source, target_labels), target)

    if all(item.source is item.target for item in batch):
        memory = network.remember(source)
        norms = memory.norms
    else:
        target_norms = network.vectors(target).norm(dim=-1)
        # Detached, or the encoder would learn to pass the target's words through its norm.
        levels = target_norms.detach()
        if shortcuts and network.training:
            levels = levels * (_JITTER * torch.randn_like(levels)).exp()
        memory = network.remember(source, levels)
        norms, labels = torch.cat([memory.norms, target_norms]), torch.cat([labels, target_labels])
    loss = weight * generation_loss(network, memory, target) + pearson_loss(norms, labels)
    return loss + anchor_loss(norms, labels) if shortcuts else loss
