"""The columns and the vocabulary of an annotation sheet, and what its hidden column holds."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct

from corpus_builder.digests import checksum
from corpus_builder.files.tables import column_key
from corpus_builder.operations import Operation
from corpus_builder.records import MAX_SENTENCES, Pair, Side

SHEET_VERSION = 2

Label = Operation | Literal["insert"]
Status = Literal["done", "pending", "rejected", "model", "withdrawn"]
_T = TypeVar("_T")


class Column(StrEnum):
    """The columns in the order written: the paper's Table 2, and then its Table 3 beside it."""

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


NUMBER_COLUMN = {"source": Column.SOURCE_NUMBER, "target": Column.TARGET_NUMBER}
TEXT_COLUMN = {"source": Column.SOURCE, "target": Column.TARGET}

_Size = Annotated[int, Meta(ge=0, le=MAX_SENTENCES)]


class HiddenData(Struct):
    """A データ cell. Only a pair's first row has more than the copies of its two texts."""

    source: str | None = None
    target: str | None = None
    sheet: int = SHEET_VERSION
    sentences: tuple[_Size, _Size] | None = None
    checksums: dict[Side, list[str]] = {}
    """The `text_checksums` of each side, by which a slip in a text cell is noticed."""
    written: str | None = None
    """The day on which the sheet was written, which a decision typed into it gets as its time."""
    started_from: str = "unknown"
    replaces: tuple[str, ...] = ()
    pair: dict[str, Any] | None = None
    """The pair's record without its text, with the links and decisions that were pre-filled."""


def text_checksums(title: str | None, sentences: Sequence[str]) -> list[str]:
    """Return a short checksum for the text of each row, and lastly one for the whole article."""
    texts = title or "", *sentences, "".join(sentences)
    return [checksum("".join(unicodedata.normalize("NFC", text).split()))[:6] for text in texts]


def status_of(pair: Pair) -> Status | None:
    """Return the 判定 with which a sheet shows the decisions on a pair."""
    if pair.outcome.status == "accepted":
        return "model" if pair.model_labelled else "done"
    return "rejected" if pair.rejected else None


# Each meaning has its name in a new sheet first, and then the other spellings that people type.
_LABELS: dict[Label, list[str]] = {
    "edit": ["編集", "E", "edit"],
    "split": ["スプリット", "S", "split", "分割"],
    "merge": ["マージ", "M", "merge"],
    "delete": ["文の削除", "D", "delete", "削除"],
    "insert": ["文の挿入", "I", "insert", "挿入"],
}
_STATUSES: dict[Status, list[str]] = {
    "done": ["確認済", "確認済み", "済", "済み", "done"],
    "pending": ["保留", "未", "未確認", "pending"],
    "rejected": ["除外", "却下", "reject", "rejected"],
    "model": ["モデル", "model"],
    "withdrawn": ["取消", "取り消し", "取消し", "withdraw", "withdrawn"],
}
_COLUMNS = {column: [column.value] for column in Column}
_COLUMNS[Column.PAIR] += ["ペア", "記事ペアID", "pair", "pair_id"]
_COLUMNS[Column.LABEL] += ["平易化操作"]


def _by_spelling(spellings: dict[_T, list[str]]) -> dict[str, _T]:
    """Return the meaning of each spelling, by its `column_key`."""
    return {column_key(text): meaning for meaning, texts in spellings.items() for text in texts}


LABEL_NAMES = {label: spellings[0] for label, spellings in _LABELS.items()}
STATUS_NAMES = {status: spellings[0] for status, spellings in _STATUSES.items()}
LABELS = _by_spelling(_LABELS)
STATUSES = _by_spelling(_STATUSES)
HEADERS = _by_spelling(_COLUMNS)
