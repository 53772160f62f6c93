"""Pairs to JADOS's layout, which holds no newspaper text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.exports.jados.entries import ADDED_KEY, FORMAT, parse_entry
from corpus_builder.exports.jados.preprocessing import jados_text
from corpus_builder.exports.jados.restoring import restore_entries
from corpus_builder.exports.omissions import drop_pairs
from corpus_builder.exports.outlines import Outline, is_plain_id
from corpus_builder.files.folders import Paths
from corpus_builder.files.pairs import pair_to_record
from corpus_builder.operations import targets_by_source
from corpus_builder.records import Document, Pair
from corpus_builder.summary import Summary

_ARTICLE_NUMBER = re.compile("[A-Z]?[0-9]{9,14}")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
# Keys whose values are numbers or flags. Any other key might hold text.
_FIGURES = (
    *("similarity", "probability", "forward", "backward"),
    *("link_probabilities", "confidence", "automatic", "checked", "known", "disputed"),
)


def publishable(
    pairs: Sequence[Pair], summary: Summary, discs: tuple[Paths, Paths] | None = None
) -> list[Pair]:
    """The pairs that offsets can express; `summary` names the others.

    With `discs`, source and target, each pair is restored from them as a test.
    """
    kept, failures = [], defaultdict(list)
    for pair in pairs:
        try:
            _check(pair)
            kept.append(pair)
        except UserError as error:
            failures[error.problem].append(f"{pair.id} ({error.place})")
    drop_pairs(summary, failures)
    if discs:
        entries = [parse_entry(to_entry(pair)) for pair in kept]
        restored = restore_entries(entries, *discs, summary)
        kept = [pair for pair, copy in zip(kept, restored, strict=True) if copy]
    elif kept:
        summary.notes.append("not checked against the discs; give --source and --target for that")
    if beyond := sum(map(_beyond_jados, kept)):
        summary.notes.append(
            f"{beyond:,} of {len(kept):,} keep text that JADOS's own preprocessing deletes, such as"
            " brackets; import-jados restores them, JADOS's script does not"
        )
    if others := {key for pair in kept for key in _unpublished_keys(pair)}:
        summary.notes.append(
            f"keys left out, since they may hold text: {', '.join(sorted(others))}"
        )
    return kept


def to_entry(pair: Pair) -> dict[str, Any]:
    """The entry of a pair that is `publishable`."""
    targets = [list(pair.inserted), *targets_by_source(pair.links, len(pair.source.sentences))]
    date = pair.source.date or pair.target.date
    return {
        "year": date and date.year,
        "source": _side(pair.source, "title"),
        "target": _side(pair.target),
        "annotations": {
            "alignment_ids": [t[0] if len(t) == 1 else ",".join(map(str, t)) for t in targets],
            "simplification_labels": ["I", *(name[0].upper() for name in pair.operations)],
        },
        ADDED_KEY: {
            "format": FORMAT,
            "source": Outline.of(pair.source).checksums(),
            "target": Outline.of(pair.target).checksums(),
            "pair": _details(pair),
        },
    }


def _check(pair: Pair) -> None:
    for name, document in ("source", pair.source), ("target", pair.target):
        if not _ARTICLE_NUMBER.fullmatch(document.id or ""):
            raise UserError("an article's id is not a number from the discs", name)
        for number, sentence in enumerate(document.sentences, 1):
            if not sentence or sentence != sentence.strip() or "\n" in sentence:
                raise UserError(
                    "a sentence is empty, or has a line break or white space at an end",
                    f"{name} sentence {number}",
                )


def _side(document: Document, *before: str) -> dict[str, Any]:
    starts = Outline.of(document).offsets
    return {"id": (document.id or "").translate(_FULL_WIDTH), "text": [*before, *starts]}


def _details(pair: Pair) -> dict[str, Any]:
    record = pair_to_record(pair)
    details = {key: record[key] for key in _FIGURES if key in record}
    if is_plain_id(pair.id):
        details["id"] = pair.id
    if pair.runners_up and all(is_plain_id(other.id) for other in pair.runners_up):
        details["runners_up"] = record["runners_up"]
    if pair.borrowed is not None and all(is_plain_id(id_) for _, id_ in pair.borrowed):
        details["borrowed"] = record["borrowed"]
    if pair.model_labelled:
        details["labelled_by"] = "model"
    return details


def _unpublished_keys(pair: Pair) -> set[str]:
    return {"id", *pair.extra, *pair.source.extra, *pair.target.extra} - set(_details(pair))


def _beyond_jados(pair: Pair) -> bool:
    texts = ("".join(document.sentences) for document in (pair.source, pair.target))
    return any(jados_text(text) != text for text in texts)
