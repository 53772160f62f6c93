"""What a run tells its user: a progress bar, and then either its results or one error."""

import shlex
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.workflow.folder import REPORT

Event = Mapping[str, Any]
"""The fields of one of Snakemake's log records. Its "event" is a value of `LogEvent`."""

REFUSAL = {"event": "error", "exception": UserError.__name__}
"""The fields with which the Snakefile logs its own refusal."""


def with_progress_bar(events: Iterable[Event]) -> Iterator[Event]:
    """Yield the events, and show them as a bar whose clock keeps going during a long job."""
    from tqdm import tqdm

    finished = threading.Event()
    with tqdm(leave=False, bar_format="{desc:20}{bar} {n}/{total_fmt} steps, {elapsed}") as bar:

        def tick() -> None:
            while not finished.wait(0.5):
                bar.refresh()

        threading.Thread(target=tick, daemon=True).start()
        try:
            for event in events:
                match event:
                    case {"event": "run_info", "stats": {"total": total}}:
                        bar.total = total
                    case {"event": "job_info", "rule_name": rule}:
                        bar.set_description_str(rule.replace("_", " "))
                    case {"event": "progress", "done": done}:
                        bar.update(done - bar.n)
                yield event
        finally:
            finished.set()


def describe_failure(events: Sequence[Event], out: Path, output: str) -> UserError:
    """Return the refusal of the Snakefile or of a job, or else the end of Snakemake's `output`."""
    for event in events:
        if REFUSAL.items() <= event.items():
            return UserError(event["message"].removeprefix("Error: "))
    logs = [out / log for event in events if event["event"] == "job_error" for log in event["log"]]
    for log in filter(Path.is_file, logs):
        # A command ends its messages with its refusal.
        if message := f"\n{log.read_text('utf-8', 'replace')}".partition("\nError: ")[2]:
            return UserError(message.strip())
    return UserError(
        "\n".join(["the workflow failed", *output.splitlines()[-40:]]),
        remedy=f"The jobs' logs are in {out / 'logs'}. Running again resumes.",
    )


def describe_results(out: Path) -> str:
    """Return a few lines on what each stage of a finished run kept, and on what to do next."""
    run = RunFolder.open(out)
    has_both = bool(run.inputs("annotations") and run.inputs("reference"))
    lines: list[object] = [run.summary("source"), run.summary("target")]
    lines += [run.summary("annotations") if has_both else None, run.summary("measured_on")]
    for method in run.methods:
        lines += ["", f"[{method}] {run.corpus(method)}"]
        lines += [run.summary(f"{method}-{stage}") for stage in ("pairs", "labels", "corrections")]
        title = "agreement with the reference" if has_both else "agreement"
        lines.append(_agreement(title, run.agreement(method)))
        lines.append(_agreement("agreement with the annotations", run.agreement(method, True)))
    review = f"corpus-builder review {shlex.quote(str(out))} -o review.html"
    lines += ["", f"Report: {out / REPORT}", f"To check pairs: {review}"]
    return "\n".join(str(line) for line in lines if line is not None).lstrip()


def _agreement(title: str, path: Path | None) -> str | None:
    """Return one line on a file of scores, if there is one and any pair was scored."""
    if not path or (scores := read_json(path))["agreement"] is None:
        return None
    kind = "model-labelled" if scores["model_labelled"] else "annotated"
    return f"{title}: {scores['agreement']:.3f} on {scores['pairs']:,} {kind} pairs"
