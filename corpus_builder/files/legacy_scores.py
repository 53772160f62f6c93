"""Upgrade the agreement records that earlier releases wrote into a run's folder."""

from typing import Any

_NOT_RECORDED = (
    "Version 0.1.0 did not record how many pairs were labelled afresh, pre-filled by the method or"
    " in the model's training. Run the workflow again to see."
)


def upgrade_agreement(record: dict[str, Any]) -> dict[str, Any]:
    """Return the content of agreement.json with today's keys, and a note on what 0.1.0 left out."""
    return {"measured_on": {}, "by_start": {}, "notes": [_NOT_RECORDED]} | record
