"""Write items and the files under `assets/` as one page that needs no server and no network."""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from string import Template
from typing import Any, TypeVar

import orjson

from corpus_builder.annotations import sampling
from corpus_builder.annotations.corrections import ArticleLookup
from corpus_builder.annotations.decisions import first_start, labelling_method, with_subjects
from corpus_builder.annotations.lookup import lined_up, same_text_on_both_sides
from corpus_builder.digests import articles_digest, content_id
from corpus_builder.errors import UserError, each_of, list_of
from corpus_builder.files.atomic import write_text
from corpus_builder.files.pairs import DECISION_FORMAT, describe_decision, pair_to_record
from corpus_builder.progress import progress
from corpus_builder.records import MAX_SENTENCES, Alignment, Decision, Document, Pair
from corpus_builder.review.items import Choice, Item, gather_items, pair_key

_T = TypeVar("_T")
_Record = dict[str, Any]

MAX_PAIRS = 50_000
"""The most targets on one page, which a browser holds in memory whole."""

_SCORES = ("similarity", "probability", "confidence", "link_probabilities", "doubt", "alternatives")

_STYLES = "colours layout board panels"
# In this order, each script uses only those before it, except that what is drawn calls back.
_SCRIPTS = {
    "base": "dom names",
    "pairs": "data alignment wording labelling standing differences doubts",
    "keeping": "storage work decisions steps files legacy recovery annotator",
    "drawing": "doubts list sentence board cutter panels view",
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
    candidates: Sequence[Sequence[Pair]] = (),
    articles: ArticleLookup | None = None,
) -> int:
    """Write the review page of `pairs`, and return the number of targets on it.

    The page shows the decisions in `annotations`, and where the corpus `compare` differs.
    For a run, `candidates` has each target's ranked sources and `articles` looks in the input.
    """
    corpus = within_limit(each_of(pairs, Pair, "pairs"))
    annotated = [] if annotations is None else list_of(annotations, Pair, "annotations")
    other = () if compare is None else each_of(compare, Pair, "compare")
    items, left_out = gather_items(corpus, annotated, other, candidates, articles)
    if not within_limit(items):
        raise UserError("no pairs to review", remedy="Give a corpus with at least one pair.")

    shown = (choice.pair for item in items for choice in item.choices)
    borrowed_from = {name for pair in shown for _, name in pair.borrowed or ()}
    payload = _Payload(articles("source", borrowed_from) if articles else {}, annotated)
    records = [payload.item(item) for item in progress(items, "Writing pairs")]
    paired = [item.choices[0].pair for item in items if item.place == "corpus"]
    orders = {"doubt": sampling.least_confident(paired), "random": sampling.sample_random(paired)}
    data = {
        "name": Path(path).stem,
        # The browser keeps a person's work under this key, and it marks the saved files.
        "key": content_id([annotator, records]),
        "annotator": annotator,
        "decision_format": DECISION_FORMAT,
        "max_sentences": MAX_SENTENCES,
        "comparing": compare is not None,
        "left_out": left_out,
        "items": records,
        "orders": {name: list(map(pair_key, ordered)) for name, ordered in orders.items()},
    }
    html = _html(orjson.dumps(data), b"\n".join(payload.articles))
    write_text(Path(path), html, replaces="anything" if force else "nothing")
    return len(items)


def within_limit(pairs: Iterable[_T]) -> list[_T]:
    """Return the pairs as a list, or refuse them as soon as there are too many for one page."""
    taken = list(islice(pairs, MAX_PAIRS + 1))
    if len(taken) > MAX_PAIRS:
        remedy = "Divide the corpus file, or take a part with `corpus-builder sample`."
        raise UserError(f"past the limit of {MAX_PAIRS:,} pairs on one page", remedy=remedy)
    return taken


