"""What a run made, or why it failed, in a few lines."""

from pathlib import Path

from corpus_builder.files.jsonl import read_json
from corpus_builder.summary import Summary
from corpus_builder.workflow.config import WorkflowConfig


def describe_results(config: WorkflowConfig) -> str:
    def summaries(*names: str) -> list[str]:
        paths = (config.out / "summaries" / f"{name}.json" for name in names)
        return [str(Summary.from_record(read_json(path))) for path in paths if path.exists()]

    lines = summaries("source", "target")
    lines += summaries("measured_on") if config.measured_on else []
    for method in config.methods:
        lines += ["", f"[{method}] {config.out / method / 'corpus.jsonl'}"]
        lines += summaries(f"{method}-pairs", f"{method}-labels")
        lines += summaries(f"{method}-corrections") if config.annotations else []
        path = config.out / method / "agreement.json"
        if path.exists() and (scores := read_json(path))["agreement"] is not None:
            kind = "model-labelled" if scores["model_labelled"] else "annotated"
            lines.append(
                f"agreement: {scores['agreement']:.3f} on {scores['pairs']:,} {kind} pairs"
            )
    return "\n".join([*lines, "", f"Report: {config.out / 'report.html'}"])


def refusals(out: Path) -> dict[Path, str]:
    """The messages with which jobs refused their input, by log file."""
    logs = {log: log.read_text("utf-8", "replace") for log in sorted(out.glob("logs/*.log"))}
    parts = {log: f"\n{text}".partition("\nError: ") for log, text in logs.items()}
    return {log: message.strip() for log, (_, found, message) in parts.items() if found}
