"""Which pairs are published, and what is published of each, with or without its text.

Everything is listed here or named by the user. A field that is added to pairs elsewhere stays
unpublished until it is added here too.
"""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from corpus_builder.digests import checksum
from corpus_builder.errors import UserError, each_of
from corpus_builder.files.pairs import pair_to_record
from corpus_builder.linking.groups import linked_groups
from corpus_builder.records import SIDES, Document, Pair
from corpus_builder.summary import Summary

Record = dict[str, Any]
"""A pair or an article as a JSON object."""
Columns = Mapping[str, Any]
"""The input's other columns for one pair or article, by name."""

SCORES_AND_FLAGS = (
    *("similarity", "probability", "known", "borrowed", "link_probabilities", "confidence"),
    *("checked", "disputed", "labelled_by", "doubt", "alternatives"),
)
"""The keys of a pair's record that both a release and a JADOS export have."""
_RELEASED_KEYS = {"id", *SIDES, "links", "inserted", "operations", "complete", *SCORES_AND_FLAGS}

# Any other word might be part of a headline, a name, a path or a password.
_NEUTRAL_WORDS = (
    "pair|id|doc|articles?|news|easy|web|index|html?|www|ja|jp|co|or|com|org|net"
    "|example|nhk|mainichi|asahi|yomiuri|wikinews|wikipedia"
)
_PART = f"(?:[A-Za-z]?[0-9]{{1,14}}[a-z]?|(?:{_NEUTRAL_WORDS})[0-9]{{0,14}})"
_PLAIN_ID = re.compile(
    f"{_PART}(?:[-_]{_PART}){{0,7}}"
    f"|https?://(?=[a-z])(?:{_PART}[-_./]){{1,15}}{_PART}/?"
    "|sha256:[0-9a-f]{12}"
)
_BARE_URL = re.compile(r"https?://[\w./-]+", re.ASCII)
"""A web address with no password, query or percent-encoding."""


def public_id(name: str) -> str:
    """Return an id or URL as it may be published without text: as it is, or as its checksum.

    It stays readable only if it consists of numbers, each with at most a letter at either end, and
    of a few neutral words.
    """
    return name if _PLAIN_ID.fullmatch(name) else f"sha256:{checksum(name)}"


def other_columns(pairs: Iterable[Pair]) -> list[str]:
    """List the names of the input's other columns, whether of the pairs or of their articles."""
    extras = (part.extra for pair in pairs for part in (pair, pair.source, pair.target))
    return sorted(set().union(*extras))


def published_columns(extra: Columns, named: Collection[str]) -> Record:
    """Return those of a pair's or an article's other columns that a release with text has.

    These are the `named` ones, and a `url` that `public_id` leaves readable.
    """
    return {
        name: value
        for name, value in extra.items()
        if name in named or (name == "url" and public_id(str(value)) == value)
    }


def record_with_text(pair: Pair, columns: Collection[str]) -> Record:
    """Return a pair as a release with text holds it, with the named `columns`."""
    record = _listed_keys(pair, published_columns(pair.extra, columns))
    for side in SIDES:
        document = getattr(pair, side)
        record[side] = {
            **_present(id=document.id, date=document.date, title=document.title),
            "sentences": document.sentences,
            **published_columns(document.extra, columns),
        }
    return record


def record_without_text(pair: Pair, columns: Collection[str]) -> Record:
    """Return a pair with offsets and checksums in place of its text, with the named `columns`."""
    record = _listed_keys(pair, _columns_without_text(pair.extra, columns))
    record["id"] = public_id(pair.id)
    for side in SIDES:
        record[side] = _article_without_text(getattr(pair, side), columns)
    if pair.borrowed:
        record["borrowed"] = [(target, public_id(article)) for target, article in pair.borrowed]
    return record | {"checksums": {"extra": checksum(published_columns(pair.extra, columns))}}


def sentence_checksum(sentence: str) -> str:
    """Return six hex digits, which find a sentence in its article but are too few to reveal it."""
    return checksum(sentence)[:6]


def text_checksum(text: str) -> str:
    """Return the checksum that finds an article under any id, however its text is divided."""
    return checksum("".join(text.split()))


def _listed_keys(pair: Pair, columns: Columns) -> Record:
    """Return the keys that every release has and these other columns, with both articles whole."""
    record = pair_to_record(replace(pair, extra=columns))
    return {key: value for key, value in record.items() if key in _RELEASED_KEYS or key in columns}


def _article_without_text(document: Document, columns: Collection[str]) -> Record:
    """Return what finds an article again. Offsets count in its sentences, joined without gaps."""
    return {
        **_present(id=document.id and public_id(document.id), date=document.date),
        **_columns_without_text(document.extra, columns),
        "offsets": list(accumulate(map(len, document.sentences), initial=0))[:-1],
        "checksums": {
            "title": checksum(document.title),
            "sentences": checksum(document.sentences),
            "each_sentence": [(len(text), sentence_checksum(text)) for text in document.sentences],
            "text": text_checksum("".join(document.sentences)),
            "extra": checksum(published_columns(document.extra, columns)),
        },
    }


def _columns_without_text(extra: Columns, named: Collection[str]) -> Record:
    """Return the named columns and the `url`, with checksums for URLs that may reveal too much.

    By naming a column, the user vouches for the words in its URLs, but not for what they may hide.
    """
    columns = {name: extra[name] for name in extra if name in named or name == "url"}
    for name, value in columns.items():
        is_url = name == "url" or "://" in str(value)
        vouched_for = name in named and _BARE_URL.fullmatch(str(value))
        if is_url and value is not None and not vouched_for:
            columns[name] = public_id(str(value))
    return columns


def _present(**values: object) -> Record:
    """Return the values that are not None."""
    return {key: value for key, value in values.items() if value is not None}


# Pairs that are left out


def accepted_pairs(
    pairs: Iterable[Pair], summary: Summary, need_links: bool = True
) -> Iterator[Pair]:
    """Yield the pairs that no annotation rejects, and count the others in the summary's unit."""
    for pair in each_of(pairs, Pair, "pairs"):
        if pair.rejected:
            count = len(linked_groups(pair)) if summary.unit == "groups" else 1
            summary.dropped["rejected by an annotation"] += count
        elif need_links and not pair.alignment:
            raise UserError(f"pair {pair.id} has no links", remedy="Run label-ops first.")
        else:
            yield pair


def drop_pairs(summary: Summary, ids_by_reason: Mapping[str, Sequence[str]]) -> None:
    """Count pairs as dropped in `summary`, and list their ids under each reason."""
    for reason, ids in ids_by_reason.items():
        summary.dropped[reason] += len(ids)
        name_pairs(summary, reason, ids)


def name_pairs(summary: Summary, heading: str, ids: Sequence[str]) -> None:
    """List ids under a heading in the notes of `summary`, if there are any."""
    if ids:
        lines = textwrap.wrap(", ".join(ids), 92, break_long_words=False, break_on_hyphens=False)
        summary.notes += [f"{heading}:", *(f"  {line}" for line in lines)]
