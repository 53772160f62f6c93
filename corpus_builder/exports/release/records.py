"""A pair as a release holds it: with its text, or with only what finds the text again."""

from collections.abc import Mapping
from typing import Any

from corpus_builder.digests import checksum
from corpus_builder.exports.formats import WORKING_KEYS
from corpus_builder.exports.outlines import Outline, public_id
from corpus_builder.files.pairs import PAIR_KEYS, pair_to_record
from corpus_builder.records import Document, Pair

Record = dict[str, Any]


def released_record(pair: Pair) -> Record:
    return {key: value for key, value in pair_to_record(pair).items() if key not in WORKING_KEYS}


def record_without_text(pair: Pair) -> Record:
    """Other keys may hold text, so only their checksum is published, unless they are figures."""
    record = {key: value for key, value in released_record(pair).items() if key in PAIR_KEYS}
    record |= {"id": public_id(pair.id), "source": _side(pair.source), "target": _side(pair.target)}
    if pair.model_labelled:
        record["labelled_by"] = "model"
    if pair.borrowed:
        record["borrowed"] = [(target, public_id(article)) for target, article in pair.borrowed]
    return record | _harmless(pair.extra) | {"checksums": {"extra": checksum(dict(pair.extra))}}


def text_checksum(text: str) -> str:
    """Finds an article that has no id, or another one, however its sentences are divided."""
    return checksum("".join(text.split()))


def _side(document: Document) -> Record:
    outline = Outline.of(document)
    names = {"id": document.id and public_id(document.id), "date": document.date}
    checksums = outline.checksums() | {
        "text": text_checksum("".join(document.sentences)),
        "extra": checksum(dict(document.extra)),
    }
    return {
        **{key: str(value) for key, value in names.items() if value is not None},
        **_harmless(document.extra),
        "offsets": outline.offsets,
        "checksums": checksums,
    }


def _harmless(extra: Mapping[str, Any]) -> Record:
    return {
        key: value
        for key, value in extra.items()
        if isinstance(value, int | float)
        or (key == "url" and isinstance(value, str) and public_id(value) == value)
    }
