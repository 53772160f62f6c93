"""Parallel text: files in which line n of each belongs to line n of the others."""

from collections.abc import Sequence
from pathlib import Path

from corpus_builder.files.atomic import write_text
from corpus_builder.linking.groups import group_texts
from corpus_builder.records import Pair

_LEVELS = ("documents", "sentences")
_PARTS = ("source", "target", "ids")
PARALLEL_FILES = tuple(f"{level}.{part}.txt" for level in _LEVELS for part in _PARTS)


def write_parallel(folder: str | Path, pairs: Sequence[Pair]) -> None:
    """A line per pair in `documents.*`, and per group of linked sentences in `sentences.*`."""
    documents = [
        ("".join(pair.source.sentences), "".join(pair.target.sentences), pair.id) for pair in pairs
    ]
    sentences = [(*texts, pair.id) for pair in pairs for texts in group_texts(pair)]
    for level, rows in zip(_LEVELS, (documents, sentences), strict=True):
        for index, part in enumerate(_PARTS):
            lines = (" ".join(row[index].splitlines()) + "\n" for row in rows)
            write_text(Path(folder, f"{level}.{part}.txt"), "".join(lines))
