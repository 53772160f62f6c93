"""A trained simplifier."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from corpus_builder.errors import UserError
from corpus_builder.progress import progress
from corpus_builder.simplifier.data.batches import by_length, padded
from corpus_builder.simplifier.data.estimator import MEAN_LEVEL, Estimator
from corpus_builder.simplifier.data.pieces import cut, refit
from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Tokens, Vocabulary
from corpus_builder.simplifier.network.network import Network
from corpus_builder.simplifier.network.search import beam_search

BEAM = 4
_BATCH = 64
_ATTEMPTS = 2

Job = tuple[str, float]
"""A piece of text, and the level to rewrite it at."""


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True, slots=True)
class Levels:
    """Landmarks on a model's scale of difficulty, measured on its validation sentences."""

    default: float = MEAN_LEVEL
    """The highest fixed level whose SARI is close to the best."""
    easiest: float = MEAN_LEVEL
    hard: float = MEAN_LEVEL
    """The level of a typical source."""
    named: Mapping[str, float] = field(default_factory=dict)
    """The levels of A1 to C2, if the labels were CEFR levels."""

    def __str__(self) -> str:
        named = "".join(f", {name} {level:g}" for name, level in self.named.items())
        return f"levels {self.easiest:g} to {self.hard:g}, default {self.default:g}{named}"


@dataclass(frozen=True, slots=True)
class Rewrite:
    level: float
    text: str


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    log_probability: float


