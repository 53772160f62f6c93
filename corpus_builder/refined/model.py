"""The refined method's model: its networks, its paraphrases, and the JSON file that stores them.

People can read the file, and opening it runs no code.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import orjson

from corpus_builder.arrays import Floats, Hashes, Ints, hash_strings, owners, ranges
from corpus_builder.digests import training_pair_hash
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import write_text
from corpus_builder.files.folders import fingerprint
from corpus_builder.files.jsonl import parse_record, read_json
from corpus_builder.files.legacy import upgrade_refined_model
from corpus_builder.records import Document, Pair
from corpus_builder.text.characters import remove_round_brackets
from corpus_builder.text.shape_cleaning import clean_by_shape

SHIPPED = Path(__file__).with_name("shipped.json")
_FORMAT, _VERSION = "corpus-builder refined model", 2
_RERANKER_KEY, _SECOND_SOURCES_KEY = "articles by links", "borrowing"

Features = Mapping[str, Floats]
"""For each feature's name, its value in every case."""


def concatenate_features(parts: Iterable[Features]) -> dict[str, Floats]:
    """Join the features of several batches of cases, of which there must be at least one."""
    parts = list(parts)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


@dataclass(frozen=True)
class Network:
    """A network with one hidden layer over named features. Without hidden units it is linear.

    Column 0 of `weights` and `biases` adds straight to the logit. The others are ReLU units.
    """

    features: tuple[str, ...]
    means: Floats
    scales: Floats
    weights: Floats
    """One row per feature."""
    biases: Floats
    outputs: Floats
    """One weight per hidden unit."""

    def inputs(self, features: Features) -> Floats:
        """Return the standardised features, with one row per case."""
        if unknown := [name for name in self.features if name not in features]:
            raise UserError(
                f"the model is damaged, or from a later version: it asks for {unknown[0]!r}",
                remedy="Upgrade corpus-builder, restore the model, or train it again.",
            )
        table = np.array([features[name] for name in self.features], float)
        table -= self.means[:, None]
        table /= self.scales[:, None]
        return table.T

    def logits(self, features: Features) -> Floats:
        """Return the logit of each case."""
        units = self.inputs(features) @ self.weights + self.biases
        return np.asarray(units[:, 0] + np.maximum(units[:, 1:], 0) @ self.outputs)

    def probabilities(self, features: Features, groups: Ints | None = None) -> Floats:
        """Return the probability of each case, given that at most one in each group is true.

        This is a softmax with a "none of these" of logit 0. Without groups, it is the sigmoid.
        """
        odds = np.exp(np.clip(self.logits(features), -60, 60))
        total = odds if groups is None else np.bincount(groups, odds)[groups]
        return np.asarray(odds / (1 + total))


@dataclass(frozen=True)
class Lexicon:
    """The simpler words that rewriters use for hard ones."""

    paraphrases: Mapping[str, Mapping[str, float]]
    """For each hard word, the probability that each simple word appears in its place."""

    def paraphrase(self, words: Hashes) -> tuple[Ints, Hashes, Floats]:
        """Return all paraphrases of hashed words as arrays: word's index, hash, probability."""
        hard, simple, probabilities = self._entries
        distinct, inverse = np.unique(words, return_inverse=True)  # Sorted look-ups are faster.
        starts = hard.searchsorted(distinct)[inverse]
        counts = hard.searchsorted(distinct, "right")[inverse] - starts
        entries = ranges(starts, counts)
        return owners(counts), simple[entries], probabilities[entries]

    @cached_property
    def _entries(self) -> tuple[Hashes, Hashes, Floats]:
        """Return each paraphrase's hard word, simple word and probability, sorted by the first."""
        rows = self.paraphrases.values()
        hard = hash_strings(list(self.paraphrases)).repeat([len(row) for row in rows])
        simple = hash_strings([word for row in rows for word in row])
        probabilities = np.array([probability for row in rows for probability in row.values()])
        order = hard.argsort(kind="stable")
        return hard[order], simple[order], probabilities[order]


@dataclass(frozen=True)
class ModelOptions:
    """How text and candidates were prepared when a model was fitted, and so must be in use."""

    respell_numbers: bool = True
    """Write numbers and dates in one standard way before sentences are compared."""
    collapse_repeats: bool = True
    """Link a sentence that its document repeats word for word only once."""
    adaptive_shortlists: bool = True
    """Search large windows by rare words, and keep more candidates where many score high."""


@dataclass(frozen=True)
class Model:
    """Everything that the refined method has learned."""

    articles: Network
    """Chooses a target's source among its candidates, or none, by their wording."""
    links: tuple[Network, ...]
    """One network per round of linking. Each sees the link probabilities of the round before."""
    lexicon: Lexicon
    about: str = ""
    """Says what the model was fitted on."""
    merges: Network | None = None
    """Scores two sources together. With it, the last round chooses a set for each target."""
    reranker: Network | None = None
    """Chooses again among the top candidates, by their sentence links."""
    second_sources: Network | None = None
    """Finds the other article that an inserted sentence was borrowed from."""
    trained_on: frozenset[str] = frozenset()
    """The `wording_hash` of each pair that the model is known to have been fitted on."""
    options: ModelOptions = ModelOptions()

    def was_trained_on(self, pair: Pair) -> bool:
        """Tell whether the model was fitted on a pair with the same wording."""
        return wording_hash(pair) in self.trained_on


