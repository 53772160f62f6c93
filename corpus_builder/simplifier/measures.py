"""Measures of how texts are ranked and simplified, none of which depends on a model."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from sacrebleu import CHRF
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
    """The scores of one system's outputs. Every figure but `level` runs from 0 to 100."""

    level: float | None
    sari: float
    add: float
    keep: float
    delete: float
    chrf: float
    content_kept: float
    hard_words: float
    changed: float


class SentenceTest:
    """Pairs of a hard and a simple sentence, tokenised once for scoring many systems."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.hard, self.simple = zip(*pairs, strict=True)
        self._language = language_of(self.hard)
        self._hard_words, self._simple_words = self._words(self.hard), self._words(self.simple)
        self.signature = corpus_sari([""], [""], [[""]], self._language).signature

    def quality(self, outputs: Sequence[str], level: float | None = None) -> Quality:
        """Score one output for each hard sentence."""
        score = corpus_sari(self.hard, outputs, [self.simple], self._language)
        words = self._words(outputs)
        return Quality(
            level,
            score.sari,
            score.add,
            score.keep,
            score.delete,
            chrf=chrf(outputs, self.simple),
            content_kept=content_kept(self._hard_words, words, self._simple_words),
            hard_words=hard_words(words, self._simple_words),
            changed=100 * fmean(map(str.__ne__, outputs, self.hard)),
        )

    def _words(self, sentences: Sequence[str]) -> _Words:
        return [words_in(sentence, self._language) for sentence in sentences]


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


def chrf(outputs: Sequence[str], references: Sequence[str]) -> float:
    """Return the corpus's F2 of character 1- to 6-grams, ignoring spaces (Popović 2015)."""
    return float(CHRF().corpus_score(list(outputs), [list(references)]).score)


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
