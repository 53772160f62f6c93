"""The encoder and decoder, joined by a sentence vector whose norm is the difficulty."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from corpus_builder.simplifier.estimator import LEVEL_SPREAD, MEAN_LEVEL
from corpus_builder.simplifier.layers import BLOCKED, DecoderLayer, Encoder, PositionalEncoding
from corpus_builder.simplifier.presets import Shape
from corpus_builder.simplifier.vocabulary import SpecialTokens, Tokens

_LEVEL_TOKENS = 11
"""The number of the baseline's levels, half a standard deviation apart. Newsela has 11 grades."""
_CUES = 3


def rescale(vectors: Tensor, norms: Tensor) -> Tensor:
    """Return vectors of the same directions with other norms (the paper's equation 4)."""
    return vectors * (norms / torch.sqrt(vectors.square().sum(-1)))[:, None]


@dataclass(frozen=True)
class Memory:
    """A batch of encoded sources, as the decoder sees them. Each first axis is the batch."""

    source: Tensor
    occurrence: Tensor
    """For each source token, how often it has occurred so far."""
    norms: Tensor
    """The sources' norms before rescaling."""
    states: Tensor
    """The rescaled vector, followed by the source tokens if the architecture shows them."""
    steering: Tensor
    """A signal of the requested level, which is added to each input of the decoder."""
    by_layer: list[Tensor]
    """The keys and values of `states` for each layer of the decoder."""

    def select(self, rows: Tensor) -> "Memory":
        """Return the memory of some rows of the batch, which may repeat."""
        tensors = self.source, self.occurrence, self.norms, self.states, self.steering
        source, occurrence, norms, states, steering = (tensor[rows] for tensor in tensors)
        by_layer = [keys[rows] for keys in self.by_layer]
        return Memory(source, occurrence, norms, states, steering, by_layer)


@dataclass(frozen=True)
class Prediction:
    """The distribution of the next token, which is either generated or copied from the source.

    Shapes: logits [batch, position, vocabulary], source [batch, token],
    write_share [batch, position, 1], copy_shares [batch, position, token].
    """

    logits: Tensor
    source: Tensor
    write_share: Tensor
    copy_shares: Tensor

    def log_probability_of(self, tokens: Tensor) -> Tensor:
        """Return the log-probability of one given token at each position."""
        written = self.logits.log_softmax(-1).gather(-1, tokens[..., None])
        copied = (self.copy_shares * (self.source[:, None] == tokens[..., None])).sum(-1)
        return torch.logaddexp((written + _log(self.write_share))[..., 0], _log(copied))

    def log_probabilities(self) -> Tensor:
        """Return the log-probability of every token of the vocabulary at the last position."""
        written = self.logits[:, -1].float().softmax(-1) * self.write_share[:, -1]
        return _log(written.scatter_add_(1, self.source, self.copy_shares[:, -1]))


