"""Agreement between annotations and a system's links, and the tables and sentences that show it.

The tables are laid out from the JSON record, so `evaluate`, `train` and the report share them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from corpus_builder.arrays import ratio
from corpus_builder.errors import UserError, list_of
from corpus_builder.evaluation import scores
from corpus_builder.evaluation.result_table import Cell, ResultTable, TableLayout, TableRows
from corpus_builder.evaluation.scores import Scores, Totals, stored_score, stored_scores
from corpus_builder.operations import OPERATIONS, targets_by_source
from corpus_builder.records import Pair

SENTENCE_LABELS = (*OPERATIONS, "insert")

SourceLabel = tuple[str, Sequence[int]]
"""A source sentence's operation and the numbers of its targets."""
AgreementRecord = Mapping[str, Any]
"""One system's part of what `evaluate --json` prints, which is also a run's agreement.json."""

_STARTS = {
    "blank": "Blank start",
    "prefilled": "Pre-filled by this method",
    "other_method": "Pre-filled by another",
    "unknown": "Start not recorded",
}
_BASIS_SENTENCES = {
    "cross_validated": "Cross-validated {}.",
    "from_run": "Used the corpus's automatic labels for {}.",
    "labelled_afresh": "Labelled {} afresh.",
    "automatic": "The labels of {} are automatic and unchecked, so some of them are wrong.",
    "prefilled": "This method pre-filled {}, which sways an annotator towards it."
    " Pairs from `sample --blank` measure it fairly.",
    "in_training": "Left out {} that the model was trained on.",
    "rejected": "Left out {} as rejected.",
    "disputed": "Left out {} as disputed.",
    "no_labels": "Left out {} with no labels to compare with.",
}


def source_labels(pair: Pair) -> list[SourceLabel]:
    """Return the operation and the targets of each source sentence."""
    targets = targets_by_source(pair.links, len(pair.source.sentences))
    return list(zip(pair.operations, targets, strict=True))


def count_labels(
    annotated: Iterable[SourceLabel], predicted: Iterable[SourceLabel]
) -> Counter[tuple[str, ...]]:
    """Count how often each operation is "annotated", "predicted", "matched" and confused.

    A match needs the same operation and the same targets. "sentence" counts all operations.
    """
    counts = Counter[tuple[str, ...]]()
    for (label, targets), (guess, guessed_targets) in zip(annotated, predicted, strict=True):
        matched = label == guess and targets == guessed_targets
        counts[label, "annotated"] += 1
        counts[guess, "predicted"] += 1
        counts[label, "matched"] += matched
        counts["sentence", "annotated"] += 1
        counts["sentence", "matched"] += matched
        counts["confusion", label, guess] += 1
    return counts


def label_scores(totals: Totals, label: str) -> dict[str, Any]:
    """Return the precision, recall and F1 of an operation, of "insert" or of "link"."""
    counts = (totals[label, kind] for kind in ("matched", "predicted", "annotated"))
    return scores.precision_recall_f1(*counts)


def confusion_matrix(totals: Totals) -> dict[str, dict[str, int]]:
    """Return the number of source sentences by annotated and then by predicted operation."""
    return {
        label: {guess: totals["confusion", label, guess] for guess in OPERATIONS}
        for label in OPERATIONS
    }


def _agreement_metric(totals: Totals) -> dict[str, Any]:
    agreement = ratio(totals["sentence", "matched"], totals["sentence", "annotated"])
    f1 = {f"{label}_f1": label_scores(totals, label)["f1"] for label in ("link", *SENTENCE_LABELS)}
    return {"agreement": agreement} | f1


