"""What the networks see of each cell: first the texts alone, then also the links believed so far.

Stored models refer to features by name, so a name must keep its meaning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from corpus_builder.arrays import Flags, Floats, mix
from corpus_builder.linking.batches import sentences_of
from corpus_builder.records import Pair
from corpus_builder.refined.model.lexicon import Lexicon
from corpus_builder.refined.model.network import Features
from corpus_builder.refined.overlap.grid import Grid
from corpus_builder.refined.overlap.matches import Matches
from corpus_builder.text.matching import normalize
from corpus_builder.text.morphemes import Morphemes
from corpus_builder.text.shape_cleaning import clean_by_shape
from corpus_builder.text.terms import Characters, Terms

_Named = Iterator[tuple[str, Floats]]

_DILUTION = 0.375
_SCORED_KINDS = ("kanji", "bigram", "paraphrase", "reading")
_PHRASE_KINDS = ("word", "word pair", "trigram", "6-gram", "bigram beyond title")
_NEIGHBOURS = (-1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0)
_CONTINUES = re.compile(
    "[こそ][のれこうん]|彼|また|さらに|そして|しかし|でも|だから|例えば|なお|一方|ただ"
)


class LinkEvidence:
    """The features of a batch of pairs, for the `plausible` cells only."""

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
        self.grid = grid = Grid([(len(p.source.sentences), len(p.target.sentences)) for p in pairs])
        self._texts = _comparable(sentences_of(pairs))
        self._continues = np.array([bool(_CONTINUES.match(text)) for text in self._texts], float)
        terms = _terms(self._texts, grid.is_target, lexicon)
        titles = _comparable([pair.source.title or "" for pair in pairs])
        terms["bigram beyond title"] = _beyond_titles(terms["bigram"], titles, grid)
        self._matches = {kind: Matches(grid, own, _DILUTION) for kind, own in terms.items()}

        scored = [self._matches[kind] for kind in _SCORED_KINDS]
        of_target = np.mean([_share(m.weight, m.target.total) for m in scored], axis=0)
        of_source = np.mean([_share(m.weight, m.source.total) for m in scored], axis=0)
        self._score = of_target**0.7 * of_source**0.3
        self._score *= 1 - 1e-9 * (
            grid.row + grid.column
        )  # Of two equal sentences, the first wins.
        self._in_column = self._score / (grid.columns.best(self._score) + 0.01)
        self._in_row = self._score / (grid.rows.best(self._score) + 0.01)
        self.plausible = np.flatnonzero((self._in_column > 0.35) | (self._in_row > 0.7))
        self._text_features = self._collect(
            self._overlap(), self._first_mentions(), self._rivalry(), self._form()
        )

    def features(self, links: Floats | None = None) -> Features:
        """`links` holds every cell's probability from the previous round, if there was one."""
        if links is None:
            return self._text_features
        return self._text_features | self._collect(self._leftovers(links), self._structure(links))

    def spread(self, values: Floats) -> Floats:
        """Values of the plausible cells as values of all cells, the rest being 0."""
        everywhere = np.zeros(self.grid.size)
        everywhere[self.plausible] = values
        return everywhere

    def _collect(self, *groups: _Named) -> dict[str, Floats]:
        return {name: values[self.plausible] for group in groups for name, values in group}

    def _overlap(self) -> _Named:
        """How much of each sentence the other explains, and how much no better partner does."""
        for kind, matches in self._matches.items():
            for name, side in ("source", matches.source), ("target", matches.target):
                new = matches.unexplained_by_better(side, self._score)
                yield f"{kind}: share of {name}", _share(matches.weight, side.total)
                yield f"{kind}: new to {name}", _share(new, side.total)
            yield f"{kind}: new of what the target shares", _share(new, matches.target.shared)
            if kind in _SCORED_KINDS:
                yield f"{kind}: shared weight", np.log1p(matches.weight)

    def _first_mentions(self) -> _Named:
        """Later sentences repeat words only to refer back, which is no sign of a link."""
        grid = self.grid
        for kind in "word", "bigram":
            matches = self._matches[kind]
            for name, side, earliness in (
                ("source", matches.target, grid.height - grid.row),
                ("target", matches.source, grid.width - grid.column),
            ):
                first = matches.unexplained_by_better(side, earliness * 1.0)
                yield f"{kind}: first said by this {name}", _share(first, matches.target.total)

    def _rivalry(self) -> _Named:
        grid, score = self.grid, self._score
        yield "score", score
        yield "score by best source", self._in_column
        yield "score by best target", self._in_row
        yield "pair's typical best score", grid.pair_mean(grid.columns.best(score))
        for name, lines in ("source", grid.columns), ("target", grid.rows):
            rival = lines.best_other(score)
            yield f"score of best other {name}", rival
            yield f"margin over other {name}s", np.tanh(8 * (score - rival))
        nearly_best = np.square(np.square(self._in_column))
        for down, right in _NEIGHBOURS:
            yield f"score at {down:+} {right:+}", grid.shifted(nearly_best, down, right)

    def _form(self) -> _Named:
        grid, texts = self.grid, self._texts
        lengths, commas = np.log1p([[len(t) for t in texts], [t.count("、") for t in texts]])
        for name, lines in ("source", grid.rows), ("target", grid.columns):
            yield f"{name} length", lengths[lines.text]
            yield f"{name} commas", commas[lines.text]
            yield f"{name} continues", self._continues[lines.text]
        yield "target has a topic", np.array(["は" in t for t in texts], float)[grid.columns.text]
        yield "first source", (grid.row == 0) * 1.0
        yield "first of both", (grid.row + grid.column == 0) * 1.0
        yield "off diagonal", abs((grid.row + 0.5) / grid.height - (grid.column + 0.5) / grid.width)
        yield "pair's sources per target", np.clip(np.log(grid.height / grid.width), -1, 1.5)

    def _leftovers(self, links: Floats) -> _Named:
        """How much of each sentence this link explains that its other links do not."""
        for kind, matches in self._matches.items():
            for name, side in ("source", matches.source), ("target", matches.target):
                left = matches.unexplained_by_others(side, links)
                yield f"{kind}: left in {name}", _share(left, side.total)
            if kind in _PHRASE_KINDS:  # A whole phrase marks a merge, however long the target is.
                yield f"{kind}: weight left in target", np.log1p(left)
                yield f"{kind}: left of what is shared", left / (matches.weight + 1)

    def _structure(self, links: Floats) -> _Named:
        """The other links of the pair: rivals, neighbours, crossings, and the rewriter's habits."""
        grid = self.grid
        other_sources = grid.columns.total(links) - links
        other_targets = grid.rows.total(links) - links
        left = grid.left(links)
        below_left = grid.columns.total(left) - grid.above(left) - left
        crossings = np.maximum(grid.above(other_targets - left) + below_left, 0)
        density = grid.pair_mean(links)
        yield "pair's links per target", np.minimum(density * grid.height, 2)
        for name, count in (
            ("other sources", other_sources),
            ("other targets", other_targets),
            ("crossings", np.log1p(crossings)),
        ):
            yield name, np.minimum(count, 2)
            yield f"pair's {name}", np.minimum(grid.pair_mean(links * count) / (density + 1e-3), 2)
        yield "crosses any", np.minimum(crossings, 1)
        yield "sources above", np.minimum(grid.above(links), 1)
        yield "likeliest other source", grid.columns.best_other(links)
        yield "likeliest other target", grid.rows.best_other(links)
        for down, right in *_NEIGHBOURS, (-1, 1), (1, -1), (-2, -1), (2, 1):
            yield f"link at {down:+} {right:+}", grid.shifted(links, down, right)
        yield "continues a split", self._continues[grid.columns.text] * grid.shifted(links, 0, -1)
        yield "continues a merge", self._continues[grid.rows.text] * grid.shifted(links, -1, 0)


