"""The tables that only a run has: its outcome, and its agreement with annotations."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from corpus_builder.evaluation.comparison import STARTS
from corpus_builder.operations import OPERATIONS
from corpus_builder.report.results import MethodResults, Results
from corpus_builder.report.tables import Cell, Rows, Table, TableLayout, share

Agreement = Mapping[str, Any]
"""The content of agreement.json."""

_MEASURED_ON = {
    "annotated": "Annotated pairs",
    "scored": "Scored",
    "from_run": "Scored on the run's own labels",
    "labelled_afresh": "Scored on labels made afresh",
    "cross_validated": "Scored by cross-validation, being in the model's training",
    "prefilled": "Scored, and pre-filled by this method",
    "model_labelled": "Scored, and model-labelled",
    "rejected": "Not scored: rejected",
    "disputed": "Not scored: disputed",
    "in_training": "Not scored: in the model's training",
    "no_labels": "Not scored: no labels to compare with",
}


def overview(results: Results, size: Table) -> Table:
    """The articles and pairs that the run began with, above the corpus's `size`."""
    articles = {side: summary.kept for side, summary in results.loaded.items()}

    def column(method: MethodResults) -> Rows:
        pairs = method.stages["pairs"].kept
        rows = {f"{side.capitalize()} articles": [Cell(kept)] for side, kept in articles.items()}
        rows["Pairs given" if results.run.already_paired else "Pairs found"] = [Cell(pairs)]
        if articles:
            rows["Share of targets paired"] = [share(pairs, articles["target"])]
        return {**rows, **size.groups[method.name]}

    return replace(size, groups={method.name: column(method) for method in results.methods})


def _measured_on(record: Agreement) -> Rows:
    counts = record.get("measured_on", {})  # 0.1.0 did not record this, nor the starts.
    return {name: [Cell(counts[key])] for key, name in _MEASURED_ON.items() if key in counts}


def _score(record: Agreement, key: str, value: float | None) -> Cell:
    return Cell(value, ".3f", record["intervals"].get(key))


def _scores(record: Agreement) -> Rows:
    rows = {"Agreement": [Cell(), Cell(), _score(record, "agreement", record["agreement"])]}
    for name, scores in {"link": record["links"], **record["operations"]}.items():
        parts = (Cell(scores[key], ".3f") for key in ("precision", "recall"))
        rows[f"{name.capitalize()} F1"] = [*parts, _score(record, f"{name}_f1", scores["f1"])]
    return rows


def _by_start(record: Agreement) -> Rows:
    parts = record.get("by_start", {})
    return {
        STARTS[start].capitalize(): [Cell(it["pairs"]), _score(it, "agreement", it["agreement"])]
        for start, it in parts.items()
        if list(parts) != ["unknown"]
    }


def _matches(record: Agreement) -> Rows:
    return {
        label.capitalize(): [Cell(row["given"]), Cell(row["matched"]), Cell(row["rate"], ".1%")]
        for label, row in record["table6"].items()
    }


def _confusion(record: Agreement) -> Rows:
    rows = record["confusion"].items()
    return {label.capitalize(): list(map(Cell, row.values())) for label, row in rows}


_TABLES = {
    "measured_on": TableLayout(
        _measured_on,
        "What it was measured on",
        "Labels are made afresh for an annotated pair that the run did not find, or has with"
        " other sentences. A correction never counts as the method's label.",
        "Pairs",
    ),
    "scores": TableLayout(
        _scores,
        "Agreement and F1",
        "Agreement is the share of source sentences whose label and targets both match."
        " Brackets hold 95% bootstrap intervals over pairs.",
        "Measure",
        ("Precision", "Recall", "Score"),
    ),
    "by_start": TableLayout(
        _by_start,
        "By what the annotation started from",
        "Labels that a method pre-filled sway an annotator towards that method.",
        "Start",
        ("Pairs", "Agreement"),
    ),
    "matches": TableLayout(
        _matches,
        "Labels that match (the paper's Table 6)",
        "A label matches if its target numbers do too. None counts the insertions that only the"
        " annotations have. The paper's total is as printed; its rows add up to 324 matches.",
        "Label",
        ("Given", "Matched", "Rate"),
    ),
    "confusion": TableLayout(
        _confusion,
        "Confusion",
        "Annotated labels are rows, and automatic labels are columns.",
        "Annotated",
        [label.capitalize() for label in OPERATIONS],
    ),
}


def agreement_tables(records: Mapping[str, Agreement]) -> dict[str, Table]:
    """From each method's record. A table with nothing to show is absent."""
    scored = {method: record for method, record in records.items() if record["pairs"]}
    tables = {
        name: layout.filled(records if name == "measured_on" else scored)
        for name, layout in _TABLES.items()
    }
    return {name: table for name, table in tables.items() if table.groups}
