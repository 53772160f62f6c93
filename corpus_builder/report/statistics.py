"""The tables that describe a corpus, and its statistics as files for a paper. None holds text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from corpus_builder.arrays import Floats, ratio
from corpus_builder.edits.changes import EDIT_TYPES
from corpus_builder.errors import UserError, each_of
from corpus_builder.evaluation.agreement import SENTENCE_LABELS
from corpus_builder.evaluation.result_table import Cell, ResultTable, TableLayout, TableRows
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.jsonl import write_json
from corpus_builder.progress import progress
from corpus_builder.records import SIDES, Pair
from corpus_builder.report.charts import HISTOGRAMS, TEMPLATES, Chart, corpus_histograms
from corpus_builder.report.counts import CorpusCounts
from corpus_builder.text import readability

PairsBySplit = Mapping[str, Iterable[Pair]]

_WHOLE = "all"
_HARDER_PAIRS = "harder_pairs.json"
_DOCUMENT = "\\documentclass{article}\n\\begin{document}\n%s\\end{document}\n"
_KINDS = {"Sentences": "sentence", "Headings": "heading", "List items": "list item", "URLs": "URL"}
_LOWER_IS_EASIER = {
    "Sentence length": (readability.sentence_length, ",.1f"),
    "Kanji": (readability.kanji_share, ".1%"),
    "Advanced kanji": (readability.advanced_kanji_share, ".1%"),
}


@dataclass(frozen=True)
class Statistics:
    """A corpus's tables and histograms, and the pairs whose simple side is the harder one."""

    tables: dict[str, ResultTable]
    figures: dict[str, Chart]
    """By names such as "sentences" for the whole corpus, and "sentences-train" for one split."""
    harder_pairs: list[dict[str, Any]]
    """The `split`, `id` and `position` of each, with its `source` and `target` scores."""

    def markdown(self) -> str:
        """Return the tables as Markdown, each under its title and note."""
        return "\n\n".join(
            f"**{table.title}.** {table.note}\n\n{table.text(markdown=True)}"
            for table in self.tables.values()
        )

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.tables.values()))

    def files(self) -> Iterator[tuple[str, str]]:
        """Yield the name and the content of each CSV, LaTeX and SVG file."""
        for name, table in self.tables.items():
            yield f"{name}.csv", table.csv()
            yield f"{name}.tex", table.latex(name.replace("_", "-"))
        inputs = "".join(f"\\input{{{name}}}\n" for name in self.tables)
        yield "tables.tex", _DOCUMENT % inputs
        for name, chart in self.figures.items():
            yield f"{name}.svg", TEMPLATES.get_template("chart.svg").render(chart=chart)


def corpus_statistics(pairs: Iterable[Pair] | PairsBySplit, compare: bool = False) -> Statistics:
    """Describe a corpus or, given its splits by name, each of them and the whole.

    With `compare`, the names are those of separate corpora, which are not added up.
    """
    splits = pairs if isinstance(pairs, Mapping) else {_WHOLE: pairs}
    parts = {
        name: CorpusCounts.of(progress(each_of(split, Pair, "pairs"), f"Counting {name}"))
        for name, split in splits.items()
    }
    if not any(counts.ids for counts in parts.values()):
        raise UserError("no pairs to describe", remedy="Give a corpus in JSON Lines.")
    corpora = dict(parts)
    if len(parts) > 1 and not compare:
        if _WHOLE in parts:
            raise UserError(f'a split is named "{_WHOLE}", as their total is', remedy="Rename it.")
        corpora[_WHOLE] = CorpusCounts.total(list(parts.values()))
    figures = {}
    for name, charts in corpus_histograms(corpora, markers={}).items():
        for split, chart in charts.items():
            is_whole = len(parts) == 1 or split == _WHOLE
            figures[name if is_whole else re.sub(r"\W", "-", f"{name}-{split}")] = chart
    harder = [
        {"split": split, **pair._asdict()}
        for split, counts in parts.items()
        for pair in counts.harder_pairs
    ]
    tables = corpus_tables(corpora)
    if compare:
        tables = {name: replace(table, group_heading="Corpus") for name, table in tables.items()}
    return Statistics(tables, figures, harder)


