"""Transformer layers, and the two kinds of encoder: a small new one and a pretrained one.

The layers take an attention bias, and can decode one token at a time. An encoder returns a state
for each token and one sentence vector, which it takes at [CLS].
"""

import math
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from corpus_builder.errors import UserError
from corpus_builder.simplifier.presets import Shape
from corpus_builder.simplifier.vocabulary import MAX_TOKENS, SpecialTokens, Vocabulary

BLOCKED = -1e4
"""An attention bias that hides a position."""

_LONGEST_DISTANCE = 8


class Attention(nn.Module):
    """Multi-head attention whose keys and values can be computed once and reused."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query = nn.Linear(shape.width, shape.width)
        self.key_value = nn.Linear(shape.width, 2 * shape.width)
        self.output = nn.Linear(shape.width, shape.width)

    def keys_and_values(self, states: Tensor) -> Tensor:
        """Project states to a tensor of [batch, 2 * heads, position, head width]."""
        projected: Tensor = self.key_value(states)
        return torch.unflatten(projected, -1, (2 * self.heads, -1)).transpose(1, 2)

    def forward(self, states: Tensor, keys_and_values: Tensor, bias: Tensor | None) -> Tensor:
        """Return a tensor shaped like `states`. `bias` fits [batch, heads, position, key]."""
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
        distances = torch.arange(-_LONGEST_DISTANCE, _LONGEST_DISTANCE + 1)
        head = torch.arange(shape.heads)[:, None]
        slopes = torch.tensor([1.5, 1.5, 0.4, 0.0])[head % 4]
        focus = torch.tensor([-1, 1, 0, 0])[head % 4]
        self.distance_bias = nn.Parameter(-slopes * (distances - focus).abs())

    def forward(
        self, states: Tensor, bias: Tensor, past: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return what attention adds to `states`, and the keys and values so far."""
        states = self.norm(states)
        seen = self.attention.keys_and_values(states)
        if past is not None:
            seen = torch.cat([past, seen], dim=2)
        positions = torch.arange(seen.shape[2], device=states.device)
        distances = positions - positions[-states.shape[1] :, None]
        columns = distances.clamp(-_LONGEST_DISTANCE, _LONGEST_DISTANCE) + _LONGEST_DISTANCE
        return self.attention(states, seen, bias + self.distance_bias[:, columns]), seen


class SentenceDropout(nn.Dropout):
    """Dropout with one mask for a whole sentence, which a CPU draws many times faster."""

    def forward(self, states: Tensor) -> Tensor:
        """Return the states with the same units dropped at every position."""
        if not self.training:
            return states
        return states * functional.dropout(torch.ones_like(states[:, :1]), self.p)


class EncoderLayer(nn.Module):
    """Self-attention and a feed-forward block, each normalised before it runs."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.self_attention = SelfAttention(shape)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(shape.width),
            nn.Linear(shape.width, shape.feed_forward),
            nn.ReLU(inplace=True),
            nn.Linear(shape.feed_forward, shape.width),
        )
        self.dropout = SentenceDropout(shape.dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        """Return the next layer's states."""
        states = states + self.dropout(self.self_attention(states, bias)[0])
        output: Tensor = states + self.dropout(self.feed_forward(states))
        return output


class DecoderLayer(EncoderLayer):
    """An encoder layer that also attends to the encoded source."""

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
        """Return the next layer's states, and the keys and values to pass as `past` next time."""
        attended, past = self.self_attention(states, bias, past)
        states = states + self.dropout(attended)
        attended = self.memory_attention(self.norm(states), memory, memory_bias)
        states = states + self.dropout(attended)
        return states + self.dropout(self.feed_forward(states)), past


class PositionalEncoding(nn.Module):
    """Sinusoidal positions for the token embeddings of the small encoder and the decoder."""

    positions: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.dropout = SentenceDropout(shape.dropout)
        rates = torch.exp(torch.arange(0, shape.width, 2) * (-math.log(10_000) / shape.width))
        angles = torch.arange(MAX_TOKENS)[:, None] * rates
        sinusoids = torch.cat([angles.sin(), angles.cos()], dim=-1)
        self.register_buffer("positions", sinusoids / 2, persistent=False)

    def forward(self, embedded: Tensor, first: int = 0) -> Tensor:
        """Add positions to embeddings, counting from position `first`."""
        positions = self.positions[first : first + embedded.shape[1]]
        states: Tensor = self.dropout(self.norm(embedded) + positions)
        return states


class SmallEncoder(nn.Module):
    """An encoder that is trained from nothing."""

    def __init__(self, shape: Shape, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, shape.width)
        nn.init.normal_(self.embedding.weight, std=0.04)
        self.inputs = PositionalEncoding(shape)
        self.layers = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)
        self.length = nn.Linear(shape.width, 1)
        self.vector_scale: float = shape.width**0.5
        """The factor that brings a vector of norm 1 to the size of a token's state."""

    def forward(self, embedded: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Return the tokens' states and the sentence vectors. `present` is False for padding."""
        states = self.inputs(embedded)
        bias = BLOCKED * ~present[:, None, None]
        for layer in self.layers:
            states = layer(states, bias)
        states = self.norm(states)
        # Layer normalisation all but fixes the norm, so [CLS] also predicts the vector's length.
        first = states[:, 0].float()
        logit = (first * self.length.weight).sum(-1, keepdim=True) + self.length.bias
        length = functional.softplus(1 + logit / 8, beta=5)
        return states, functional.normalize(first, dim=-1) * length


class PretrainedEncoder(nn.Module):
    """A BERT-like Hugging Face model, whose [CLS] output is the sentence vector as it stands."""

    vector_scale = 1.0

    def __init__(self, model: Any) -> None:
        super().__init__()
        model.pooler = None
        self.model = model.float()  # It may be published in bfloat16, and the decoder is float32.

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "PretrainedEncoder":
        """Build the encoder without its weights, which a saved simplifier holds."""
        from transformers import AutoConfig, AutoModel

        return cls(AutoModel.from_config(AutoConfig.for_model(**config)))

    @property
    def config(self) -> dict[str, Any]:
        """Return the settings that `from_config` needs."""
        return dict(self.model.config.to_diff_dict())

    @property
    def embedding(self) -> nn.Embedding:
        """Return the token embeddings, which the decoder shares."""
        embedding: nn.Embedding = self.model.get_input_embeddings()
        return embedding

    def forward(self, embedded: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Return the tokens' states and the sentence vectors. `present` is False for padding."""
        states = self.model(inputs_embeds=embedded, attention_mask=present).last_hidden_state
        return states, states[:, 0].float()


Encoder = SmallEncoder | PretrainedEncoder


def load_pretrained(name: str) -> tuple[PretrainedEncoder, Vocabulary]:
    """Return the encoder and vocabulary of a Hugging Face model, given by name or folder."""
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    remedy = "Give a BERT-like model with a fast tokenizer, by its Hugging Face name or folder."
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        encoder = PretrainedEncoder(AutoModel.from_pretrained(name))
    except (OSError, ValueError, ImportError) as error:
        problem = f"cannot load this encoder ({str(error).strip().splitlines()[0]})"
        raise UserError(problem, name, remedy) from None
    marks = tokenizer.pad_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    if not tokenizer.is_fast or None in marks:
        raise UserError("its tokenizer is not a fast one with [CLS] and [SEP]", name, remedy)
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    return encoder, Vocabulary(backend, SpecialTokens(*marks), pretrained=True)
