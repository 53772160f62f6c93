"""Pairs and sheets for the tests of annotations and exports."""

import csv
import datetime
from dataclasses import replace

from corpus_builder.files.pairs import pair_to_record
from corpus_builder.records import Alignment, Document, Pair
from tests.samples import with_verdict

RAIN = Pair(
    "190402001-S190403002",
    Document(
        (
            "雨が降り、風も吹いた。",
            "川が増えた。",
            "橋は無事だ。",
            "市が調べる。",
            "明日は晴れる。",
        ),
        "190402001",
        datetime.date(2019, 4, 2),
        "大雨",
    ),
    Document(
        (
            "雨が降りました。",
            "風も吹きました。",
            "川は増えても橋は無事です。",
            "傘を。",
            "晴れです。",
            "さて。",
        ),
        "S190403002",
        datetime.date(2019, 4, 3),
        "たくさんの雨",
    ),
    similarity=0.8123456789,
    alignment=Alignment(((1, 1), (1, 2), (2, 3), (3, 3), (5, 5)), inserted=(4,)),
)
RAIN = with_verdict(RAIN)
"""Every operation, an inserted target (4) and an unaligned one (6)."""

SNOW = Pair(
    "090401001",
    Document(("３〜５日は雪だ。", "𠮷田さんはcaféへ行く。", "=SUM(A1)"), "090401001", title="1-2"),
    Document(("－５度です。", "</script><b>"), "007", title=""),
    probability=0.25,
    alignment=Alignment(((1, 1), (3, 2))),
    extra={"note": "〜"},
)
SNOW = with_verdict(SNOW)
"""Text that spreadsheets damage."""


def numbered(count, **changes):
    """Unchecked pairs with ids and sentences of their own."""
    return [
        replace(
            Pair(
                f"p{n}",
                Document((f"難しい文{n}。",), f"a{n}"),
                Document((f"易しい文{n}。",), f"b{n}"),
                alignment=Alignment(((1, 1),)),
            ),
            **{key: values[n] for key, values in changes.items()},
        )
        for n in range(count)
    ]


def read_rows(path, delimiter="\t"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def write_rows(path, rows, delimiter="\t", encoding="utf-8"):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def decision_record(pair, verdict, name, replaces=(), **about):
    """A line of a review file."""
    record = pair_to_record(pair)
    kept = {"accept": ["links", "inserted"]}.get(verdict, [])
    decision = {"id": name, "verdict": verdict, "by": "person", "replaces": list(replaces), **about}
    return {
        **{key: record[key] for key in ["id", "source", "target", *kept]},
        **({"rejected": True} if verdict == "reject" else {}),
        "decisions": [decision],
    }
