"""Recognise a pair by its wording, without keeping any of it."""

import unicodedata

from corpus_builder.digests import training_pair_hash
from corpus_builder.records import Document, Pair
from corpus_builder.text.brackets import remove_round_brackets
from corpus_builder.text.shape_cleaning import clean_by_shape


def pair_digest(pair: Pair) -> str:
    """The same whatever the ids, furigana, character widths, spaces and sentence boundaries."""
    wording = f"{_letters(pair.source)}\n{_letters(pair.target)}"
    return training_pair_hash(wording)


def _letters(document: Document) -> str:
    text = remove_round_brackets("".join(map(clean_by_shape, document.sentences)))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
