"""SARI over sentences, as EASSE defines it by default, and D-SARI over documents.

SARI is from Xu et al. (2016) and D-SARI from Sun, Jin and Wan (2021). Each is given as counts for
one text and a function of their sum, which is the form that `Scores` resamples.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import exp, fsum
from statistics import fmean
from typing import Any, NamedTuple

from corpus_builder.arrays import ratio
from corpus_builder.evaluation.references import References
from corpus_builder.evaluation.scores import Figures, Scores, Totals
from corpus_builder.evaluation.words import Language, sentences_in, words_in

_ORDERS = (1, 2, 3, 4)
_OPERATIONS = "add", "keep", "delete"

_Ngrams = Counter[tuple[str, ...]]


def corpus_sari(
    sources: Iterable[str],
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    language: Language | None = None,
) -> Figures:
    """Return `sari` from 0 to 100, with `add`, `keep`, `delete`, `sentences` and `signature`.

    Each item of `references` has a text for every source.
    """
    test = References.of_texts(sources, references, language=language)
    counts = []
    for item, output in zip(test.items, test.outputs_by_item(outputs), strict=True):
        times = len(item.references)
        sides = [item.source] * times, [output] * times, item.references
        counts.append(sari_counts(*(CountedText.of(texts, test) for texts in sides)))
    scores = Scores(counts, sari_scores, decimals=None).scores
    return Figures(scores, sentences=len(counts), signature=test.signature)


class CountedText(NamedTuple):
    """Some texts pooled: the sum of their n-grams, and the floored means of their lengths.

    A source or an output is given once for each reference, to weigh as much as those do together.
    """

    ngrams: dict[int, _Ngrams]
    """The n-grams for each n."""
    words: int
    sentences: int
    spaced: list[str]
    """Each text with a space between its words."""

    @classmethod
    def of(cls, texts: Sequence[str], test: References) -> "CountedText":
        """Count the texts, cut into words and sentences as the test asks."""
        words = [words_in(text, test.language, test.ignores_case) for text in texts]
        ngrams = {n: _Ngrams() for n in _ORDERS}
        for n, tokens in product(_ORDERS, words):
            ngrams[n].update(zip(*(tokens[start:] for start in range(n)), strict=False))
        length = sum(map(len, words)) // len(texts)
        sentences = sum(len(sentences_in(text, test.language)) for text in texts) // len(texts)
        return cls(ngrams, length, sentences, list(map(" ".join, words)))


def sari_counts(source: CountedText, output: CountedText, references: CountedText) -> Totals:
    """Count the n-grams that the output adds, keeps and deletes, and those that it should."""
    counts = {}
    for n in _ORDERS:
        had, has, wanted = source.ngrams[n], output.ngrams[n], references.ngrams[n]
        added = Counter(has.keys() - had), Counter(wanted.keys() - had)
        changes = added, (had & has, had & wanted), (had - has, had - wanted)
        for name, (produced, expected) in zip(_OPERATIONS, changes, strict=True):
            counts[name, n, "matched"] = (produced & expected).total()
            counts[name, n, "all"] = produced.total() + expected.total()
    return counts


def sari_scores(totals: Totals) -> dict[str, Any]:
    """Return SARI and each operation's mean F1 over the orders, from the sum of `sari_counts`."""
    scores = {}
    for name in _OPERATIONS:
        f1 = [ratio(2 * totals[name, n, "matched"], totals[name, n, "all"], 0) for n in _ORDERS]
        scores[name] = 100 * sum(f1) / len(f1)
    return {"sari": sum(scores.values()) / len(scores), **scores}


def d_sari_counts(source: CountedText, output: CountedText, references: CountedText) -> Totals:
    """Return one document's score for each operation, after the penalties for its length."""
    by_order = map(_score_order, *(text.ngrams.values() for text in (source, output, references)))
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
    added, to_add = len(output) - len(kept), len(references) - len(wanted)
    return (
        ratio(2 * precision * recall, precision + recall, 0),
        ratio(deleted - fsum(wrong_deletions), deleted, 0),
        ratio(2 * rightly_added, added + to_add, 0),
    )