@dataclass(frozen=True)
class Agreement(Scores):
    """Scores against annotations: `agreement`, `link_f1`, and `edit_f1` to `insert_f1`."""

    metric: Callable[[Totals], Mapping[str, Any]] = _agreement_metric

    def to_record(self) -> dict[str, Any]:
        """Return every figure under the keys that docs/evaluation.md lists."""
        totals = self.totals
        confusion = confusion_matrix(totals)
        kappa = scores.cohens_kappa([list(row.values()) for row in confusion.values()])
        operations = {name: stored_scores(label_scores(totals, name)) for name in SENTENCE_LABELS}
        return {
            "pairs": len(self.counts),
            "sentences": totals["sentence", "annotated"],
            "agreement": self.scores["agreement"],
            "kappa": stored_score(kappa),
            "links": stored_scores(label_scores(totals, "link")),
            "operations": operations,
            "table6": self._table6(),
            "confusion": confusion,
            "intervals": self.intervals,
        }

    def by_start(self, starts: Sequence[str]) -> dict[str, dict[str, Any]]:
        """Return a record for each kind of start, given what each pair's annotator started from."""
        parts: dict[str, list[Totals]] = {start: [] for start in _STARTS}
        for start, counts in zip(starts, self.counts, strict=True):
            parts[start].append(counts)
        return {start: Agreement(part).to_record() for start, part in parts.items() if part}

    def _table6(self) -> dict[str, dict[str, Any]]:
        """Return how many labels of each kind were given and how many match, as in the paper."""
        totals = self.totals
        rows = {key: (totals[key, "predicted"], totals[key, "matched"]) for key in SENTENCE_LABELS}
        rows["none"] = totals["insert", "annotated"] - totals["insert", "matched"], 0
        rows["total"] = sum(row[0] for row in rows.values()), sum(row[1] for row in rows.values())
        return {
            name: {"given": given, "matched": matched, "rate": stored_score(ratio(matched, given))}
            for name, (given, matched) in rows.items()
        }


def side_by_side(annotated: Iterable[Pair], predicted: Iterable[Pair]) -> list[tuple[Pair, Pair]]:
    """Zip two alignments of the same pairs, and refuse them if their sentences do not line up."""
    sides = list_of(annotated, Pair, "annotated"), list_of(predicted, Pair, "predicted")
    first, second = ([len(pair.source.sentences) for pair in side] for side in sides)
    if first != second:
        problem = "the two lists differ in their number of pairs or of source sentences"
        raise UserError(problem, remedy="Give the same pairs in the same order.")
    return list(zip(*sides, strict=True))


def measure_agreement(annotated: Iterable[Pair], predicted: Iterable[Pair]) -> Agreement:
    """Score predicted links against the annotated links of the same pairs, in the same order."""
    return Agreement([_count_pair(*both) for both in side_by_side(annotated, predicted)])


def _count_pair(annotated: Pair, predicted: Pair) -> Totals:
    counts = count_labels(source_labels(annotated), source_labels(predicted))
    for label, expected, found in (
        ("link", annotated.links, predicted.links),
        ("insert", annotated.inserted, predicted.inserted),
    ):
        counts[label, "annotated"], counts[label, "predicted"] = len(expected), len(found)
        counts[label, "matched"] = len(set(expected) & set(found))
    return counts


@dataclass(frozen=True)
class Comparison:
    """Annotations beside the labels that one or more systems gave the same pairs."""

    annotated: list[Pair]
    systems: dict[str, list[Pair]]
    """Each system's labels for the annotated pairs, in the same order."""
    left_out: int = 0
    """How many accepted pairs some system has no labels for, or was trained on."""
    bases: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each system's record says of its basis: `measured_on`, `notes` and `by_start`."""

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        """Return each system's scores."""
        systems = self.systems.items()
        return {name: measure_agreement(self.annotated, labelled) for name, labelled in systems}

    @property
    def differences(self) -> dict[str, dict[str, dict[str, Any]]]:
        """Return each later system's scores minus the first system's."""
        (first_name, first), *others = self.agreements.items()
        return {f"{name} - {first_name}": other.minus(first) for name, other in others}

    def to_record(self) -> dict[str, Any]:
        """Return one system's record, or several under `systems` with their `differences`."""
        model_labelled = any(pair.model_labelled for pair in self.annotated)
        about = {"left_out": self.left_out, "model_labelled": model_labelled}
        if len(self.systems) == 1:
            return next(iter(self._records.values())) | about
        return {"systems": self._records, "differences": self.differences} | about

    def score_table(self) -> ResultTable:
        """Return the systems' scores side by side, followed by their differences."""
        table = _TABLES["scores"].filled(self._records)
        differences = {name: difference_rows(gaps) for name, gaps in self.differences.items()}
        return replace(table, groups={**table.groups, **differences})

    def __str__(self) -> str:
        parts = [
            "\n  ".join([f"{name}:", *describe_basis(record), *record.get("notes", ())])
            for name, record in self._records.items()
        ]
        if self.annotated:
            tables = agreement_tables(self._records) | {"scores": self.score_table()}
            parts += map(str, tables.values())
        return "\n\n".join(parts)

    @cached_property
    def _records(self) -> dict[str, dict[str, Any]]:
        agreements = self.agreements.items()
        return {name: each.to_record() | self.bases.get(name, {}) for name, each in agreements}


