"""What Snakemake's logger reports, as a progress bar and as one error."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from corpus_builder.errors import UserError

Event = Mapping[str, Any]
"""The fields of a log record. Its "event" is a value of Snakemake's `LogEvent`."""

REFUSAL = {"event": "error", "exception": UserError.__name__}
"""The fields with which the Snakefile logs its own refusal."""


def with_progress_bar(events: Iterable[Event]) -> Iterator[Event]:
    """The bar's clock keeps going during a long job."""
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


def failure(events: Sequence[Event], out: Path, output: str) -> UserError:
    """A refusal by the Snakefile or a job; otherwise the end of Snakemake's `output`."""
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
