"""A copy of a MeCab dictionary in which each entry's features are just its content word, if any.

Picking fields out of the features costs MeCab a third of its time, word after word. Doing it once
per entry changes no analysis, because surfaces, costs and context ids stay as they are.

A compiled dictionary is a header, a trie, the entries, and their comma-separated features.
"""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus_builder.arrays import Flags, Ints, offsets, ranges

_HEADER = struct.Struct("<I20sIII36s")
"""A checksum, five counts, the sizes of the trie, entry table and features, and the charset."""
_ENTRY = np.dtype([("ids_and_cost", "V8"), ("features", "<u4"), ("unused", "<u4")])
_MAGIC = 0xEF718F77
_BASE_FORM_FIELD = 6
_ENTRIES_AT_ONCE = 1 << 15

_Bytes = NDArray[np.uint8]


def write_content_dictionary(original: Path, copy: Path) -> None:
    """Write the copy, or raise ValueError if `original` is not compiled in IPADIC's layout."""
    data = np.memmap(original, np.uint8, "r").view(np.ndarray)
    if len(data) < _HEADER.size or _HEADER.unpack_from(data.data)[0] ^ _MAGIC != len(data):
        raise ValueError("not a MeCab dictionary")
    _, counts, trie_size, table_size, _, charset = _HEADER.unpack_from(data.data)
    trie, table, features = np.split(data[_HEADER.size :], [trie_size, trie_size + table_size])
    entries = table.view(_ENTRY).copy()

    starts, entry_starts = np.unique(entries["features"].astype(np.int64), return_inverse=True)
    bounds = np.append(starts, len(features))
    parts = [
        _content_words(features, bounds[first : first + _ENTRIES_AT_ONCE + 1])
        for first in range(0, len(starts), _ENTRIES_AT_ONCE)
    ]
    lengths = np.concatenate([sizes for _, sizes in parts])
    words = np.concatenate([np.zeros(1, np.uint8), *(text for text, _ in parts)])
    entries["features"] = np.where(lengths > 0, 1 + offsets(lengths)[:-1], 0)[entry_starts]
    checksum = (len(data) - len(features) + len(words)) ^ _MAGIC
    header = _HEADER.pack(checksum, counts, trie_size, table_size, len(words), charset)
    with copy.open("wb") as file:
        file.writelines([header, trie.data, entries.view(np.uint8).data, words.data])


def _content_words(features: _Bytes, bounds: Ints) -> tuple[_Bytes, Ints]:
    """Return the entries' content words, each ending in newline and NUL, and their sizes.

    Content words are the base forms of verbs, adjectives and nouns with two or more characters, but
    not numerals or dependent verbs.
    """
    text, bounds = features[bounds[0] : bounds[-1]], bounds - bounds[0]
    separators = np.flatnonzero((text == ord(",")) | (text == 0))
    fields = np.searchsorted(separators, bounds)
    if (np.diff(fields) <= _BASE_FORM_FIELD).any():
        raise ValueError("an entry has no base form")
    starts = separators[fields[:-1] + _BASE_FORM_FIELD - 1] + 1
    lengths = separators[fields[:-1] + _BASE_FORM_FIELD] - starts

    heads = np.lib.stride_tricks.sliding_window_view(np.pad(text, (0, 20)), 20)[bounds[:-1]]

    def begin(prefix: str) -> Flags:
        return np.strings.startswith(heads.view("S20")[:, 0], prefix.encode())

    kept = (
        (begin("名詞,") & ~begin("名詞,数,"))
        | (begin("動詞,") & ~begin("動詞,非自立,"))
        | begin("形容詞,")
    )
    first_character_bytes = 1 + np.searchsorted([0xC0, 0xE0, 0xF0], text[starts], "right")
    kept &= lengths > first_character_bytes
    sizes = lengths[kept] + 2
    words = text.take(ranges(starts[kept], sizes), mode="clip")
    words[np.cumsum(sizes) - 2], words[np.cumsum(sizes) - 1] = ord("\n"), 0
    return words, np.where(kept, lengths + 2, 0)
