"""Recognise the files that no computation can make again."""

import re
from pathlib import Path

from corpus_builder.files.formats import TABLE_SUFFIXES

_SIMPLIFIER_FILES = ("simplifier.json", "tokenizer.json", "model.safetensors")
_REFINED_MODEL = re.compile(r'"format"\s*:\s*"corpus-builder refined model"')
# Results are plain UTF-8. Spreadsheet programs write archives, other encodings or byte order marks.
_SAVED_BY_A_SPREADSHEET = re.compile("^(?:PK\x03\x04|\ufeff|[^{\n]*(?:\ufffd|判定))")

# Records are searched, not parsed, so that one in another encoding or cut short counts too.
_LABELS = re.compile(rb'"(?:links|rejected|decisions)"\s*:')
_UNCHECKED = re.compile(rb'"checked"\s*:\s*false')


def is_model(path: Path) -> bool:
    if path.name in _SIMPLIFIER_FILES and path.with_name(_SIMPLIFIER_FILES[0]).exists():
        return True
    return bool(_REFINED_MODEL.search(_opening(path)))


def may_hold_annotations(path: Path) -> bool:
    """The file may be a sheet under any name, or some record in it is an annotation."""
    if path.suffix.lower() in TABLE_SUFFIXES or _SAVED_BY_A_SPREADSHEET.search(_opening(path)):
        return True
    with path.open("rb") as file:
        return any(map(_is_annotation, file))


def _is_annotation(line: bytes) -> bool:
    """In a corpus, every pair says either that it is unchecked or what its annotation replaced."""
    is_pair = line.lstrip().startswith(b"{") and b'"target"' in line
    if not is_pair or _UNCHECKED.search(line) or b'"automatic"' in line:
        return False
    return bool(_LABELS.search(line))


def _opening(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(1000)
