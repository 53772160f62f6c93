"""The shape of a model and the recipe that trains it."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from corpus_builder.errors import UserError

Architecture = Literal["source", "vector", "level-token"]
"""What the decoder sees.

source: the sentence vector and the source tokens, which it can copy.
vector: the sentence vector alone, as in the paper.
level-token: the source tokens behind a token for the level, with no vector (a baseline).
"""
StageName = Literal["autoencoding", "simplification"]
STAGES: tuple[StageName, ...] = ("autoencoding", "simplification")


@dataclass(frozen=True, slots=True)
class Shape:
    architecture: Architecture
    layers: int
    width: int
    heads: int
    feed_forward: int
    dropout: float


@dataclass(frozen=True, slots=True)
class Stage:
    batch_size: int
    learning_rate: float
    warmup_steps: int
    checks_per_epoch: int
    patience: int
    """Checks without improvement that end the stage."""
    generation_weight: float = 1.0
    """α in equation 3, β in equation 6."""


@dataclass(frozen=True, slots=True)
class Preset:
    shape: Shape
    autoencoding: Stage
    simplification: Stage
    vocabulary_size: int = 0
    encoder: str | None = None
    """A Hugging Face model, by name or folder, that gives the encoder and its vocabulary."""
    japanese_encoder: str | None = None
    """Takes the place of `encoder` if the examples are Japanese."""
    minutes: float | None = None
    """The budget when none is given. Without one, only early stopping ends a stage."""
    shortcuts: bool = False
    """Additions to the paper for short training: batches of one length, an anchored and
    jittered norm, invented names, and some autoencoding in the second stage."""


PRESETS = {
    "small": Preset(
        Shape("source", layers=2, width=192, heads=4, feed_forward=512, dropout=0.05),
        autoencoding=Stage(64, 2e-3, warmup_steps=40, checks_per_epoch=1, patience=3),
        simplification=Stage(64, 2e-3, warmup_steps=100, checks_per_epoch=1, patience=6),
        vocabulary_size=6000,
        minutes=20,
        shortcuts=True,
    ),
    "paper": Preset(
        Shape("vector", layers=12, width=768, heads=12, feed_forward=3072, dropout=0.1),
        autoencoding=Stage(128, 1e-4, warmup_steps=10_000, checks_per_epoch=1, patience=5),
        simplification=Stage(64, 1e-5, warmup_steps=4_000, checks_per_epoch=4, patience=10),
        encoder="google-bert/bert-base-cased",
        japanese_encoder="google-bert/bert-base-multilingual-cased",
    ),
}


@dataclass(frozen=True, slots=True)
class Recipe:
    preset: Preset = PRESETS["small"]
    stages: tuple[StageName, ...] = STAGES
    minutes: float | None = None
    """For the whole training, preparation included."""
    steps: int | None = None
    """For both stages together. Unlike minutes, steps give the same model each time."""
    seed: int = 0
    keep_test: bool = True
    """Hold out some examples for `evaluate`."""

    def __post_init__(self) -> None:
        for name, value in ("minutes", self.minutes), ("steps", self.steps):
            if value is not None and not 0 < value < math.inf:
                raise UserError(f"{name} is {value}", remedy="Give a number above 0.")

    @classmethod
    def from_options(
        cls,
        preset: str = "small",
        architecture: Architecture | None = None,
        encoder: str | None = None,
        only: StageName | None = None,
        minutes: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        no_test: bool = False,
    ) -> "Recipe":
        """The recipe that the options of `simplifier train` describe."""
        base = PRESETS[preset]
        if encoder and not base.encoder:
            raise UserError(
                f"the {preset} preset trains a new encoder", remedy="Add --preset paper."
            )
        shape = replace(base.shape, architecture=architecture or base.shape.architecture)
        chosen = replace(base, shape=shape)
        if encoder:
            chosen = replace(chosen, encoder=encoder, japanese_encoder=None)
        return cls(chosen, (only,) if only else STAGES, minutes, steps, seed, not no_test)
