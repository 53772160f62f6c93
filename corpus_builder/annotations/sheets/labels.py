"""The ラベル and 対応ID cells of a pair to its alignment.

The numbers make the links. A label that the annotator set must be the one that follows from them.
"""

from corpus_builder.annotations.sheets.cells import target_numbers
from corpus_builder.annotations.sheets.layout import (
    LABEL_NAMES,
    LABELS,
    STATUS_NAMES,
    Column,
    Label,
    Status,
)
from corpus_builder.annotations.sheets.rows import Faults, Line, Numbered
from corpus_builder.errors import UserError
from corpus_builder.files.tables import column_key
from corpus_builder.operations import derive_operations
from corpus_builder.records import Alignment

_REASONS: dict[Label, str] = {
    "edit": "one target, which is no other sentence's only target,",
    "split": "more than one target",
    "merge": "one target, which is also another sentence's only target,",
    "delete": "no target",
    "insert": "row 0",
}


def is_blank(sources: dict[int, Line], status: Status | None) -> bool:
    """Nobody has worked on the pair. The label of row 0 never varies, so it does not count."""
    return status != "done" and not any(
        line.text(Column.TARGETS) or (line.text(Column.LABEL) and (number or len(sources) == 1))
        for number, line in sources.items()
    )


def read_alignment(
    rows: Numbered,
    sizes: tuple[int, int],
    status: Status | None,
    prefilled: Alignment | None,
    faults: Faults,
) -> Alignment:
    """What is left as it was `prefilled` gives way to the numbers that were typed."""
    sources, targets = sizes
    readable: dict[int, tuple[Line, list[int]]] = {}
    for number, line in rows:
        if line.text(Column.LABEL) and _label(line) is None:
            faults.add(line, Column.LABEL, f"is none of {', '.join(LABEL_NAMES.values())}")
        try:
            listed = target_numbers(line.cell(Column.TARGETS), targets)
        except UserError as error:
            faults.add(line, Column.TARGETS, error.problem)
            continue
        if number is not None and number <= sources:
            readable.setdefault(number, (line, listed))

    links = sorted((s, t) for s, (_, listed) in readable.items() if s for t in listed)
    expected: list[Label] = ["insert", *derive_operations(links, sources)]
    given = ["insert", *derive_operations(prefilled.links, sources)] if prefilled else None
    for number, (line, listed) in readable.items():
        label, right = _label(line), expected[number]
        if given and label in (given[number], None):
            continue
        # A cell that could not be read may be the other half of a merge.
        undecided = len(readable) < len(rows) and (label, right) == ("merge", "edit")
        if label and label != right and not undecided:
            problem = f"{_REASONS[right]} means {LABEL_NAMES[right]}"
            targets_cell = f"対応ID {line.text(Column.TARGETS)!r} in {line.place(Column.TARGETS)}"
            faults.add(line, Column.LABEL, f"contradicts {targets_cell}: {problem}")
        elif number and not (label or listed or status):
            choice = f"{LABEL_NAMES['delete']}, or set the pair's 判定 to {STATUS_NAMES['pending']}"
            faults.add(line, Column.LABEL, f"is empty in a pair that was begun; choose {choice}")

    linked = {target for _, target in links}
    outdated = linked.intersection(prefilled.inserted if prefilled else ())
    inserted = (
        [number for number in readable[0][1] if number not in outdated] if 0 in readable else []
    )
    if both := sorted(linked.intersection(inserted)):
        faults.add(readable[0][0], Column.TARGETS, f"inserts sentence {both[0]}, which is linked")
    return Alignment(tuple(links), tuple(inserted))


def _label(line: Line) -> Label | None:
    text = line.text(Column.LABEL)
    return LABELS.get(text) or LABELS.get(column_key(text))
