"""Measures of how texts are ranked and simplified, none of which depends on a model."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from scipy import stats

from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.evaluation.scores import Figures
from corpus_builder.evaluation.words import language_of, words_in

_Pairs = Sequence[tuple[str, str]]
"""Hard sentences, each with its simple version."""
_Words = Sequence[Sequence[str]]


def quality(pairs: _Pairs, outputs: Sequence[str], level: float | None = None) -> Figures:
    """Score the wording of one output for each pair. All but `level` runs from 0 to 100."""
    hard, simple = zip(*pairs, strict=True)
    language = language_of(hard)
    hard_side, words, simple_side = (
        [words_in(text, language) for text in texts] for texts in (hard, outputs, simple)
    )
    return Figures(
        level=level,
        sari=corpus_sari(hard, outputs, [simple]).sari,
        content_kept=content_kept(hard_side, words, simple_side),
        hard_words=hard_words(words, simple_side),
        changed=100 * fmean(map(str.__ne__, outputs, hard)),
    )


def correlation(scores: Sequence[float], labels: Sequence[float]) -> Figures:
    """Return Pearson's and Spearman's coefficients, which are 0 if either side is constant."""
    if len(set(scores)) < 2 or len(set(labels)) < 2:
        return Figures(pearson=0.0, spearman=0.0)
    pearson, spearman = stats.pearsonr(scores, labels), stats.spearmanr(scores, labels)
    return Figures(pearson=float(pearson.statistic), spearman=float(spearman.statistic))


def ranking(pairs: _Pairs, score: Mapping[str, float]) -> Figures:
    """Return how well a difficulty score orders the versions of each sentence.

    `accuracy` is the share of pairs whose hard side scores strictly higher. `ndcg` and `spearman`
    are means over `chains`, in which the gains run from n for the hardest version down to 1.
    """
    from sklearn.metrics import ndcg_score  # Simplifying starts a second sooner without it.

    scores = [[score[text] for text in chain] for chain in chains(pairs)]
    return Figures(
        accuracy=fmean(score[hard] > score[simple] for hard, simple in pairs),
        ndcg=fmean(ndcg_score([range(len(each), 0, -1)], [each]) for each in scores),
        spearman=fmean(correlation(each, range(len(each), 0, -1)).spearman for each in scores),
    )


def chains(pairs: _Pairs) -> list[tuple[str, ...]]:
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