def wording_hash(pair: Pair) -> str:
    """Hash a pair's text, ignoring furigana, character widths, spaces and sentence boundaries."""
    return training_pair_hash(f"{_letters(pair.source)}\n{_letters(pair.target)}")


def _letters(document: Document) -> str:
    text = remove_round_brackets("".join(map(clean_by_shape, document.sentences)))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


class _StoredFeature(msgspec.Struct):
    mean: float
    scale: Annotated[float, msgspec.Meta(gt=0)]
    weights: list[float]


class _StoredNetwork(msgspec.Struct):
    features: Annotated[dict[str, _StoredFeature], msgspec.Meta(min_length=1)]
    biases: list[float]
    outputs: list[float]

    def __post_init__(self) -> None:
        widths = {len(feature.weights) for feature in self.features.values()}
        if widths | {len(self.biases)} != {len(self.outputs) + 1}:
            raise ValueError("weights, biases and outputs differ in number")

    @classmethod
    def of(cls, network: Network) -> "_StoredNetwork":
        columns = network.means.tolist(), network.scales.tolist(), network.weights.tolist()
        features = dict(zip(network.features, map(_StoredFeature, *columns), strict=True))
        return cls(features, network.biases.tolist(), network.outputs.tolist())

    def network(self) -> Network:
        rows = map(msgspec.structs.astuple, self.features.values())
        means, scales, weights = map(np.array, zip(*rows, strict=True))
        biases, outputs = np.array(self.biases), np.array(self.outputs)
        return Network(tuple(self.features), means, scales, weights, biases, outputs)


_Word = Annotated[str, msgspec.Meta(min_length=1)]


class _StoredModel(msgspec.Struct, rename={"trained_on": "trained on"}):
    format: str
    version: int
    about: str
    options: ModelOptions
    articles: _StoredNetwork
    judges: dict[str, _StoredNetwork]
    links: Annotated[dict[str, _StoredNetwork], msgspec.Meta(min_length=1)]
    merges: _StoredNetwork | None
    paraphrases: Mapping[_Word, Mapping[_Word, float]]
    trained_on: list[str]


def save_model(path: str | Path, model: Model) -> None:
    """Write a model to a file, which the `model` setting then accepts."""
    judges = {_RERANKER_KEY: model.reranker, _SECOND_SOURCES_KEY: model.second_sources}
    stored = _StoredModel(
        _FORMAT,
        _VERSION,
        model.about,
        model.options,
        _StoredNetwork.of(model.articles),
        {key: _StoredNetwork.of(network) for key, network in judges.items() if network},
        {f"round {n}": _StoredNetwork.of(network) for n, network in enumerate(model.links, 1)},
        _StoredNetwork.of(model.merges) if model.merges else None,
        model.lexicon.paraphrases,
        sorted(model.trained_on),
    )
    write_text(Path(path), _one_entry_a_line(msgspec.to_builtins(stored)) + "\n", replaces="model")


def _one_entry_a_line(value: Any) -> str:
    """Format JSON so that each feature and each hard word has a line of its own."""
    if isinstance(value, dict) and any(isinstance(item, dict) for item in value.values()):
        lines = (f"{_one_entry_a_line(k)}:{_one_entry_a_line(v)}" for k, v in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"
    return orjson.dumps(value).decode()


def load_model(path: str | Path | None = None) -> Model:
    """Return the refined model in a file, or without a path the shipped one."""
    path = Path(path or SHIPPED)
    return _read_model(path, fingerprint(path))


@lru_cache(maxsize=4)
def _read_model(path: Path, _fingerprint: str) -> Model:
    """Read a model file. The fingerprint makes the cache notice when the file changes."""
    record = read_json(path)
    if not isinstance(record, dict) or record.get("format") != _FORMAT:
        raise UserError("not a model", path, "Give a file made by `corpus-builder train`.")
    if record.get("version") not in range(1, _VERSION + 1):
        problem = f"the model has format version {record.get('version')}, not 1 to {_VERSION}"
        raise UserError(problem, path, "Upgrade corpus-builder.")
    remedy = "The model is damaged. Restore it, or train it again."
    stored = parse_record(upgrade_refined_model(record), _StoredModel, path, remedy)
    judges = {key: network.network() for key, network in stored.judges.items()}
    return Model(
        stored.articles.network(),
        tuple(network.network() for network in stored.links.values()),
        Lexicon(stored.paraphrases),
        stored.about,
        stored.merges.network() if stored.merges else None,
        judges.get(_RERANKER_KEY),
        judges.get(_SECOND_SOURCES_KEY),
        frozenset(stored.trained_on),
        stored.options,
    )
