"""The table that scores simplification systems beside three baselines, with paired intervals.

SARI and D-SARI reward deletion, so that even an empty output scores well. The baselines and the
other measures show what a score is worth.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from corpus_builder.arrays import ratio
from corpus_builder.errors import UserError, placed_at
from corpus_builder.evaluation import sari
from corpus_builder.evaluation.references import Item, Outputs, References
from corpus_builder.evaluation.result_table import Cell, ResultTable
from corpus_builder.evaluation.sari import CountedText
from corpus_builder.evaluation.scores import Figures, Scores, Totals
from corpus_builder.evaluation.words import Language, normalised, sentences_in
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.text.facts import distinct_facts, missing_facts
from corpus_builder.text.readability import count_characters, readability

_FIRST_SENTENCES = 3
_HEADINGS = {
    "sari": "SARI",
    "d_sari": "D-SARI",
    "bleu": "BLEU",
    "chrf": "chrF",
    "facts_kept": "facts kept",
    "facts_invented": "invented",
}
_PRINTED_DECIMALS = {"sari": 6, "d_sari": 4}
"""These are enough to check a score against another implementation's."""
# The keys of sacrebleu's statistics: two lengths and two counts for each of BLEU's four orders,
# and three counts for each of chrF's six.
_STATISTICS = {"bleu": [("bleu", n) for n in range(10)], "chrf": [("chrf", n) for n in range(18)]}

_Cells = dict[str, dict[str, Cell]]
"""Cells by the name of their row and of their measure."""


class SystemTable(Figures):
    """All of `sari --json`, such as `table.systems["bart"].chrf` or `table.baselines["copy"]`.

    The first system's figures also stand at the top level, as in `table.d_sari`.
    """

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self._tables(_PRINTED_DECIMALS)), self.signature])

    def latex(self) -> str:
        """Return the scores and the differences as two LaTeX floats that need no package."""
        return "\n".join(map(ResultTable.latex, self._tables({}), ["systems", "differences"]))

    def csv(self) -> str:
        """Return a row for each system and each difference, with the interval of every figure."""
        scores, gaps = self._cells()
        rows = {}
        for label, cells in (scores | gaps).items():
            figures = ((cell.value, *(cell.interval or (None, None))) for cell in cells.values())
            rows[label] = list(map(Cell, chain.from_iterable(figures)))
        columns = [name + end for name in scores["(copy)"] for end in ("", "_low", "_high")]
        return ResultTable("", "system", columns, {"": rows}).csv()

    def _cells(self) -> tuple[_Cells, _Cells]:
        """Return the cells of the scores, and those of the differences."""
        labels = _baseline_labels("documents" in self)
        scores: _Cells = defaultdict(dict)
        gaps: _Cells = defaultdict(dict)
        for label, row in (self.systems | {labels[k]: self.baselines[k] for k in labels}).items():
            for name, interval in row.intervals.items():
                scores[label][name] = Cell(row[name], ".2f", interval)
                for other, gap in row.get("minus", {}).items():
                    cell = Cell(gap[name]["difference"], "+.2f", gap[name]["interval"])
                    gaps[f"{label} minus {other}"][name] = cell
        return scores, gaps

    def _tables(self, decimals: Mapping[str, int]) -> Iterator[ResultTable]:
        """Yield the scores without the measures that do not apply, and then any differences."""
        scores, gaps = self._cells()
        main, *others = (name for name, cell in scores["(copy)"].items() if cell.value is not None)
        rows = {}
        for label, cells in scores.items():
            first = cells[main]._replace(format=f".{decimals.get(main, 2)}f")
            rows[label] = [first, *(Cell(cells[name].value, ".1f") for name in others)]
        unit = "documents" if "documents" in self else "sentences"
        title = f"{unit}: {self[unit]:,}, references: {self.references:,}"
        columns = [f"{_HEADINGS[main]} [95% interval]", *(_HEADINGS.get(n, n) for n in others)]
        yield ResultTable(title, "System", columns, {"": rows}, self.signature)
        if gaps:
            compared = main, "bleu", "chrf"
            rows = {label: [cells[name] for name in compared] for label, cells in gaps.items()}
            columns = [_HEADINGS[name] for name in compared]
            yield ResultTable("Differences, with paired 95% intervals", "", columns, {"": rows})


def score_systems(
    test: References, outputs: Mapping[str, Outputs] | None = None, cores: int | None = 1
) -> SystemTable:
    """Score each named system's outputs, and the baselines. Documents get D-SARI, others SARI."""
    if not isinstance(outputs := outputs or {}, Mapping):
        raise UserError("the outputs have no names", remedy='Give {"name": outputs}.')
    main, labels = "d_sari" if test.documents else "sari", _baseline_labels(test.documents)
    scores = dict(zip([*outputs, *labels.values()], _scores(test, outputs, cores), strict=True))
    rows = {
        name: Figures(each.scores, interval=each.intervals[main], intervals=each.intervals)
        for name, each in scores.items()
    }
    for position, name in enumerate(outputs, 1):
        below = list(scores)[position:]
        rows[name]["minus"] = {other: scores[name].minus(scores[other]) for other in below}
    table = SystemTable()
    if outputs:
        table.update(next(iter(rows.values())))
        table["differences"] = {key: Figures(table.minus[labels[key]][main]) for key in labels}
    table["documents" if test.documents else "sentences"] = len(test.items)
    table["references"] = sum(len(item.references) for item in test.items)
    table["systems"] = {name: rows[name] for name in outputs}
    table["baselines"] = {key: rows[label] for key, label in labels.items()}
    table["signature"] = test.signature
    return table


