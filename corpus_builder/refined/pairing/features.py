"""What tells a target's source from other reports of the same story, short of linking them.

Stored models refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np

from corpus_builder.arrays import Flags, Floats, Ints, offsets, ranges, sums
from corpus_builder.articles.by_id import to_document
from corpus_builder.pairing.windows import TARGETS_AT_ONCE
from corpus_builder.records import Article, Pair
from corpus_builder.refined.model import Features
from corpus_builder.refined.overlap import Grid, Matches
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.text.matching import Characters, normalize
from corpus_builder.text.quantities import quantity_terms

COUNT_AGAINST = (
    "undated",
    "days late",
    "source is later",
    "numbers: in rivals",
    "only in rivals",
    "depth in source",
    "quantities: missing",
)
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


LEAST_TO_LINK = 0.02

_MOST_TO_LINK = 3
_OPENING_DECAY = 0.7
_TERMS_OF_A_QUANTITY = 3

Linker = Callable[[Sequence[Pair]], Iterable[Floats]]


@dataclass(frozen=True)
class TopCandidates:
    cases: Ints
    """[finalists]: their places among the candidates of all shortlists."""
    links: list[Floats]
    """[sources, targets] for each."""
    features: Features
    """[finalists] each: those of their wording, and those of their links."""

    @classmethod
    def find(
        cls, lists: Sequence[Shortlist], wording: Features, chances: Floats, link: Linker
    ) -> "TopCandidates":
        """`wording` and `chances` are [candidates], through all shortlists."""
        cases, pairs, counts = [], [], []
        bounds = offsets([len(listed.sources) for listed in lists])
        for listed, start, stop in zip(lists, bounds, bounds[1:], strict=False):
            best = np.argsort(-chances[start:stop], kind="stable")[:_MOST_TO_LINK]
            if places := [place for place in best if chances[start + place] >= LEAST_TO_LINK]:
                target = to_document(listed.target)
                pairs += [Pair("", to_document(listed.sources[place]), target) for place in places]
                cases += [start + place for place in places]
                counts.append(len(places))
        links = list(link(pairs))
        matrices = iter(links)
        linked = concatenate_features(
            [dict(_link_features(list(islice(matrices, n)))) for n in counts]
        )
        linked |= concatenate_features(
            map(_quantity_features, in_batches(pairs), in_batches(links))
        )
        chosen = np.array(cases, int)
        return cls(chosen, links, {name: wording[name][chosen] for name in wording} | linked)


def has_a_chance(pair: Pair) -> bool:
    """Some cut-off may keep it, so it is worth linking and tracing."""
    return pair.known or (pair.probability or 0) >= LEAST_TO_LINK


def _quantity_features(pairs: Sequence[Pair], links: list[Floats]) -> Features:
    """[pairs] each. Another day's report is linked to sentences whose figures it does not have.

    Figures are compared by value, and those of inserted sentences do not count.
    """
    texts, dates = [], []
    for source, target in ((pair.source, pair.target) for pair in pairs):
        texts += ["".join(source.sentences)[:READ_CHARACTERS], *target.sentences]
        dates += [source.date, *[target.date] * len(target.sentences)]
    grid = Grid([(1, len(pair.target.sentences)) for pair in pairs])
    matches = Matches(grid, quantity_terms([text.lower() for text in normalize(texts)], dates))
    explained = np.concatenate([matrix.max(axis=0, initial=0) for matrix in links])  # [cells]
    found, total = (
        sums(grid.pair, explained * terms, len(pairs)) / _TERMS_OF_A_QUANTITY
        for terms in (matches.weight, matches.target.total)
    )
    return {
        "quantities: share of linked": (found + 1) / (total + 1.3),
        "quantities: missing": np.log1p(total - found),
    }


def _link_features(matrices: Sequence[Floats]) -> Iterator[tuple[str, Floats]]:
    """[candidates] each, from one target's links with them as [sources, targets]."""
    # [candidates, targets]: how likely each sentence is to come from each candidate.
    explained = np.array([matrix.max(axis=0, initial=0) for matrix in matrices])
    ranked = np.sort(np.vstack([explained, np.zeros(explained.shape[1])]), axis=0)
    margin = explained - np.where(explained == ranked[-1], ranked[-2], ranked[-1])
    positions = np.arange(explained.shape[1])
    for name, weights in ("", np.ones(len(positions))), ("opening ", _OPENING_DECAY**positions):
        weights = weights / max(weights.sum(), 1)
        yield f"links: {name}explained", explained @ weights
        yield f"links: {name}only here", margin.clip(min=0) @ weights
        yield f"links: {name}only in rivals", (-margin).clip(min=0) @ weights
    yield "links: lead to lead", np.array([matrix[:2, :2].max(initial=0) for matrix in matrices])
    used = [matrix.max(axis=1, initial=0) for matrix in matrices]
    yield "links: source used", np.array([row.sum() / (len(row) + 1) for row in used])
    depths = [row @ np.log1p(np.arange(len(row))) / (row.sum() + 0.1) for row in used]
    yield "links: depth in source", np.array(depths)


_BATCH_SIZE = 2 * TARGETS_AT_ONCE

Item = TypeVar("Item")


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    return iter(lambda: list(islice(items, _BATCH_SIZE)), [])


def concatenate_features(parts: Iterable[Features]) -> dict[str, Floats]:
    """The cases of all the parts."""
    parts = list(parts)
    names = parts[0] if parts else ()
    return {name: np.concatenate([part[name] for part in parts]) for name in names}
