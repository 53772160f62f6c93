"""Keep commands that write other things from replacing annotators' work."""

from contextlib import suppress
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.tables import WORKBOOK_SUFFIXES


def refuse_annotation_file(path: Path) -> None:
    if path.is_file() and (_is_sheet(path) or _holds_annotations(path)):
        raise UserError(
            "this may be a sheet or a review file, so it is not replaced",
            path,
            "Choose another output path, or move the file away.",
        )


def _is_sheet(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", *WORKBOOK_SUFFIXES)


def _holds_annotations(path: Path) -> bool:
    """A corpus differs in that every pair says either that it is unchecked or what it replaced."""
    with suppress(UserError, StopIteration):
        _, first = next(read_jsonl(path))
        decided = "links" in first or "rejected" in first
        return decided and first.get("checked") is not False and "automatic" not in first
    return False
