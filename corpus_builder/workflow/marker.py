"""The file by which the workflow knows its own folder, and what it has put there."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import write_text
from corpus_builder.files.run_folder import CORRECTIONS, RECORD, WORK, RunFolder
from corpus_builder.settings import METHODS
from corpus_builder.workflow.plan import REPORT, SIDES, SIMPLIFIER

MARKER = ".corpus-builder.json"

_STAGES = ("pairs", "labels", "corrections")
_FILES_OF_0_1 = (
    *(RECORD, REPORT, "paper/aligned.jsonl"),
    *(f"summaries/{name}.json" for name in (*SIDES, "annotations", "measured_on")),
    *(f"summaries/{method}-{stage}.json" for method in METHODS for stage in _STAGES),
    *(f"{m}/{name}" for m in METHODS for name in ("pairs.jsonl", "corpus.jsonl", "agreement.json")),
)


@dataclass(frozen=True)
class Marker:
    files: list[str]
    """The workflow may replace or delete these, and its logs. They are relative to the folder."""
    holds_real_corpus: bool = False
    """As opposed to none, or the example's."""
    corrected_by: list[str] | None = None
    """The annotation files that have corrected the corpus."""
    restorations: int = 0
    """How often a failed run has put the earlier results back. Snakemake's record of what made
    them is then wrong, so this is a parameter of the job that all results follow from."""

    @classmethod
    def read(cls, out: Path) -> "Marker | None":
        """None if the workflow has never used the folder."""
        if not (out / MARKER).exists():
            return _as_left_by_0_1(out)
        try:
            return cls(**json.loads((out / MARKER).read_bytes()))
        except (ValueError, TypeError):
            raise UserError("is damaged", out / MARKER, "Delete it and run again.") from None

    def write(self, out: Path) -> None:
        write_text(out / MARKER, json.dumps(asdict(self), indent=2))  # Names need not be UTF-8.


def _as_left_by_0_1(out: Path) -> Marker | None:
    """0.1.0 wrote no marker. Its lock or its record shows that it ran, or began to."""
    files = [name for name in _FILES_OF_0_1 if (out / name).is_file()]
    files += [SIMPLIFIER] if (out / "logs" / "simplifier.log").exists() else []
    with suppress(UserError):
        run = RunFolder.open(out)
        if "corpus-builder" in run.record["versions"]:
            if "reference" in run.record["inputs"]:  # A later run, copied without hidden files.
                files += [f"{method}/candidates.jsonl" for method in run.methods]
            corrected = (out / CORRECTIONS).exists() or run.summary("annotations")
            corrected_by = run.record["inputs"]["annotations"] if corrected else None
            return Marker(files, not run.record.get("example"), corrected_by)
    return Marker(files) if (out / WORK / "lock").exists() else None
