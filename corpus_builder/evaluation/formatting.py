"""Evaluations as text for a terminal."""

from typing import Any

from corpus_builder.evaluation.bootstrap import Interval
from corpus_builder.evaluation.comparison import STARTS, Comparison
from corpus_builder.evaluation.text_table import text_table

_SCORED = {
    "from_run": "the run's labels",
    "labelled_afresh": "labelled afresh",
    "cross_validated": "cross-validated",
    "prefilled": "pre-filled by it",
    "model_labelled": "model-labelled",
}
_NOT_SCORED = {
    "rejected": "rejected",
    "disputed": "disputed",
    "in_training": "in the model's training",
    "no_labels": "with no labels to compare with",
}


def format_comparison(comparison: Comparison) -> str:
    records = {name: agreement.to_record() for name, agreement in comparison.agreements.items()}
    first = next(iter(records.values()))
    lines = [f"{first['pairs']:,} pairs, {first['sentences']:,} source sentences"]
    for name, basis in comparison.bases.items():
        lines += [f"{name}: {counts}" for counts in _counts(basis.counts, _SCORED)]
        lines += [f"  {note}" for note in basis.notes]
    for basis in list(comparison.bases.values())[:1]:
        lines += [f"Not scored: {counts}" for counts in _counts(basis.counts, _NOT_SCORED)]
    sections = ["\n".join(lines)]
    if comparison.annotated:
        sections.append(format_scores(comparison))
        sections += [_by_start(comparison, name) for name in comparison.bases]
        for name, record in records.items():
            sections += [_table6(name, record), _confusion(name, record)]
    return "\n\n".join(filter(None, sections))


def format_verdicts(record: dict[str, Any]) -> str:
    rows = [
        [key.replace("_", " "), format_score(value) if key in ("agreement", "kappa") else value]
        for key, value in record.items()
    ]
    return text_table([["Accepting and rejecting", ""], *rows])


def format_disagreements(records: list[dict[str, Any]]) -> str:
    return "\n\n".join([f"Disagreements: {len(records):,}", *map(_disagreement, records)])


def format_mistakes(records: list[dict[str, Any]]) -> str:
    return "\n\n".join([f"Likely annotation mistakes: {len(records):,}", *map(_mistake, records)])


def _counts(counts: dict[str, int], names: dict[str, str]) -> list[str]:
    """One line, or none if all are zero."""
    parts = [f"{counts[key]:,} {name}" for key, name in names.items() if counts[key]]
    return [", ".join(parts)] if parts else []


def _by_start(comparison: Comparison, name: str) -> str:
    parts = comparison.by_start(name)
    if list(parts) == ["unknown"]:
        return ""
    keys = "agreement", "link_f1"
    rows = [
        [
            STARTS[start],
            len(part.counts),
            *(format_score(part.scores[k], part.intervals[k]) for k in keys),
        ]
        for start, part in parts.items()
    ]
    return text_table([[f"By start: {name}", "pairs", "agreement", "link F1"], *rows])


def _disagreement(record: dict[str, Any]) -> str:
    place = f", {record['side']} {record['number']}" if record["number"] else ""
    lines = [f"{record['pair']}{place}: {record['sentence']}"]
    for who, decision in (
        ("annotated", record["annotated"]),
        (record["system"], record["predicted"]),
    ):
        lines.append(f"  {who}: {decision['label']}")
        linked = zip(decision["numbers"], decision["sentences"], strict=True)
        lines += [f"    {number}: {sentence}" for number, sentence in linked]
    return "\n".join(lines)


def _mistake(record: dict[str, Any]) -> str:
    return (
        f"{record['pair']}: {record['problem']} (probability {record['probability']:.3f})\n"
        f"  source {record['source']}: {record['source_sentence']}\n"
        f"  target {record['target']}: {record['target_sentence']}"
    )


def format_score(value: float | None, interval: Interval = None, sign: str = "") -> str:
    text = "-" if value is None else f"{value:{sign}.3f}"
    return f"{text} [{interval[0]:{sign}.3f}, {interval[1]:{sign}.3f}]" if interval else text


def format_scores(comparison: Comparison) -> str:
    columns: dict[str, dict[str, str]] = {}
    for name, agreement in comparison.agreements.items():
        intervals, links = agreement.intervals, agreement.to_record()["links"]
        columns[name] = {
            key: format_score(v, intervals[key]) for key, v in agreement.scores.items()
        }
        columns[name] |= {
            f"link {key}": format_score(links[key]) for key in ("precision", "recall")
        }
        columns[name]["Cohen's κ"] = format_score(agreement.kappa)
    for name, differences in comparison.differences.items():
        columns[name] = {
            key: format_score(value["difference"], value["interval"], "+")
            for key, value in differences.items()
        }
    rows = [
        [key.replace("_f1", " F1"), *(column.get(key, "") for column in columns.values())]
        for key in next(iter(columns.values()))
    ]
    return text_table([["[95% interval]", *columns], *rows])


def _table6(name: str, record: dict[str, Any]) -> str:
    rows = [
        [label, row["given"], row["matched"], "-" if row["rate"] is None else f"{row['rate']:.1%}"]
        for label, row in record["table6"].items()
    ]
    return text_table([[f"Table 6: {name}", "given", "matched", "rate"], *rows])


def _confusion(name: str, record: dict[str, Any]) -> str:
    rows = [[label, *row.values()] for label, row in record["confusion"].items()]
    return text_table([[f"annotated \\ {name}", *record["confusion"]], *rows])
