"""Upgrade what earlier releases stored to today's shape, in memory.

Loaders call these functions right after parsing, so that no other module knows an old format.
"""

from typing import Any

Record = dict[str, Any]


def upgrade_sheet_data(data: Record) -> Record:
    """Return a sheet's データ cell in today's shape.

    Format 1 kept no links there, so each of its labelled pairs reads as changed and accepted.
    It marked a model's rejection in the pair's record.
    """
    record = data.get("pair")
    if isinstance(record, dict) and record.get("labelled_by") == "model":
        return data | {"rejected_by": "model"}
    return data
