"""One stage of training: AdamW with warm-up, validation, early stopping and checkpoints."""

import math
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch

from corpus_builder.errors import UserError
from corpus_builder.simplifier.data.batches import Item, shuffled_batches
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder
from corpus_builder.simplifier.presets import Preset, Stage, StageName
from corpus_builder.simplifier.training.checkpoints import Position, Run
from corpus_builder.simplifier.training.lessons import Lessons
from corpus_builder.simplifier.training.losses import batch_loss

Log = Callable[[str], None]

_REPORT_SECONDS = 30
_SAVING_SHARE = 0.05
"""The most time that checkpoints may take. A large model is saved less often."""
_MIN_STEPS_PER_CHECK = 50
_DECAY_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Budget:
    seconds: float = math.inf
    steps: float = math.inf

    def used(self, position: Position) -> float:
        """The share that is spent; always 0 without a limit."""
        return max(position.seconds / max(self.seconds, 1e-3), position.step / max(self.steps, 1))


def new_optimizer(network: EncoderDecoder) -> torch.optim.Optimizer:
    return torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)


def learning_rate(stage: Stage, step: int, used: float) -> float:
    """Linear warm-up, a plateau, and a linear fall to zero at the end of the budget."""
    return stage.learning_rate * min((step + 1) / stage.warmup_steps, 1, (1 - used) / _DECAY_SHARE)


@dataclass(frozen=True)
class StageLoop:
    name: StageName
    preset: Preset
    lessons: Lessons
    validate: Callable[[], float]
    """Gives the loss for autoencoding, and SARI for simplification."""
    budget: Budget
    seed: int
    checkpoint: Path | None
    log: Log

    @property
    def stage(self) -> Stage:
        stage: Stage = getattr(self.preset, self.name)
        return stage

    def train(self, run: Run) -> None:
        """Continue from the run's position, and leave the network at its best check."""
        position = run.position
        started = time.monotonic() - position.seconds
        next_report, losses = position.seconds + _REPORT_SECONDS, []
        for batch, check_due in self._batches(position):
            if position.step and self.budget.used(position) >= 1:
                break
            losses.append(self._step(run, batch))
            position.step += 1
            position.batch += 1
            if check_due:
                self._check(run)
            position.seconds = time.monotonic() - started
            if position.stale_checks >= self.stage.patience:
                break
            if position.seconds >= next_report:
                self._report(position, f"training loss {fmean(losses):.3f}")
                wait = max(_REPORT_SECONDS, self._save(run) / _SAVING_SHARE)
                next_report, losses = position.seconds + wait, []
        if position.checked_step < position.step:
            self._check(run)
        self._finish(run)

    def _batches(self, position: Position) -> Iterator[tuple[list[Item], bool]]:
        """Batches without end, each with whether a check follows it."""
        shortcuts = self.preset.shortcuts
        while True:
            rng = random.Random(f"{self.seed} {self.name} {position.epoch}")
            items = self.lessons.epoch(self.name, shortcuts, rng)
            batches = shuffled_batches(items, self.stage.batch_size, shortcuts, rng)
            interval = max(_MIN_STEPS_PER_CHECK, len(batches) // self.stage.checks_per_epoch)
            for batch in batches[position.batch :]:
                yield batch, position.step + 1 - position.checked_step >= interval
            position.epoch += 1
            position.batch = 0

    def _step(self, run: Run, batch: list[Item]) -> float:
        network, position = run.network.train(), run.position
        # Seeding each step makes a resumed run draw what an unbroken one would.
        torch.manual_seed(random.Random(f"{self.seed} {self.name} {position.step}").getrandbits(32))
        for group in run.optimizer.param_groups:
            group["lr"] = learning_rate(self.stage, position.step, self.budget.used(position))
        with torch.autocast(network.device.type, torch.bfloat16, _has_bfloat16(network.device)):
            loss = batch_loss(network, batch, self.stage.generation_weight, self.preset.shortcuts)
        if not loss.isfinite():
            problem = f"{self.name} diverged at step {position.step:,}"
            raise UserError(problem, remedy="Train again with another --seed.")
        run.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        run.optimizer.step()
        return loss.item()

    def _check(self, run: Run) -> None:
        position, score = run.position, self.validate()
        measure, sign = ("loss", -1) if self.name == "autoencoding" else ("SARI", 1)
        position.checked_step = position.step
        position.stale_checks += 1
        if position.best_score is None or sign * score > sign * position.best_score:
            position.best_score, position.stale_checks = score, 0
            weights = run.network.state_dict()
            run.best_weights = {name: each.to("cpu", copy=True) for name, each in weights.items()}
        self._report(position, f"validation {measure} {score:.3f}")

    def _finish(self, run: Run) -> None:
        position = run.position
        early = position.stale_checks >= self.stage.patience
        if early:
            self._report(position, f"no better in {position.stale_checks} checks, so stopping")
        record = {
            "stage": self.name,
            "steps": position.step,
            "seconds": round(position.seconds, 1),
            "best_validation": position.best_score,
            "stopped_early": early,
        }
        run.network.load_state_dict(run.best_weights)
        run.optimizer, run.best_weights = new_optimizer(run.network), {}
        run.position = Position([*position.finished, record])
        self._save(run)

    def _save(self, run: Run) -> float:
        """Write the checkpoint, and return the seconds that it took."""
        started = time.monotonic()
        if self.checkpoint:
            run.save(self.checkpoint)
        return time.monotonic() - started

    def _report(self, position: Position, news: str) -> None:
        used = self.budget.used(position)
        share = f" {min(used, 1):4.0%}" if used else ""
        self.log(f"{self.name}{share}: epoch {position.epoch + 1}, step {position.step:,}, {news}")


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
