"""A model as a JSON file that people can read, and that runs no code when it is opened."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import write_text
from corpus_builder.files.folders import fingerprint
from corpus_builder.files.jsonl import read_json
from corpus_builder.records import Pair
from corpus_builder.refined.model.digests import pair_digest
from corpus_builder.refined.model.lexicon import Lexicon
from corpus_builder.refined.model.network import Network

SHIPPED = Path(__file__).with_name("shipped.json")
_FORMAT, _VERSION = "corpus-builder refined model", 2


@dataclass(frozen=True)
class Model:
    articles: Network
    """Chooses a target's source among its candidates, or none."""
    links: tuple[Network, ...]
    """One network per round; each round sees the links that the last one believed."""
    lexicon: Lexicon
    about: str = ""
    """What it was fitted on."""
    merges: Network | None = None
    """With this, the last round chooses sets of sources. Models of format 1 lack it."""
    judges: Mapping[str, Network] = field(default_factory=dict)
    """Further networks of the article pairing, by name. Models of format 1 have none."""
    trained_on: frozenset[str] = frozenset()
    """The digests of the pairs that it was fitted on. Models of format 1 do not record them."""

    def was_trained_on(self, pair: Pair) -> bool:
        return pair_digest(pair) in self.trained_on


def load_model(path: str | Path | None = None) -> Model:
    """The model in a file, or the shipped one."""
    path = Path(path or SHIPPED)
    return _load(path, fingerprint(path))


def save_model(path: str | Path, model: Model) -> None:
    record = {
        "format": _FORMAT,
        "version": _VERSION,
        "about": model.about,
        "articles": _network_to_record(model.articles),
        "judges": {name: _network_to_record(net) for name, net in model.judges.items()},
        "links": {f"round {n}": _network_to_record(net) for n, net in enumerate(model.links, 1)},
        "merges": model.merges and _network_to_record(model.merges),
        "paraphrases": model.lexicon.paraphrases,
        "trained on": sorted(model.trained_on),
    }
    write_text(Path(path), _format(record) + "\n", replaces="model")


@lru_cache(maxsize=4)
def _load(path: Path, _file_version: str) -> Model:
    record = read_json(path)
    if not isinstance(record, dict) or record.get("format") != _FORMAT:
        raise UserError("not a model", path, "Give a file made by `corpus-builder train`.")
    if record.get("version") not in range(1, _VERSION + 1):
        problem = f"the model has format version {record.get('version')}, not 1 to {_VERSION}"
        raise UserError(problem, path, "Upgrade corpus-builder.")
    try:
        paraphrases = {
            hard: {simple: float(chance) for simple, chance in row.items() if simple}
            for hard, row in record["paraphrases"].items()
            if hard
        }
        first_round, *later_rounds = map(_network, record["links"].values())
        return Model(
            _network(record["articles"]),
            (first_round, *later_rounds),
            Lexicon(paraphrases),
            record["about"],
            _network(record["merges"]) if record.get("merges") else None,
            {name: _network(network) for name, network in record.get("judges", {}).items()},
            frozenset(record.get("trained on", ())),
        )
    except (KeyError, TypeError, ValueError, AttributeError, IndexError):
        raise UserError("the model is damaged", path, "Restore it, or train it again.") from None


def _network_to_record(network: Network) -> dict[str, Any]:
    rows = zip(network.features, network.means, network.scales, network.weights, strict=True)
    return {
        "features": {
            name: {"mean": float(mean), "scale": float(scale), "weights": weights.tolist()}
            for name, mean, scale, weights in rows
        },
        "biases": network.biases.tolist(),
        "outputs": network.outputs.tolist(),
    }


def _network(record: Mapping[str, Any]) -> Network:
    rows = record["features"].values()
    means, scales, weights = (
        np.array([row[key] for row in rows], float) for key in ("mean", "scale", "weights")
    )
    biases = np.array(record["biases"], float).reshape(weights.shape[1])
    outputs = np.array(record["outputs"], float).reshape(weights.shape[1] - 1)
    if not (scales > 0).all() or np.isnan(
        weights.sum() + means.sum() + biases.sum() + outputs.sum()
    ):
        raise ValueError("a parameter is missing")
    return Network(tuple(record["features"]), means, scales, weights, biases, outputs)


def _format(value: Any) -> str:
    """JSON with each feature and each word on a line of its own."""
    if isinstance(value, Mapping) and any(isinstance(item, Mapping) for item in value.values()):
        lines = (f"{_format(key)}:{_format(item)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"
    return orjson.dumps(value).decode()
