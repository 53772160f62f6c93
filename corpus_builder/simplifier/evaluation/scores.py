"""The paper's Tables 2 and 3 for a model and its baselines, on examples that none has seen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from corpus_builder.digests import training_sentence_hash
from corpus_builder.errors import UserError
from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.evaluation.words import language_of, words
from corpus_builder.records import Pair
from corpus_builder.simplifier.edit_table import RISK
from corpus_builder.simplifier.evaluation import measures
from corpus_builder.simplifier.evaluation.documents import (
    DocumentQuality,
    document_quality,
    unseen_documents,
)
from corpus_builder.simplifier.evaluation.measures import Correlation, Ranking
from corpus_builder.simplifier.examples import (
    Example,
    differing_pairs,
    distinct_sentences,
    labelled_sentences,
)
from corpus_builder.simplifier.model import BEAM, Simplifier

_SWEEP_STEPS = 5


@dataclass(frozen=True, slots=True)
class Quality:
    """One system's outputs. Every figure but `level` runs from 0 to 100."""

    level: float | None
    sari: float
    add: float
    keep: float
    delete: float
    chrf: float
    content_kept: float
    hard_words: float
    changed: float


@dataclass(frozen=True)
class Evaluation:
    pairs: int
    labelled_sentences: int
    skipped: Mapping[str, int]
    ranking: Mapping[str, Ranking]
    correlation: Mapping[str, Correlation]
    simplification: Mapping[str, Quality] = field(default_factory=dict)
    sweep: Sequence[Quality] = ()
    """The model at five levels, from hard to easy."""
    signature: str | None = None
    documents: Mapping[str, DocumentQuality] = field(default_factory=dict)

    def to_record(self) -> dict[str, Any]:
        documents = {
            name: asdict(each) | each.d_sari.to_record() for name, each in self.documents.items()
        }
        return asdict(self) | {"documents": documents}


def evaluate(
    model: Simplifier,
    examples: Sequence[Example],
    baselines: Mapping[str, Simplifier] | None = None,
    *,
    documents: Sequence[Pair] = (),
    level: float | str | None = None,
    risk: float = RISK,
    beam: int = BEAM,
    rewrite_all: bool = False,
    include_seen: bool = False,
) -> Evaluation:
    """Score the pairs that differ, the labelled sentences and any whole documents.

    Of a release, only the test split counts. `level` is for `model` only.
    """
    models = {"model": model, **(baselines or {})}
    levels = {name: each.level(level if each is model else None) for name, each in models.items()}
    seen = set().union(*(() if include_seen else each.seen for each in models.values()))
    tests = [example for example in examples if example.part in (None, "test")]
    usable = [example for example in tests if training_sentence_hash(example.text) not in seen]
    whole = unseen_documents(documents, seen)
    pairs = differing_pairs(usable)
    labels = {
        t: n for t, n in labelled_sentences(usable).items() if training_sentence_hash(t) not in seen
    }
    skipped = {
        "not in the test split": len(examples) - len(tests),
        "seen in training": len(tests) - len(usable),
        "documents seen in training": len(documents) - len(whole),
        "both sides alike": sum(each.text == each.simple for each in usable),
    }
    skipped = {reason: count for reason, count in skipped.items() if count}
    if not pairs and not labels:
        reasons = "".join(f"; {count:,} {reason}" for reason, count in skipped.items())
        remedy = "Give pairs that differ or labelled sentences that the model has not seen."
        raise UserError(f"nothing to evaluate{reasons}", remedy=remedy)

    texts = distinct_sentences(usable)
    scorers: dict[str, Callable[[list[str]], Sequence[float]]] = {
        "length": lambda sentences: [len(text) for text in sentences],
        "linear estimator": model.estimate,
        **{name: each.difficulty for name, each in models.items() if each.has_norm},
    }
    scores = {name: dict(zip(texts, of(texts), strict=True)) for name, of in scorers.items()}
    ranking = {name: measures.ranking(pairs, score) for name, score in scores.items() if pairs}
    correlation = {
        name: measures.correlation([score[text] for text in labels], list(labels.values()))
        for name, score in scores.items()
        if labels
    }
    if not pairs:
        return Evaluation(0, len(labels), skipped, ranking, correlation)

    options: dict[str, Any] = {"risk": risk, "beam": beam, "rewrite_all": rewrite_all}
    judge = _Judge(pairs, options)
    systems = {"copy": judge.quality(judge.hard), "reference": judge.quality(judge.simple)}
    for name, each in models.items():
        systems[name] = judge.rewrite(each, levels[name])
        systems[f"{name}, at the reference's level"] = judge.rewrite(each, None)
    steps = np.linspace(model.levels.hard, model.levels.easiest, _SWEEP_STEPS).round(3).tolist()
    sweep = [judge.rewrite(model, step) for step in steps]
    by_document = {
        name: document_quality(whole, partial(each.revise, level=levels[name], **options))
        for name, each in models.items()
        if whole
    }
    results = ranking, correlation, systems, sweep, judge.signature, by_document
    return Evaluation(len(pairs), len(labels), skipped, *results)


class _Judge:
    """Scores outputs for one set of pairs."""

    def __init__(self, pairs: Sequence[tuple[str, str]], options: Mapping[str, Any]) -> None:
        self.hard, self.simple = zip(*pairs, strict=True)
        self.options, self.language = options, language_of(self.hard)
        self.hard_words, self.simple_words = self._words(self.hard), self._words(self.simple)
        self.signature = corpus_sari([""], [""], [[""]], self.language).signature

    def rewrite(self, model: Simplifier, level: float | None) -> Quality:
        """Without a level, each sentence gets that of its reference."""
        levels = level or model.difficulty(self.simple)
        outputs = model.simplify(self.hard, levels, **self.options)
        return self.quality(outputs, level)

    def quality(self, outputs: Sequence[str], level: float | None = None) -> Quality:
        score = corpus_sari(self.hard, outputs, [self.simple], self.language)
        output_words = self._words(outputs)
        return Quality(
            level,
            score.sari,
            score.add,
            score.keep,
            score.delete,
            measures.chrf(outputs, self.simple),
            measures.content_kept(self.hard_words, output_words, self.simple_words),
            measures.hard_words(output_words, self.simple_words),
            100 * fmean(map(str.__ne__, outputs, self.hard)),
        )

    def _words(self, sentences: Sequence[str]) -> list[list[str]]:
        return [words(sentence, self.language) for sentence in sentences]
