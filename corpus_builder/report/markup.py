"""HTML from values. Everything is escaped unless it is `Html`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

MISSING = "–"


class Html(str):
    __slots__ = ()


def join(*parts: object) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """An element. In an attribute's name, a last `_` is dropped and others become hyphens."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{join(*children)}</{name}>")


def section(anchor: str, title: str, *content: Html) -> Html:
    return tag("section", tag("h2", title), *content, id=anchor)


def note(*text: object) -> Html:
    return tag("p", *text, class_="note")


def count(value: int | None) -> str:
    return MISSING if value is None else f"{value:,}"


def decimal(value: float | None, places: int = 1) -> str:
    return MISSING if value is None else f"{value:,.{places}f}"


def percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.1%}"


def bar(share: float | None) -> Html:
    """A percentage with a bar of that length."""
    fill = tag("i", style=f"width:{share or 0:.1%}")
    return tag("span", tag("span", fill), percent(share), class_="bar")


@dataclass(frozen=True)
class Columns:
    """One method's part of a table, or the paper's: a row of cells for each of the table's rows."""

    title: str
    rows: Sequence[Sequence[object]]
    style: str


def side_by_side(
    row_names: Iterable[object], groups: Sequence[Columns], headings: Sequence[str] = ()
) -> Html:
    """A table in which each group has the same `headings`, or else a single column."""

    def cells(name: str, values: Sequence[object], group: Columns) -> list[Html]:
        return [
            tag(name, value, class_=group.style + ("" if index else " first"))
            for index, value in enumerate(values)
        ]

    span = len(headings) or 1
    titles = [tag("th", it.title, colspan=span, class_=f"{it.style} first title") for it in groups]
    head = [tag("tr", tag("td"), *titles)]
    if headings:
        head.append(tag("tr", tag("td"), *(join(*cells("th", headings, it)) for it in groups)))
    body = [
        tag("tr", row_heading(name), *(join(*cells("td", it.rows[row], it)) for it in groups))
        for row, name in enumerate(row_names)
    ]
    return table(head, body)


def row_heading(*name: object) -> Html:
    return tag("th", *name, scope="row")


def table(head: Iterable[Html], body: Iterable[Html], style: str | None = None) -> Html:
    whole = tag("table", tag("thead", *head), tag("tbody", *body), class_=style)
    return tag("div", whole, class_="scroll")
