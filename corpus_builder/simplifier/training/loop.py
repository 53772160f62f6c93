"""The training loop: the paper's losses, AdamW, validation, early stopping and checkpoints."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from torch import Tensor

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.simplifier.estimator import LEVEL_SPREAD
from corpus_builder.simplifier.network import EncoderDecoder, Memory
from corpus_builder.simplifier.presets import Recipe, Stage, StageName
from corpus_builder.simplifier.training.epochs import EncodedPair, TrainingSet, shuffled_batches

Log = Callable[[str], None]

_JITTER = 0.05
"""The relative noise on a target's norm. An exact norm would give away the reference's words."""
_REPORT_SECONDS = 30
_SAVING_SHARE = 0.05
"""The share of the time that checkpoints may take, so that a large model is saved less often."""
_MIN_STEPS_PER_CHECK = 50
_DECAY_SHARE = 0.6
_AUTOENCODING_SHARE = {"source": 0.05, "level-token": 0.05, "vector": 0.5}
"""A decoder that can copy soon reconstructs its input. One that has only the vector needs long."""


def batch_loss(
    network: EncoderDecoder, batch: Sequence[EncodedPair], weight: float, shortcuts: bool
) -> Tensor:
    """Return the paper's equation 3 if the targets are their own sources, or else equation 6."""
    source = network.padded([pair.source for pair in batch])
    target = network.padded([pair.target for pair in batch])
    labels = torch.tensor([pair.source_level for pair in batch], device=network.device)
    target_labels = torch.tensor([pair.target_level for pair in batch], device=network.device)
    if network.shape.architecture == "level-token":
        return _generation_loss(network, network.encode(source, target_labels), target)

    if all(pair.source is pair.target for pair in batch):
        memory = network.encode(source)
        norms = memory.norms
    else:
        target_norms = network.vectors(target).norm(dim=-1)
        # Detached, or the encoder would learn to pass the target's words through its norm.
        levels = target_norms.detach()
        if shortcuts and network.training:
            levels = levels * (_JITTER * torch.randn_like(levels)).exp()
        memory = network.encode(source, levels)
        norms, labels = torch.cat([memory.norms, target_norms]), torch.cat([labels, target_labels])
    loss = weight * _generation_loss(network, memory, target) + pearson_loss(norms, labels)
    return loss + _anchor_loss(norms, labels) if shortcuts else loss


def pearson_loss(norms: Tensor, labels: Tensor) -> Tensor:
    """Return equation 2, one minus the correlation. It is 1 where either side is constant."""
    return 1 - torch.cosine_similarity(norms - norms.mean(), labels - labels.mean(), 0, eps=1e-4)


def _anchor_loss(norms: Tensor, levels: Tensor) -> Tensor:
    """Penalise norms whose mean and spread differ from those of their labels.

    Correlation ignores both, so batches of different lengths would drift to different scales.
    """
    shift = norms.mean() - levels.mean()
    stretch = (norms.var(correction=0) + 1e-8).sqrt() - levels.std(correction=0)
    return (shift**2 + stretch**2) / LEVEL_SPREAD**2


def _generation_loss(network: EncoderDecoder, memory: Memory, target: Tensor) -> Tensor:
    """Return equations 1 and 5, the cross-entropy per token of writing `target`."""
    tokens = (target[:, 1:] != network.marks.pad).sum()
    return -network.log_likelihoods(memory, target).sum() / tokens


@dataclass
class Position:
    """How far a stage has come. Where it ended, this is the stage's record in the model."""

    steps: int = 0
    epoch: int = 0
    batch: int = 0
    seconds: float = 0.0
    checked_step: int = 0
    best_validation: float | None = None
    stale_checks: int = 0
    """The number of validations since the best one."""
    stopped_early: bool = False


class StagePlan(NamedTuple):
    """What one stage trains on, and how it is validated."""

    name: StageName
    settings: Stage
    data: TrainingSet
    validate: Callable[[], float]
    """Returns the validation loss for autoencoding, and SARI for simplification."""


