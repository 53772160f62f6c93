"""Upgrade the parsed files of refined models and simplifiers that earlier releases wrote."""

from typing import Any


def upgrade_refined_model(record: dict[str, Any]) -> dict[str, Any]:
    """Return a refined model's record with every key of today's format.

    Files of 0.1.0 and 0.2.0 state no options. A linker without the network for merges, and an
    article pairing without further networks, were fitted the way that 0.1.0 did it. Each of the
    two can occur in a file of 0.2.0, if that model was trained from one of 0.1.0.
    """
    options = {
        "respell_numbers": bool(record.get("merges")),
        "collapse_repeats": bool(record.get("merges")),
        "adaptive_shortlists": bool(record.get("judges")),
    }
    return {"options": options, "judges": {}, "merges": None, "trained on": []} | record


def upgrade_simplifier(description: dict[str, Any]) -> dict[str, Any]:
    """Return the content of a simplifier.json with every key of today's format.

    Format 1, which 0.1.0 wrote, has no table of edits. The files of 0.2.0 all have one.
    """
    return {"has_edit_table": description.get("format") != 1} | description
