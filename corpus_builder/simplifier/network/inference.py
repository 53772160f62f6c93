"""A trained network run on text, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from corpus_builder.progress import progress
from corpus_builder.simplifier.data.batches import by_length, padded
from corpus_builder.simplifier.data.pieces import refit
from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Tokens, Vocabulary
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder
from corpus_builder.simplifier.network.search import beam_search

_BATCH = 64


class Job(NamedTuple):
    """A piece of text, and the level to rewrite it at."""

    text: str
    level: float


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    log_probability: float


@dataclass(frozen=True)
class Inference:
    network: EncoderDecoder
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        self.network.eval()

    def encode(self, texts: Sequence[str]) -> list[Tokens]:
        return self.vocabulary.encode([text.strip() for text in texts])

    @torch.inference_mode()
    def norms(self, texts: Sequence[str]) -> list[float]:
        tokens, norms = self.encode(texts), dict[int, float]()
        for batch in _batches(tokens, "Reading"):
            vectors = self.network.vectors(self._tensor(tokens, batch))
            norms.update(zip(batch, vectors.norm(dim=-1).tolist(), strict=True))
        return [norms[index] for index in range(len(texts))]

    @torch.inference_mode()
    def drafts(self, jobs: Sequence[Job], beam: int) -> dict[Job, Draft]:
        """What the decoder writes for each job that it can read, if that is whole text."""
        jobs = list(dict.fromkeys(jobs))
        tokens, drafts = self.encode([job.text for job in jobs]), {}
        for batch in _batches(tokens, "Writing"):
            source, levels = self._tensor(tokens, batch), self._levels(jobs, batch)
            outputs = beam_search(self.network, source, levels, beam)
            for index, (output, log_probability) in zip(batch, outputs, strict=True):
                original = jobs[index].text
                text = " ".join(self.vocabulary.decode(output, original).splitlines()).strip()
                if text and "\ufffd" not in text and len(tokens[index]) <= MAX_TOKENS:
                    drafts[jobs[index]] = Draft(refit(text, original), log_probability)
        return drafts

    @torch.inference_mode()
    def log_probabilities(self, options: Sequence[tuple[Job, str]]) -> dict[tuple[Job, str], float]:
        """How likely the decoder is to write each text for its job. A job is encoded once."""
        texts_of: dict[Job, list[str]] = {}
        for job, text in dict.fromkeys(options):
            texts_of.setdefault(job, []).append(text)
        network, jobs, scores = self.network, list(texts_of), dict[tuple[Job, str], float]()
        tokens = self.encode([job.text for job in jobs])
        for batch in by_length(list(map(len, tokens)), _BATCH):
            memory = network.remember(self._tensor(tokens, batch), self._levels(jobs, batch))
            rows = [row for row, at in enumerate(batch) for _ in texts_of[jobs[at]]]
            asked = [(jobs[at], text) for at in batch for text in texts_of[jobs[at]]]
            targets = self.encode([text for _, text in asked])
            for some in by_length(list(map(len, targets)), _BATCH):
                sources = memory.select(
                    torch.tensor([rows[n] for n in some], device=network.device)
                )
                totals = network.log_likelihoods(sources, self._tensor(targets, some)).sum(1)
                scores.update(zip((asked[n] for n in some), totals.tolist(), strict=True))
        return scores

    def _tensor(self, tokens: Sequence[Tokens], batch: Sequence[int]) -> Tensor:
        rows = [tokens[index][:MAX_TOKENS] for index in batch]
        return padded(rows, self.network.marks.pad, self.network.device)

    def _levels(self, jobs: Sequence[Job], batch: Sequence[int]) -> Tensor:
        return torch.tensor([jobs[index].level for index in batch], device=self.network.device)


def _batches(tokens: Sequence[Tokens], doing: str) -> Iterator[list[int]]:
    yield from progress(list(by_length(list(map(len, tokens)), _BATCH)), doing)