@dataclass
class TrainingLoop:
    """A network in training, which can be interrupted and continued from its checkpoint."""

    network: EncoderDecoder
    recipe: Recipe
    plans: Sequence[StagePlan]
    seconds: float
    """The time that all stages together may take."""
    checkpoint: Path | None
    log: Log
    finished: list[dict[str, Any]] = field(default_factory=list)
    """The name and last position of each finished stage."""

    def run(self) -> list[dict[str, Any]]:
        """Train the stages that the checkpoint has not finished, and return each stage's record."""
        self._start_stage()
        if self.checkpoint and self.checkpoint.exists():
            self._restore(self.checkpoint)
        for plan in self.plans[len(self.finished) :]:
            self._train(plan)
            self.network.load_state_dict(self.best_weights)
            self.finished.append({"stage": plan.name, **asdict(self.position)})
            self._start_stage()
            self._save()
        return self.finished

    def _start_stage(self) -> None:
        self.optimizer = torch.optim.AdamW(self.network.parameters(), betas=(0.9, 0.98), fused=True)
        self.position = Position()
        self.best_weights: dict[str, Tensor] = {}

    @property
    def _spent(self) -> float:
        """Return the share of its budget that the stage has spent. Without a limit, this is 0."""
        position, finished = self.position, self.finished
        is_last = len(finished) + 1 == len(self.plans)
        share = 1 if is_last else _AUTOENCODING_SHARE[self.network.shape.architecture]
        seconds = share * (self.seconds - sum(stage["seconds"] for stage in finished))
        steps = share * ((self.recipe.steps or math.inf) - sum(each["steps"] for each in finished))
        return max(position.seconds / max(seconds, 1e-3), position.steps / max(steps, 1))

    def _train(self, plan: StagePlan) -> None:
        """Train one stage until its budget is spent or validation stops improving."""
        position = self.position
        started = time.monotonic() - position.seconds
        next_report, losses = position.seconds + _REPORT_SECONDS, []
        for batch, interval in self._batches(plan):
            if position.steps and self._spent >= 1:
                break
            losses.append(self._step(plan, batch))
            position.steps += 1
            position.batch += 1
            if position.steps - position.checked_step >= interval:
                self._check(plan)
            position.seconds = time.monotonic() - started
            if position.stopped_early:
                break
            if position.seconds >= next_report:
                self._report(plan, f"training loss {fmean(losses):.3f}")
                wait = max(_REPORT_SECONDS, self._save() / _SAVING_SHARE)
                next_report, losses = position.seconds + wait, []
        if position.checked_step < position.steps:
            self._check(plan)

    def _batches(self, plan: StagePlan) -> Iterator[tuple[list[EncodedPair], int]]:
        """Yield batches without end, each with the number of steps between validations."""
        position, shortcuts = self.position, self.recipe.preset.shortcuts
        while True:
            rng = random.Random(f"{self.recipe.seed} {plan.name} {position.epoch}")
            pairs = plan.data.epoch(plan.name, shortcuts, rng)
            batches = shuffled_batches(pairs, plan.settings.batch_size, shortcuts, rng)
            interval = max(_MIN_STEPS_PER_CHECK, len(batches) // plan.settings.checks_per_epoch)
            for batch in batches[position.batch :]:
                yield batch, interval
            position.epoch += 1
            position.batch = 0

    def _step(self, plan: StagePlan, batch: list[EncodedPair]) -> float:
        """Update the network on one batch, and return the loss."""
        network, step, stage = self.network.train(), self.position.steps, plan.settings
        # Seeding each step makes a resumed training draw what an unbroken one would.
        torch.manual_seed(random.Random(f"{self.recipe.seed} {plan.name} {step}").getrandbits(32))
        # The rate rises linearly, stays level, and falls to zero at the end of the budget.
        decay = (1 - self._spent) / _DECAY_SHARE
        for group in self.optimizer.param_groups:
            group["lr"] = stage.learning_rate * min((step + 1) / stage.warmup_steps, 1, decay)
        with torch.autocast(network.device.type, torch.bfloat16, _has_bfloat16(network.device)):
            loss = batch_loss(network, batch, stage.generation_weight, self.recipe.preset.shortcuts)
        if not loss.isfinite():
            remedy = "Train again with another --seed."
            raise UserError(f"{plan.name} diverged at step {step:,}", remedy=remedy)
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        self.optimizer.step()
        return loss.item()

    def _check(self, plan: StagePlan) -> None:
        """Validate, keep the weights if they are the best so far, and decide whether to stop."""
        position, score = self.position, plan.validate()
        measure, sign = ("loss", -1) if plan.name == "autoencoding" else ("SARI", 1)
        position.checked_step = position.steps
        position.stale_checks += 1
        if position.best_validation is None or sign * score > sign * position.best_validation:
            position.best_validation, position.stale_checks = score, 0
            weights = self.network.state_dict().items()
            self.best_weights = {name: tensor.to("cpu", copy=True) for name, tensor in weights}
        self._report(plan, f"validation {measure} {score:.3f}")
        if position.stale_checks >= plan.settings.patience:
            position.stopped_early = True
            self._report(plan, f"no better in {position.stale_checks} checks, so stopping")

    def _report(self, plan: StagePlan, news: str) -> None:
        position = self.position
        share = f" {min(self._spent, 1):4.0%}" if self._spent else ""
        self.log(f"{plan.name}{share}: epoch {position.epoch + 1}, step {position.steps:,}, {news}")

    def _save(self) -> float:
        """Write the checkpoint, and return the seconds that this took."""
        started = time.monotonic()
        if self.checkpoint:
            progress = self.finished, asdict(self.position), self.best_weights
            state = progress, self.network.state_dict(), self.optimizer.state_dict()
            with atomic_path(self.checkpoint, "anything") as scratch:
                torch.save(state, scratch)
        return time.monotonic() - started

    def _restore(self, path: Path) -> None:
        """Continue from a checkpoint. With `weights_only`, loading one can run no code."""
        try:
            progress, weights, optimizer = torch.load(path, "cpu", weights_only=True)
        except Exception:  # What torch raises depends on where the file is damaged.
            remedy = "Delete it to train from the start."
            raise UserError("a damaged checkpoint, or an older version's", path, remedy) from None
        self.finished, position, self.best_weights = progress
        self.position = Position(**position)
        self.network.load_state_dict(weights)
        self.optimizer.load_state_dict(optimizer)
        self.log(f"resuming from {path}")


def _has_bfloat16(device: torch.device) -> bool:
    """Tell whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