class _Payload:
    """A builder of the JSON that the page's scripts read."""

    def __init__(self, second_sources: Mapping[str, Document], annotations: list[Pair]) -> None:
        self.articles: dict[bytes, int] = {}
        """Each article once, with its position. The page parses only those that it shows."""
        self._second_sources = second_sources
        self._pairs_seen = {decision.id: pair for decision, pair in with_subjects(annotations)}
        """By decision, its pair with the annotator's text, by which earlier pages may know it."""

    def item(self, item: Item) -> _Record:
        """Return an item's record, with its pairs and the decisions that were made earlier."""
        pairs, earlier = list[_Record](), list[_Record]()
        for choice in item.choices:
            record = self._pair(choice)
            # Load needs this for records without a decision id, which are about a corpus's pairs.
            if not pairs or choice.decisions:
                record["digest"] = articles_digest(choice.pair.source, choice.pair.target)
            pairs.append(record)
            earlier += [decision | {"pair": record["key"]} for decision in self._decisions(choice)]
        # A corpus file alone does not tell an added pair from one with new sentence boundaries.
        missed = not (item.found or item.choices[0].pair.corrected)
        return {"place": item.place, "missed": missed, "pairs": pairs, "earlier": earlier}

    def _pair(self, choice: Choice) -> _Record:
        """Return the record of a pair as it was given, before any decision."""
        pair = choice.pair
        stored = pair_to_record(pair)
        annotated = choice.decisions and pair.alignment and not choice.automatic
        record = {
            "id": pair.id,
            "key": pair_key(pair),
            **{name: stored[name] for name in _SCORES if name in stored},
            "errors": round(sum(sampling.error_chances(pair)), 4),
            "mismatch": round(1 - sampling.article_chance(pair), 4),
            "source": self._article(stored["source"]),
            "target": self._article(stored["target"]),
            "sizes": [len(pair.source.sentences), len(pair.target.sentences)],
            "links": pair.links,
            "inserted": pair.inserted,
            "started_from": first_start(choice.decisions) if annotated else labelling_method(pair),
        }
        if choice.automatic and pair.alignment and (choice.decisions or choice.outdated):
            record["automatic"] = True
        if pair.borrowed:
            record["borrowed"] = [self._borrowed(*entry) for entry in pair.borrowed]
        if choice.compared:
            record["compared"] = _comparison(pair, choice.compared)
        return record

    def _decisions(self, choice: Choice) -> Iterable[_Record]:
        """Yield the decisions on a pair. The text of an outdated one never reaches the page."""
        for decision in choice.decisions:
            saw = {"saw": pair_key(self._pairs_seen.get(decision.id, choice.pair))}
            yield describe_decision(decision) | _labelling(decision, choice.pair) | saw
        for outdated in choice.outdated:
            links = _links(outdated.fitting_links)
            yield describe_decision(outdated.decision) | links | {"outdated": True}

    def _borrowed(self, number: int, article_id: str) -> _Record:
        """Return a borrowed sentence's second source, with its text if the input has that."""
        record: _Record = {"number": number, "id": article_id}
        if source := self._second_sources.get(article_id):
            article = {"title": source.title, "date": source.date, "sentences": source.sentences}
            record["article"] = self._article(article)
        return record

    def _article(self, record: _Record) -> int:
        """Store an article unless it is there already, and return its position."""
        return self.articles.setdefault(orjson.dumps(record), len(self.articles))


def _links(alignment: Alignment | None) -> _Record:
    return {"links": alignment.links, "inserted": alignment.inserted} if alignment else {}


def _labelling(decision: Decision, pair: Pair) -> _Record:
    """Return the links of a decision, with its sentences if it divides the pair otherwise."""
    record = _links(decision.alignment)
    sentences = decision.source.sentences, decision.target.sentences
    if record and sentences != (pair.source.sentences, pair.target.sentences):
        record["sentences"] = {"source": sentences[0], "target": sentences[1]}
    return record


def _comparison(pair: Pair, other: Pair) -> _Record:
    """Return the other corpus's labelling on the text of `pair`, or else why there is none."""
    if other.rejected:
        return {"kind": "rejected"}
    if not (other.alignment and same_text_on_both_sides(pair, other)):
        return {} if lined_up(pair, other) else {"kind": "other sentences"}
    restated = Choice(pair)
    restated.attach(Decision("", "accept", "model", other.source, other.target, other.alignment))
    return _labelling(restated.decisions[0], pair) | {"started_from": labelling_method(other)}


def _html(data: bytes, articles: bytes) -> str:
    """Return the whole page, given its data as JSON and its articles as JSON Lines."""
    style = "".join(_asset(f"styles/{name}.css") for name in _STYLES.split())
    paths = [f"{folder}/{name}.js" for folder in _SCRIPTS for name in _SCRIPTS[folder].split()]
    script = "\n".join(['"use strict";', *map(_asset, paths)])
    return Template(_asset("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
        data=_embedded(data),
        articles=_embedded(articles),
    )


def _embedded(json: bytes) -> str:
    """Escape < and > in JSON, so that no sentence can close the element that holds it."""
    return json.replace(b"<", rb"\u003c").replace(b">", rb"\u003e").decode()


def _asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text("utf-8")


def _policy_hash(code: str) -> str:
    """Return the hash by which the content security policy allows this script or style sheet."""
    return "sha256-" + base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
