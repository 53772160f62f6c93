"""A corpus's tables and figures as files for a paper. They hold no article text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.jsonl import write_json
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.report.charts import Chart
from corpus_builder.report.corpus_tables import TABLE_NAMES, corpus_tables
from corpus_builder.report.counts import CorpusCounts
from corpus_builder.report.figures import FIGURE_NAMES, corpus_figures
from corpus_builder.report.rendering import render
from corpus_builder.report.tables import Table

Splits = Mapping[str, Iterable[Pair]]

_WHOLE = "all"
_HARDER_PAIRS = "harder_pairs.json"
_DOCUMENT = "\\documentclass{article}\n\\begin{document}\n%s\\end{document}\n"
_FILE_PATTERNS = [
    *(f"{name}.{suffix}" for name in TABLE_NAMES for suffix in ("csv", "tex")),
    *(f"{name}{split}.svg" for name in FIGURE_NAMES for split in ("", "-*")),
    *("tables.tex", _HARDER_PAIRS),
]


@dataclass(frozen=True)
class Statistics:
    tables: dict[str, Table]
    figures: dict[str, Chart]
    """Such as "sentences" for the whole corpus, and "sentences-train" for one split."""
    harder_pairs: list[dict[str, Any]]
    """The `split`, `id` and `position` of each, with its `source` and `target` scores."""

    def markdown(self) -> str:
        tables = self.tables.values()
        return "\n\n".join(
            f"**{it.title}.** {it.note}\n\n{it.text(markdown=True)}" for it in tables
        )

    def __str__(self) -> str:
        return "\n\n".join(f"{table.title}\n{table.text()}" for table in self.tables.values())

    def files(self) -> Iterator[tuple[str, str]]:
        """The name and content of each file."""
        for name, table in self.tables.items():
            yield f"{name}.csv", table.csv()
            yield f"{name}.tex", table.latex(name.replace("_", "-"))
        inputs = "".join(f"\\input{{{name}}}\n" for name in self.tables)
        yield "tables.tex", _DOCUMENT % inputs
        for name, chart in self.figures.items():
            yield f"{name}.svg", render("chart.svg", chart=chart)


def corpus_statistics(pairs: Iterable[Pair] | Splits) -> Statistics:
    """Describe a corpus or, given its splits by name, each of them and the whole."""
    splits = pairs if isinstance(pairs, Mapping) else {_WHOLE: pairs}
    parts = {name: CorpusCounts.of(progress(it, f"Counting {name}")) for name, it in splits.items()}
    if not any(counts.ids for counts in parts.values()):
        raise UserError("no pairs to describe", remedy="Give a corpus in JSON Lines.")
    if len(parts) > 1 and _WHOLE in parts:
        raise UserError(f'a split is named "{_WHOLE}", as their total is', remedy="Rename it.")
    corpora = parts if len(parts) == 1 else parts | {_WHOLE: CorpusCounts.total([*parts.values()])}
    figures = {
        name if len(parts) == 1 or split == _WHOLE else re.sub(r"\W", "-", f"{name}-{split}"): chart
        for name, charts in corpus_figures(corpora).items()
        for split, chart in charts.items()
    }
    harder = [
        {"split": split, **pair._asdict()}
        for split, counts in parts.items()
        for pair in counts.harder_pairs
    ]
    return Statistics(corpus_tables(corpora), figures, harder)


def write_statistics(
    pairs: Iterable[Pair] | Splits, folder: str | Path, force: bool = False, ids: bool = False
) -> Statistics:
    """Write CSV and LaTeX tables and SVG figures. Earlier ones are replaced only with `force`.

    With `ids`, the pairs whose simple side is harder are listed too. No other file names a pair.
    """
    with atomic_folder(Path(folder), _FILE_PATTERNS, "anything" if force else "nothing") as scratch:
        statistics = corpus_statistics(pairs)
        for name, text in statistics.files():
            (scratch / name).write_text(text, "utf-8", newline="")
        if ids:
            write_json(scratch / _HARDER_PAIRS, statistics.harder_pairs)
    return statistics
