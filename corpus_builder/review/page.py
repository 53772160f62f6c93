"""Pairs and the files under `assets/` to one page that needs no server and no network."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import refuse_existing, write_text
from corpus_builder.files.pairs import pair_to_record
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.review.opinions import Reference

MAX_PAIRS = 50_000
"""A browser holds the whole page in memory."""

# Each script uses only those before it.
_SCRIPTS = (
    *("alignment", "wording", "dom", "storage", "decisions"),
    *("files", "filters", "list", "wires", "board", "view", "actions", "main"),
)
_SHOWN = ("id", "similarity", "probability", "confidence", "link_probabilities", "rejected")


def write_review_page(
    path: str | Path,
    pairs: Iterable[Pair],
    annotations: Iterable[Pair] | None = None,
    compare: Iterable[Pair] | None = None,
    force: bool = False,
) -> int:
    """Write the page and return its number of pairs.

    The page shows where `annotations`, or the corpus `compare`, disagree with `pairs`.
    """
    path = Path(path)
    if not force:
        refuse_existing(path)
    references = []
    if annotations is not None:
        references.append(Reference("annotations", annotations))
    if compare is not None:
        references.append(Reference("corpus", compare))
    items = _items(pairs, references)
    # The browser files a person's work under this key, apart from that on any other corpus.
    key = _fingerprint([(item["key"], item["links"], item["inserted"]) for item in items])
    write_text(path, _html({"name": path.stem, "key": key, "pairs": items}))
    return len(items)


def _items(pairs: Iterable[Pair], references: list[Reference]) -> list[dict[str, Any]]:
    items: dict[str, dict[str, Any]] = {}
    for pair in progress(pairs, "Reading pairs"):
        if pair.id in items:
            raise UserError(f"two pairs have the id {pair.id}", remedy="Give each its own id.")
        if len(items) == MAX_PAIRS:
            raise UserError(
                f"past the limit of {MAX_PAIRS:,} pairs on one page",
                remedy="Divide the file, or take a part with `corpus-builder sample`.",
            )
        items[pair.id] = _item(pair, references)
    if not items:
        raise UserError("no pairs to review", remedy="Give a corpus with at least one pair.")
    return list(items.values())


def _item(pair: Pair, references: list[Reference]) -> dict[str, Any]:
    record = pair_to_record(pair)
    return {
        **{name: record[name] for name in _SHOWN if name in record},
        "key": _fingerprint([pair.id, pair.source.sentences, pair.target.sentences]),
        "source": record["source"],
        "target": record["target"],
        "links": pair.links,
        "inserted": pair.inserted,
        "checked": pair.checked,
        "opinions": [opinion for other in references if (opinion := other.opinion(pair))],
    }


def _fingerprint(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:16]


def _html(data: dict[str, Any]) -> str:
    style = _asset("layout.css") + _asset("board.css")
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    return Template(_asset("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
        # With no < left, no sentence can close the element that holds it.
        data=orjson.dumps(data).replace(b"<", rb"\u003c").decode(),
    )


def _asset(name: str) -> str:
    return (files("corpus_builder.review") / "assets" / name).read_text("utf-8")


def _policy_hash(code: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
