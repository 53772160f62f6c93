"""An evaluation as text."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

from corpus_builder.evaluation.text_table import text_table
from corpus_builder.simplifier.evaluation.scores import Evaluation

_QUALITY = "level", "SARI", "add", "keep", "delete", "chrF", "content", "hard words", "changed"


def evaluation_text(result: Evaluation) -> str:
    counts = [f"{result.pairs:,} pairs, {result.labelled_sentences:,} labelled sentences"]
    counts += [f"  skipped {count:,}: {reason}" for reason, count in result.skipped.items()]
    parts = [
        "\n".join(counts),
        _table("Ranking", ("accuracy", "nDCG", "Spearman"), result.ranking.items(), 3),
        _table("Correlation with labels", ("Pearson", "Spearman"), result.correlation.items(), 3),
        _table("Simplification", _QUALITY, result.simplification.items(), 2),
        _table("From hard to easy", _QUALITY, [("", row) for row in result.sweep], 2),
        result.signature,
    ]
    for name, score in result.documents.items():
        sari = f"SARI {score.sari:.2f}, against {score.copy_sari:.2f} for copying"
        changed = f"{score.changed:.2f}% of the sentences changed"
        parts.append(f"Whole documents, {name}: {sari}; {changed}\n{score.d_sari}")
    return "\n\n".join(filter(None, parts))


def _table(
    title: str, columns: Iterable[str], records: Iterable[tuple[str, Any]], decimals: int
) -> str:
    rows = [
        [name, *("" if value is None else f"{value:.{decimals}f}" for value in astuple(record))]
        for name, record in records
    ]
    return text_table([[title, *columns], *rows]) if rows else ""
