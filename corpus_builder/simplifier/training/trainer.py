"""From examples to a trained simplifier."""

import hashlib
import math
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean

import torch

from corpus_builder import __version__
from corpus_builder.errors import UserError
from corpus_builder.simplifier.data.batches import shuffled_batches
from corpus_builder.simplifier.data.examples import (
    Example,
    differing_pairs,
)
from corpus_builder.simplifier.data.splits import Split, split_examples
from corpus_builder.simplifier.model import Simplifier
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder
from corpus_builder.simplifier.presets import STAGES, Preset, Recipe, StageName
from corpus_builder.simplifier.storage import check_model_folder, save_simplifier
from corpus_builder.simplifier.training.calibration import (
    calibrated,
    checked_pairs,
    validation_sari,
)
from corpus_builder.simplifier.training.checkpoints import Run
from corpus_builder.simplifier.training.lessons import Lessons
from corpus_builder.simplifier.training.loop import Budget, Log, StageLoop, new_optimizer
from corpus_builder.simplifier.training.losses import batch_loss
from corpus_builder.simplifier.training.preparation import prepare

_AUTOENCODING_SHARE = {"source": 0.05, "level-token": 0.05, "vector": 0.5}
"""A decoder that can copy soon reconstructs perfectly; one that has only the vector is slow to."""
_CALIBRATION_SECONDS = 25


def train(
    examples: Sequence[Example],
    folder: str | Path | None = None,
    recipe: Recipe | None = None,
    *,
    validation: Sequence[Example] = (),
    force: bool = False,
    cores: int | None = None,
    log: Log = lambda message: None,
) -> Simplifier:
    """Train a simplifier, and save it in `folder`.

    A checkpoint is kept beside the folder, and the same call continues from it.
    """
    started, recipe = time.monotonic(), recipe or Recipe()
    folder = None if folder is None else Path(folder).resolve()
    if folder:
        check_model_folder(folder, force)
    if cores:
        torch.set_num_threads(cores)
    split = split_examples(examples, validation, recipe.keep_test)
    stages = _stages(recipe, split)
    log(str(split))
    prepared = prepare(split, recipe, log)
    model = prepared.model

    run = Run(model.network, new_optimizer(model.network))
    checkpoint = folder and _checkpoint_path(folder, split, recipe)
    if checkpoint and checkpoint.exists():
        run.restore(checkpoint)
        log(f"resuming from {checkpoint}")
    preparation = time.monotonic() - started
    validators = {
        "autoencoding": partial(
            _validation_loss, model.network, prepared.autoencoding_checks, recipe.preset
        ),
        "simplification": partial(validation_sari, model, checked_pairs(prepared.validation)),
    }
    for name in stages[len(run.position.finished) :]:
        budget = _budget(recipe, run, preparation, last=name == stages[-1])
        lessons = prepared.lessons[name]
        StageLoop(
            name, recipe.preset, lessons, validators[name], budget, recipe.seed, checkpoint, log
        ).train(run)

    model = replace(
        calibrated(model, prepared.validation, log),
        training={"version": __version__, **asdict(recipe), "stages": run.position.finished},
    )
    if folder and checkpoint:
        save_simplifier(model, folder, force)
        checkpoint.unlink(missing_ok=True)
    return model


def _stages(recipe: Recipe, split: Split) -> list[StageName]:
    """The stages that were asked for, and that the examples allow and repay."""
    stages = [name for name in STAGES if name in recipe.stages]
    if not differing_pairs(split.training):
        if "autoencoding" in stages:
            return ["autoencoding"]
        remedy = "Give hard<TAB>simple lines."
        raise UserError("no pairs to learn simplification from", remedy=remedy)
    # A decoder that can copy learns nothing from the pairs' sentences that the pairs don't teach.
    copies = recipe.preset.shortcuts and recipe.preset.shape.architecture != "vector"
    if copies and all(each.simple is not None for each in split.training):
        return stages[-1:]
    return stages


def _checkpoint_path(folder: Path, split: Split, recipe: Recipe) -> Path:
    """Named for the data and recipe, so that no other training resumes or overwrites it.

    It lies outside the folder, which Snakemake deletes when a job fails.
    """
    fingerprint = hashlib.blake2b(digest_size=4)
    for part in (replace(recipe, minutes=None, steps=None), *split.training, *split.validation):
        fingerprint.update(repr(part).encode())
    return folder.with_name(f"{folder.name}.{fingerprint.hexdigest()}.checkpoint")


def _budget(recipe: Recipe, run: Run, preparation: float, last: bool) -> Budget:
    """The current stage's part of what the finished stages have left."""
    minutes = recipe.minutes or (None if recipe.steps else recipe.preset.minutes) or math.inf
    seconds = 60 * minutes - preparation - min(_CALIBRATION_SECONDS, 6 * minutes)
    seconds -= sum(stage["seconds"] for stage in run.position.finished)
    steps = (recipe.steps or math.inf) - sum(stage["steps"] for stage in run.position.finished)
    share = 1 if last else _AUTOENCODING_SHARE[recipe.preset.shape.architecture]
    return Budget(share * seconds, share * steps)


@torch.inference_mode()
def _validation_loss(network: EncoderDecoder, checks: Lessons, preset: Preset) -> float:
    stage, items = preset.autoencoding, list(checks.sentences.values())
    batches = shuffled_batches(items, stage.batch_size, preset.shortcuts, random.Random(0))
    losses = [
        batch_loss(network.eval(), batch, stage.generation_weight, preset.shortcuts).item()
        for batch in batches
    ]
    return fmean(losses, weights=list(map(len, batches)))