def _comparable(texts: list[str]) -> list[str]:
    """Unlike the paper's matching copy, this keeps glosses, which rewrites often draw on."""
    return [text.lower() for text in normalize(list(map(clean_by_shape, texts)))]


def _beyond_titles(bigrams: Terms, titles: list[str], grid: Grid) -> Terms:
    """Any sentence may name the article's subject."""
    subjects = Characters(titles).terms.ngrams(2)
    known = np.sort(np.append(subjects.hashes + subjects.texts.astype(np.uint64), np.uint64(0)))
    keys = bigrams.hashes + grid.text_pair[bigrams.texts].astype(np.uint64)
    return bigrams[known.take(np.searchsorted(known, keys), mode="clip") != keys]


def _terms(texts: list[str], is_target: Flags, lexicon: Lexicon) -> dict[str, Terms]:
    characters, morphemes = Characters(texts), Morphemes(texts)
    tokens = Terms(morphemes.texts, morphemes.hashes, np.where(morphemes.is_content, 1.0, 0.3))
    words = tokens[morphemes.is_content]
    hard = words[~is_target[words.texts]]
    origins, simple, chances = lexicon.paraphrase(hard.hashes)
    # Children's papers spell hard kanji in kana, so sentences are also compared by sound.
    voiced = morphemes.sound_words
    sounds = Terms(
        morphemes.texts[voiced],
        mix(morphemes.sounds),
        np.where(morphemes.is_content, 1, 0.1)[voiced],
    )
    return {
        "character": characters.terms,
        "kanji": characters.terms[characters.is_kanji],
        "bigram": characters.terms.ngrams(2),
        "trigram": characters.terms.ngrams(3),
        "6-gram": characters.terms.ngrams(6),
        "word": words,
        "word pair": tokens.ngrams(2),
        "name or number": tokens[morphemes.is_fact],
        "paraphrase": words + Terms(hard.texts[origins], simple, chances**0.35),
        "reading": sounds.ngrams(3),
        "long reading": replace(sounds, weights=np.ones(len(voiced))).ngrams(5),
    }


def _share(part: Floats, whole: Floats) -> Floats:
    return np.sqrt(part / (whole + 0.5))