def write_statistics(
    pairs: Iterable[Pair] | PairsBySplit,
    folder: str | Path,
    force: bool = False,
    ids: bool = False,
    compare: bool = False,
) -> Statistics:
    """Write CSV and LaTeX tables and SVG figures. Earlier ones are replaced only with `force`.

    With `ids`, the pairs whose simple side is harder are listed too. No other file names a pair.
    """
    with atomic_folder(Path(folder), STATISTICS_FILES, "anything" if force else "nothing") as new:
        statistics = corpus_statistics(pairs, compare)
        for name, text in statistics.files():
            (new / name).write_text(text, "utf-8", newline="")
        if ids:
            write_json(new / _HARDER_PAIRS, statistics.harder_pairs)
    return statistics


def corpus_tables(corpora: Mapping[str, CorpusCounts]) -> dict[str, ResultTable]:
    """Return the tables, each with every corpus. Those on operations and edits need links."""
    tables = {name: layout.filled(corpora) for name, layout in _TABLES.items()}
    if not any(counts.tally["labelled pairs"] for counts in corpora.values()):
        del tables["operations"], tables["merges_and_splits"], tables["edits"]
    return tables


def _size(counts: CorpusCounts) -> TableRows:
    tally, pairs = counts.tally, len(counts.ids)
    source, target = counts.pooled
    return {
        "Pairs in the corpus": [Cell(pairs)],
        "Pairs without labels": [Cell(pairs - tally["labelled pairs"] or None)],
        "Known pairs, given in advance": [Cell(tally["known"] or None)],
        "Complete pairs": [Cell(tally["complete"])],
        "Pairs checked by a person": [Cell(tally["checked"])],
        "Model-labelled pairs": [Cell(tally["model_labelled"] or None)],
        "Disputed pairs": [Cell(tally["disputed"] or None)],
        "Source sentences": [Cell(int(source["sentences"]))],
        "Target sentences": [Cell(int(target["sentences"]))],
    }


def _operations(counts: CorpusCounts) -> TableRows:
    tally = counts.tally
    everything = sum(tally[label] for label in SENTENCE_LABELS)
    rows = {}
    for label in SENTENCE_LABELS:
        length = _mean(tally[f"{label} characters"], tally[label])
        rows[label.capitalize()] = [Cell(tally[label]), _share(tally[label], everything), length]
    return rows


def _merges_and_splits(counts: CorpusCounts) -> TableRows:
    tally = counts.tally
    searched = tally["searched for borrowing"]
    return {
        "Merges, per sentence": [Cell(tally["merge"])],
        "Merges, per event": [Cell(tally["merge events"])],
        "Merges of adjacent sentences": [_share(tally["adjacent merges"], tally["merge events"])],
        "Splits into consecutive sentences": [_share(tally["consecutive splits"], tally["split"])],
        "Targets neither linked nor inserted": [Cell(tally["unaligned"])],
        "Borrowed sentences": [Cell(counts.second_sources.total() if searched else None)],
        "Pairs that borrow": [Cell(tally["borrowed"] if searched else None)],
        "Articles borrowed from": [Cell(len(counts.second_sources) if searched else None)],
    }


def _edits(counts: CorpusCounts) -> TableRows:
    sampled = counts.edit_types()
    found = Counter(kind for types in sampled for kind in types)
    rows = {kind.capitalize(): [_share(found[kind], found.total())] for kind in EDIT_TYPES}
    return rows | {
        "Edits per group": [_mean(found.total(), len(sampled))],
        "Groups in the sample": [Cell(len(sampled))],
    }


def _sentence_kinds(counts: CorpusCounts) -> TableRows:
    tally, rows = counts.tally, {}
    for name, kind in _KINDS.items():
        deleted = _share(tally[f"deleted {kind}"], tally["delete"])
        rows[name] = [Cell(tally[f"source {kind}"]), Cell(tally[f"target {kind}"]), deleted]
    return rows


def _lengths(counts: CorpusCounts) -> TableRows:
    rows = {}
    for side, total in zip(SIDES, counts.pooled, strict=True):
        means = [_mean(total[unit], len(counts.ids)) for unit in ("characters", "sentences")]
        rows[side.capitalize()] = [*means, Cell.of(readability.sentence_length(total))]
    return rows


