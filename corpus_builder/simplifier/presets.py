"""The shape of a model, the recipe that trains it, and the defaults of its use."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from corpus_builder.errors import UserError

RISK = 0.18
"""The default for the most that the risks of one sentence's edits may add up to."""
BEAM = 4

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
    """The architecture and size of a network."""

    architecture: Architecture
    layers: int
    width: int
    heads: int
    feed_forward: int
    dropout: float


@dataclass(frozen=True, slots=True)
class Stage:
    """The settings of one stage of training."""

    batch_size: int
    learning_rate: float
    warmup_steps: int
    checks_per_epoch: int
    patience: int
    """The number of validations without improvement that ends the stage."""
    generation_weight: float = 1.0
    """The paper's α in equation 3, and its β in equation 6."""


@dataclass(frozen=True, slots=True)
class Preset:
    """A network's shape, and the settings that suit it."""

    shape: Shape
    autoencoding: Stage
    simplification: Stage
    vocabulary_size: int = 0
    encoder: str | None = None
    """A Hugging Face model, by name or folder, that gives the encoder and its vocabulary."""
    japanese_encoder: str | None = None
    """The model that replaces `encoder` if the examples are Japanese."""
    minutes: float | None = None
    """The budget when none is given. Without one, only early stopping ends a stage."""
    shortcuts: bool = False
    """Whether to use our additions to the paper for short training: batches of one length, an
    anchored and jittered norm, invented names, and some autoencoding in the second stage."""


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
    """How to train one simplifier: a preset, the stages to run, and a budget."""

    preset: Preset = PRESETS["small"]
    stages: tuple[StageName, ...] = STAGES
    minutes: float | None = None
    """The time for the whole training, preparation included."""
    steps: int | None = None
    """The steps of both stages together. Unlike minutes, steps give the same model each time."""
    seed: int = 0
    keep_test: bool = True
    """Whether to hold out some examples for `evaluate`."""

    def __post_init__(self) -> None:
        for name, value in ("minutes", self.minutes), ("steps", self.steps):
            if value is not None:
                positive(value, name)

    @classmethod
    def from_options(
        cls,
        preset: str = "small",
        architecture: Architecture | None = None,
        encoder: str | None = None,
        only: StageName | None = None,
        no_test: bool = False,
        **fields: Any,
    ) -> "Recipe":
        """Return the recipe that the options of `simplifier train` describe."""
        chosen = PRESETS[preset]
        if encoder and not chosen.encoder:
            remedy = "Add --preset paper."
            raise UserError(f"the {preset} preset trains a new encoder", remedy=remedy)
        if encoder:
            chosen = replace(chosen, encoder=encoder, japanese_encoder=None)
        if architecture:
            chosen = replace(chosen, shape=replace(chosen.shape, architecture=architecture))
        return cls(chosen, (only,) if only else STAGES, keep_test=not no_test, **fields)


def positive(value: float, name: str) -> float:
    """Return an argument's value, and refuse it unless it is finite and above 0."""
    if not 0 < value < math.inf:
        raise UserError(f"{name} is {value}", remedy="Give a number above 0.")
    return value
