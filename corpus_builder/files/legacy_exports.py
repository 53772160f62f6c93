"""Releases of format 1, which corpus-builder 0.2.0 wrote, upgraded in memory."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from corpus_builder.digests import checksum
from corpus_builder.records import Pair

_EXACT = "exact:"
"""This marks a checksum of a pair's exact text. Format 2 has one of its normalised wording."""
_WIDTH_SHIFT = ord("０") - ord("0")


def upgrade_manifest(record: Any) -> Any:
    """Return the content of a release.json in format 2. Format 1 released every column."""
    match record:
        case {"format": 1, "entries": list(entries)}:
            for entry in entries:
                if isinstance(entry, dict) and isinstance(entry.get("text"), str):
                    entry["text"] = _EXACT + entry["text"]
            return record | {"format": 2, "columns": None}
    return record


def renewed_text_checksums(
    stored: Mapping[str, list[str]], pairs: Iterable[Pair], current: Iterable[str]
) -> dict[str, str]:
    """Map each text checksum of format 1 to the `current` one of the pair that it is of.

    `stored` has a manifest's text checksums, each with the marks of its articles. The user may have
    changed character widths since, so each pair is tried in the usual others. No such change brings
    back a text that mixed both widths, so its pair is then recognised by the other side alone.
    """
    wanted = {value for value in stored if value.startswith(_EXACT)}
    by_mark = {mark: value for value in sorted(wanted) for mark in stored[value]}
    by_both_sides: dict[str, str] = {}
    by_one_side: dict[str, str] = {}
    for pair, new in zip(pairs, current, strict=True):
        if len(by_both_sides) == len(wanted):
            break
        sides = ["".join(side.sentences) for side in (pair.source, pair.target)]
        for texts in zip(*map(_in_each_width, sides), strict=True):
            if (old := _EXACT + checksum(texts)) in wanted:
                by_both_sides[old] = new
                break
            for mark in (checksum(text) for text in texts if text not in sides):
                if mark in by_mark:
                    by_one_side[by_mark[mark]] = new
    return by_one_side | by_both_sides


def columns_of_format_1(extra: Mapping[str, Any], record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return a row's other columns as the checksum in a record without text counted them.

    In format 1, "labelled_by" was such a column, and may have stood anywhere among the others.
    """
    if "labelled_by" in record:
        others = list(extra.items())
        for place in range(len(others) + 1):
            columns = dict([*others[:place], ("labelled_by", "model"), *others[place:]])
            if checksum(columns) == record["checksums"]["extra"]:
                return columns
    return extra


def _in_each_width(text: str) -> Iterator[str]:
    """Yield a text as it is, and then with digits, letters or all of ASCII in the other width."""
    yield text
    for narrow, wide in ("0-9", "０-９"), ("0-9A-Za-z", "０-９Ａ-Ｚａ-ｚ"), ("!-~", "！-～"):
        yield re.sub(f"[{narrow}]", lambda match: chr(ord(match[0]) + _WIDTH_SHIFT), text)
        yield re.sub(f"[{wide}]", lambda match: chr(ord(match[0]) - _WIDTH_SHIFT), text)
    yield unicodedata.normalize("NFKC", text)
