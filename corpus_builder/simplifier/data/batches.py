"""Training examples as tensors."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from corpus_builder.simplifier.data.vocabulary import Tokens

_TOKENS_PER_SENTENCE = 48
"""Batches of longer sentences hold fewer, which bounds a step's time and memory."""


@dataclass(frozen=True, slots=True)
class Item:
    """A source, the text to write from it, and the labels of both on the scale of levels."""

    source: Tokens
    target: Tokens
    source_level: float
    target_level: float

    @property
    def length(self) -> int:
        return max(len(self.source), len(self.target))


def padded(sentences: Sequence[Tokens], pad: int, device: torch.device) -> Tensor:
    longest = max(map(len, sentences))
    rows = [tokens + [pad] * (longest - len(tokens)) for tokens in sentences]
    return torch.tensor(rows, device=device)


def by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if len(batch) >= max(1, min(size, size * _TOKENS_PER_SENTENCE // lengths[index])):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def shuffled_batches(
    items: Sequence[Item], size: int, alike: bool, rng: random.Random
) -> list[list[Item]]:
    """One epoch. With `alike`, the items of a batch have similar lengths."""
    items = rng.sample(items, len(items))
    if not alike:
        return [items[first : first + size] for first in range(0, len(items), size)]
    batches = [[items[i] for i in batch] for batch in by_length([i.length for i in items], size)]
    return rng.sample(batches, len(batches))
