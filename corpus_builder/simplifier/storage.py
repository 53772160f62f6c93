"""A model as a folder of safetensors and JSON."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path, refuse_existing
from corpus_builder.files.jsonl import read_json, write_json
from corpus_builder.simplifier.data.estimator import Estimator
from corpus_builder.simplifier.data.vocabulary import Marks, Vocabulary
from corpus_builder.simplifier.model import Levels, Simplifier, default_device
from corpus_builder.simplifier.network.encoders import PretrainedEncoder, SmallEncoder
from corpus_builder.simplifier.network.network import Network
from corpus_builder.simplifier.presets import Shape

FORMAT = 1
_DESCRIPTION, _TOKENIZER, _TENSORS = "simplifier.json", "tokenizer.json", "model.safetensors"


def refuse_occupied(folder: Path, force: bool) -> None:
    """Only an empty folder may be filled, and only a model replaced."""
    if (folder / _DESCRIPTION).is_file():
        if not force:
            refuse_existing(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("exists and is not a model", folder, "Choose a new or empty folder.")


def save_model(model: Simplifier, folder: str | Path, force: bool = False) -> None:
    folder, network = Path(folder), model.network
    refuse_occupied(folder, force)
    pretrained = isinstance(network.encoder, PretrainedEncoder)
    description = {
        "format": FORMAT,
        "levels": asdict(model.levels),
        "longest": model.longest,
        "floor": model.floor,
        "shape": asdict(network.shape),
        "marks": asdict(network.marks),
        "pretrained_encoder": network.encoder.config if pretrained else None,
        "labels": {"mean": model.estimator.mean, "deviation": model.estimator.deviation},
        "training": model.training,
    }
    tensors = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    tensors["estimator"] = torch.tensor(model.estimator.weights)
    tensors["seen"] = torch.tensor(sorted(model.seen), dtype=torch.int64)
    # An older model's files are replaced only once all the new ones are written.
    replacing = (folder / _DESCRIPTION).exists()
    with atomic_path(folder / _DESCRIPTION if replacing else folder) as scratch:
        written = scratch.parent if replacing else scratch
        write_json(written / _DESCRIPTION, description)
        (written / _TOKENIZER).write_text(model.vocabulary.tokenizer.to_str(), "utf-8")
        (written / _TENSORS).write_bytes(save(tensors))
        if replacing:
            for name in _TOKENIZER, _TENSORS:
                (written / name).replace(folder / name)


def load_model(folder: str | Path) -> Simplifier:
    folder = Path(folder)
    remedy = "Give a folder that `corpus-builder simplifier train` wrote."
    if not (folder / _DESCRIPTION).is_file():
        raise UserError(f"not a model: it has no {_DESCRIPTION}", folder, remedy)
    description = read_json(folder / _DESCRIPTION)
    try:
        if description["format"] > FORMAT:
            problem = f"model format {description['format']} is newer than {FORMAT}"
            raise UserError(problem, folder, "Upgrade corpus-builder.")
        shape, marks = Shape(**description["shape"]), Marks(**description["marks"])
        config = description["pretrained_encoder"]
        vocabulary = Vocabulary(Tokenizer.from_file(str(folder / _TOKENIZER)), marks, bool(config))
        tensors = load_file(folder / _TENSORS)
        estimator = Estimator(np.asarray(tensors.pop("estimator")), **description["labels"])
        seen = frozenset(tensors.pop("seen").tolist())
        encoder = (
            PretrainedEncoder.from_config(config)
            if config
            else SmallEncoder(shape, len(vocabulary))
        )
        network = Network(shape, encoder, marks)
        network.load_state_dict(tensors)
        levels, longest = Levels(**description["levels"]), description["longest"]
        floor, training = description["floor"], description["training"]
    except UserError:
        raise
    except Exception as error:  # tokenizers raises nothing narrower.
        raise UserError(f"a damaged model ({str(error)[:200]})", folder, remedy) from None
    network.to(default_device())
    return Simplifier(network, vocabulary, estimator, levels, longest, floor, seen, training)