def document_sari(
    sources: Iterable[str],
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    language: Language | None = None,
    cores: int | None = 1,
) -> SystemTable:
    """Score one system's documents. Each item of `references` has a text for every source."""
    test = References.of_texts(sources, references, documents=True, language=language)
    return score_systems(test, {"system": outputs}, cores)


def split_sari(
    pairs: Iterable[Pair], outputs: Outputs, language: Language | None = None, cores: int | None = 1
) -> SystemTable:
    """Score one system's documents against pairs, as `References.of_pairs` takes them."""
    return score_systems(References.of_pairs(pairs, language), {"system": outputs}, cores)


def _baseline_labels(documents: bool) -> dict[str, str]:
    """Return each baseline's key and its row's name. Brackets tell it from a system's name."""
    first = f"(first {_FIRST_SENTENCES} sentences)" if documents else "(first sentence)"
    return {"copy": "(copy)", "first_sentences": first, "empty": "(empty)"}


def _scores(test: References, outputs: Mapping[str, Outputs], cores: int | None) -> list[Scores]:
    """Return the scores of each system, and then of each baseline."""
    systems = []
    for name, given in outputs.items():
        with placed_at(name):
            systems.append(test.outputs_by_item(given))
    count = partial(_count_item, test=replace(test, items=(), rows=()))  # Tasks carry their item.
    results = parallel_map(count, zip(test.items, *systems, strict=True), cores)
    by_system = zip(*progress(results, "Scoring", len(test.items)), strict=True)
    metric = partial(_measures, documents=test.documents)
    return [Scores(counts, metric, decimals=None) for counts in by_system]


def _count_item(task: Sequence[Any], test: References) -> list[Totals]:
    """Given an item and then its outputs, return the counts of those and of the baselines."""
    item, *outputs = task
    sentences = sentences_in(item.source, test.language)
    opening = " ".join(sentences[: _FIRST_SENTENCES if test.documents else 1])
    texts = [normalised(text, test.language) for text in (*outputs, item.source, opening, "")]
    counts = _count_outputs(item, list(dict.fromkeys(texts)), test)
    return [counts[text] for text in texts]


def _count_outputs(item: Item, outputs: Sequence[str], test: References) -> Mapping[str, Totals]:
    """Return, for each of one item's outputs, the counts that `_measures` needs."""
    language, times = test.language, len(item.references)
    source, *references = (normalised(text, language) for text in (item.source, *item.references))
    counted_source = CountedText.of([source] * times, test)
    counted_references = CountedText.of(references, test)
    count_operations = sari.d_sari_counts if test.documents else sari.sari_counts
    # The facts to keep are those that a reference takes from the source.
    pooled = " ".join(references)
    wanted = set(distinct_facts(pooled)).difference(missing_facts(pooled, source))
    ease = readability(count_characters([sentences_in(text, language) for text in outputs]))
    metrics = _sacrebleu_metrics([[spaced] for spaced in counted_references.spaced])

    counts: dict[str, dict[Any, Any]] = {}
    for output, score in zip(outputs, ease.tolist(), strict=True):
        counted = CountedText.of([output] * times, test)
        counts[output] = {
            **count_operations(counted_source, counted, counted_references),
            "wanted facts": len(wanted),
            "kept facts": len(wanted.difference(missing_facts(pooled, output))),
            "facts": len(distinct_facts(output)),
            "invented facts": len(missing_facts(output, source)),
            "readability": 0 if np.isnan(score) else score,
            "readable": not np.isnan(score),
            "words": counted.words,
            "sentences": counted.sentences,
            "outputs": 1,
        }
        for name, metric in metrics.items():
            [statistics] = metric._extract_corpus_statistics(counted.spaced[:1], None)
            counts[output].update(zip(_STATISTICS[name], statistics, strict=True))
    return counts


def _measures(totals: Totals, documents: bool) -> dict[str, Any]:
    """Return every measure of the table, from the sum of a system's counts."""
    measures = sari.d_sari_scores(totals) if documents else sari.sari_scores(totals)
    for name, metric in _sacrebleu_metrics().items():
        sums = np.column_stack([totals[key] for key in _STATISTICS[name]])
        scores = [metric._compute_score_from_stats(row).score for row in sums.tolist()]
        measures[name] = np.squeeze(scores)
    return measures | {
        "facts_kept": 100 * ratio(totals["kept facts"], totals["wanted facts"]),
        "facts_invented": 100 * ratio(totals["invented facts"], totals["facts"], undefined=0),
        "readability": ratio(totals["readability"], totals["readable"]),
        "words": totals["words"] / totals["outputs"],
        "sentences": totals["sentences"] / totals["outputs"],
    }


def _sacrebleu_metrics(sets: list[list[str]] | None = None) -> dict[str, Any]:
    """Return BLEU and chrF for texts that have a space between their words, which chrF ignores.

    `sets` are the sets of references. sacrebleu has no public way to each text's statistics, which
    the intervals need. We call the two private methods that its own bootstrap calls, so
    pyproject.toml bounds its version.
    """
    from sacrebleu import BLEU, CHRF  # Commands that score nothing start sooner without it.

    return {"bleu": BLEU(tokenize="none", references=sets), "chrf": CHRF(references=sets)}
