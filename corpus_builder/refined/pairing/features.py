"""The features that tell a target's source from other reports of the same story.

`SourceEvidence` compares the wording of every candidate with its target. `TopCandidates` links the
sentences of the few likeliest, and adds features of those links for the reranker. Stored models
refer to features by name, so a name must keep its meaning.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from more_itertools import chunked

from corpus_builder.arrays import Flags, Floats, Ints, owners, positions, sums
from corpus_builder.articles.loading import to_document
from corpus_builder.records import Article, Pair
from corpus_builder.refined.linking.linker import LinkScores
from corpus_builder.refined.model import Features, concatenate_features
from corpus_builder.refined.overlap import Grid, Matches, TermTable, root_share
from corpus_builder.refined.pairing.shortlist import Shortlist
from corpus_builder.text.matching import Characters, normalize
from corpus_builder.text.quantities import quantity_terms

COUNT_AGAINST = ("undated", "days late", "source is later", "in rivals", "in source", "missing")
"""The endings of the features that may only count against a candidate. The rest count for it."""
RETIRED = "numbers: missing"
"""A feature that new models do without, since rewriters convert and add figures."""
READ_CHARACTERS = 10_000
BATCH_SIZE = 128
"""The number of targets that are compared at once: enough for numpy, and few enough for memory."""

_SHORTEST_LEAD, _LONGEST_LEAD = 30, 150
_SOURCE_OPENING, _TARGET_OPENING = 500, 160
_LEADS, _OPENINGS, _TARGET_HEADLINE, _SOURCE_HEADLINE = 1, 2, 4, 8  # Bits of a term's label.
_EDITION_TOLERANCE = 0.03
_MOST_TO_LINK = 3
_LEAST_TO_LINK = 0.02
_OPENING_DECAY = 0.7
_TERMS_OF_A_QUANTITY = 3

NamedFeatures = Iterator[tuple[str, Floats]]
Linker = Callable[[Sequence[Pair]], Iterable[LinkScores]]


class SourceEvidence:
    """The wording of the candidates of some shortlists, compared with that of their targets.

    Each shortlist is a pair in the grid, with a row for each candidate and one column. Every
    array is [candidates], running through all the shortlists.
    """

    def __init__(self, shortlists: Sequence[Shortlist]) -> None:
        self._shortlists = shortlists
        self._grid = grid = Grid([(len(listed.sources), 1) for listed in shortlists])
        self.groups: Ints = grid.pair
        """The index of each candidate's shortlist."""
        articles = [article for s in shortlists for article in (*s.sources, s.target)]
        self._texts = normalize(list(map(headed_text, articles)))
        self._headlines = np.array([text.find("\n") for text in self._texts]).clip(0)  # [texts]
        characters, labels = Characters(self._texts), self._label_characters()
        kinds = {"kanji": characters.kanji(), "bigram": characters.content_bigrams()}
        self._tables = {kind: TermTable(grid, t, labels[t.places]) for kind, t in kinds.items()}
        self._whole = {kind: Matches(table, 1.0) for kind, table in self._tables.items()}
        self._numbers = Matches.of(grid, characters.numbers())
        self._coverages = np.sqrt(np.concatenate([listed.coverages for listed in shortlists]))

    def features(self) -> Features:
        """Return all the features."""
        return dict([*self._retrieval(), *self._wording(), *self._figures(), *self._beginnings()])

    def editions_of_best(self, probabilities: Floats) -> Flags:
        """Mark each target's best candidate, and any other that offers the target the same text."""
        columns, same = self._grid.columns, np.ones(self._grid.size, bool)
        is_best, bigrams = probabilities == columns.best(probabilities), self._whole["bigram"]
        for matches, tolerance in (bigrams, _EDITION_TOLERANCE), (self._numbers, 0):
            extra = matches.unexplained_by_better(matches.target, is_best * 1.0) * ~is_best
            best = columns.best(matches.weight * is_best)
            lacking = best - (matches.weight - extra)
            same &= extra + lacking <= tolerance * best + 1e-9
        return np.asarray(same & (is_best | (bigrams.weight > 0)))

    def _label_characters(self) -> Ints:
        """Give each character a bit for each comparison of beginnings that reaches as far as it.

        A term's first occurrence has all the bits of its later ones, so one `TermTable` serves
        every comparison.
        """
        lengths, is_target = np.array(list(map(len, self._texts))), self._grid.is_target
        labels = np.zeros(lengths.sum(), np.uint8)
        for bit, limits in (
            (_LEADS, np.array(list(map(_lead_length, self._texts)))),
            (_OPENINGS, np.where(is_target, _TARGET_OPENING, _SOURCE_OPENING)),
            (_TARGET_HEADLINE, np.where(is_target, self._headlines, _TARGET_OPENING)),
            (_SOURCE_HEADLINE, np.where(is_target, READ_CHARACTERS, self._headlines)),
        ):
            within = np.minimum(limits, lengths)
            runs = np.column_stack([within, lengths - within]).ravel()
            labels |= np.tile(np.array([bit, 0], np.uint8), len(lengths)).repeat(runs)
        return labels

    def _retrieval(self) -> NamedFeatures:
        shortlists = self._shortlists
        yield "cosine", np.sqrt(np.concatenate([listed.cosines for listed in shortlists]))
        yield "word coverage", self._coverages
        yield "undated", np.array([not listed.dated for listed in shortlists], float)[self.groups]
        yield from delay_features(np.concatenate([listed.delays for listed in shortlists]))

    def _wording(self) -> NamedFeatures:
        for kind, matches in self._whole.items():
            new = matches.unexplained_by_better(matches.target, self._coverages)
            yield f"{kind}: share of target", root_share(matches.weight, matches.target.total, 1)
            yield f"{kind}: share of source", root_share(matches.weight, matches.source.total, 1)
            yield f"{kind}: share of all found", (matches.weight + 1) / (matches.target.shared + 2)
            yield f"{kind}: new to target", root_share(new, matches.target.total, 1)

    def _figures(self) -> NamedFeatures:
        """Compare the numbers, since a daily update repeats the wording but not the figures."""
        found, target = self._numbers.weight, self._numbers.target
        yield "numbers: found", np.log1p(found)
        yield "numbers: share of target", (found + 1) / (target.total + 1.5)
        yield RETIRED, np.log1p(target.total - found)
        yield "numbers: in rivals", np.log1p(target.shared - found)

    def _beginnings(self) -> NamedFeatures:
        """Compare the headlines, leads and openings.

        A follow-up retells the old story but opens with something else. A digest opens with its
        main story, while an omnibus mentions it only somewhere.
        """
        for kind, table in self._tables.items():
            leads = Matches(table, table.label & _LEADS > 0)
            yield f"{kind}: share of lead", root_share(leads.weight, leads.target.total, 1)
            yield f"{kind}: share of source's lead", root_share(leads.weight, leads.source.total, 1)
        grid, headlines = self._grid, self._headlines
        yield "no headline", 1.0 * (headlines[grid.rows.text] * headlines[grid.columns.text] == 0)
        for name, bit in (
            ("opening in opening", _OPENINGS),
            ("headline in opening", _TARGET_HEADLINE),
            ("source's headline in target", _SOURCE_HEADLINE),
        ):
            for kind, table in self._tables.items():
                matches = Matches(table, table.label & bit > 0)
                side = matches.source if bit == _SOURCE_HEADLINE else matches.target
                yield f"{kind}: {name}", root_share(matches.weight + 0.4, side.total, 1)


