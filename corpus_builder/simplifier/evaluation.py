"""The paper's Tables 2 and 3 for a model and its baselines, on examples that none has seen."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from corpus_builder.digests import training_sentence_hash
from corpus_builder.errors import UserError, list_of
from corpus_builder.evaluation.references import References
from corpus_builder.evaluation.result_table import Cell, ResultTable
from corpus_builder.evaluation.scores import Figures
from corpus_builder.evaluation.system_table import SystemTable, score_systems
from corpus_builder.records import Pair
from corpus_builder.simplifier import dataset, measures
from corpus_builder.simplifier.dataset import Example
from corpus_builder.simplifier.model import Simplifier
from corpus_builder.simplifier.reading import linked_texts, source_text

_SWEEP_STEPS = 5
_QUALITY = "level", "SARI", "content", "hard words", "changed"


@dataclass
class Evaluation:
    """How well each system ranks sentences by difficulty, and how well it simplifies them."""

    pairs: int
    labelled_sentences: int
    skipped: Mapping[str, int]
    ranking: dict[str, Figures] = field(default_factory=dict)
    correlation: dict[str, Figures] = field(default_factory=dict)
    simplification: dict[str, Figures] = field(default_factory=dict)
    sweep: list[Figures] = field(default_factory=list)
    """The model at five levels, from hard to easy."""
    sentences: SystemTable | None = None
    """The table of systems for the sentence pairs, as the `sari` command prints it."""
    documents: SystemTable | None = None

    def to_record(self) -> dict[str, Any]:
        """Return every figure as JSON. The keys of the sentences' table stand at the top level."""
        record = asdict(self)
        table = record.pop("sentences") or {}
        return record | table

    def __str__(self) -> str:
        counts = [f"{self.pairs:,} pairs, {self.labelled_sentences:,} labelled sentences"]
        counts += [f"  skipped {count:,}: {reason}" for reason, count in self.skipped.items()]
        sweep = {f"step {step}": quality for step, quality in enumerate(self.sweep, 1)}
        parts = [
            "\n".join(counts),
            _table("Ranking", ("accuracy", "nDCG", "Spearman"), self.ranking, ".3f"),
            _table("Correlation with labels", ("Pearson", "Spearman"), self.correlation, ".3f"),
            self.sentences,
            _table("Wording", _QUALITY, self.simplification, ".2f"),
            _table("From hard to easy", _QUALITY, sweep, ".2f"),
            self.documents,
        ]
        return "\n\n".join(str(part) for part in parts if part)


def evaluate(
    model: Simplifier,
    examples: Iterable[Example],
    baselines: Mapping[str, Simplifier] | None = None,
    *,
    documents: Iterable[Pair] = (),
    level: float | str | None = None,
    include_seen: bool = False,
    **options: Any,
) -> Evaluation:
    """Score a model and its baselines on pairs that differ, labelled sentences and documents.

    Of a release, only the test split counts. `level` is for `model` only. The `options` are
    `risk`, `beam` and `rewrite_all`, as in `Simplifier.revise`.
    """
    examples = list_of(examples, Example, "examples")
    documents = list_of(documents, Pair, "documents")
    models = {"model": model, **(baselines or {})}
    levels = {name: each.level(level if each is model else None) for name, each in models.items()}
    seen = set().union(*(() if include_seen else each.seen for each in models.values()))
    tests = [example for example in examples if example.part in (None, "test")]
    usable = [example for example in tests if training_sentence_hash(example.text) not in seen]
    new_documents = [pair for pair in documents if not (pair.rejected or _is_seen(pair, seen))]
    pairs = dataset.differing_pairs(usable)
    labels = dataset.labelled_sentences(usable)
    labels = {text: labels[text] for text in labels if training_sentence_hash(text) not in seen}
    skipped = {
        "not in the test split": len(examples) - len(tests),
        "seen in training": len(tests) - len(usable),
        "documents seen in training": len(documents) - len(new_documents),
        "both sides alike": sum(example.text == example.simple for example in usable),
    }
    skipped = {reason: count for reason, count in skipped.items() if count}
    if not pairs and not labels:
        reasons = "".join(f"; {count:,} {reason}" for reason, count in skipped.items())
        remedy = "Give pairs that differ or labelled sentences that the model has not seen."
        raise UserError(f"nothing to evaluate{reasons}", remedy=remedy)

    result = Evaluation(len(pairs), len(labels), skipped)
    for name, difficulty in _difficulties(models, dataset.distinct_sentences(usable)).items():
        if pairs:
            result.ranking[name] = measures.ranking(pairs, difficulty)
        if labels:
            estimates = [difficulty[text] for text in labels]
            result.correlation[name] = measures.correlation(estimates, list(labels.values()))
    if not pairs:
        return result

    hard, simple = zip(*pairs, strict=True)
    outputs: dict[str, Sequence[str]] = {}
    for name, system in models.items():
        outputs[name] = system.simplify(hard, levels[name], **options)
        matched = system.simplify(hard, system.difficulty(simple), **options)
        outputs[f"{name}, at the reference's level"] = matched
    result.sentences = score_systems(References.of_texts(hard, [simple]), outputs)
    for name, texts in ({"copy": hard, "reference": simple} | outputs).items():
        result.simplification[name] = measures.quality(pairs, texts, levels.get(name))
    steps = np.linspace(model.levels.hard, model.levels.easiest, _SWEEP_STEPS)
    for step in steps.round(3).tolist():
        result.sweep.append(measures.quality(pairs, model.simplify(hard, step, **options), step))
    if new_documents:
        sources = list(dict.fromkeys(map(source_text, new_documents)))
        outputs = {name: models[name].simplify(sources, levels[name], **options) for name in models}
        result.documents = score_systems(References.of_pairs(new_documents), outputs)
    return result


def _difficulties(models: Mapping[str, Simplifier], texts: list[str]) -> dict[str, dict[str, Any]]:
    """Return each text's difficulty by its length, the linear estimator and each model's norm."""
    scores: dict[str, Iterable[float]] = {"length": map(len, texts)}
    scores["linear estimator"] = models["model"].estimate(texts)
    scores |= {name: model.difficulty(texts) for name, model in models.items() if model.has_norm}
    return {name: dict(zip(texts, values, strict=True)) for name, values in scores.items()}


def _is_seen(pair: Pair, seen: Container[int]) -> bool:
    """Tell whether half of a pair's linked text is known. Any two may share a stock sentence."""
    known = [training_sentence_hash(hard) in seen for hard, _ in linked_texts(pair)]
    return 2 * sum(known) >= max(len(known), 1)


def _table(subject: str, columns: Sequence[str], results: Mapping[str, Any], format: str) -> str:
    """Return a text table with a row for each result, or nothing if there is none."""
    rows = {name: [Cell(value, format) for value in results[name].values()] for name in results}
    return ResultTable("", subject, columns, {"": rows}).text() if rows else ""
