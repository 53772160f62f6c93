"""Offsets and a disc record to sentences."""

import hashlib
import re
from itertools import pairwise

import orjson

from corpus_builder.articles.discs import DiscRecord
from corpus_builder.errors import UserError
from corpus_builder.exports.jados.entries import Side
from corpus_builder.exports.jados.preprocessing import jados_readings, known_bodies, known_titles
from corpus_builder.records import Document

_STOPS = "。？！?!"
_CLOSERS = "」』）】〉》〕”"
_SPACE = re.compile(r"\s*")


def checksum(value: object) -> str:
    """Long enough to tell right text from wrong; it cannot give the text away."""
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:12]


def restore_document(side: Side, record: DiscRecord | None) -> Document:
    """The article that `side` points to. The error says why if it cannot be restored."""
    if record is None:
        raise UserError("is not on the discs")
    if record.withheld:
        raise UserError("has its body withheld")
    titles = known_titles(record)
    if side.checksums:
        title_sum, sentences_sum = side.checksums
        sentences = _by_checksum(side.offsets, sentences_sum, record)
        titles.sort(key=lambda title: checksum(title) != title_sum)
    else:
        sentences = _by_sentence_ends(side.offsets, record)
    return Document(tuple(sentences), side.id, record.date, titles[0])


def _by_checksum(offsets: tuple[int, ...], expected: str, record: DiscRecord) -> list[str]:
    """Our offsets count the sentences' own characters, not the white space between them."""
    for body in known_bodies(record):
        sentences, position = [], 0
        for length in [*(end - start for start, end in pairwise(offsets)), len(body)]:
            space = _SPACE.match(body, min(position, len(body)))
            start = space.end() if space else position
            position = start + length
            sentences.append(body[start:position].rstrip())
        if checksum(sentences[: len(offsets)]) == expected:
            return sentences[: len(offsets)]
    raise UserError("has other text on the discs than in the corpus")


def _by_sentence_ends(offsets: tuple[int, ...], record: DiscRecord) -> list[str]:
    """JADOS's offsets, under the reading in which each follows the end of a sentence."""
    cuts = [
        [text[start:end] for start, end in pairwise([*offsets, len(text)])]
        for text in jados_readings(record)
    ]
    # A reading that is one character off can still end on 。」, so a bare stop is better evidence.
    for trailing in "", _CLOSERS + " \u3000":
        for pieces in cuts:
            ended = all(piece.rstrip(trailing).endswith(tuple(_STOPS)) for piece in pieces[:-1])
            if ended and pieces and all(piece.strip(_STOPS + " \u3000") for piece in pieces):
                return [piece.strip() for piece in pieces]
    raise UserError("does not fit the offsets")
