"""Text and sentence numbers in cells, protected from what spreadsheet programs do to them."""

import json
import re
from functools import lru_cache

from corpus_builder.errors import UserError
from corpus_builder.files.tables import cell_text
from corpus_builder.text.identity import same_text, survives_saving

# What a spreadsheet runs or converts when it opens delimited text: formulas, dates, 007.
_EVALUATED = re.compile(r"\s*[=+\-@＝＋－＠]|(?![1-9]\d{0,8}$)[\d\s.,:/%eE+\-年月日]+$")
# XlsxWriter would take this for ready-made markup.
_MARKUP = re.compile("<r>.*</r>$")
_CONTROLS = re.compile("[\x00-\x1f\x7f]")

_NARROW = str.maketrans(
    "０１２３４５６７８９．，、､・･;；と－−‐–—―ー~〜～", "0123456789.,,,,,,,,----------"
)
_NUMBER = r"([0-9]{1,9})(?:\.0+)?"
_RANGE = re.compile(f"{_NUMBER}(?:-{_NUMBER})?")
_DATE = re.compile(r"\d月|\d/\d|\d:\d\d|\d-\d\d?-\d|\d-[A-Za-z]{3}|[A-Za-z]{3}-\d")
_NOTHING = ("", "-", "なし")


def shown(text: str, typed: bool) -> str:
    """Return a text as a cell shows it, with an apostrophe first if it would be evaluated.

    Cells are `typed` in a workbook, where they can be marked as text, and not in CSV or TSV.
    """
    text = _CONTROLS.sub("", text)
    return f"'{text}" if (_MARKUP if typed else _EVALUATED).match(text) else text


def needs_copy(text: str) -> bool:
    """Tell whether a saved cell might not give this text back exactly."""
    return (
        not text
        or restored(text) != text
        or bool(_EVALUATED.match(text) or _MARKUP.match(text))
        or not survives_saving(text)
    )


def restored(text: str, copy: str | None = None) -> str:
    """Return the text of a cell, which is its exact `copy` unless someone has rewritten the cell.

    A text that spreadsheets evaluate may have become anything, so its copy always wins.
    """
    text = text.strip()
    bare = text.removeprefix("'")
    if copy is not None and (
        same_text(text, copy) or same_text(bare, copy) or _EVALUATED.match(copy)
    ):
        return copy
    return bare if _EVALUATED.match(bare) else text


def portable_json(value: object) -> str:
    """Return JSON in which each character that saving a sheet could damage is an escape."""

    def escape(match: re.Match[str]) -> str:
        return match[0] if survives_saving(match[0]) else json.dumps(match[0])[1:-1]

    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # Workbooks have an escape of their own, _x000D_, which not every program keeps apart.
    return re.sub("[^ -~ぁ-んァ-ヶ]", escape, text).replace("_x", r"\u005fx")


@lru_cache(maxsize=1 << 12)
def sentence_number(cell: str) -> int | None:
    """Return the one whole number in a cell, or None if it holds anything else."""
    match = _RANGE.fullmatch(_narrow(cell))
    return int(match[1]) if match and not match[2] else None


@lru_cache(maxsize=1 << 12)
def target_numbers(cell: str | int, count: int) -> tuple[int, ...]:
    """Return the sorted numbers, up to `count`, in a cell such as `1,2`, `１、２` or `1-2`."""
    text = _narrow(cell)
    if text in _NOTHING:
        return ()
    if _DATE.search(text):
        raise UserError("is a date; format the cell as text and type the numbers again, as in 1,2")
    numbers: set[int] = set()
    for part in re.sub(" ?- ?", "-", " ".join(text.replace(",", " ").split())).split(" "):
        match = _RANGE.fullmatch(part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise UserError("is not a list of sentence numbers such as 1,2")
        first, last = int(match[1]), int(match[2] or match[1])
        if first < 1 or last > count:
            raise UserError(f"is outside the target's sentences, 1 to {count}")
        numbers.update(range(first, last + 1))
    return tuple(sorted(numbers))


def _narrow(cell: object) -> str:
    return cell_text(cell).strip().removeprefix("'").translate(_NARROW)
