"""The pairs that an export leaves out, counted and named in its summary."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

from corpus_builder.errors import UserError
from corpus_builder.records import Pair
from corpus_builder.summary import Summary


def without_rejected(pairs: Sequence[Pair], summary: Summary) -> list[Pair]:
    """Return the pairs that no annotation rejects, and count the others in `summary`."""
    accepted = [pair for pair in pairs if not pair.rejected]
    if len(accepted) < len(pairs):
        summary.dropped["rejected by an annotation"] = len(pairs) - len(accepted)
    return accepted


def require_links(pairs: Iterable[Pair]) -> None:
    """Refuse pairs whose sentences have not been linked yet."""
    for pair in pairs:
        if not pair.alignment:
            raise UserError(f"pair {pair.id} has no links", remedy="Run label-ops first.")


def drop_pairs(summary: Summary, ids_by_reason: Mapping[str, Sequence[str]]) -> None:
    """Count pairs as dropped in `summary`, and list their ids under each reason."""
    for reason, ids in ids_by_reason.items():
        summary.dropped[reason] += len(ids)
        name_pairs(summary, reason, ids)


def name_pairs(summary: Summary, heading: str, ids: Sequence[str]) -> None:
    """List ids under a heading in the notes of `summary`, if there are any."""
    if ids:
        lines = textwrap.wrap(", ".join(ids), 92, break_long_words=False, break_on_hyphens=False)
        summary.notes += [f"{heading}:", *(f"  {line}" for line in lines)]
