"""A trained simplifier, and the folder of safetensors and JSON that stores it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec
import numpy as np
import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from corpus_builder.edits.rules import Phrase, Support
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.guard import SIMPLIFIER_FILES, check_output_folder
from corpus_builder.files.jsonl import parse_record, read_json, write_json
from corpus_builder.files.legacy import upgrade_simplifier
from corpus_builder.simplifier.dataset import checked_texts
from corpus_builder.simplifier.edits import EditTable, Revision
from corpus_builder.simplifier.estimator import MEAN_LEVEL, Estimator
from corpus_builder.simplifier.inference import Inference
from corpus_builder.simplifier.layers import PretrainedEncoder, SmallEncoder
from corpus_builder.simplifier.network import EncoderDecoder
from corpus_builder.simplifier.presets import BEAM, RISK, Shape, positive
from corpus_builder.simplifier.revising import Reviser, cut_into_pieces
from corpus_builder.simplifier.vocabulary import MAX_TOKENS, SpecialTokens, Vocabulary

_FORMAT = 2
_DESCRIPTION, _TOKENIZER, _TENSORS, _EDITS = SIMPLIFIER_FILES

Level = float | str | Iterable[float] | None
"""One level for all texts, as a number or a CEFR name; one for each; or the model's default."""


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


@dataclass(frozen=True, eq=False)
class Simplifier:
    """A model that measures how hard texts are, and rewrites them at a lower level."""

    network: EncoderDecoder
    vocabulary: Vocabulary
    estimator: Estimator
    longest: int
    """Texts of more characters than this are rewritten in pieces."""
    table: EditTable | None = field(repr=False)
    """The edits of the training pairs. Without it, edits come from the decoder's drafts."""
    levels: Levels = field(default_factory=Levels)
    floor: float | None = None
    """Without a table, a draft whose log-probability is lower than this is not used."""
    seen: frozenset[int] = field(default=frozenset(), repr=False)
    """The hashes of the sentences that the model was trained or validated on."""
    training: Mapping[str, Any] = field(default_factory=dict)
    """The recipe, and what happened in each stage."""

    @property
    def has_norm(self) -> bool:
        """Tell whether the norm of a sentence's vector is its level."""
        return self.network.shape.architecture != "level-token"

    def difficulty(self, sentences: Iterable[str]) -> list[float]:
        """Return the level of each text: the norm of its vector, or without one the `estimate`.

        A text too long for the network gets the mean of its pieces, weighted by length.
        """
        if not self.has_norm:
            return self.estimate(sentences)
        texts, inference = checked_texts(sentences), Inference(self.network, self.vocabulary)
        cuts = [
            [text] if len(tokens) <= MAX_TOKENS else cut_into_pieces(text, self.longest)
            for text, tokens in zip(texts, inference.encode(texts), strict=True)
        ]
        norms = iter(inference.norms([piece for pieces in cuts for piece in pieces]))
        return [fmean(list(islice(norms, len(each))), [len(p) or 1 for p in each]) for each in cuts]

    def estimate(self, sentences: Iterable[str]) -> list[float]:
        """Return the level of each text by the linear estimator, a baseline for the norm."""
        tokens = self.vocabulary.encode([text.strip() for text in checked_texts(sentences)])
        return [float(level) for level in self.estimator.levels(tokens)]

    def simplify(self, sentences: Iterable[str], level: Level = None, **options: Any) -> list[str]:
        """Return each text simplified. It takes the options of `revise`."""
        return [revision.text for revision in self.revise(sentences, level, **options)]

    def revise(
        self,
        sentences: Iterable[str],
        level: Level = None,
        *,
        ratio: float | None = None,
        risk: float = RISK,
        beam: int = BEAM,
        rewrite_all: bool = False,
    ) -> list[Revision]:
        """Simplify sentences or documents to a `level`, or to a `ratio` of their own level.

        Only attested edits are made, only in what is harder than asked, and only while their
        chances of changing a sentence's meaning add up to `risk` at most. With `rewrite_all`, the
        decoder writes freely instead, and nothing guards the meaning.
        """
        texts, inference = checked_texts(sentences), Inference(self.network, self.vocabulary)
        goals = self._goals(len(texts), level, ratio)
        reviser = Reviser(inference, self.difficulty, self.longest, texts, goals, bool(ratio))
        if rewrite_all:
            return reviser.drafted(beam, guarded=False)
        if self.table is None:
            floor = -math.inf if self.floor is None else self.floor
            return reviser.drafted(beam, guarded=True, floor=floor)
        return reviser.attested(self.table, positive(risk, "the risk"))

    def sweep(self, sentence: str, steps: int = 5, beam: int = BEAM) -> list[tuple[float, str]]:
        """Return even steps from a sentence's level down to the easiest, each with its wording."""
        [start] = self.difficulty([sentence])
        levels = np.linspace(start, min(self.levels.easiest, 0.9 * start), steps).tolist()[1:]
        texts = self.simplify([sentence] * len(levels), levels, beam=beam)
        return [(start, sentence), *zip(levels, texts, strict=True)]

    def level(self, given: float | str | None) -> float:
        """Return the number for a level that is given as a number, by CEFR name, or not at all."""
        if given is None:
            return self.levels.default
        try:
            return positive(float(self.levels.named.get(str(given).upper(), given)), "the level")
        except (TypeError, ValueError):
            remedy = f"It has {self.levels}."
            raise UserError(f"this model has no level {given}", remedy=remedy) from None

    def save(self, folder: str | Path, force: bool = False) -> None:
        """Write the model to a folder. Only with `force` is another model there replaced."""
        folder, network, encoder = Path(folder), self.network, self.network.encoder
        check_model_folder(folder, force)
        description = _Description(
            format=_FORMAT,
            levels=self.levels,
            longest=self.longest,
            floor=self.floor,
            shape=network.shape,
            marks=network.marks,
            pretrained_encoder=encoder.config if isinstance(encoder, PretrainedEncoder) else None,
            labels={"mean": self.estimator.mean, "deviation": self.estimator.deviation},
            training=self.training,
            has_edit_table=self.table is not None,
        )
        tensors = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
        tensors["estimator"] = torch.tensor(self.estimator.weights)
        tensors["seen"] = torch.tensor(sorted(self.seen), dtype=torch.int64)
        with atomic_folder(folder, SIMPLIFIER_FILES, "anything" if force else "nothing") as scratch:
            write_json(scratch / _DESCRIPTION, msgspec.to_builtins(description, str_keys=True))
            (scratch / _TOKENIZER).write_text(self.vocabulary.tokenizer.to_str(), "utf-8")
            (scratch / _TENSORS).write_bytes(save(tensors))
            if self.table is not None:
                (scratch / _EDITS).write_bytes(msgspec.json.encode(_StoredEditTable.of(self.table)))

    def _goals(self, count: int, level: Level, ratio: float | None) -> list[float]:
        """Return the level or the ratio for each of `count` texts."""
        if level is not None and ratio is not None:
            raise UserError("both a level and a ratio are given", remedy="Give one of them.")
        if ratio is not None:
            return [positive(ratio, "the ratio")] * count
        if isinstance(level, str) or not isinstance(level, Iterable):
            return [self.level(level)] * count
        goals = list(map(self.level, level))
        if len(goals) != count:
            raise UserError(f"{len(goals):,} levels for {count:,} texts", remedy="Give one each.")
        return goals


