"""Pairs as text for a terminal, whole or only the parts that a search finds."""

import re
from collections.abc import Iterable, Iterator

from corpus_builder.edits.changes import EDIT_TYPES
from corpus_builder.errors import each_of
from corpus_builder.exports.examples import example_row
from corpus_builder.linking.groups import Group, linked_groups
from corpus_builder.operations import OPERATIONS
from corpus_builder.records import SIDES, Pair
from corpus_builder.settings import one_of, parse_value
from corpus_builder.text.characters import folded

SHOWN_OPERATIONS = (*OPERATIONS, "insert")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""The characters by which a text could command a terminal, or seem to start a line of ours."""


def show_pairs(
    pairs: Iterable[Pair], search: str = "", operation: str | None = None, edit: str | None = None
) -> Iterator[str]:
    """Yield each pair as text, with its linked and unlinked sentences and the edits between them.

    With a text to `search` for, an `operation` or a type of `edit`, only the parts that have all of
    them are shown, and pairs without any are passed over. Case and character widths do not count.
    """
    operation = operation and parse_value("operation", operation, one_of(*SHOWN_OPERATIONS))
    edit = edit and parse_value("edit", edit, one_of(*EDIT_TYPES))
    for pair in each_of(pairs, Pair, "pairs"):
        lines = []
        for name, part in _parts(pair):
            is_found = folded(search) in folded(f"{part.source}\n{part.target}")
            if is_found and operation in (None, name):
                lines += _part_lines(pair, name, part, edit)
        if lines or not (search or operation or edit):
            status = "disputed" if pair.disputed else "not checked"
            if pair.outcome.by:
                status = f"{pair.outcome.status} by a {pair.outcome.by}"
            yield "\n".join(_CONTROL.sub(" ", line) for line in [f"{pair.id} ({status})", *lines])


def _parts(pair: Pair) -> Iterator[tuple[str, Group]]:
    """Yield the headlines, the groups and deletions in source order, and the unlinked targets."""
    if pair.source.title or pair.target.title:
        yield "headlines", Group([], [], pair.source.title or "", pair.target.title or "")
    starting_at = {group.source_numbers[0]: group for group in linked_groups(pair)}
    for number, operation in enumerate(pair.operations, 1):
        if group := starting_at.get(number):
            yield group.operation, group
        elif operation == "delete":
            yield operation if pair.alignment else "unaligned", Group.of(pair, [number], [])
    linked = {target for _, target in pair.links}
    for number in range(1, len(pair.target.sentences) + 1):
        if number not in linked:
            yield "insert" if number in pair.inserted else "unaligned", Group.of(pair, [], [number])


def _part_lines(pair: Pair, name: str, part: Group, edit_type: str | None) -> list[str]:
    """Return the lines that show one part of a pair, or none if it lacks an edit of this type."""
    example = example_row(pair, part) if part.source_numbers and part.target_numbers else {}
    edits, probability = example.get("edits", []), example.get("probability")
    if edit_type and all(edit["type"] != edit_type for edit in edits):
        return []
    lines = ["", f"  {name}" if probability is None else f"  {name}, probability {probability:.2f}"]
    for side in SIDES:
        numbers = ",".join(map(str, getattr(part, f"{side}_numbers")))
        if text := getattr(part, side):
            lines.append(f"    {side} {numbers:<5} {text}")
    for edit in edits:
        lines.append(f"      {edit['type']:<12} {edit['source'] or '∅'} → {edit['target'] or '∅'}")
    if facts := example.get("unsupported"):
        lines.append(f"      unsupported  {', '.join(facts)}")
    return lines
