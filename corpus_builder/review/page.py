"""Pairs and the files under `assets/` to one page that needs no server and no network."""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template
from typing import TypeVar

import orjson

from corpus_builder.digests import content_id
from corpus_builder.errors import UserError
from corpus_builder.files.atomic import write_text
from corpus_builder.files.guard import Replaces, check_output
from corpus_builder.files.pairs import DECISION_FORMAT
from corpus_builder.progress import progress
from corpus_builder.records import MAX_SENTENCES, Document, Pair
from corpus_builder.review.items import gather_items
from corpus_builder.review.payload import Payload

T = TypeVar("T")

MAX_PAIRS = 50_000
"""A browser holds the whole page in memory."""

_STYLES = "colours layout board panels"
# In this order, each script uses only those before it, except that what is drawn calls back.
_SCRIPTS = {
    "base": "dom names",
    "pairs": "data alignment wording labelling standing",
    "keeping": "storage logs decisions steps saving loading recovery",
    "drawing": "filters list opinions wires sentence borrowed board cutter panels view",
    "input": "actions keys events main",
}


def write_review_page(
    path: str | Path,
    pairs: Iterable[Pair],
    annotations: Iterable[Pair] | None = None,
    compare: Iterable[Pair] | None = None,
    force: bool = False,
    *,
    annotator: str | None = None,
    candidates: Iterable[Sequence[Pair]] = (),
    lenders: Mapping[str, Document] | None = None,
) -> int:
    """Write the page and return its number of targets.

    It shows the decisions in `annotations`, and where the corpus `compare` differs from `pairs`.
    `candidates` has each target's ranked sources, and `lenders` the articles that `borrowed` names.
    """
    path = Path(path)
    replaces: Replaces = "anything" if force else "nothing"
    check_output(path, replaces)
    corpus = within_limit(pairs)
    items = within_limit(gather_items(corpus, list(annotations or ()), compare or (), candidates))
    if not items:
        raise UserError("no pairs to review", remedy="Give a corpus with at least one pair.")
    payload = Payload(lenders or {}, comparing=compare is not None)
    records = [payload.item(item) for item in progress(items, "Writing pairs")]
    data = {
        "name": path.stem,
        # The browser keeps a person's work under this key, and it marks the saved files.
        "key": content_id([annotator, records]),
        "annotator": annotator,
        "decision_format": DECISION_FORMAT,
        "max_sentences": MAX_SENTENCES,
        "items": records,
    }
    write_text(path, _html(orjson.dumps(data), b"\n".join(payload.articles)), replaces=replaces)
    return len(items)


def within_limit(pairs: Iterable[T]) -> list[T]:
    """All of them or, without reading further, an error."""
    taken = list(islice(pairs, MAX_PAIRS + 1))
    if len(taken) > MAX_PAIRS:
        raise UserError(
            f"past the limit of {MAX_PAIRS:,} pairs on one page",
            remedy="Divide the corpus file, or take a part with `corpus-builder sample`.",
        )
    return taken


def _html(data: bytes, articles: bytes) -> str:
    style = "".join(_asset(f"styles/{name}.css") for name in _STYLES.split())
    scripts = (
        f"{folder}/{name}.js" for folder, names in _SCRIPTS.items() for name in names.split()
    )
    script = "\n".join(['"use strict";', *map(_asset, scripts)])
    return Template(_asset("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
        data=_embedded(data),
        articles=_embedded(articles),
    )


def _embedded(json: bytes) -> str:
    """With no < or > left, no sentence can close the element or comment that holds it."""
    return json.replace(b"<", rb"\u003c").replace(b">", rb"\u003e").decode()


def _asset(name: str) -> str:
    return (files("corpus_builder.review") / "assets" / name).read_text("utf-8")


def _policy_hash(code: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
