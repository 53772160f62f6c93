"""Measures of how texts are ranked and simplified, none of which depends on a model."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy import stats

from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.evaluation.words import language_of, words_in

_Words = Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Ranking:
    """How well a difficulty score orders the versions of each sentence."""

    accuracy: float
    """The share of pairs whose hard side scores strictly higher."""
    ndcg: float
    spearman: float


@dataclass(frozen=True, slots=True)
class Correlation:
    """How well a difficulty score follows the labelled difficulty."""

    pearson: float
    spearman: float


@dataclass(frozen=True, slots=True)
class Quality:
    """How one system words its outputs. Every figure but `level` runs from 0 to 100."""

    level: float | None
    sari: float
    content_kept: float
    hard_words: float
    changed: float


def quality(
    pairs: Sequence[tuple[str, str]], outputs: Sequence[str], level: float | None = None
) -> Quality:
    """Score one output for each pair of a hard and a simple sentence."""
    hard, simple = zip(*pairs, strict=True)
    language = language_of(hard)
    hard_side, words, simple_side = (
        [words_in(text, language) for text in texts] for texts in (hard, outputs, simple)
    )
    sari = corpus_sari(hard, outputs, [simple]).sari
    content, rare = content_kept(hard_side, words, simple_side), hard_words(words, simple_side)
    return Quality(level, sari, content, rare, 100 * fmean(map(str.__ne__, outputs, hard)))


def correlation(scores: Sequence[float], labels: Sequence[float]) -> Correlation:
    """Return Pearson's and Spearman's coefficients, which are 0 if either side is constant."""
    if len(set(scores)) < 2 or len(set(labels)) < 2:
        return Correlation(0.0, 0.0)
    ranks = stats.rankdata([scores, labels], axis=1)
    return Correlation(float(np.corrcoef(scores, labels)[0, 1]), float(np.corrcoef(ranks)[0, 1]))


def ranking(pairs: Sequence[tuple[str, str]], score: Mapping[str, float]) -> Ranking:
    """Score how (hard, simple) pairs are ranked. nDCG and Spearman are means over `chains`."""
    scores = [[score[text] for text in chain] for chain in chains(pairs)]
    return Ranking(
        fmean(score[hard] > score[simple] for hard, simple in pairs),
        fmean(map(_ndcg, scores)),
        fmean(correlation(each, range(len(each), 0, -1)).spearman for each in scores),
    )


def chains(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
    """Group the versions of each sentence from hard to simple: a → b and b → c give (a, b, c)."""
    simpler: defaultdict[str, list[str]] = defaultdict(list)
    for hard, simple in pairs:
        simpler[hard].append(simple)
    simples = {simple for _, simple in pairs}
    found = []
    for start in sorted(simpler, key=simples.__contains__):
        while simpler[start]:
            chain = [start]
            while simpler.get(chain[-1]) and simpler[chain[-1]][-1] not in chain[:-1]:
                chain.append(simpler[chain[-1]].pop())
            found.append(tuple(chain))
    return found


def _ndcg(scores: Sequence[float]) -> float:
    """Return nDCG with gains from n down to 1 in the true order. Ties share their places."""
    gains = np.arange(len(scores), 0, -1)
    discounts = 1 / np.log2(np.arange(len(scores)) + 2)
    ranked = np.sort(scores)[::-1]
    earned = [discounts[ranked == score].mean() for score in scores]
    return float(gains @ earned / (gains @ discounts))


def content_kept(sources: _Words, outputs: _Words, references: _Words) -> float:
    """Return what percentage of the content words in both source and reference the output has."""
    kept = total = 0
    for source, output, reference in zip(sources, outputs, references, strict=True):
        shared = set(filter(_is_content, set(source) & set(reference)))
        kept += len(shared.intersection(output))
        total += len(shared)
    return 100 * kept / (total or 1)


def hard_words(outputs: _Words, references: _Words) -> float:
    """Return the percentage of output words that no other sentence's reference uses."""
    users = Counter(word for reference in references for word in set(reference))
    rare = sum(
        users[word] == (word in reference)
        for output, reference in zip(outputs, references, strict=True)
        for word in output
    )
    return 100 * rare / (sum(map(len, outputs)) or 1)


def _is_content(word: str) -> bool:
    """Return whether a word is a number, has kanji or katakana, or has four letters or more."""
    return word.isalnum() and (
        len(word) >= 4 or any(letter.isdigit() or letter >= "ァ" for letter in word)
    )
