"""The figures that Nagai, Oka and Komachi printed, measured by them on the 2019 discs."""

from dataclasses import replace

from corpus_builder.annotations.sheets.layout import LABEL_NAMES
from corpus_builder.evaluation.result_table import Cell, ResultTable, TableRows

AUTHORS = "Nagai et al."
PAPER_TITLE = "文書単位の日本語テキスト平易化コーパスの構築に向けて"
_JAPANESE_NAMES = {label.capitalize(): name for label, name in LABEL_NAMES.items()}
_JAPANESE_NAMES |= {"None": "なし", "Total": "全体"}

# Characters per article, sentences per article and characters per sentence.
_TABLE_9 = {"source": (505.0, 10.1, 50.1), "target": (274.9, 6.1, 44.9)}

PUBLISHED_MEANS = {
    unit: {side: row[column] for side, row in _TABLE_9.items()}
    for column, unit in enumerate(["characters", "sentences"])
}

_ROWS: dict[str, TableRows] = {
    "overview": {
        "Source articles": [Cell(66_858)],
        "Target articles": [Cell(3_529)],
        "Pairs found": [Cell(442)],
        "Share of targets paired": [Cell(442 / 3_529, ".1%")],
        "Complete pairs": [Cell(287)],
        "Pairs checked by a person": [Cell(50)],
    },
    "operations": {  # Table 4
        "Edit": [Cell(213), Cell(0.411, ".1%"), Cell.of(49.9)],
        "Split": [Cell(32), Cell(0.062, ".1%"), Cell.of(72.8)],
        "Merge": [Cell(32), Cell(0.062, ".1%"), Cell.of(48.3)],
        "Delete": [Cell(227), Cell(0.438, ".1%"), Cell.of(47.3)],
        "Insert": [Cell(14), Cell(0.027, ".1%"), Cell.of(33.2)],
    },
    "merges_and_splits": {
        "Merges, per sentence": [Cell(32)],
        "Merges, per event": [Cell(24)],
        "Splits into consecutive sentences": [Cell(30 / 32, ".1%")],
    },
    "lengths": {side.capitalize(): list(map(Cell.of, row)) for side, row in _TABLE_9.items()},
    "matches": {  # Table 6
        "Edit": [Cell(158), Cell(137), Cell(0.867, ".1%")],
        "Split": [Cell(18), Cell(16), Cell(0.889, ".1%")],
        "Merge": [Cell(31), Cell(9), Cell(0.290, ".1%")],
        "Delete": [Cell(157), Cell(154), Cell(0.981, ".1%")],
        "Insert": [Cell(10), Cell(8), Cell(0.800, ".1%")],
        "None": [Cell(2), Cell(0), Cell(0.0, ".1%")],
        "Total": [Cell(376), Cell(316), Cell(0.840, ".1%")],
    },
}


def beside_the_paper(tables: dict[str, ResultTable]) -> dict[str, ResultTable]:
    """Return the tables, with the paper's figures as one more group in those that it printed."""
    extended = dict(tables)
    for name in _ROWS.keys() & tables:
        rows = {
            f"{row} {_JAPANESE_NAMES[row]}" if row in _JAPANESE_NAMES else row: cells
            for row, cells in _ROWS[name].items()
        }
        extended[name] = replace(tables[name], groups={**tables[name].groups, AUTHORS: rows})
    return extended
