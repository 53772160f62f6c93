"""The section on agreement with annotations: the paper's Table 6, F1 and the confusion matrix."""

from typing import Any

from corpus_builder.report import published
from corpus_builder.report.charts import figure, figures
from corpus_builder.report.markup import (
    Html,
    bar,
    count,
    decimal,
    join,
    note,
    row_heading,
    section,
    side_by_side,
    table,
    tag,
)
from corpus_builder.report.names import LABELS, label_name, method_name, ours, theirs
from corpus_builder.report.results import MethodResults, Results

Scored = list[tuple[MethodResults, dict[str, Any]]]


def agreement(results: Results) -> Html:
    scored = [
        (it, it.agreement) for it in results.methods if it.agreement and it.agreement["pairs"]
    ]
    content = [*_introduction(results, scored), *_table_6(scored)]
    if scored:
        content += [tag("h3", "Agreement and F1"), _scores(scored)]
        content.append(
            note(
                "Agreement is the share of source sentences whose label and targets both match."
                " Brackets hold 95% bootstrap intervals over pairs."
            )
        )
        content.append(tag("h3", "Confusion: annotated label by row, automatic label by column"))
        content.append(figures(figure(method_name(m), _confusion(it)) for m, it in scored))
    return section("agreement", "Agreement with annotations (the paper's Table 6)", *content)


def _introduction(results: Results, scored: Scored) -> list[Html]:
    if not results.run["inputs"]["annotations"]:
        return [note("This run had no annotations. Give some with --annotations to measure it.")]
    if not scored:
        return [note("The annotations only reject pairs, so there are no labels to compare.")]
    parts = [note("Measured on the automatic labels, before any correction replaced them.")]
    if any(record["model_labelled"] for _, record in scored):
        text = "These annotations include model-labelled pairs: this is not agreement with people."
        parts.append(tag("p", text, class_="notice"))
    return parts


def _table_6(scored: Scored) -> list[Html]:
    def row(given: int, matched: int, rate: float | None) -> list[object]:
        return [count(given), count(matched), bar(rate)]

    groups = [
        ours(method, [row(**record["table6"][label]) for label in published.TABLE_6])
        for method, record in scored
    ]
    groups.append(theirs([row(*values) for values in published.TABLE_6.values()]))
    return [
        side_by_side(map(label_name, published.TABLE_6), groups, ["Given", "Matched", "Rate"]),
        note(
            "A label matches if its target numbers do too. None counts the insertions that only the"
            " annotations have. The paper's total is as printed; its rows add up to 324 matches."
        ),
    ]


def _scores(scored: Scored) -> Html:
    def rows(record: dict[str, Any]) -> list[list[str]]:
        def with_interval(value: float | None, key: str) -> Html:
            low, high = record["intervals"].get(key) or (None, None)
            interval = "" if low is None else f"[{decimal(low, 2)}, {decimal(high, 2)}]"
            return join(decimal(value, 3), " ", tag("small", interval, class_="interval"))

        scores = {"link": record["links"]} | {it: record["operations"][it] for it in LABELS}
        return [
            ["", "", tag("b", with_interval(record["agreement"], "agreement"))],
            *(
                [
                    decimal(it["precision"], 3),
                    decimal(it["recall"], 3),
                    with_interval(it["f1"], f"{name}_f1"),
                ]
                for name, it in scores.items()
            ),
        ]

    record = scored[0][1]
    size = f"{record['pairs']:,} pairs, {record['sentences']:,} sentences"
    names = [
        join(tag("b", "Agreement"), " ", tag("small", size)),
        "Links",
        *map(label_name, LABELS),
    ]
    groups = [ours(method, rows(record)) for method, record in scored]
    return side_by_side(names, groups, ["Precision", "Recall", "Agreement or F1"])


def _confusion(record: dict[str, Any]) -> Html:
    matrix: dict[str, dict[str, int]] = record["confusion"]
    labels = list(dict.fromkeys([*matrix, *(label for row in matrix.values() for label in row)]))

    def cells(row: dict[str, int]) -> list[Html]:
        whole = sum(row.values()) or 1
        numbers = [row.get(label, 0) for label in labels]
        return [tag("td", count(n), style=f"--share:{n / whole:.2f}") for n in numbers]

    head = tag("tr", tag("td"), *(tag("th", label.capitalize()) for label in labels))
    body = [tag("tr", row_heading(it.capitalize()), *cells(row)) for it, row in matrix.items()]
    return table([head], body, "confusion")
