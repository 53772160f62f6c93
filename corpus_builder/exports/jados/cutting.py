"""Offsets and a disc record to sentences."""

from itertools import pairwise

from corpus_builder.articles.discs import DiscRecord
from corpus_builder.errors import UserError
from corpus_builder.exports.jados.entries import Side
from corpus_builder.exports.jados.preprocessing import jados_readings, known_bodies, known_titles
from corpus_builder.records import Document

_STOPS = "。？！?!"
_CLOSERS = "」』）】〉》〕”"


def restore_document(side: Side, record: DiscRecord | None) -> Document:
    """The article that `side` points to. The error says why if it cannot be restored."""
    if record is None:
        raise UserError("is not on the discs")
    if record.withheld:
        raise UserError("has its body withheld")
    titles = known_titles(record)
    if not side.outline:
        sentences = tuple(_by_sentence_ends(side.offsets, record))
        return Document(sentences, side.id, record.date, titles[0])
    if (fitting := side.outline.sentences_in(known_bodies(record))) is None:
        raise UserError("has other text on the discs than in the corpus")
    return Document(fitting, side.id, record.date, side.outline.title_among(titles))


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