class _Description(msgspec.Struct):
    """The content of simplifier.json."""

    format: int
    levels: Levels
    longest: int
    floor: float | None
    shape: Shape
    marks: SpecialTokens
    pretrained_encoder: dict[str, Any] | None
    labels: dict[str, float]
    """The estimator's `mean` and `deviation`."""
    training: Mapping[str, Any]
    has_edit_table: bool


class _StoredEditTable(msgspec.Struct):
    """The content of edits.json. Each edit is two phrases and the fields of their `Support`."""

    edits: list[tuple[Phrase, Phrase, tuple[int, int, int], list[str], list[str]]]
    endings: Mapping[str, tuple[str, str]]

    @classmethod
    def of(cls, table: EditTable) -> "_StoredEditTable":
        edits = [
            (hard, simple, (s.pairs, s.occurrences, s.words), sorted(s.before), sorted(s.after))
            for hard, supports in table.choices.items()
            for simple, s in supports.items()
        ]
        return cls(edits, table.endings)

    def table(self) -> EditTable:
        choices: dict[Phrase, dict[Phrase, Support]] = {}
        for hard, simple, counts, before, after in self.edits:
            choices.setdefault(hard, {})[simple] = Support(*counts, set(before), set(after))
        return EditTable(choices, self.endings)


def check_model_folder(folder: Path, force: bool) -> None:
    """Refuse a folder to save in, unless it is new or empty, or is a model and `force` is set."""
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _DESCRIPTION).is_file():
        raise UserError("exists and is not a model", folder, "Choose a new or empty folder.")
    check_output_folder(folder, SIMPLIFIER_FILES, "anything" if force else "nothing")


def load_model(folder: str | Path) -> Simplifier:
    """Return the simplifier in a folder, on a GPU if there is one."""
    folder = Path(folder)
    remedy = "Give a folder that `corpus-builder simplifier train` wrote."
    if not (folder / _DESCRIPTION).is_file():
        raise UserError(f"not a model: it has no {_DESCRIPTION}", folder, remedy)
    try:
        return _read_simplifier(folder, f"This is a damaged model. {remedy}")
    except UserError:
        raise
    except Exception as error:  # tokenizers raises nothing narrower.
        raise UserError(f"a damaged model ({str(error)[:200]})", folder, remedy) from None


def _read_simplifier(folder: Path, remedy: str) -> Simplifier:
    record = read_json(folder / _DESCRIPTION)
    if record["format"] > _FORMAT:
        problem = f"model format {record['format']} is newer than {_FORMAT}"
        raise UserError(problem, folder, "Upgrade corpus-builder.")
    stored = parse_record(upgrade_simplifier(record), _Description, folder / _DESCRIPTION, remedy)
    table, path = None, folder / _EDITS
    if stored.has_edit_table:
        table = parse_record(read_json(path), _StoredEditTable, path, remedy).table()
    shape, config = stored.shape, stored.pretrained_encoder
    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    vocabulary = Vocabulary(tokenizer, stored.marks, pretrained=bool(config))
    tensors = load_file(folder / _TENSORS)
    estimator = Estimator(np.asarray(tensors.pop("estimator")), **stored.labels)
    seen = frozenset(tensors.pop("seen").tolist())
    size = len(vocabulary)
    encoder = PretrainedEncoder.from_config(config) if config else SmallEncoder(shape, size)
    network = EncoderDecoder(shape, encoder, stored.marks)
    network.load_state_dict(tensors)
    calibration = stored.levels, stored.floor, seen, stored.training
    return Simplifier(network, vocabulary, estimator, stored.longest, table, *calibration)
