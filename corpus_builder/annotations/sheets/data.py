"""The hidden データ cells: JSON for what the visible cells do not hold, or may lose."""

import json
import re
from contextlib import suppress
from typing import Any

import orjson

from corpus_builder.annotations.identity import survives_saving
from corpus_builder.annotations.sheets.layout import SHEET_VERSION, Column
from corpus_builder.annotations.sheets.rows import Faults, Line
from corpus_builder.records import MAX_SENTENCES

_DAMAGED = "is damaged; copy it from the sheet as first written, or empty it"


def portable_json(value: object) -> str:
    """JSON in which each character that saving could damage is an escape."""

    def escape(match: re.Match[str]) -> str:
        return match[0] if survives_saving(match[0]) else json.dumps(match[0])[1:-1]

    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # Workbooks have an escape of their own, _x000D_, which not every program keeps apart.
    return re.sub("[^ -~ぁ-んァ-ヶ]", escape, text).replace("_x", r"\u005fx")


def read_data(line: Line, faults: Faults) -> dict[str, Any]:
    if not (text := line.text(Column.DATA)):
        return {}
    problem = _DAMAGED
    with suppress(orjson.JSONDecodeError):
        if isinstance(data := orjson.loads(text), dict):
            if data.get("sheet", SHEET_VERSION) not in range(1, SHEET_VERSION + 1):
                problem = "is from a newer release; upgrade corpus-builder"
            elif _is_sound(data):
                return data
    faults.add(line, Column.DATA, problem)
    return {}


def _is_sound(data: dict[str, Any]) -> bool:
    record, sizes = data.get("pair", {}), data.get("sentences", [0, 0])
    return (
        isinstance(record, dict)
        and all(isinstance(data.get(key, ""), str) for key in ("written", "started_from"))
        and isinstance(replaces := data.get("replaces", []), list)
        and all(isinstance(name, str) for name in replaces)
        and isinstance(sizes, list)
        and len(sizes) == 2
        and all(type(size) is int and 0 <= size <= MAX_SENTENCES for size in sizes)
        and all(
            isinstance(data.get(side, ""), str) and isinstance(record.get(side, {}), dict)
            for side in ("source", "target")
        )
    )
