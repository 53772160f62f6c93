"""Transformer layers that take an attention bias and can decode one token at a time."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from corpus_builder.simplifier.presets import Shape

BLOCKED = -1e4
"""An attention bias that hides a position."""

_REACH = 8


def sinusoids(count: int, width: int) -> Tensor:
    rates = torch.exp(torch.arange(0, width, 2) * (-math.log(10_000) / width))
    angles = torch.arange(count)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


class Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query = nn.Linear(shape.width, shape.width)
        self.key_value = nn.Linear(shape.width, 2 * shape.width)
        self.output = nn.Linear(shape.width, shape.width)

    def keys_and_values(self, states: Tensor) -> Tensor:
        """[batch, 2 * heads, position, head width]"""
        projected: Tensor = self.key_value(states)
        return torch.unflatten(projected, -1, (2 * self.heads, -1)).transpose(1, 2)

    def forward(self, states: Tensor, keys_and_values: Tensor, bias: Tensor | None) -> Tensor:
        """[batch, position, width], like `states`. `bias` fits [batch, heads, position, key]."""
        queries = self.query(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        keys, values = keys_and_values.chunk(2, dim=1)
        attended = functional.scaled_dot_product_attention(queries, keys, values, bias)
        output: Tensor = self.output(attended.transpose(1, 2).flatten(2))
        return output


class SelfAttention(nn.Module):
    """Attention with a learned bias for each distance. Heads start out looking at neighbours."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.attention = Attention(shape)
        distances = torch.arange(-_REACH, _REACH + 1)
        head = torch.arange(shape.heads)[:, None]
        slopes = torch.tensor([1.5, 1.5, 0.4, 0.0])[head % 4]
        focus = torch.tensor([-1, 1, 0, 0])[head % 4]
        self.distance_bias = nn.Parameter(-slopes * (distances - focus).abs())

    def forward(
        self, states: Tensor, bias: Tensor, past: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """What attention adds to `states`, and the keys and values so far."""
        states = self.norm(states)
        seen = self.attention.keys_and_values(states)
        if past is not None:
            seen = torch.cat([past, seen], dim=2)
        positions = torch.arange(seen.shape[2], device=states.device)
        distances = (positions - positions[-states.shape[1] :, None]).clamp(-_REACH, _REACH)
        return self.attention(states, seen, bias + self.distance_bias[:, distances + _REACH]), seen


class Dropout(nn.Dropout):
    """Dropout with one mask for a sentence, which a CPU draws many times faster."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * functional.dropout(torch.ones_like(states[:, :1]), self.p)


def _feed_forward(shape: Shape) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(shape.width),
        nn.Linear(shape.width, shape.feed_forward),
        nn.ReLU(inplace=True),
        nn.Linear(shape.feed_forward, shape.width),
    )


class EncoderLayer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.self_attention = SelfAttention(shape)
        self.feed_forward = _feed_forward(shape)
        self.dropout = Dropout(shape.dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        states = states + self.dropout(self.self_attention(states, bias)[0])
        output: Tensor = states + self.dropout(self.feed_forward(states))
        return output


class DecoderLayer(EncoderLayer):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.norm = nn.LayerNorm(shape.width)
        self.memory_attention = Attention(shape)

    def decode(
        self,
        states: Tensor,
        bias: Tensor,
        past: Tensor | None,
        memory: Tensor,
        memory_bias: Tensor | None,
    ) -> tuple[Tensor, Tensor]:
        attended, past = self.self_attention(states, bias, past)
        states = states + self.dropout(attended)
        states = states + self.dropout(
            self.memory_attention(self.norm(states), memory, memory_bias)
        )
        return states + self.dropout(self.feed_forward(states)), past
