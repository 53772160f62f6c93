"""The tables that describe a corpus, for the report and for a paper alike."""

from collections.abc import Mapping

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.operations import OPERATIONS
from corpus_builder.report import readability
from corpus_builder.report.counts import SIDES, CorpusCounts
from corpus_builder.report.tables import Cell, Rows, Table, TableLayout, decimal, mean, share

LABELS = (*OPERATIONS, "insert")
_LOWER_IS_EASIER = {
    "Sentence length": (readability.sentence_length, ",.1f"),
    "Kanji": (readability.kanji_share, ".1%"),
    "Advanced kanji": (readability.advanced_kanji_share, ".1%"),
}


def _size(counts: CorpusCounts) -> Rows:
    tally, pairs = counts.tally, len(counts.ids)
    return {
        "Pairs in the corpus": [Cell(pairs)],
        "Pairs without labels": [Cell(pairs - tally["labelled pairs"] or None)],
        "Known pairs, given in advance": [Cell(tally["known pairs"] or None)],
        "Complete pairs": [Cell(tally["complete pairs"])],
        "Pairs checked by a person": [Cell(tally["checked pairs"])],
        "Model-labelled pairs": [Cell(tally["model-labelled pairs"] or None)],
        "Disputed pairs": [Cell(tally["disputed pairs"] or None)],
        **{
            f"{side.capitalize()} sentences": [Cell(int(counts.texts[side]["sentences"].sum()))]
            for side in SIDES
        },
    }


def _operations(counts: CorpusCounts) -> Rows:
    tally = counts.tally
    everything = sum(tally[label] for label in LABELS)
    return {
        label.capitalize(): [
            Cell(tally[label]),
            share(tally[label], everything),
            mean(tally[f"{label} characters"], tally[label]),
        ]
        for label in LABELS
    }


def _merges_and_splits(counts: CorpusCounts) -> Rows:
    tally = counts.tally
    borrowing = {
        "Borrowed sentences": counts.lenders.total(),
        "Pairs that borrow": tally["borrowing pairs"],
        "Articles borrowed from": len(counts.lenders),
    }
    searched = tally["pairs searched for borrowing"]
    return {
        "Merges, per sentence": [Cell(tally["merge"])],
        "Merges, per event": [Cell(tally["merge events"])],
        "Merges of adjacent sentences": [share(tally["adjacent merges"], tally["merge events"])],
        "Splits into consecutive sentences": [share(tally["consecutive splits"], tally["split"])],
        "Targets neither linked nor inserted": [Cell(tally["unaligned"])],
        **{name: [Cell(number if searched else None)] for name, number in borrowing.items()},
    }


def _lengths(counts: CorpusCounts) -> Rows:
    def row(side: str) -> list[Cell]:
        total, pairs = readability.pooled(counts.texts[side]), len(counts.ids)
        means = mean(total["characters"], pairs), mean(total["sentences"], pairs)
        return [*means, decimal(readability.sentence_length(total))]

    return {side.capitalize(): row(side) for side in SIDES}


def _compression_and_reordering(counts: CorpusCounts) -> Rows:
    source, target = (readability.pooled(counts.texts[side]) for side in SIDES)
    ratios, tally = _defined(counts.compression()), counts.tally
    return {
        "Ratio of all characters": [mean(target["characters"], source["characters"], ".2f")],
        "Ratio in the median pair": [decimal(np.median(ratios) if len(ratios) else None, ".2f")],
        "Ratio of all sentences": [mean(target["sentences"], source["sentences"], ".2f")],
        "Pairs that grow longer": [share((ratios > 1).sum(), len(ratios))],
        "Reordered pairs": [share(tally["reordered pairs"], tally["labelled pairs"])],
        "Steps that go back": [share(tally["steps back"], tally["steps"])],
    }


def _simplicity(counts: CorpusCounts) -> Rows:
    def easier(gains: Floats) -> Cell:
        return share((gains > 0).sum(), len(_defined(gains)))

    means = (mean(np.nansum(it), len(_defined(it))) for it in counts.readability.values())
    gains = counts.readability["target"] - counts.readability["source"]
    rows = {"Readability": [*means, easier(gains)]}
    source, target = (counts.texts[side] for side in SIDES)
    for name, (measure, format) in _LOWER_IS_EASIER.items():
        overall = (decimal(measure(readability.pooled(it)), format) for it in (source, target))
        rows[name] = [*overall, easier(measure(source) - measure(target))]
    return rows


def _kanji_grades(counts: CorpusCounts) -> Rows:
    sides = [readability.pooled(counts.texts[side]) for side in SIDES]
    return {
        grade: [share(it[grade], sum(map(it.__getitem__, readability.GRADES))) for it in sides]
        for grade in readability.GRADES
    }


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
TABLE_NAMES = tuple(_TABLES)


def corpus_tables(corpora: Mapping[str, CorpusCounts]) -> dict[str, Table]:
    """Each table has every corpus. Those on operations are absent if no pair has links."""
    tables = {name: layout.filled(corpora) for name, layout in _TABLES.items()}
    if not any(counts.tally["labelled pairs"] for counts in corpora.values()):
        del tables["operations"], tables["merges_and_splits"]
    return tables
