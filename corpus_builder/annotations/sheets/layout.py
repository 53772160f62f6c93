"""The columns and the vocabulary of an annotation sheet."""

from enum import StrEnum
from typing import Literal, TypeVar

from corpus_builder.files.tables import column_key
from corpus_builder.operations import Operation

SHEET_VERSION = 2
"""In version 1, a pair with labels counts as checked even if its 判定 is empty."""

Label = Operation | Literal["insert"]
Status = Literal["done", "pending", "rejected", "model", "withdrawn"]
T = TypeVar("T")


class Column(StrEnum):
    """In the order written: the paper's Table 2, then its Table 3 beside it."""

    PAIR = "ペアID"
    LABEL = "ラベル"
    TARGETS = "対応ID"
    SOURCE_NUMBER = "文ID"
    SOURCE = "文"
    TARGET_NUMBER = "平易文ID"
    TARGET = "平易文"
    STATUS = "判定"
    DATA = "データ"
    """JSON: what the visible cells do not hold, or may lose when the sheet is saved."""
    ABOUT = "記事情報"
    NOTE = "メモ"
    ANNOTATOR = "判定者"


LABEL_NAMES: dict[Label, str] = {
    "edit": "編集",
    "split": "スプリット",
    "merge": "マージ",
    "delete": "文の削除",
    "insert": "文の挿入",
}
STATUS_NAMES: dict[Status, str] = {
    "done": "確認済",
    "pending": "保留",
    "rejected": "除外",
    "model": "モデル",
    "withdrawn": "取消",
}


def _spellings(names: dict[T, str], others: dict[T, str]) -> dict[str, T]:
    return {
        column_key(spelling): meaning
        for meaning, name in names.items()
        for spelling in [name, *others.get(meaning, "").split()]
    }


# What a cell means, by its `column_key`.
COLUMNS = _spellings(
    {column: column.value for column in Column},
    {Column.PAIR: "ペア 記事ペアID pair pair_id", Column.LABEL: "平易化操作"},
)
LABELS: dict[str, Label] = _spellings(
    LABEL_NAMES,
    {
        "edit": "E edit",
        "split": "S split 分割",
        "merge": "M merge",
        "delete": "D delete 削除",
        "insert": "I insert 挿入",
    },
)
STATUSES: dict[str, Status] = _spellings(
    STATUS_NAMES,
    {
        "done": "確認済み 済 済み done",
        "pending": "未 未確認 pending",
        "rejected": "却下 reject rejected",
        "model": "model",
        "withdrawn": "取り消し 取消し withdraw withdrawn",
    },
)
