"""Upgrade what earlier releases stored to today's shape, in memory.

Loaders call these functions right after parsing, so that no other module knows an old format.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from corpus_builder.digests import checksum
from corpus_builder.records import Decider, Pair

_Record = dict[str, Any]

_NOT_RECORDED = (
    "Version 0.1.0 did not record how many pairs were labelled afresh, pre-filled by the method or"
    " in the model's training. Run the workflow again to see."
)

OBSOLETE_WORK = ("staged", "earlier", "measured_on.jsonl", "candidates/*.jsonl")
"""Glob patterns for the intermediate files of earlier releases, within the work folder."""

_WORK = ".snakemake/work"
_CORRECTIONS = f"{_WORK}/annotations.jsonl"

_EXACT = "exact:"
"""This marks a checksum of a pair's exact text. Format 2 has one of its normalised wording."""
_WIDTH_SHIFT = ord("０") - ord("0")


# Sheets


def sheet_rejected_by(record: _Record | None) -> Decider:
    """Return who made a sheet's 除外, given the pair's record in its データ cell.

    Only format 1 marks a model's rejection there. That format kept no links, so each of its
    labelled pairs reads as changed and accepted.
    """
    return "model" if record and record.get("labelled_by") == "model" else "person"


# Models


def upgrade_refined_model(record: _Record) -> _Record:
    """Return a refined model's record with every key of today's format.

    Files of 0.1.0 and 0.2.0 state no options. A linker without the network for merges, and an
    article pairing without further networks, were fitted the way that 0.1.0 did it. Each of the
    two can occur in a file of 0.2.0, if that model was trained from one of 0.1.0.
    """
    options = {
        "respell_numbers": bool(record.get("merges")),
        "collapse_repeats": bool(record.get("merges")),
        "adaptive_shortlists": bool(record.get("judges")),
    }
    return {"options": options, "judges": {}, "merges": None, "trained on": []} | record


def upgrade_simplifier(description: _Record) -> _Record:
    """Return the content of a simplifier.json with every key of today's format.

    Format 1, which 0.1.0 wrote, has no table of edits. The files of 0.2.0 all have one.
    """
    return {"has_edit_table": description.get("format") != 1} | description


# Run folders


def upgrade_agreement(record: _Record) -> _Record:
    """Return the content of agreement.json with today's keys, and a note on what 0.1.0 left out."""
    return {"measured_on": {}, "by_start": {}, "notes": [_NOT_RECORDED]} | record


def upgrade_run_record(record: Any, folder: Path) -> Any:
    """Return the content of a run's settings.json in today's format.

    0.1.0 listed references among the annotations. All of them count as references now, and the
    run's own copy of its corrections, if it had any, stands for the annotations.
    """
    match record:
        case {"inputs": {"annotations": given} as inputs} if "reference" not in inputs:
            corrections = (folder / _CORRECTIONS).absolute()
            annotations = [str(corrections)] if _was_corrected(folder) else []
            inputs = inputs | {"annotations": annotations, "reference": given}
            return {"pair_by": None, "digests": {}, **record, "inputs": inputs}
    return record


def upgrade_marker(record: Any, folder: Path) -> Any:
    """Return the content of a folder's marker in today's format.

    0.2.0 named the files that had corrected the corpus, but not the decisions in each. So each
    file is taken to hold all the decisions in the run's copy of its corrections.
    """
    match record:
        case {"corrected_by": list() | None as files}:
            ids = _decision_ids(folder / _CORRECTIONS) or ["unknown"]
            return record | {"decisions": dict.fromkeys(map(str, files or ()), ids)}
    return record


def first_place(folder: Path) -> str | None:
    """Return the path at which a run's folder was first used. Markers up to 0.2.0 state none."""
    configs = sorted(folder.glob(f"{_WORK}/config/*.json"), key=lambda file: file.stat().st_mtime)
    return json.loads(configs[0].read_bytes()).get("out") if configs else None


def marker_from_results(folder: Path, results: Iterable[str]) -> Any:
    """Return a marker's content for a run's folder that has none, or None for any other folder.

    0.1.0 wrote no marker, and a folder may be copied without its hidden files. The settings or
    the lock then show that the workflow has run there. `results` are the names of its files.
    """
    files = [name for name in results if (folder / name).is_file()]
    if (folder / "logs" / "simplifier.log").exists():
        files.append("simplifier")
    try:
        record = json.loads((folder / "settings.json").read_bytes())
    except (OSError, ValueError):
        record = None
    match record:
        case {"versions": {"corpus-builder": _}, "inputs": {"annotations": given} as inputs}:
            if "reference" not in inputs:  # 0.1.0 published no candidates.
                files = [name for name in files if not name.endswith("candidates.jsonl")]
            return {
                "files": files,
                "holds_real_corpus": not record.get("example"),
                "corrected_by": given if _was_corrected(folder) else None,
            }
    return {"files": files} if (folder / _WORK / "lock").exists() else None


def _was_corrected(folder: Path) -> bool:
    return (folder / _CORRECTIONS).exists() or (folder / "summaries/annotations.json").exists()


def _decision_ids(corrections: Path) -> list[str]:
    """Return the ids in a run's copy of its corrections. That of 0.1.0 has none."""
    lines = corrections.read_bytes().splitlines() if corrections.exists() else []
    return [decision["id"] for line in lines for decision in json.loads(line).get("decisions", ())]


# Releases of format 1, which 0.2.0 wrote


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
