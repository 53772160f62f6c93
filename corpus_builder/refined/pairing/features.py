"""What tells a target's source from other reports of the same story, short of linking them.

Stored models refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, offsets, ranges
from corpus_builder.records import Article
from corpus_builder.refined.model import Features
from corpus_builder.refined.overlap.grid import Grid
from corpus_builder.refined.overlap.matches import Matches
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.text.matching import normalize
from corpus_builder.text.terms import Characters

COUNT_AGAINST = ("undated", "days late", "source is later", "numbers: in rivals")
"""The endings of the features that may only count against a candidate. The rest count for it."""
RETIRED = ("numbers: missing",)
"""Only older models use these. Real rewriters convert and add figures, which is no fault."""

READ_CHARACTERS = 10_000
_SHORTEST_LEAD, _LONGEST_LEAD = 30, 150
_SOURCE_OPENING, _TARGET_OPENING = 500, 160
_EDITION_TOLERANCE = 0.03

_Named = Iterator[tuple[str, Floats]]


class SourceEvidence:
    """One case per candidate of each shortlist. Every array is [cases]."""

    def __init__(self, shortlists: Sequence[Shortlist]) -> None:
        self._shortlists = shortlists
        self._grid = grid = Grid([(len(listed.sources), 1) for listed in shortlists])
        self.groups: Ints = grid.pair
        articles = [article for s in shortlists for article in (*s.sources, s.target)]
        self._texts = normalize(list(map(_headed_text, articles)))
        self._lengths = np.array([len(text) for text in self._texts])
        self._characters = characters = Characters(self._texts)
        self._kanji, self._bigrams = self._match(np.True_)
        self._numbers = Matches(grid, characters.numbers())
        self._coverages = np.sqrt(np.concatenate([listed.coverages for listed in shortlists]))

    def features(self, wanted: Sequence[str] = ()) -> Features:
        """At least the wanted features; by default all that a new model takes."""
        found: dict[str, Floats] = {}
        for group in self._retrieval, self._wording, self._figures, self._leads, self._openings:
            if not wanted or not found.keys() >= set(wanted):
                found.update(group())
        return {name: found[name] for name in found if name in wanted or name not in RETIRED}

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

    def _match_starts(self, lengths: Ints) -> Iterator[tuple[str, Matches]]:
        """The same within the first characters of each text; `lengths` is [texts]."""
        kept = np.zeros(self._lengths.sum(), bool)
        kept[ranges(offsets(self._lengths)[:-1], np.minimum(lengths, self._lengths))] = True
        return zip(("kanji", "bigram"), self._match(kept), strict=True)

    def _retrieval(self) -> _Named:
        shortlists = self._shortlists
        delays = np.concatenate([listed.delays for listed in shortlists])
        yield "cosine", np.sqrt(np.concatenate([listed.cosines for listed in shortlists]))
        yield "word coverage", self._coverages
        yield "undated", np.array([not listed.dated for listed in shortlists], float)[self.groups]
        yield from delay_features(delays)

    def _wording(self) -> _Named:
        for kind, matches in ("kanji", self._kanji), ("bigram", self._bigrams):
            new = matches.unexplained_by_better(matches.target, self._coverages)
            yield f"{kind}: share of target", share(matches.weight, matches.target.total)
            yield f"{kind}: share of source", share(matches.weight, matches.source.total)
            yield f"{kind}: share of all found", (matches.weight + 1) / (matches.target.shared + 2)
            yield f"{kind}: new to target", share(new, matches.target.total)

    def _figures(self) -> _Named:
        """A daily update repeats the wording, but not the figures."""
        found, target = self._numbers.weight, self._numbers.target
        yield "numbers: found", np.log1p(found)
        yield "numbers: share of target", (found + 1) / (target.total + 1.5)
        yield "numbers: missing", np.log1p(target.total - found)
        yield "numbers: in rivals", np.log1p(target.shared - found)

    def _leads(self) -> _Named:
        """A follow-up retells the old story too, but opens with something else."""
        for kind, matches in self._match_starts(np.array(list(map(_lead_length, self._texts)))):
            yield f"{kind}: share of lead", share(matches.weight, matches.target.total)
            yield f"{kind}: share of source's lead", share(matches.weight, matches.source.total)

    def _openings(self) -> _Named:
        """A digest opens with its main story, and an omnibus mentions it only somewhere."""
        grid = self._grid
        headlines = np.array([text.find("\n") for text in self._texts]).clip(0)
        yield "no headline", 1.0 * (headlines[grid.rows.text] * headlines[grid.columns.text] == 0)
        for name, of_source, of_target, side in (
            ("opening in opening", _SOURCE_OPENING, _TARGET_OPENING, "target"),
            ("headline in opening", _TARGET_OPENING, headlines, "target"),
            ("source's headline in target", headlines, READ_CHARACTERS, "source"),
        ):
            for kind, matches in self._match_starts(np.where(grid.is_target, of_target, of_source)):
                whole = getattr(matches, side).total
                yield f"{kind}: {name}", np.sqrt((matches.weight + 0.4) / (whole + 1))


def delay_features(delays: Ints) -> _Named:
    """The same day and the next count alike, since publishers differ in which is usual."""
    yield "days late", np.log(np.maximum(delays, 1))
    yield "source is later", (delays < 0) * 1.0


def share(part: Floats, whole: Floats) -> Floats:
    return np.sqrt(part / (whole + 1))


def _headed_text(article: Article) -> str:
    return f"{article.title}\n{article.text}"[:READ_CHARACTERS]


def _lead_length(text: str) -> int:
    """The headline and the first sentence."""
    start = text.find("\n") + 1
    end = text.find("。", start + _SHORTEST_LEAD, start + _LONGEST_LEAD)
    return min(len(text), start + _LONGEST_LEAD) if end < 0 else end
