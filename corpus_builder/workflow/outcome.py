"""What a run made, in a few lines."""

import shlex
from pathlib import Path

from corpus_builder.files.jsonl import read_json
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.workflow.plan import REPORT


def describe_results(out: Path) -> str:
    run = RunFolder.open(out)

    def summaries(*names: str) -> list[str]:
        return [str(summary) for summary in map(run.summary, names) if summary]

    lines = summaries("source", "target", "measured_on")
    for method in run.methods:
        lines += ["", f"[{method}] {run.corpus(method)}"]
        lines += summaries(f"{method}-pairs", f"{method}-labels", f"{method}-corrections")
        if (path := run.agreement(method)) and (scores := read_json(path))["agreement"] is not None:
            kind = "model-labelled" if scores["model_labelled"] else "annotated"
            lines.append(
                f"agreement: {scores['agreement']:.3f} on {scores['pairs']:,} {kind} pairs"
            )
    review = f"corpus-builder review {shlex.quote(str(out))} -o review.html"
    return "\n".join([*lines, "", f"Report: {out / REPORT}", f"To check pairs: {review}"]).lstrip()
