"""The sections on the run: its outcome, stages, yield and settings."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from corpus_builder.report import published
from corpus_builder.report.charts import figure, figures, yield_curve
from corpus_builder.report.markup import (
    MISSING,
    Html,
    bar,
    count,
    join,
    note,
    percent,
    row_heading,
    section,
    side_by_side,
    table,
    tag,
)
from corpus_builder.report.names import method_name, ours, theirs
from corpus_builder.report.results import Results
from corpus_builder.report.statistics import SIDES, ratio
from corpus_builder.settings import SETTINGS
from corpus_builder.summary import Summary

_STAGES = {
    "pairs": "Pair articles",
    "labels": "Label sentences",
    "corrections": "Apply corrections",
}
_FOLDERS = re.compile(r"(?<![\w.])(?:~?/|[A-Za-z]:\\)(?=\S).*[/\\](?=.)", re.DOTALL)


def overview(results: Results) -> Html:
    def column(articles: Mapping[str, int], found: int, *counts: int | None) -> list[list[object]]:
        cells = [*(count(articles[side]) for side in SIDES), tag("b", count(found))]
        cells += [percent(ratio(found, articles["target"])), *map(count, counts)]
        return [[cell] for cell in cells]

    articles = {side: summary.kept for side, summary in results.loaded.items()}
    groups = []
    for method in results.methods:
        counts = method.corpus.pairs, method.corpus.complete, method.corpus.checked
        groups.append(ours(method, column(articles, method.stages["pairs"].kept, *counts)))
    paper = published.PAIRS, None, published.COMPLETE_PAIRS, published.ANNOTATED_PAIRS
    groups.append(theirs(column(published.ARTICLES, *paper)))
    names = [
        "Source articles",
        "Target articles",
        tag("b", "Pairs found"),
        "Share of targets paired",
        "Pairs in the corpus, after any corrections",
        "Pairs of complete sentences only",
        "Pairs checked by a person",
    ]
    return section("overview", "Overview", side_by_side(names, groups), *_remarks(results))


def _remarks(results: Results) -> list[Html]:
    remarks = [
        tag(
            "p",
            f"The {it.name} method has no pairs."
            " Its yield curve shows what a lower threshold would give.",
            class_="notice",
        )
        for it in results.methods
        if not it.corpus.pairs
    ]
    if len(results.methods) == 2:
        first, second = (method.corpus.link_hashes for method in results.methods)
        both = first.keys() & second.keys()
        alone = [f"{it.corpus.pairs - len(both):,} only in {it.name}" for it in results.methods]
        same = sum(first[id] == second[id] for id in both)
        text = f"Pairs in both corpora: {len(both):,}, with the same links in {same:,}."
        remarks.append(note(text, f" Others: {', '.join(alone)}."))
    return remarks


def stages(results: Results) -> Html:
    rows = [_stage(f"Load {side} articles", "", results.loaded[side]) for side in SIDES]
    for method in results.methods:
        rows += [_stage(_STAGES[name], method.name, it) for name, it in method.stages.items()]
    headings = "Read", "Kept", "Share kept", "Dropped, by reason"
    head = tag("tr", tag("td"), *(tag("th", heading) for heading in headings))
    content = [table([head], rows, "stages")]
    if results.run["inputs"]["annotations"]:
        content.append(note("Corrections also read the annotated pairs that a method missed."))
    return section("stages", "What each stage kept and dropped", *content)


def _stage(name: str, method: str, summary: Summary) -> Html:
    # A summary's notes are left out, because they may quote the input.
    reasons = [
        tag("div", tag("b", count(number)), " ", _without_folders(reason))
        for reason, number in summary.dropped.most_common()
        if number
    ]
    return tag(
        "tr",
        row_heading(name, " ", tag("small", method)),
        tag("td", count(summary.read), " ", tag("small", summary.unit)),
        tag("td", count(summary.kept)),
        tag("td", bar(ratio(summary.kept, summary.read)), class_=method),
        tag("td", join(*reasons) or MISSING),
    )


def yields(results: Results) -> Html:
    panels = []
    for method in results.methods:
        details = method.stages["pairs"].details
        axis = f"Threshold on {details['score']}"
        curve = yield_curve(details["yield"], details["threshold"], axis, method.name)
        panels.append(figure(method_name(method), curve))
    return section(
        "yield",
        "Yield against threshold",
        note(
            "Targets whose best source scores at or above each threshold. More is not"
            " better: the lower the score, the likelier a pair is two different stories."
        ),
        figures(panels),
    )


def settings(results: Results) -> Html:
    run = results.run
    inputs: dict[str, object] = {
        name: ", ".join(PurePath(path).name for path in paths) or MISSING
        for name, paths in run["inputs"].items()
    }
    inputs |= {"methods": ", ".join(run["methods"]), "dictionary": _shown(run["dictionary"])}
    inputs |= run["versions"]
    values = {
        name: tag("b", _shown(value))
        if name in SETTINGS and value != SETTINGS[name].default
        else _shown(value)
        for name, value in run["settings"].items()
    }
    return section(
        "settings",
        "Settings",
        note("Settings that differ from the default are bold. Files are shown by name only."),
        figures([_listing("Settings", values), _listing("Inputs and versions", inputs)]),
    )


def _listing(title: str, values: Mapping[str, object]) -> Html:
    rows = [tag("tr", row_heading(name), tag("td", value)) for name, value in values.items()]
    return table([tag("tr", tag("th", title, colspan=2))], rows, "listing")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return MISSING if value is None else _without_folders(str(value))


def _without_folders(text: str) -> str:
    """The folders of a path would give away the user's name and machine."""
    return _FOLDERS.sub("", text)
