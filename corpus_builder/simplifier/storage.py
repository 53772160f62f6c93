"""A model as a folder of safetensors and JSON."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import orjson
import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.guard import check_output_folder
from corpus_builder.files.jsonl import read_json, write_json
from corpus_builder.simplifier.data.estimator import Estimator
from corpus_builder.simplifier.data.vocabulary import Marks, Vocabulary
from corpus_builder.simplifier.edits.table import EditTable
from corpus_builder.simplifier.model import Levels, Simplifier, default_device
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder
from corpus_builder.simplifier.network.encoders import PretrainedEncoder, SmallEncoder
from corpus_builder.simplifier.presets import Shape

FORMAT = 2
"""Format 1 lacks the table of edits."""
_FILES = _DESCRIPTION, _TOKENIZER, _TENSORS, _EDITS = (
    "simplifier.json",
    "tokenizer.json",
    "model.safetensors",
    "edits.json",
)


def check_model_folder(folder: Path, force: bool) -> None:
    """Only an empty folder may be filled, and only a model replaced."""
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _DESCRIPTION).is_file():
        raise UserError("exists and is not a model", folder, "Choose a new or empty folder.")
    check_output_folder(folder, _FILES, "anything" if force else "nothing")


def save_simplifier(model: Simplifier, folder: str | Path, force: bool = False) -> None:
    folder, network = Path(folder), model.network
    check_model_folder(folder, force)
    pretrained = isinstance(network.encoder, PretrainedEncoder)
    description = {
        "format": 1 if model.table is None else FORMAT,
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
    with atomic_folder(folder, _FILES, "anything" if force else "nothing") as scratch:
        write_json(scratch / _DESCRIPTION, description)
        (scratch / _TOKENIZER).write_text(model.vocabulary.tokenizer.to_str(), "utf-8")
        (scratch / _TENSORS).write_bytes(save(tensors))
        if model.table is not None:
            (scratch / _EDITS).write_bytes(orjson.dumps(model.table.to_record()))


def load_simplifier(folder: str | Path) -> Simplifier:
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
        network = EncoderDecoder(shape, encoder, marks)
        network.load_state_dict(tensors)
        levels, longest = Levels(**description["levels"]), description["longest"]
        floor, training = description["floor"], description["training"]
        has_table = description["format"] > 1
        table = EditTable.from_record(read_json(folder / _EDITS)) if has_table else None
    except UserError:
        raise
    except Exception as error:  # tokenizers raises nothing narrower.
        raise UserError(f"a damaged model ({str(error)[:200]})", folder, remedy) from None
    network.to(default_device())
    return Simplifier(network, vocabulary, estimator, longest, table, levels, floor, seen, training)
