"""SARI over sentences, as EASSE defines it by default, and D-SARI over documents.

SARI is from Xu et al. (2016) and D-SARI from Sun, Jin and Wan (2021). Each is given as counts for
one text and a function of their sum, which is the form that `Scores` resamples.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from math import exp, fsum
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from corpus_builder.arrays import ratio
from corpus_builder.evaluation.references import References
from corpus_builder.evaluation.scores import Scores, Totals, precision_recall_f1
from corpus_builder.evaluation.words import Language, sentences_in, words_in

_ORDERS = (1, 2, 3, 4)
_OPERATIONS = "add", "keep", "delete"
_SARI_COUNTS = list(product(_ORDERS, _OPERATIONS, ("matched", "produced", "expected")))

_Ngrams = Counter[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Sari:
    """A system's scores, from 0 to 100. `sari` is the mean of the three operations."""

    sari: float
    add: float
    keep: float
    delete: float
    sentences: int
    signature: str
    """Everything that changes the score. Compare scores only under one signature."""

    def to_record(self) -> dict[str, Any]:
        """Return the scores as JSON."""
        return asdict(self)

    def __str__(self) -> str:
        operations = f"add {self.add:.6f}, keep {self.keep:.6f}, delete {self.delete:.6f}"
        return f"SARI {self.sari:.6f} ({operations})\n{self.signature}"


def corpus_sari(
    sources: Iterable[str],
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    language: Language | None = None,
) -> Sari:
    """Score sentences with SARI alone. Each item of `references` has a text for every source."""
    test = References.of_texts(sources, references, language=language)
    counts = []
    for item, output in zip(test.items, test.outputs_by_item(outputs), strict=True):
        times = len(item.references)
        sides = [item.source] * times, [output] * times, item.references
        counts.append(sari_counts(*(CountedText.of(texts, test) for texts in sides)))
    scores = Scores(counts, sari_scores, decimals=None).scores
    return Sari(**scores, sentences=len(counts), signature=test.signature)


class CountedText(NamedTuple):
    """Some texts pooled: the sum of their n-grams, and the floored means of their lengths.

    A source or an output is given once for each reference, to weigh as much as those do together.
    """

    ngrams: list[_Ngrams]
    words: int
    sentences: int

    @classmethod
    def of(cls, texts: Sequence[str], test: References) -> "CountedText":
        """Count the texts, cut into words and sentences as the test asks."""
        ngrams, words, sentences = [_Ngrams() for _ in _ORDERS], 0, 0
        for text in texts:
            tokens = words_in(text, test.language, test.ignores_case)
            for order, counts in zip(_ORDERS, ngrams, strict=True):
                counts.update(zip(*(tokens[start:] for start in range(order)), strict=False))
            words += len(tokens)
            sentences += len(sentences_in(text, test.language))
        return cls(ngrams, words // len(texts), sentences // len(texts))


def sari_counts(source: CountedText, output: CountedText, references: CountedText) -> Totals:
    """Count the n-grams that the output adds, keeps and deletes, and those that it should."""
    counts: list[int] = []
    for had, has, wanted in zip(source.ngrams, output.ngrams, references.ngrams, strict=True):
        added = Counter(has.keys() - had), Counter(wanted.keys() - had)
        kept = had & has, had & wanted
        deleted = had - has, had - wanted
        for produced, expected in added, kept, deleted:
            counts += (produced & expected).total(), produced.total(), expected.total()
    return dict(zip(_SARI_COUNTS, counts, strict=True))


def sari_scores(totals: Totals) -> dict[str, Any]:
    """Return SARI and the score of each operation, from the sum of `sari_counts`."""
    counts = np.array([totals[key] for key in _SARI_COUNTS])
    by_order = counts.reshape(len(_ORDERS), len(_OPERATIONS), 3, *counts.shape[1:])
    matched, produced, expected = np.moveaxis(by_order, 2, 0)
    f1 = precision_recall_f1(matched, produced, expected, undefined=0)["f1"]
    operations = 100 * f1.mean(axis=0)
    return {"sari": operations.mean(axis=0), **dict(zip(_OPERATIONS, operations, strict=True))}


def d_sari_counts(source: CountedText, output: CountedText, references: CountedText) -> Totals:
    """Return one document's score for each operation, after the penalties for its length."""
    by_order = map(_score_order, source.ngrams, output.ngrams, references.ngrams)
    keep, delete, add = map(fmean, zip(*by_order, strict=True))

    shortfall = max(references.words - output.words, 0)
    excess = max(output.words - references.words, 0)
    too_short = exp(-shortfall / output.words) if output.words else 0.0  # LP1
    too_long = exp(-excess / max(source.words - references.words, 1))  # LP2
    fewer, more = sorted((references.sentences, output.sentences))
    other_sentence_count = exp(-ratio(more - fewer, more, 0))  # SLP
    keep *= too_long * other_sentence_count
    return {"add": add * too_short, "keep": keep, "delete": delete * too_long, "documents": 1}


def d_sari_scores(totals: Totals) -> dict[str, Any]:
    """Return D-SARI and the score of each operation, from the sum of `d_sari_counts`."""
    operations = {name: 100 * totals[name] / totals["documents"] for name in _OPERATIONS}
    return {"d_sari": sum(operations.values()) / len(operations), **operations}


def _score_order(source: _Ngrams, output: _Ngrams, references: _Ngrams) -> tuple[float, ...]:
    """Return D-SARI's keep F1, delete precision and add F1 for the n-grams of one order.

    Ratios are means over n-gram types.
    """
    kept = source.keys() & output.keys()
    wanted = source.keys() & references.keys()
    precisions, recalls, wrong_deletions = [], [], []
    for ngram in wanted:
        had, has, expected = source[ngram], output.get(ngram, 0), references[ngram]
        if has:
            rightly_kept = min(had, has, expected)
            precisions.append(rightly_kept / min(had, has))
            recalls.append(rightly_kept / min(had, expected))
        if has < had:
            wrong_deletions.append(min(expected / (had - has), 1))
    # Exact sums do not depend on the order of a set, which differs between processes.
    precision = ratio(fsum(precisions), len(kept), 0)
    recall = ratio(fsum(recalls), len(wanted), 0)
    deleted = len(source) - sum(output[ngram] >= source[ngram] for ngram in kept)
    rightly_added = len((output.keys() & references.keys()) - wanted)
    added = len(output) - len(kept), len(references) - len(wanted)
    return (
        ratio(2 * precision * recall, precision + recall, 0),
        ratio(deleted - fsum(wrong_deletions), deleted, 0),
        precision_recall_f1(rightly_added, *added, undefined=0)["f1"],
    )