@dataclass(frozen=True, eq=False)
class Simplifier:
    network: Network
    vocabulary: Vocabulary
    estimator: Estimator
    levels: Levels = field(default_factory=Levels)
    longest: int | None = None
    """Texts of more characters than this are rewritten in pieces."""
    floor: float | None = None
    """A draft of a lower log-probability is a guess, and is not used."""
    seen: frozenset[int] = field(default=frozenset(), repr=False)
    """Digests of the sentences that it was trained or validated on."""
    training: Mapping[str, Any] = field(default_factory=dict)
    """How it was trained, for the record."""

    @property
    def has_norm(self) -> bool:
        return self.network.shape.architecture != "level-token"

    def can_read(self, sentences: Sequence[str]) -> bool:
        return all(len(tokens) <= MAX_TOKENS for tokens in self.vocabulary.encode(sentences))

    @torch.inference_mode()
    def difficulty(self, sentences: Sequence[str]) -> list[float]:
        """The norm of each sentence's vector. The level-token baseline asks its estimator."""
        if not self.has_norm:
            return self.estimate(sentences)
        network, tokens = self.network.eval(), self._encode(sentences)
        norms = np.zeros(len(tokens))
        for batch in progress(list(by_length(list(map(len, tokens)), _BATCH)), "Reading"):
            source = padded([tokens[index] for index in batch], network.marks.pad, network.device)
            norms[batch] = network.vectors(source).norm(dim=-1).tolist()
        return [float(norm) for norm in norms]

    def estimate(self, sentences: Sequence[str]) -> list[float]:
        """Each sentence's level by the linear estimator, a baseline for the norm."""
        return [float(level) for level in self.estimator.levels(self._encode(sentences))]

    def simplify(
        self,
        sentences: Sequence[str],
        level: float | str | Sequence[float] | None = None,
        *,
        ratio: float | None = None,
        beam: int = BEAM,
        rewrite_all: bool = False,
    ) -> list[str]:
        """Rewrite at one `level`, at one level each, or at a `ratio` of each one's own level.

        Unless `rewrite_all` is set, a sentence stays as it is if it is no harder than asked, or
        if the model could only guess.
        """
        if level is not None and ratio is not None:
            raise UserError("both a level and a ratio are given", remedy="Give one of them.")
        own = self.difficulty(sentences)
        if ratio is not None:
            wanted = [_positive(ratio, "ratio") * each for each in own]
        elif isinstance(level, Iterable) and not isinstance(level, str):
            wanted = [self.level(each) for each in level]
        else:
            wanted = [self.level(level)] * len(own)
        cuts = {
            index: cut(text.strip(), self.longest or len(text))
            for index, (text, now, goal) in enumerate(zip(sentences, own, wanted, strict=True))
            if text.strip() and (rewrite_all or goal < now)
        }
        jobs = [(piece, wanted[index]) for index, pieces in cuts.items() for piece in pieces]
        if rewrite_all:
            rewritten = {job: draft.text for job, draft in self.drafts(jobs, beam).items()}
        else:
            rewritten = self._careful_rewrites(jobs, beam)
        outputs = list(sentences)
        for index, pieces in cuts.items():
            outputs[index] = "".join(rewritten.get((each, wanted[index]), each) for each in pieces)
        return outputs

    @torch.inference_mode()
    def drafts(self, jobs: Sequence[Job], beam: int = BEAM) -> dict[Job, Draft]:
        """What the decoder writes for each job, if that ends and is whole text."""
        network, jobs = self.network.eval(), list(dict.fromkeys(jobs))
        tokens = self._encode([text for text, _ in jobs])
        drafts = {}
        for batch in progress(list(by_length(list(map(len, tokens)), _BATCH)), "Writing"):
            source = padded([tokens[index] for index in batch], network.marks.pad, network.device)
            levels = torch.tensor([jobs[index][1] for index in batch], device=network.device)
            outputs = beam_search(network, source, levels, beam)
            for index, (output, log_probability) in zip(batch, outputs, strict=True):
                original = jobs[index][0]
                text = " ".join(self.vocabulary.decode(output, original).splitlines()).strip()
                if text and "\ufffd" not in text:
                    drafts[jobs[index]] = Draft(refit(text, original), log_probability)
        return drafts

    def sweep(self, sentence: str, steps: int = 5, beam: int = BEAM) -> list[Rewrite]:
        """One sentence at evenly spaced levels, from its own down to the easiest."""
        [own] = self.difficulty([sentence])
        levels = np.linspace(own, min(self.levels.easiest, 0.9 * own), steps).tolist()[1:]
        texts = self.simplify([sentence] * len(levels), levels, beam=beam)
        return [Rewrite(own, sentence), *map(Rewrite, levels, texts)]

    def level(self, given: float | str | None) -> float:
        """The number for a level given as a number, by a CEFR name, or not at all."""
        if given is None:
            return self.levels.default
        try:
            return _positive(float(self.levels.named.get(str(given).upper(), given)), "level")
        except ValueError:
            remedy = f"It has {self.levels}."
            raise UserError(f"this model has no level {given}", remedy=remedy) from None

    def _careful_rewrites(self, jobs: Sequence[Job], beam: int) -> dict[Job, str]:
        """Skips what is easy enough. After a guess it tries once more, going half as far."""
        own = dict(zip(jobs, self.difficulty([text for text, _ in jobs]), strict=True))
        floor = -math.inf if self.floor is None else self.floor
        waiting = {job: job for job in jobs if job[1] < own[job]}
        rewritten = {}
        for _ in range(_ATTEMPTS):
            drafts = self.drafts(list(waiting.values()), beam)
            for job, attempt in waiting.items():
                if attempt in drafts and drafts[attempt].log_probability >= floor:
                    rewritten[job] = drafts[attempt].text
            waiting = {
                job: (text, (level + own[job]) / 2)
                for job, (text, level) in waiting.items()
                if job not in rewritten
            }
        return rewritten

    def _encode(self, sentences: Sequence[str]) -> list[Tokens]:
        if isinstance(sentences, str):
            raise TypeError("give a list of sentences, not one string")
        encoded = self.vocabulary.encode([sentence.strip() for sentence in sentences])
        for number, tokens in enumerate(encoded, 1):
            if len(tokens) > MAX_TOKENS:
                raise UserError(
                    f"line {number} has {len(tokens):,} tokens, past the limit of {MAX_TOKENS}",
                    remedy="Put one sentence on each line.",
                )
        return encoded


def _positive(value: float, name: str) -> float:
    if not 0 < value < math.inf:
        raise UserError(f"the {name} is {value}", remedy="Give a number above 0.")
    return value
