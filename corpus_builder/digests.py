"""Every hash whose value ends up in a file that users keep, each named for its purpose.

They are file formats. Changing one would detach stored decisions from their pairs, move pairs
between splits, or make a release impossible to restore, so they are not unified.
"""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable
from pathlib import Path

import orjson
from xxhash import xxh3_64_intdigest

from corpus_builder.records import Decision, Document

# Punctuation, and the letters that saving as cp932 may respell or strip of an accent.
_UNSTABLE_CHARACTERS = re.compile(r"[\W_ゔヴµμACEINOUYaceinouy]+")


def content_id(value: object) -> str:
    """Return 16 hex digits for a JSON value.

    These are the ids of decisions, and the keys under which a browser keeps a review page's work.
    """
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:16]


def decision_id(decision: Decision) -> str:
    """Return the id of a decision whose file gives it none, from what the decision says.

    It is the same in every copy of the file, so that later decisions can name it in `replaces`.
    """
    links = decision.alignment and (decision.alignment.links, decision.alignment.inserted)
    articles = articles_digest(decision.source, decision.target)
    origin = decision.by, decision.annotator, decision.at, decision.started_from
    return content_id([decision.verdict, links, articles, origin, decision.replaces])


def articles_digest(source: Document, target: Document) -> str:
    """Return a hash of two articles' ids and sentences, whatever encoding they were saved in."""
    sides = [
        (side.id, [stable_bytes(sentence).hex() for sentence in side.sentences])
        for side in (source, target)
    ]
    return content_id(sides)


def stable_bytes(text: str) -> bytes:
    """Return the part of a text that every Japanese encoding keeps, for hashing and looking up."""
    composed = unicodedata.normalize("NFC", text)
    return _UNSTABLE_CHARACTERS.sub("", composed).encode("cp932", "ignore")


def checksum(value: object) -> str:
    """Return 12 hex digits for a JSON value, which releases and exports publish in its place."""
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:12]


def file_checksum(path: Path) -> str:
    """Return the SHA-256 of a file, as a release's SHA256SUMS lists it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seeded_rank(key: str, seed: int) -> bytes:
    """Return a sort key that shuffles samples and splits.

    Unlike `random.shuffle`, it depends on neither the input's order nor Python's version.
    """
    return hashlib.sha256(f"{seed}:{key}".encode()).digest()


def text_hash(text: str) -> int:
    """Return a fast 64-bit hash, by which a run's index finds articles and their duplicates."""
    return xxh3_64_intdigest(text.encode("utf-16-le", "surrogatepass"))


ROW_ID = re.compile("x[0-9a-f]{12}")
"""Matches what `row_id` returns, which changes with every edit of the row."""


def row_id(text: str) -> str:
    """Return an id for a table's row that has none, from its text."""
    return f"x{text_hash(text):016x}"[:13]


def disc_id_suffix(text: str) -> str:
    """Return what follows the date in the id of a disc record that has no article number."""
    return f"{zlib.crc32(text.encode()):08x}"


def training_pair_hash(wording: str) -> str:
    """Return the hash by which a refined model recognises a pair that it was trained on."""
    return hashlib.blake2b(wording.encode(), digest_size=6).hexdigest()


def training_sentence_hash(text: str) -> int:
    """Return the 63-bit hash by which a simplifier recognises a sentence that it was trained on."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def checkpoint_id(parts: Iterable[str]) -> str:
    """Return 8 hex digits for a simplifier's recipe and examples, which name its checkpoint."""
    running_hash = hashlib.blake2b(digest_size=4)
    for part in parts:
        running_hash.update(part.encode())
    return running_hash.hexdigest()