@dataclass(frozen=True)
class TopCandidates:
    """The candidates that their wording leaves likely, each linked to its target."""

    cases: Ints
    """[top candidates]: their places among the candidates of all the shortlists."""
    scores: list[LinkScores]
    """The scores of each one's possible links."""
    features: Features
    """[top candidates] each: the features of their wording and of their links."""

    @classmethod
    def find(
        cls, lists: Sequence[Shortlist], wording: Features, probabilities: Floats, link: Linker
    ) -> "TopCandidates":
        """Link each target's likeliest candidates, given `SourceEvidence` and its probabilities."""
        sizes = np.array([len(listed.sources) for listed in lists], int)
        groups = owners(sizes)
        ranked = np.lexsort((-probabilities, groups))
        is_top = (positions(sizes) < _MOST_TO_LINK) & (probabilities[ranked] >= _LEAST_TO_LINK)
        cases = ranked[is_top]
        candidates = [(source, listed.target) for listed in lists for source in listed.sources]
        chosen = (candidates[case] for case in cases)
        pairs = [Pair("", to_document(source), to_document(target)) for source, target in chosen]
        scores = list(link(pairs))
        links = [each.links for each in scores]
        features = {name: values[cases] for name, values in wording.items()}
        if pairs:
            features |= _link_features(links, groups[cases])
            by_batch = map(
                _quantity_features, chunked(pairs, BATCH_SIZE), chunked(links, BATCH_SIZE)
            )
            features |= concatenate_features(map(dict, by_batch))
        return cls(cases, scores, features)