def count_pairs(count: int) -> str:
    """Return "1 pair", "2 pairs" and so on."""
    return "1 pair" if count == 1 else f"{count:,} pairs"


def describe_basis(record: AgreementRecord) -> list[str]:
    """Return sentences that say which pairs a system was scored on, and which were left out."""
    counts, scored = Counter[str](record.get("measured_on", {})), record["pairs"]
    sentences = [f"Scored {count_pairs(scored)} with {record['sentences']:,} source sentences."]
    if by_model := counts["model_labelled"]:
        whose = "The annotations" if by_model == scored else f"The annotations of {by_model:,}"
        sentences.append(f"{whose} are model-labelled.")
    for key, sentence in _BASIS_SENTENCES.items():
        if counts[key]:
            sentences.append(sentence.format(count_pairs(counts[key])))
    return sentences


def _row_name(key: str) -> str:
    return key.capitalize().replace("_f1", " F1")


def score_rows(values: Mapping[str, float | None], intervals: Mapping[str, Any]) -> TableRows:
    """Return a row for each score, such as "Link F1" for `link_f1`."""
    return {_row_name(key): [Cell(values[key], interval=intervals.get(key))] for key in values}


def difference_rows(differences: Mapping[str, Mapping[str, Any]]) -> TableRows:
    """Return a row for each score of `Scores.minus`."""
    return {
        _row_name(key): [Cell(gap["difference"], "+.3f", gap["interval"])]
        for key, gap in differences.items()
    }


def _overall_rows(record: AgreementRecord) -> TableRows:
    values = {"agreement": record["agreement"], "link_f1": record["links"]["f1"]}
    values |= {f"{label}_f1": row["f1"] for label, row in record["operations"].items()}
    values |= {f"link {key}": record["links"][key] for key in ("precision", "recall")}
    values["Cohen's κ"] = record["kappa"]
    return score_rows(values, record["intervals"])


def _start_rows(record: AgreementRecord) -> TableRows:
    rows = {}
    for start, part in record.get("by_start", {}).items():
        values = _overall_rows(part)
        rows[_STARTS[start]] = [Cell(part["pairs"]), *values["Agreement"], *values["Link F1"]]
    return {} if list(rows) == [_STARTS["unknown"]] else rows


def _label_rows(section: str, keys: Sequence[str], record: AgreementRecord) -> TableRows:
    """Return a row for each label in a section of the record, with a cell for each of `keys`."""
    return {
        label.capitalize(): [Cell(row[key], ".1%" if key == "rate" else "") for key in keys]
        for label, row in record[section].items()
    }


_TABLES = {
    "scores": TableLayout(
        _overall_rows,
        "Agreement and F1",
        "Agreement is the share of source sentences whose label and targets both match."
        " Brackets hold 95% bootstrap intervals over pairs.",
        "Score [95% interval]",
    ),
    "by_start": TableLayout(
        _start_rows,
        "By what the annotation started from",
        "Labels that a method pre-filled sway an annotator towards that method.",
        "Start",
        ("Pairs", "Agreement", "Link F1"),
    ),
    "precision_and_recall": TableLayout(
        partial(_label_rows, "operations", ("precision", "recall")),
        "Precision and recall",
        "A label is right only if its target numbers are right too.",
        "Label",
        ("Precision", "Recall"),
    ),
    "matches": TableLayout(
        partial(_label_rows, "table6", ("given", "matched", "rate")),
        "Labels that match (the paper's Table 6)",
        "A label matches if its target numbers do too. None counts the insertions that only the"
        " annotations have. The paper's total is as printed; its rows add up to 324 matches.",
        "Label",
        ("Given", "Matched", "Rate"),
    ),
    "confusion": TableLayout(
        partial(_label_rows, "confusion", OPERATIONS),
        "Confusion",
        "Annotated labels are rows, and automatic labels are columns.",
        "Annotated",
        [label.capitalize() for label in OPERATIONS],
    ),
}


def agreement_tables(records: Mapping[str, AgreementRecord]) -> dict[str, ResultTable]:
    """Return the tables for each system's record. A table with nothing to show is absent."""
    scored = {system: record for system, record in records.items() if record["pairs"]}
    tables = {name: layout.filled(scored) for name, layout in _TABLES.items()}
    return {name: table for name, table in tables.items() if table.groups}
