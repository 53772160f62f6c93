"""A trained simplifier."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np
import torch

from corpus_builder.errors import UserError
from corpus_builder.records import MAX_ARTICLE_CHARACTERS
from corpus_builder.simplifier.data.estimator import MEAN_LEVEL, Estimator
from corpus_builder.simplifier.data.pieces import cut
from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Vocabulary
from corpus_builder.simplifier.edits.records import Revision, edited
from corpus_builder.simplifier.edits.risk import RISK
from corpus_builder.simplifier.edits.table import EditTable
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder
from corpus_builder.simplifier.network.inference import Inference
from corpus_builder.simplifier.revising import Goal, Reviser

BEAM = 4

Level = float | str | Sequence[float] | None
"""One level for all texts, by number or CEFR name; one for each; or the model's default."""


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True, slots=True)
class Levels:
    """Landmarks on a model's scale of difficulty, measured on its validation sentences."""

    default: float = MEAN_LEVEL
    """The fixed level with the best SARI."""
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


@dataclass(frozen=True, eq=False)
class Simplifier:
    network: EncoderDecoder
    vocabulary: Vocabulary
    estimator: Estimator
    longest: int
    """Texts of more characters than this are rewritten in pieces."""
    table: EditTable | None = field(repr=False)
    """The edits of its training pairs. A model of format 1 has none."""
    levels: Levels = field(default_factory=Levels)
    floor: float | None = None
    """Without a table, a draft of a lower log-probability is a guess, and is not used."""
    seen: frozenset[int] = field(default=frozenset(), repr=False)
    """Digests of the sentences that it was trained or validated on."""
    training: Mapping[str, Any] = field(default_factory=dict)
    """How it was trained, for the record."""

    @property
    def has_norm(self) -> bool:
        return self.network.shape.architecture != "level-token"

    def difficulty(self, sentences: Sequence[str]) -> list[float]:
        """The norm of each text's vector. The level-token baseline asks its estimator.

        A text too long for the network gets the mean of its pieces, weighted by length.
        """
        if not self.has_norm:
            return self.estimate(sentences)
        inference = Inference(self.network, self.vocabulary)
        cuts = [
            [text] if len(tokens) <= MAX_TOKENS else cut(text, self.longest)
            for text, tokens in zip(sentences, inference.encode(_checked(sentences)), strict=True)
        ]
        norms = iter(inference.norms([piece for pieces in cuts for piece in pieces]))
        return [fmean(list(islice(norms, len(each))), [len(p) or 1 for p in each]) for each in cuts]

    def estimate(self, sentences: Sequence[str]) -> list[float]:
        """Each sentence's level by the linear estimator, a baseline for the norm."""
        tokens = self.vocabulary.encode([text.strip() for text in _checked(sentences)])
        return [float(level) for level in self.estimator.levels(tokens)]

    def simplify(
        self,
        sentences: Sequence[str],
        level: Level = None,
        *,
        ratio: float | None = None,
        risk: float = RISK,
        beam: int = BEAM,
        rewrite_all: bool = False,
    ) -> list[str]:
        """The texts that `revise` gives."""
        revisions = self.revise(
            sentences, level, ratio=ratio, risk=risk, beam=beam, rewrite_all=rewrite_all
        )
        return [revision.text for revision in revisions]

    def revise(
        self,
        sentences: Sequence[str],
        level: Level = None,
        *,
        ratio: float | None = None,
        risk: float = RISK,
        beam: int = BEAM,
        rewrite_all: bool = False,
    ) -> list[Revision]:
        """Simplify sentences or whole documents to a `level`, or to a `ratio` of their level.

        Only attested edits are made, only in what is harder than asked, and only while their
        chances of changing a sentence's meaning add up to `risk` at most. With `rewrite_all`, the
        decoder writes freely instead, and nothing guards the meaning.
        """
        goals = self._goals(len(_checked(sentences)), level, ratio)
        inference = Inference(self.network, self.vocabulary)
        reviser = Reviser(inference, self.difficulty, self.longest, sentences, goals)
        if rewrite_all:
            found = reviser.drafted(beam)
        elif self.table is None:
            found = reviser.repaired(beam, -math.inf if self.floor is None else self.floor)
        else:
            found = reviser.attested(self.table, _positive(risk, "risk"))
        return [
            Revision(edited(text, edits), tuple(sorted(edits, key=lambda edit: edit.start)))
            for text, edits in zip(sentences, found, strict=True)
        ]

    def sweep(self, sentence: str, steps: int = 5, beam: int = BEAM) -> list[Rewrite]:
        """One sentence at evenly spaced levels, from the one that it has down to the easiest."""
        [start] = self.difficulty([sentence])
        levels = np.linspace(start, min(self.levels.easiest, 0.9 * start), steps).tolist()[1:]
        texts = self.simplify([sentence] * len(levels), levels, beam=beam)
        return [Rewrite(start, sentence), *map(Rewrite, levels, texts)]

    def level(self, given: float | str | None) -> float:
        """The number for a level given as a number, by a CEFR name, or not at all."""
        if given is None:
            return self.levels.default
        try:
            return _positive(float(self.levels.named.get(str(given).upper(), given)), "level")
        except ValueError:
            remedy = f"It has {self.levels}."
            raise UserError(f"this model has no level {given}", remedy=remedy) from None

    def _goals(self, count: int, level: Level, ratio: float | None) -> list[Goal]:
        if level is not None and ratio is not None:
            raise UserError("both a level and a ratio are given", remedy="Give one of them.")
        if ratio is not None:
            return [Goal(_positive(ratio, "ratio"), relative=True)] * count
        if isinstance(level, str) or not isinstance(level, Iterable):
            return [Goal(self.level(level))] * count
        if len(level) != count:
            raise UserError(f"{len(level):,} levels for {count:,} texts", remedy="Give one each.")
        return [Goal(self.level(each)) for each in level]


def _checked(texts: Sequence[str]) -> Sequence[str]:
    if isinstance(texts, str):
        raise TypeError("give a list of sentences, not one string")
    for number, text in enumerate(texts, 1):
        if len(text) > MAX_ARTICLE_CHARACTERS:
            raise UserError(
                f"line {number} has {len(text):,} characters,"
                f" past the limit of {MAX_ARTICLE_CHARACTERS:,}",
                remedy="Put one sentence or one document on each line.",
            )
    return texts


def _positive(value: float, name: str) -> float:
    if not 0 < value < math.inf:
        raise UserError(f"the {name} is {value}", remedy="Give a number above 0.")
    return value
