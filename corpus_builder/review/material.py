"""Read what there is to review: a corpus, and all that its run's folder adds to it."""

from collections.abc import Collection as Ids
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from corpus_builder.annotations.corrections import ArticleLookup, automatic_labels
from corpus_builder.annotations.reading import is_jsonl, read_any_pairs
from corpus_builder.articles.loading import to_document
from corpus_builder.errors import UserError
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.methods import label_pairs
from corpus_builder.pairing.collection import Collection
from corpus_builder.records import Document, Pair, Side, pair_id
from corpus_builder.review.page import within_limit
from corpus_builder.settings import DEFAULTS, LABEL_SETTINGS, Method, Settings


@dataclass(frozen=True)
class Material:
    """The arguments for `write_review_page`."""

    pairs: list[Pair]
    annotation_paths: list[Path] = field(default_factory=list)
    candidates: list[list[Pair]] = field(default_factory=list)
    """Each target's sources, best first, with the links that the run would have given them."""
    articles: ArticleLookup | None = None
    incomplete: bool = False
    """The run's folder has lost the files that hold the other candidates."""


def read_material(
    path: Path, method: Method | None = None, settings: Settings = DEFAULTS, cores: int | None = 1
) -> Material:
    """Read a run's folder, a corpus or a sheet. Only a run's folder gives candidates."""
    if not path.is_dir():
        if method:
            raise UserError("--method needs a run's folder", path, "Give the folder, or drop it.")
        if is_jsonl(path, settings.encoding):
            pairs = within_limit(stream_pairs(path, settings))
        else:
            pairs, _ = read_any_pairs(path, settings, unlabelled=True)
        if run := RunFolder.of_corpus(path):
            return Material(pairs, _annotation_paths(run), articles=_articles(run))
        return Material(pairs)

    run = RunFolder.open(path)
    method = method or run.main_method
    if method not in run.methods:
        raise UserError(f"the run has no {method} corpus", path, "Drop --method, or run with it.")
    pairs = within_limit(stream_pairs(run.corpus(method)))
    candidates = _ranked_candidates(run, method, pairs, cores)
    complete = run.already_paired or (candidates and run.indexes("source"))
    return Material(pairs, _annotation_paths(run), candidates, _articles(run), not complete)


def _annotation_paths(run: RunFolder) -> list[Path]:
    """Return the run's annotation files as they are now, and its copy of them if any has moved."""
    given = run.inputs("annotations")
    paths = [path for path in given if path.exists()]
    copy = run.annotations()
    return [copy, *paths] if copy and paths != given else paths


def _ranked_candidates(
    run: RunFolder, method: Method, corpus: Sequence[Pair], cores: int | None
) -> list[list[Pair]]:
    """Return each target's best source and its runners-up, and link those that have no links."""
    path = run.candidates(method)
    best = within_limit(stream_pairs(path) if path else ())
    known = chain(best, map(automatic_labels, corpus))  # Refined pairing links as it goes.
    labelled = {pair.id: pair for pair in known if pair and pair.alignment}
    wanted = {other.id for pair in best for other in pair.runners_up}
    sources = _find(run, "source", wanted)
    rankings = []
    for pair in best:
        others = [other for other in _runners_up(pair, sources) if other.id not in labelled]
        rankings.append([pair, *others])
    if rest := [pair for ranking in rankings for pair in ranking if pair.id not in labelled]:
        fresh = label_pairs(rest, method, run.settings(*LABEL_SETTINGS[method]), cores)
        labelled |= {pair.id: pair for pair in fresh}
    return [[labelled[pair.id] for pair in ranking] for ranking in rankings]


def _runners_up(best: Pair, sources: dict[str, Document]) -> Iterator[Pair]:
    for other in best.runners_up:
        if source := sources.get(other.id):
            name = pair_id(other.id, best.target.id or "")
            yield Pair(name, source, best.target, other.similarity, other.probability)


def _articles(run: RunFolder) -> ArticleLookup | None:
    return None if run.already_paired else lambda side, ids: _find(run, side, ids)


def _find(run: RunFolder, side: Side, ids: Ids[str]) -> dict[str, Document]:
    """Return those of the articles that the run's index still holds."""
    if not (ids and run.indexes(side)):
        return {}
    found = Collection.open(run.indexes(side)).find(ids)
    return {name: to_document(found[row]) for row, name in enumerate(found.ids)}
