"""The state of an unfinished training, as one safetensors file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder


@dataclass
class Position:
    """How far training has come."""

    finished: list[dict[str, Any]] = field(default_factory=list)
    """A record of each finished stage. The other fields describe the current one."""
    step: int = 0
    epoch: int = 0
    batch: int = 0
    seconds: float = 0.0
    checked_step: int = 0
    best_score: float | None = None
    stale_checks: int = 0


@dataclass
class Run:
    """Everything that changes while a network trains."""

    network: EncoderDecoder
    optimizer: torch.optim.Optimizer
    position: Position = field(default_factory=Position)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        groups = {"weights": self.network.state_dict(), "best": self.best_weights}
        groups |= {str(index): state for index, state in self._optimizer_state().items()}
        tensors = {
            f"{group}/{name}": tensor.contiguous()
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        with atomic_path(path, "anything") as scratch:
            save_file(tensors, scratch, {"position": json.dumps(asdict(self.position))})

    def restore(self, path: Path) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with safe_open(path, "pt") as file:
                self.position = Position(**json.loads(file.metadata()["position"]))
                for key in file.keys():  # noqa: SIM118
                    group, name = key.split("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key)
        except SafetensorError as error:
            remedy = "Delete it to train from the start."
            raise UserError(f"a damaged checkpoint ({error})", path, remedy) from None
        self.network.load_state_dict(groups.pop("weights"))
        self.best_weights = groups.pop("best", {})
        state = {int(index): tensors for index, tensors in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})

    def _optimizer_state(self) -> dict[int, dict[str, Tensor]]:
        return dict(self.optimizer.state_dict()["state"])
