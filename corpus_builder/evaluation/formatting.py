"""Evaluations as text for a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from corpus_builder.evaluation.agreement import Interval
from corpus_builder.evaluation.comparison import Comparison


def format_comparison(
    comparison: Comparison,
    disagreements: list[dict[str, Any]] | None = None,
    mistakes: list[dict[str, Any]] | None = None,
) -> str:
    records = {name: agreement.to_record() for name, agreement in comparison.agreements.items()}
    first = next(iter(records.values()))
    heading = f"{first['pairs']:,} pairs, {first['sentences']:,} source sentences"
    if comparison.left_out:
        heading += f"; {comparison.left_out:,} more annotated pairs have no labels to compare with"
    if comparison.model_labelled:
        heading += "\nThe annotations include model-labelled pairs."
    sections = [heading, format_scores(comparison)]
    for name, record in records.items():
        sections += [_table6(name, record), _confusion(name, record)]
    if disagreements is not None:
        sections += [f"Disagreements: {len(disagreements):,}", *map(_disagreement, disagreements)]
    if mistakes is not None:
        sections += [f"Likely annotation mistakes: {len(mistakes):,}", *map(_mistake, mistakes)]
    return "\n\n".join(sections)


def _disagreement(record: dict[str, Any]) -> str:
    lines = [f"{record['pair']}, {record['side']} {record['number']}: {record['sentence']}"]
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


def format_table(rows: Iterable[Sequence[object]]) -> str:
    """The first column is aligned left and the others right."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, widths)]) for name, *values in cells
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
    return format_table([["[95% interval]", *columns], *rows])


def _table6(name: str, record: dict[str, Any]) -> str:
    rows = [
        [label, row["given"], row["matched"], "-" if row["rate"] is None else f"{row['rate']:.1%}"]
        for label, row in record["table6"].items()
    ]
    return format_table([[f"Table 6: {name}", "given", "matched", "rate"], *rows])


def _confusion(name: str, record: dict[str, Any]) -> str:
    rows = [[label, *row.values()] for label, row in record["confusion"].items()]
    return format_table([[f"annotated \\ {name}", *record["confusion"]], *rows])
