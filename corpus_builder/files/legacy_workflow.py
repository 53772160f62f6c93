"""Upgrade the run folders of earlier releases in memory."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

OBSOLETE_WORK = ("staged", "earlier", "measured_on.jsonl", "candidates/*.jsonl")
"""Glob patterns for the intermediate files of earlier releases, within the work folder."""

_WORK = ".snakemake/work"
_CORRECTIONS = f"{_WORK}/annotations.jsonl"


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
