"""D-SARI (Sun, Jin and Wan 2021) of one document."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp
from statistics import fmean
from typing import NamedTuple

from corpus_builder.evaluation.sari import ORDERS, Ngrams, ngrams
from corpus_builder.evaluation.words import Language, sentences, words


@dataclass(frozen=True, slots=True)
class CountedText:
    """One text, or several references pooled, whose lengths are then their floored means."""

    ngrams: tuple[Ngrams, ...]
    """One counter for each of `ORDERS`."""
    words: int
    sentences: int
    versions: int

    @classmethod
    def of(cls, texts: Sequence[str], language: Language) -> "CountedText":
        tokens = [words(text.lower(), language) for text in texts]
        return cls(
            tuple(ngrams(tokens, n) for n in ORDERS),
            sum(map(len, tokens)) // len(texts),
            sum(len(sentences(text, language)) for text in texts) // len(texts),
            len(texts),
        )


class Operations(NamedTuple):
    """Scores from 0 to 1."""

    keep: float
    delete: float
    add: float


def d_sari(source: CountedText, output: CountedText, references: CountedText) -> Operations:
    """The score of each operation, after its penalties. D-SARI is their mean."""
    orders = zip(source.ngrams, output.ngrams, references.ngrams, strict=True)
    scores = [_one_order(*counters, references.versions) for counters in orders]
    keep, delete, add = map(fmean, zip(*scores, strict=True))

    shortfall, excess = (max(sign * (references.words - output.words), 0) for sign in (1, -1))
    too_short = exp(-shortfall / output.words) if output.words else 0.0  # LP1
    too_long = exp(-excess / max(source.words - references.words, 1))  # LP2
    fewer, more = sorted((references.sentences, output.sentences))
    other_sentence_count = exp(-_ratio(more - fewer, more))  # SLP
    return Operations(keep * too_long * other_sentence_count, delete * too_long, add * too_short)


def _one_order(source: Ngrams, output: Ngrams, references: Ngrams, versions: int) -> Operations:
    """Ratios are means over n-gram types. Source and output count once for each reference."""
    kept, wanted = source.keys() & output.keys(), source.keys() & references.keys()
    precision = recall = wrongly_deleted = 0.0
    for ngram in wanted:
        had, has = source[ngram] * versions, output.get(ngram, 0) * versions
        expected = references[ngram]
        if has:
            precision += min(had, has, expected) / min(had, has)
            recall += min(had, has, expected) / min(had, expected)
        if has < had:
            wrongly_deleted += min(expected / (had - has), 1)
    deleted = len(source) - sum(output[ngram] >= source[ngram] for ngram in kept)
    rightly_added = len((output.keys() & references.keys()) - wanted)
    added, should_add = len(output) - len(kept), len(references) - len(wanted)
    return Operations(
        _f1(_ratio(precision, len(kept)), _ratio(recall, len(wanted))),
        _ratio(deleted - wrongly_deleted, deleted),
        _ratio(2 * rightly_added, added + should_add),
    )


def _f1(precision: float, recall: float) -> float:
    return _ratio(2 * precision * recall, precision + recall)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