def delay_features(delays: Ints) -> NamedFeatures:
    """Describe delays in days. The same day and the next count alike, since publishers differ."""
    yield "days late", np.log(np.maximum(delays, 1))
    yield "source is later", (delays < 0) * 1.0


def headed_text(article: Article) -> str:
    """Return the part of an article that is compared: its headline and the start of its body."""
    return f"{article.title}\n{article.text}"[:READ_CHARACTERS]


def _lead_length(text: str) -> int:
    """Return the length of a headed text's headline and first sentence."""
    start = text.find("\n") + 1
    end = text.find("。", start + _SHORTEST_LEAD, start + _LONGEST_LEAD)
    return start + _LONGEST_LEAD if end < 0 else end


def _link_features(links: Sequence[Floats], groups: Ints) -> NamedFeatures:
    """Describe each candidate's link matrix, beside those of the others in its group."""
    count, (heights, widths) = len(links), np.transpose([matrix.shape for matrix in links])
    # This grid has a row for each candidate of a target, and a column for each of its sentences.
    _, firsts, rivals = np.unique(groups, return_index=True, return_counts=True)
    grid, candidate = Grid(list(zip(rivals, widths[firsts], strict=True))), owners(widths)
    explained = np.concatenate([matrix.max(axis=0, initial=0) for matrix in links])
    margin = explained - grid.columns.best_other(explained)
    for name, weights in ("", np.ones(grid.size)), ("opening ", _OPENING_DECAY**grid.column):
        weights = weights / grid.rows.total(weights)
        yield f"links: {name}explained", sums(candidate, explained * weights, count)
        yield f"links: {name}only here", sums(candidate, margin.clip(0) * weights, count)
        yield f"links: {name}only in rivals", sums(candidate, (-margin).clip(0) * weights, count)
    yield "links: lead to lead", np.array([matrix[:2, :2].max(initial=0) for matrix in links])

    used = np.concatenate([matrix.max(axis=1, initial=0) for matrix in links])  # [source sentences]
    total = sums(owners(heights), used, count)
    depth = sums(owners(heights), used * np.log1p(positions(heights)), count)
    yield "links: source used", total / (heights + 1)
    yield "links: depth in source", depth / (total + 0.1)


def _quantity_features(pairs: Sequence[Pair], links: list[Floats]) -> NamedFeatures:
    """Measure for each pair whether the source has the figures of the linked target sentences.

    Another day's report is linked to sentences whose figures it lacks. Figures are compared by
    value, and those of inserted sentences do not count.
    """
    texts, dates = [], []
    for source, target in ((pair.source, pair.target) for pair in pairs):
        body = "".join(source.sentences)[:READ_CHARACTERS]
        texts += [body.replace("。", "。\n"), *target.sentences]  # Short lines normalise faster.
        dates += [source.date, *[target.date] * len(target.sentences)]
    grid = Grid([(1, len(pair.target.sentences)) for pair in pairs])
    matches = Matches.of(grid, quantity_terms([text.lower() for text in normalize(texts)], dates))
    explained = np.concatenate([matrix.max(axis=0, initial=0) for matrix in links])  # [cells]
    found = sums(grid.pair, explained * matches.weight, len(pairs)) / _TERMS_OF_A_QUANTITY
    total = sums(grid.pair, explained * matches.target.total, len(pairs)) / _TERMS_OF_A_QUANTITY
    yield "quantities: share of linked", (found + 1) / (total + 1.3)
    yield "quantities: missing", np.log1p(total - found)
