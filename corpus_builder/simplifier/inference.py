"""A trained network run on text in batches: norms, beam search, and scores of given outputs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from corpus_builder.progress import progress
from corpus_builder.simplifier.network import EncoderDecoder
from corpus_builder.simplifier.vocabulary import MAX_TOKENS, Tokens, Vocabulary

_BATCH_SIZE = 64
_TOKENS_PER_SENTENCE = 48
"""Batches of longer sentences hold fewer of them, which bounds a step's time and memory."""


class Prompt(NamedTuple):
    """A piece of text, and the level to rewrite it at."""

    text: str
    level: float


@dataclass(frozen=True)
class Inference:
    """A network in evaluation mode, with the vocabulary that lets it read and write text."""

    network: EncoderDecoder
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        self.network.eval()

    def encode(self, texts: Sequence[str]) -> list[Tokens]:
        """Return the tokens of each text, without the spaces at its ends."""
        return self.vocabulary.encode([text.strip() for text in texts])

    @torch.inference_mode()
    def norms(self, texts: Sequence[str]) -> list[float]:
        """Return the norm of each text's sentence vector."""
        norms: dict[int, float] = {}
        for batch, source in self._batches(self.encode(texts), "Reading"):
            vectors = self.network.vectors(source)
            norms.update(zip(batch, vectors.norm(dim=-1).tolist(), strict=True))
        return [norms[index] for index in range(len(texts))]

    @torch.inference_mode()
    def drafts(self, prompts: Iterable[Prompt], beam: int, floor: float) -> dict[Prompt, str]:
        """Return what the decoder writes freely for each prompt that is not too long.

        A draft is left out if it is no text, or if its log-probability is below `floor`.
        """
        prompts = list(dict.fromkeys(prompts))
        tokens, drafts = self.encode([prompt.text for prompt in prompts]), {}
        for batch, source in self._batches(tokens, "Writing"):
            outputs = _beam_search(self.network, source, self._levels(prompts, batch), beam)
            for index, (output, log_probability) in zip(batch, outputs, strict=True):
                decoded = self.vocabulary.decode(output, prompts[index].text)
                text = " ".join(decoded.splitlines()).strip()
                is_whole = "\ufffd" not in text and len(tokens[index]) <= MAX_TOKENS
                if text and is_whole and log_probability >= floor:
                    drafts[prompts[index]] = text
        return drafts

    @torch.inference_mode()
    def gains(self, outputs: Sequence[tuple[Prompt, str]]) -> list[float]:
        """Return how much more log-probability each text has than a copy of its prompt.

        A prompt is encoded once, however many texts it has.
        """
        texts_of: dict[Prompt, list[str]] = {}
        for prompt, text in dict.fromkeys(outputs):
            texts_of.setdefault(prompt, [prompt.text]).append(text)
        prompts, scores = list(texts_of), dict[tuple[Prompt, str], float]()
        for batch, source in self._batches(self.encode([prompt.text for prompt in prompts])):
            memory = self.network.encode(source, self._levels(prompts, batch))
            rows = [row for row, at in enumerate(batch) for _ in texts_of[prompts[at]]]
            asked = [(prompts[at], text) for at in batch for text in texts_of[prompts[at]]]
            for some, target in self._batches(self.encode([text for _, text in asked])):
                sources = memory.select(torch.tensor([rows[n] for n in some], device=source.device))
                totals = self.network.log_likelihoods(sources, target).sum(1)
                scores.update(zip((asked[n] for n in some), totals.tolist(), strict=True))
        return [scores[prompt, text] - scores[prompt, prompt.text] for prompt, text in outputs]

    def _batches(self, tokens: list[Tokens], doing: str = "") -> Iterator[tuple[list[int], Tensor]]:
        """Yield each batch's indices and padded tokens. `doing` labels a progress bar."""
        batches = list(batches_by_length(list(map(len, tokens)), _BATCH_SIZE))
        for batch in progress(batches, doing) if doing else batches:
            yield batch, self.network.padded([tokens[index][:MAX_TOKENS] for index in batch])

    def _levels(self, prompts: Sequence[Prompt], batch: Sequence[int]) -> Tensor:
        return torch.tensor([prompts[index].level for index in batch], device=self.network.device)


def batches_by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Group indices into batches of similar length, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if len(batch) >= max(1, min(size, size * _TOKENS_PER_SENTENCE // lengths[index])):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _beam_search(
    network: EncoderDecoder, source: Tensor, levels: Tensor, beam: int
) -> list[tuple[Tokens, float]]:
    """Return for each source the output that is likeliest per token, and its log-probability.

    If no output ends within the length limit, the tokens are empty.
    """
    marks, device = network.marks, source.device
    limits = (2 * (source != marks.pad).sum(1) + 10).clamp(max=MAX_TOKENS)
    best: list[Tokens] = [[] for _ in source]
    best_scores = torch.full((len(source),), -math.inf, device=device)

    # Each source still being decoded has `beam` consecutive rows.
    active = torch.arange(len(source), device=device)
    memory = network.encode(source, levels).select(active.repeat_interleave(beam))
    written = torch.full((len(source) * beam, 1), marks.start, device=device)
    scores = torch.full((len(source), beam), -math.inf, device=device)
    scores[:, 0] = 0
    past: list[Tensor] | None = None
    while len(active):
        length = written.shape[1]
        prediction, past = network.predict(memory, written, past)
        options = prediction.log_probabilities()
        options[:, [marks.pad, marks.start] + [marks.end] * (length == 1)] = -math.inf
        options, tokens = options.topk(beam)
        scores, chosen = (scores.view(-1, 1) + options).view(len(active), -1).topk(beam)
        tokens = tokens.view(len(active), -1).gather(1, chosen)
        parents = chosen // beam + beam * torch.arange(len(active), device=device)[:, None]

        ended = tokens == marks.end
        top, place = (scores / length).masked_fill(~ended, -math.inf).max(1)
        for row in (top > best_scores[active]).nonzero()[:, 0].tolist():
            best[int(active[row])] = written[parents[row, place[row]], 1:].tolist()
            best_scores[active[row]] = top[row]
        scores = scores.masked_fill(ended, -math.inf)

        going = (scores.amax(1) / length > best_scores[active]) & (length < limits[active])
        rows = parents[going].flatten()
        written = torch.cat([written[rows], tokens[going].view(-1, 1)], dim=1)
        past = [keys[rows] for keys in past]
        if not going.all():
            memory, active, scores = memory.select(rows), active[going], scores[going]
    return [
        (tokens, score * (len(tokens) + 1))
        for tokens, score in zip(best, best_scores.tolist(), strict=True)
    ]
