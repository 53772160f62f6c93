"""The paper's Tables 2 and 3 for a model and its baselines, on examples that none has seen."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from corpus_builder.digests import training_sentence_hash
from corpus_builder.errors import UserError, list_of
from corpus_builder.evaluation.result_table import Cell, ResultTable
from corpus_builder.evaluation.sari import DocumentSari, corpus_sari, split_sari
from corpus_builder.evaluation.words import join_sentences, language_of
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair
from corpus_builder.simplifier import dataset, measures
from corpus_builder.simplifier.dataset import Example
from corpus_builder.simplifier.model import Simplifier
from corpus_builder.simplifier.reading import source_text

_SWEEP_STEPS = 5
_QUALITY = "level", "SARI", "add", "keep", "delete", "chrF", "content", "hard words", "changed"


@dataclass(frozen=True, slots=True)
class DocumentQuality:
    """A model's scores on whole documents, from 0 to 100."""

    sari: float
    copy_sari: float
    changed: float
    """The percentage of source sentences that have an edit."""
    d_sari: DocumentSari


@dataclass
class Evaluation:
    """How well each system ranks sentences by difficulty, and how well it simplifies them."""

    pairs: int
    labelled_sentences: int
    skipped: Mapping[str, int]
    ranking: dict[str, measures.Ranking] = field(default_factory=dict)
    correlation: dict[str, measures.Correlation] = field(default_factory=dict)
    simplification: dict[str, measures.Quality] = field(default_factory=dict)
    sweep: Sequence[measures.Quality] = ()
    """The model at five levels, from hard to easy."""
    signature: str | None = None
    documents: dict[str, DocumentQuality] = field(default_factory=dict)

    def to_record(self) -> dict[str, Any]:
        """Return every figure as JSON."""
        scores = self.documents.items()
        documents = {name: asdict(score) | score.d_sari.to_record() for name, score in scores}
        return asdict(self) | {"documents": documents}

    def __str__(self) -> str:
        counts = [f"{self.pairs:,} pairs, {self.labelled_sentences:,} labelled sentences"]
        counts += [f"  skipped {count:,}: {reason}" for reason, count in self.skipped.items()]
        sweep = {f"step {step}": quality for step, quality in enumerate(self.sweep, 1)}
        parts = [
            "\n".join(counts),
            _table("Ranking", ("accuracy", "nDCG", "Spearman"), self.ranking, ".3f"),
            _table("Correlation with labels", ("Pearson", "Spearman"), self.correlation, ".3f"),
            _table("Simplification", _QUALITY, self.simplification, ".2f"),
            _table("From hard to easy", _QUALITY, sweep, ".2f"),
            self.signature,
        ]
        for name, score in self.documents.items():
            sari = f"SARI {score.sari:.2f}, against {score.copy_sari:.2f} for copying"
            changed = f"{score.changed:.2f}% of the sentences changed"
            parts.append(f"Whole documents, {name}: {sari}; {changed}\n{score.d_sari}")
        return "\n\n".join(filter(None, parts))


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
    new_documents, pairs = _unseen_documents(documents, seen), dataset.differing_pairs(usable)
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

    test = measures.SentenceTest(pairs)

    def rewritten(system: Simplifier, level: float | None) -> measures.Quality:
        """Score a model at one level or, given None, at that of each sentence's reference."""
        outputs = system.simplify(test.hard, level or system.difficulty(test.simple), **options)
        return test.quality(outputs, level)

    result.signature = test.signature
    result.simplification["copy"] = test.quality(test.hard)
    result.simplification["reference"] = test.quality(test.simple)
    for name, system in models.items():
        result.simplification[name] = rewritten(system, levels[name])
        result.simplification[f"{name}, at the reference's level"] = rewritten(system, None)
        if new_documents:
            result.documents[name] = _score_documents(new_documents, system, levels[name], options)
    steps = np.linspace(model.levels.hard, model.levels.easiest, _SWEEP_STEPS).round(3).tolist()
    result.sweep = [rewritten(model, step) for step in steps]
    return result


def _difficulties(models: Mapping[str, Simplifier], texts: list[str]) -> dict[str, dict[str, Any]]:
    """Return each text's difficulty by its length, the linear estimator and each model's norm."""
    scores: dict[str, Iterable[float]] = {"length": map(len, texts)}
    scores["linear estimator"] = models["model"].estimate(texts)
    scores |= {name: model.difficulty(texts) for name, model in models.items() if model.has_norm}
    return {name: dict(zip(texts, values, strict=True)) for name, values in scores.items()}


def _unseen_documents(pairs: Sequence[Pair], seen: Container[int]) -> list[Pair]:
    """Return the pairs whose linked text is mostly new. Any two may share a stock sentence."""
    unseen = []
    for pair, texts in grouped_texts(pairs):
        trained_on = sum(training_sentence_hash(hard.strip()) in seen for hard, _ in texts)
        if 2 * trained_on < max(len(texts), 1):
            unseen.append(pair)
    return unseen


def _score_documents(
    pairs: Sequence[Pair], model: Simplifier, level: float, options: Mapping[str, Any]
) -> DocumentQuality:
    sources = list(map(source_text, pairs))
    distinct, language = list(dict.fromkeys(sources)), language_of(sources)
    revised = dict(zip(distinct, model.revise(distinct, level=level, **options), strict=True))
    outputs = [revised[source].text for source in sources]
    references = [[join_sentences(pair.target.sentences, language) for pair in pairs]]
    changed, gap = [], len(join_sentences(["", ""], language))
    for pair, source in zip(pairs, sources, strict=True):
        start = 0
        for sentence in pair.source.sentences:
            end = start + len(sentence) + gap
            changed.append(any(start <= edit.start < end for edit in revised[source].edits))
            start = end
    return DocumentQuality(
        corpus_sari(sources, outputs, references, language).sari,
        corpus_sari(sources, sources, references, language).sari,
        100 * fmean(changed or [0]),
        split_sari(pairs, outputs, language),
    )


def _table(subject: str, columns: Sequence[str], results: Mapping[str, Any], format: str) -> str:
    """Return a text table with a row for the fields of each result, or nothing if there is none."""
    rows = {name: [Cell(value, format) for value in astuple(results[name])] for name in results}
    return ResultTable("", subject, columns, {"": rows}).text() if rows else ""
