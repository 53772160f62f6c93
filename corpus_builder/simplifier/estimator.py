"""A linear difficulty estimator, which labels the sentences that come without a label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from more_itertools import chunked
from scipy import sparse

from corpus_builder.arrays import Floats
from corpus_builder.simplifier.dataset import Example, differing_pairs, labelled_sentences
from corpus_builder.simplifier.vocabulary import Tokens

MEAN_LEVEL, LEVEL_SPREAD = 1.0, 0.2
"""Labels are mapped onto this scale, which is about that of the paper's norms."""

_BUCKETS = 1 << 17
_PRIME = 1_000_003
_BATCH = 50_000


@dataclass(frozen=True)
class Estimator:
    """A linear model of difficulty, with the mean and deviation of its training scores."""

    weights: Floats
    """The weights of hashed tokens and token bigrams, the log of the length, and a constant."""
    mean: float
    deviation: float

    @classmethod
    def fit(cls, examples: Sequence[Example], tokens: Mapping[str, Tokens]) -> "Estimator":
        """Fit a regression to the labels or, without any, a classifier of hard and simple."""
        from sklearn.linear_model import LogisticRegression, Ridge

        if labels := labelled_sentences(examples):
            features = _features([tokens[text] for text in labels])
            scores = np.array(list(labels.values()))
            weights = Ridge(1.0, fit_intercept=False).fit(features, scores).coef_
        else:
            hard, simple = (
                _features([tokens[text] for text in side])
                for side in zip(*differing_pairs(examples), strict=True)
            )
            # Differences teach the order within a pair; the sides alone make pairs comparable.
            features = sparse.vstack([hard, simple])
            rows = sparse.vstack([features, hard - simple, simple - hard])
            is_hard = np.repeat([1, 0, 1, 0], hard.shape[0])
            classifier = LogisticRegression(
                C=2.0, fit_intercept=False, solver="liblinear", dual=True, tol=0.1, random_state=0
            )
            weights = classifier.fit(rows, is_hard).coef_[0]
            scores = features @ weights
        return cls(weights, float(scores.mean()), float(scores.std()) or 1.0)

    def levels(self, sentences: Sequence[Tokens]) -> Floats:
        """Return the estimated level of each tokenised sentence."""
        scores = [_features(batch) @ self.weights for batch in chunked(sentences, _BATCH)]
        return self.level_of(np.concatenate(scores or [[]]))

    def level_of(self, labels: Floats) -> Floats:
        """Map labels onto the scale of levels, clipping outliers so that levels stay positive."""
        z_scores: Floats = np.clip((labels - self.mean) / self.deviation, -4, 6)
        return MEAN_LEVEL + LEVEL_SPREAD * z_scores


def _features(sentences: Sequence[Tokens]) -> sparse.csr_matrix:
    """Return one row for each sentence, with the columns that `Estimator.weights` names."""
    lengths = np.array([len(tokens) for tokens in sentences], dtype=np.int64)
    tokens = np.fromiter(chain.from_iterable(sentences), np.int64)
    rows = np.repeat(np.arange(len(sentences)), lengths)
    # Every sentence opens and closes with the same marks, so a bigram across two says nothing.
    bigrams = (np.roll(tokens, 1) + 1) * _PRIME + tokens
    counts = sparse.csr_matrix(
        (
            np.tile(lengths[rows] ** -0.5, 2),
            (np.tile(rows, 2), np.concatenate([tokens, bigrams]) % _BUCKETS),
        ),
        shape=(len(sentences), _BUCKETS),
    )
    dense = np.column_stack([np.log(lengths / 16), np.ones(len(lengths))])
    return sparse.hstack([counts, sparse.csr_matrix(dense)], format="csr")
