"""What a run tells its user: a progress bar, and then either its results or one error."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpus_builder.errors import UserError, next_step
from corpus_builder.files.guard import unused_path
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.review.page import MAX_PAIRS
from corpus_builder.workflow.folder import REPORT

Event = Mapping[str, Any]
"""The fields of one of Snakemake's log records. Its "event", if any, is a `LogEvent`."""

REFUSAL = {"event": "error", "exception": UserError.__name__}
"""The fields with which the Snakefile logs its own refusal."""


@contextmanager
def progress_bar(events: Sequence[Event]) -> Iterator[None]:
    """Show a growing list of events as a bar, whose clock keeps going during a long job."""
    from tqdm import tqdm

    def follow() -> None:
        while not bar.disable:  # Closing the bar disables it.
            for event in events:
                match event:
                    case {"event": "run_info", "stats": {"total": total}}:
                        bar.total = total
                    case {"event": "job_info", "rule_name": rule}:
                        bar.desc = rule.replace("_", " ")
                    case {"event": "progress", "done": done}:
                        bar.n = done
            bar.refresh()
            time.sleep(0.25)

    with tqdm(leave=False, bar_format="{desc:20}{bar} {n}/{total_fmt} steps, {elapsed}") as bar:
        threading.Thread(target=follow, daemon=True).start()
        yield


def describe_failure(events: Sequence[Event], out: Path, output: str) -> UserError:
    """Return the refusal of the Snakefile or of a job, or else the end of Snakemake's `output`."""
    logs = []
    for event in events:
        if REFUSAL.items() <= event.items():
            return UserError(event["msg"].removeprefix("Error: "))
        if event.get("event") == "job_error":
            logs += [out / log for log in event["log"]]
    for log in filter(Path.is_file, logs):
        # A command ends its messages with its refusal.
        if message := f"\n{log.read_text('utf-8', 'replace')}".partition("\nError: ")[2]:
            return UserError(message.strip())
    problem = "\n".join(["the workflow failed", *output.splitlines()[-40:]])
    remedy = f"The jobs' logs are in {out / 'logs'}. Running again resumes."
    return UserError(problem, remedy=remedy)


def describe_results(out: Path) -> str:
    """Return a few lines on what each stage of a finished run kept, and on what to do next."""
    run = RunFolder.open(out)
    has_both = bool(run.inputs("annotations") and run.inputs("reference"))
    lines: list[object] = [run.summary("source"), run.summary("target")]
    lines += [run.summary("annotations") if has_both else None, run.summary("measured_on")]
    for method in run.methods:
        lines += ["", f"[{method}] {run.corpus(method)}"]
        pairs = run.summary(f"{method}-pairs")
        if pairs and "refined" in run.methods:  # The run has taken that advice already.
            pairs.notes = [note for note in pairs.notes if "--method refined" not in note]
        lines += [pairs, run.summary(f"{method}-labels"), run.summary(f"{method}-corrections")]
        title = "agreement with the reference" if has_both else "agreement"
        lines.append(_agreement(title, run.agreement(method)))
        lines.append(_agreement("agreement with the annotations", run.agreement(method, True)))
        if about := run.quality(method):
            lines += about["quality"]["findings"]
            lines += about["quality"]["advice"] if method == run.main_method else []
    lines += ["", f"Report: {out / REPORT}", f"Corpus: {run.corpus(run.main_method)}"]
    lines.append(_what_next(run))
    return "\n".join(str(line) for line in lines if line is not None).lstrip()


def _what_next(run: RunFolder) -> str:
    """Suggest checking the corpus, in a sheet if one page cannot hold it, or else evaluating it."""
    if run.summary(f"{run.main_method}-corrections"):
        return next_step("see how good the corpus is", "evaluate", run.path)
    pairs = run.summary(f"{run.main_method}-pairs")
    if pairs and pairs.read > MAX_PAIRS:
        return next_step("check pairs", "sample", run.path, "-o", unused_path("sample-{}.xlsx"))
    return next_step("check pairs", "review", run.path)


def _agreement(title: str, scores: dict[str, Any] | None) -> str | None:
    """Return one line on a record of scores, if there is one and any pair was scored."""
    if not scores or scores["agreement"] is None:
        return None
    kind = "model-labelled" if scores["model_labelled"] else "annotated"
    return f"{title}: {scores['agreement']:.3f} on {scores['pairs']:,} {kind} pairs"
