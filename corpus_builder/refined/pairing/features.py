"""What tells a target's source from other reports of the same story.

Stored models refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, offsets, ranges
from corpus_builder.records import Article
from corpus_builder.refined.overlap.grid import Grid
from corpus_builder.refined.overlap.matches import Matches
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.text.matching import normalize
from corpus_builder.text.terms import Characters

COUNT_AGAINST = {
    "undated",
    "days late",
    "source is later",
    "numbers: missing",
    "numbers: in rivals",
}
"""The other features count for a candidate."""

_READ_CHARACTERS = 10_000
_SHORTEST_LEAD, _LONGEST_LEAD = 30, 150
_EDITION_TOLERANCE = 0.03

_Named = Iterator[tuple[str, Floats]]


class SourceEvidence:
    """One case per candidate of each shortlist."""

    def __init__(self, shortlists: Sequence[Shortlist]) -> None:
        self._grid = grid = Grid([(len(own.sources), 1) for own in shortlists])
        self.groups: Ints = grid.pair
        articles = [article for own in shortlists for article in (*own.sources, own.target)]
        texts = normalize(list(map(_headed_text, articles)))
        self._characters = characters = Characters(texts)
        self._kanji, self._bigrams = self._match(np.True_)
        self._numbers = Matches(grid, characters.numbers())
        self.features = dict(self._retrieval(shortlists))
        self.features |= [*self._wording(), *self._figures(), *self._leads(texts)]

    def editions_of_best(self, probabilities: Floats) -> Flags:
        """Each group's best candidate, and any other that offers the target the same text."""
        columns, same = self._grid.columns, np.ones(self._grid.size, bool)
        is_best = probabilities == columns.best(probabilities)
        for matches, tolerance in (self._bigrams, _EDITION_TOLERANCE), (self._numbers, 0):
            extra = matches.unexplained_by_better(matches.target, is_best * 1.0) * ~is_best
            best = columns.best(matches.weight * is_best)
            lacking = best - (matches.weight - extra)
            same &= extra + lacking <= tolerance * best + 1e-9
        return np.asarray(same & (is_best | (self._bigrams.weight > 0)))

    def _match(self, kept: Flags | np.bool_) -> tuple[Matches, Matches]:
        """Kanji, and pairs of characters other than hiragana, which survive heavy rewriting."""
        characters = self._characters
        telling = kept & ~(characters.is_hiragana | characters.is_punctuation)
        kanji, bigrams = characters.terms[kept & characters.is_kanji], characters.bigrams(telling)
        return Matches(self._grid, kanji), Matches(self._grid, bigrams)

    def _retrieval(self, shortlists: Sequence[Shortlist]) -> _Named:
        delays = np.concatenate([own.delays for own in shortlists])
        yield "cosine", np.sqrt(np.concatenate([own.cosines for own in shortlists]))
        yield "word coverage", np.sqrt(np.concatenate([own.coverages for own in shortlists]))
        yield "undated", np.array([not own.dated for own in shortlists], float)[self.groups]
        # The same day and the next count alike, since publishers differ in which is usual.
        yield "days late", np.log(np.maximum(delays, 1))
        yield "source is later", (delays < 0) * 1.0

    def _wording(self) -> _Named:
        for kind, matches in ("kanji", self._kanji), ("bigram", self._bigrams):
            new = matches.unexplained_by_better(matches.target, self.features["word coverage"])
            yield f"{kind}: share of target", _share(matches.weight, matches.target.total)
            yield f"{kind}: share of source", _share(matches.weight, matches.source.total)
            yield f"{kind}: share of all found", (matches.weight + 1) / (matches.target.shared + 2)
            yield f"{kind}: new to target", _share(new, matches.target.total)

    def _figures(self) -> _Named:
        """A daily update repeats the wording, but not the figures."""
        found, target = self._numbers.weight, self._numbers.target
        yield "numbers: found", np.log1p(found)
        yield "numbers: share of target", (found + 1) / (target.total + 1.5)
        yield "numbers: missing", np.log1p(target.total - found)
        yield "numbers: in rivals", np.log1p(target.shared - found)

    def _leads(self, texts: list[str]) -> _Named:
        """A follow-up retells the old story too, but opens with something else."""
        lengths = [len(text) for text in texts]
        in_lead = np.zeros(sum(lengths), bool)
        in_lead[ranges(offsets(lengths)[:-1], np.array(list(map(_lead_length, texts))))] = True
        for kind, matches in zip(("kanji", "bigram"), self._match(in_lead), strict=True):
            yield f"{kind}: share of lead", _share(matches.weight, matches.target.total)


def _headed_text(article: Article) -> str:
    return f"{article.title}\n{article.text}"[:_READ_CHARACTERS]


def _lead_length(text: str) -> int:
    """The headline and the first sentence."""
    start = text.find("\n") + 1
    end = text.find("。", start + _SHORTEST_LEAD, start + _LONGEST_LEAD)
    return min(len(text), start + _LONGEST_LEAD) if end < 0 else end


def _share(part: Floats, whole: Floats) -> Floats:
    return np.sqrt(part / (whole + 1))
