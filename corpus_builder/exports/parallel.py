"""Parallel text: files in which line n of each belongs to line n of the others."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from corpus_builder.files.atomic import write_text
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair

_LEVELS = ("documents", "sentences")
_PARTS = ("source", "target", "ids")
_BORROWED = "documents.borrowed.txt"
PARALLEL_FILES = (*(f"{level}.{part}.txt" for level in _LEVELS for part in _PARTS), _BORROWED)


def write_parallel(folder: Path, pairs: Sequence[Pair]) -> None:
    """A line per pair in `documents.*`, and per group of linked sentences in `sentences.*`."""
    documents = [
        ("".join(pair.source.sentences), "".join(pair.target.sentences), pair.id) for pair in pairs
    ]
    sentences = [(*texts, pair.id) for pair, groups in grouped_texts(pairs) for texts in groups]
    for level, rows in zip(_LEVELS, (documents, sentences), strict=True):
        for index, part in enumerate(_PARTS):
            _write_lines(folder / f"{level}.{part}.txt", (row[index] for row in rows))
    if any(pair.borrowed for pair in pairs):
        lines = ("\t".join(f"{n}:{id_}" for n, id_ in pair.borrowed or ()) for pair in pairs)
        _write_lines(folder / _BORROWED, lines)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(" ".join(line.splitlines()) + "\n" for line in lines))