class EncoderDecoder(nn.Module):
    """The whole network, on a GPU if there is one.

    The encoder's embeddings are also the decoder's, and its output layer.
    """

    def __init__(self, shape: Shape, encoder: Encoder, marks: SpecialTokens) -> None:
        super().__init__()
        self.shape, self.encoder, self.marks = shape, encoder, marks
        self.inputs = PositionalEncoding(shape)
        self._layers = [DecoderLayer(shape) for _ in range(shape.layers)]
        self.layers = nn.ModuleList(self._layers)
        self.norm = nn.LayerNorm(shape.width)
        if shape.architecture == "source":
            self.steering = nn.Linear(3, shape.width)
        if shape.architecture == "level-token":
            self.level_tokens = nn.Embedding(_LEVEL_TOKENS, shape.width)
        if shape.architecture != "vector":
            self.cue_bias = nn.Parameter(torch.tensor([2.0, 2.0, -2.0]).repeat(shape.heads, 1))
            self.pointer = nn.Linear(shape.width, shape.width + _CUES + 1)
        self.to("cuda" if torch.cuda.is_available() else "cpu")

    @property
    def device(self) -> torch.device:
        """Return the device that holds the weights."""
        return self.norm.weight.device

    def padded(self, sentences: Sequence[Tokens]) -> Tensor:
        """Return sentences as one tensor on the network's device, padded to the longest."""
        longest = max(map(len, sentences))
        rows = [tokens + [self.marks.pad] * (longest - len(tokens)) for tokens in sentences]
        return torch.tensor(rows, device=self.device)

    def vectors(self, tokens: Tensor) -> Tensor:
        """Return the sentence vector of each row of tokens."""
        vectors: Tensor = self.encoder(self.encoder.embedding(tokens), tokens != self.marks.pad)[1]
        return vectors

    def encode(self, source: Tensor, levels: Tensor | None = None) -> Memory:
        """Encode `source` for decoding at `levels`, or else at the norms that it has."""
        embedded = self.encoder.embedding(source)
        if self.shape.architecture == "level-token":
            assert levels is not None
            steps = (2 * (levels - MEAN_LEVEL) / LEVEL_SPREAD).round().long() + _LEVEL_TOKENS // 2
            token = self.level_tokens(steps.clamp(0, _LEVEL_TOKENS - 1))
            embedded = torch.cat([token[:, None], embedded[:, 1:]], dim=1)
        states, vectors = self.encoder(embedded, source != self.marks.pad)
        norms = vectors.norm(dim=-1)
        levels = norms.detach() if levels is None else levels
        vector = rescale(vectors, levels)[:, None] * self.encoder.vector_scale
        steering = torch.zeros_like(vector)
        if self.shape.architecture == "vector":
            states = vector
        elif self.shape.architecture == "source":
            states = torch.cat([vector, states[:, 1:]], dim=1)
            # One vector among many tokens is easy to ignore, so every step is told its norm.
            size = levels * self.encoder.vector_scale / self.shape.width**0.5
            change = (levels / norms.detach()).log() / LEVEL_SPREAD
            signals = [(size - MEAN_LEVEL) / LEVEL_SPREAD, change, (2 * change).tanh()]
            steering = self.steering(torch.stack(signals, dim=-1))[:, None]
        by_layer = [
            layer.memory_attention.keys_and_values(states).contiguous() for layer in self._layers
        ]
        occurrence = (source[:, :, None] == source[:, None]).tril().sum(-1)
        return Memory(source, occurrence, norms, states, steering, by_layer)

    def predict(
        self, memory: Memory, written: Tensor, past: list[Tensor] | None = None
    ) -> tuple[Prediction, list[Tensor]]:
        """Predict the token after each written one, and return the next call's `past`.

        Given a `past`, only the last position is computed.
        """
        first = written.shape[1] - 1 if past else 0
        states = self.inputs(self.encoder.embedding(written[:, first:]), first) + memory.steering
        causal = states.new_full((states.shape[1], written.shape[1]), BLOCKED).triu(first + 1)
        copies = self.shape.architecture != "vector"
        memory_bias = None
        if copies:
            cues = _cues(memory, written, first)
            padding = BLOCKED * (memory.source == self.marks.pad)[:, None]
            memory_bias = (cues @ self.cue_bias.T).permute(0, 3, 1, 2) + padding[:, None]
        present = []
        for index, layer in enumerate(self._layers):
            states, seen = layer.decode(
                states, causal, past[index] if past else None, memory.by_layer[index], memory_bias
            )
            present.append(seen)
        states = self.norm(states)
        logits = functional.linear(states, self.encoder.embedding.weight)
        if not copies:
            always = logits.new_ones((*states.shape[:2], 1), dtype=torch.float)
            return Prediction(logits, memory.source[:, :1], always, 0 * always), present
        query, trust, gate = self.pointer(states).split([self.shape.width, _CUES, 1], dim=-1)
        scores = query @ memory.states.mT * self.shape.width**-0.5 + padding
        scores = scores + (cues * (trust + self.cue_bias[0])[:, :, None]).sum(-1)
        write = gate.float().sigmoid()
        return Prediction(logits, memory.source, write, (1 - write) * scores.softmax(-1)), present

    def log_likelihoods(self, memory: Memory, target: Tensor) -> Tensor:
        """Return the log-probability of each token of `target` after the first, 0 for padding."""
        prediction, _ = self.predict(memory, target[:, :-1])
        return prediction.log_probability_of(target[:, 1:]) * (target[:, 1:] != self.marks.pad)


def _cues(memory: Memory, written: Tensor, first: int) -> Tensor:
    """Return three cues to where copying has got to, as [batch, step, source token, cue].

    They spare the decoder from learning to keep its place. A source token follows the last token
    written; it follows the last two; it has been written as often as it has occurred so far.
    """
    source, context = memory.source, min(first, 1)
    same = written[:, first - context :, None] == source[:, None]
    follows = functional.pad(same, (1, -1))
    follows_two = follows & functional.pad(follows, (1, -1, 1, -1))
    earlier = written[:, : first - context].sort().values
    count = torch.searchsorted(earlier, source, right=True) - torch.searchsorted(earlier, source)
    used = count[:, None] + same.cumsum(1) >= memory.occurrence[:, None]
    return torch.stack([cue[:, context:] for cue in (follows, follows_two, used)], dim=-1).float()


def _log(probabilities: Tensor) -> Tensor:
    return (probabilities + 1e-20).log()