def _compression_and_reordering(counts: CorpusCounts) -> TableRows:
    source, target = counts.pooled
    ratios, tally = _defined(counts.compression), counts.tally
    return {
        "Ratio of all characters": [_mean(target["characters"], source["characters"], ".2f")],
        "Ratio in the median pair": [Cell(median(ratios.tolist()) if len(ratios) else None, ".2f")],
        "Ratio of all sentences": [_mean(target["sentences"], source["sentences"], ".2f")],
        "Pairs that grow longer": [_share((ratios > 1).sum(), len(ratios))],
        "Reordered pairs": [_share(tally["reordered pairs"], tally["labelled pairs"])],
        "Steps that go back": [_share(tally["steps back"], tally["steps"])],
    }


def _simplicity(counts: CorpusCounts) -> TableRows:
    def easier(gains: Floats) -> Cell:
        return _share((gains > 0).sum(), len(_defined(gains)))

    means = (_mean(np.nansum(side), len(_defined(side))) for side in counts.readability.values())
    gains = counts.readability["target"] - counts.readability["source"]
    rows = {"Readability": [*means, easier(gains)]}
    source, target = (counts.texts[side] for side in SIDES)
    for name, (measure, format) in _LOWER_IS_EASIER.items():
        overall = (Cell.of(measure(side), format) for side in counts.pooled)
        rows[name] = [*overall, easier(measure(source) - measure(target))]
    return rows


def _kanji_grades(counts: CorpusCounts) -> TableRows:
    rows: dict[str, list[Cell]] = {grade: [] for grade in readability.GRADES}
    for side in counts.pooled:
        kanji = sum(side[grade] for grade in rows)
        for grade, cells in rows.items():
            cells.append(_share(side[grade], kanji))
    return rows


def _mean(total: Any, count: Any, format: str = ",.1f") -> Cell:
    return Cell.of(ratio(total, count), format)


def _share(part: Any, whole: Any) -> Cell:
    return _mean(part, whole, ".1%")


def _defined(values: Floats) -> Floats:
    return values[~np.isnan(values)]


_TABLES = {
    "size": TableLayout(
        _size, "Size", "A complete pair has no heading or list item among its sentences.", "Count"
    ),
    "operations": TableLayout(
        _operations,
        "Operations",
        "Insertions are target sentences and the rest are source sentences."
        " Length is the mean in characters.",
        "Operation",
        ("Sentences", "Share", "Length"),
    ),
    "merges_and_splits": TableLayout(
        _merges_and_splits,
        "Merges, splits and insertions",
        "A merge event is one target that several sources were merged into."
        " A borrowed sentence is an insertion that another article explains.",
        "Measure",
    ),
    "sentence_kinds": TableLayout(
        _sentence_kinds,
        "Headings, list items and URLs",
        "The other tables count all these as sentences. Deletions is a share of all deletions.",
        "Kind",
        ("Source", "Target", "Deletions"),
    ),
    "edits": TableLayout(
        _edits,
        "Edits inside linked sentences",
        "Shares of the edits that the word aligner finds in a fixed random sample of pairs."
        " A group is the sentences that links connect.",
        "Type",
    ),
    "lengths": TableLayout(
        _lengths,
        "Lengths",
        "Means per article. Length is characters per sentence.",
        "Side",
        ("Characters", "Sentences", "Length"),
    ),
    "compression_and_reordering": TableLayout(
        _compression_and_reordering,
        "Compression and reordering",
        "Ratios are target over source. A step from one linked target sentence to the next"
        " goes back if the next starts earlier in the source. A reordered pair has such a step.",
        "Measure",
    ),
    "simplicity": TableLayout(
        _simplicity,
        "How much simpler the simple side is",
        "Readability is the mean RS' (Tateisi, Ono and Yamada 1988), and higher is easier."
        " Kanji are a share of all characters; advanced ones are not taught in primary school."
        " Easier is the share of pairs whose target is easier than its source.",
        "Measure",
        ("Source", "Target", "Easier"),
    ),
    "kanji_grades": TableLayout(
        _kanji_grades,
        "Kanji by school grade",
        "Shares of all kanji written, by the primary school grades in force since 2020"
        " and the joyo list of 2010.",
        "Grade",
        ("Source", "Target"),
    ),
}


STATISTICS_FILES = [
    *(f"{name}.{suffix}" for name in _TABLES for suffix in ("csv", "tex")),
    *(f"{name}{split}.svg" for name in HISTOGRAMS for split in ("", "-*")),
    *("tables.tex", _HARDER_PAIRS),
]
"""Glob patterns for every file that `write_statistics` can write."""
