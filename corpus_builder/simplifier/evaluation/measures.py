"""Measures of ranking, of meaning kept, and of difficulty that owe nothing to the model."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from sacrebleu import CHRF
from scipy import stats

Words = Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Ranking:
    accuracy: float
    """The share of pairs whose hard side scores strictly higher."""
    ndcg: float
    spearman: float


@dataclass(frozen=True, slots=True)
class Correlation:
    pearson: float
    spearman: float


def correlation(scores: Sequence[float], labels: Sequence[float]) -> Correlation:
    """Both are 0 where either side is constant."""
    if len(set(scores)) < 2 or len(set(labels)) < 2:
        return Correlation(0.0, 0.0)
    ranks = stats.rankdata([scores, labels], axis=1)
    return Correlation(float(np.corrcoef(scores, labels)[0, 1]), float(np.corrcoef(ranks)[0, 1]))


def ranking(pairs: Sequence[tuple[str, str]], score: Mapping[str, float]) -> Ranking:
    """nDCG and Spearman are means over the `chains` of the pairs."""
    scores = [[score[text] for text in chain] for chain in chains(pairs)]
    return Ranking(
        fmean(score[hard] > score[simple] for hard, simple in pairs),
        fmean(map(_ndcg, scores)),
        fmean(correlation(each, range(len(each), 0, -1)).spearman for each in scores),
    )


def chains(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
    """Versions of one sentence from hard to simple: a → b and b → c give (a, b, c)."""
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
    """The gains are n down to 1 in the true order. Tied scores share their places."""
    gains = np.arange(len(scores), 0, -1)
    discounts = 1 / np.log2(np.arange(len(scores)) + 2)
    ranked = np.sort(scores)[::-1]
    earned = [discounts[ranked == score].mean() for score in scores]
    return float(gains @ earned / (gains @ discounts))


def chrf(outputs: Sequence[str], references: Sequence[str]) -> float:
    """The F2 score of character 1- to 6-grams over the corpus, ignoring spaces (Popović 2015)."""
    return float(CHRF().corpus_score(list(outputs), [list(references)]).score)


def content_kept(sources: Words, outputs: Words, references: Words) -> float:
    """Of the content words that a source and its reference share, the percentage in the output."""
    kept = total = 0
    for source, output, reference in zip(sources, outputs, references, strict=True):
        shared = set(filter(_is_content, set(source) & set(reference)))
        kept += len(shared.intersection(output))
        total += len(shared)
    return 100 * kept / (total or 1)


def hard_words(outputs: Words, references: Words) -> float:
    """The percentage of output words that no other sentence's reference uses."""
    users = Counter(word for reference in references for word in set(reference))
    rare = sum(
        users[word] == (word in reference)
        for output, reference in zip(outputs, references, strict=True)
        for word in output
    )
    return 100 * rare / (sum(map(len, outputs)) or 1)


def _is_content(word: str) -> bool:
    """A number, a word with kanji or katakana, or another word of four letters or more."""
    return word.isalnum() and (
        len(word) >= 4 or any(letter.isdigit() or letter >= "ァ" for letter in word)
    )
