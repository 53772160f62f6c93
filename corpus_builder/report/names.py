"""What the report calls things."""

from collections.abc import Sequence

from corpus_builder.report.markup import Columns, Html, join, tag
from corpus_builder.report.results import MethodResults

LABELS = ("edit", "split", "merge", "delete", "insert")
_JAPANESE = dict(zip(LABELS, ("編集", "スプリット", "マージ", "文の削除", "文の挿入"), strict=True))
_JAPANESE |= {"none": "なし", "total": "全体"}


def label_name(label: str) -> Html:
    """In English, and as the paper's tables have it."""
    return join(label.capitalize(), " ", tag("small", _JAPANESE[label], lang="ja"))


def method_name(method: MethodResults) -> str:
    return f"{method.name.capitalize()} method"


def ours(method: MethodResults, rows: Sequence[Sequence[object]]) -> Columns:
    return Columns(method_name(method), rows, method.name)


def theirs(rows: Sequence[Sequence[object]]) -> Columns:
    return Columns("Nagai et al., on the discs", rows, "published")
