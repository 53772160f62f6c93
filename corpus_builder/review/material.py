"""What there is to review in a corpus, and what its run's folder adds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from corpus_builder.annotations.corrections import automatic_labels
from corpus_builder.annotations.reading import is_jsonl, read_any_pairs
from corpus_builder.articles.loading import to_document
from corpus_builder.errors import UserError
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.methods import label_pairs
from corpus_builder.pairing.collection import Collection
from corpus_builder.records import Document, Pair, pair_id
from corpus_builder.review.page import within_limit
from corpus_builder.settings import DEFAULTS, LABEL_SETTINGS, Method, Settings


@dataclass(frozen=True)
class Material:
    pairs: list[Pair]
    annotation_paths: list[Path] = field(default_factory=list)
    candidates: list[list[Pair]] = field(default_factory=list)
    """Each target's sources, best first, labelled as the run would have labelled them."""
    lenders: dict[str, Document] = field(default_factory=dict)
    """The articles that sentences are borrowed from."""
    note: str | None = None


def read_material(
    path: Path, method: Method | None = None, settings: Settings = DEFAULTS, cores: int | None = 1
) -> Material:
    """From a run's folder, a corpus or a sheet. Only a run's folder gives candidates."""
    if not path.is_dir():
        if method:
            raise UserError("--method needs a run's folder", path, "Give the folder, or drop it.")
        if is_jsonl(path, settings.encoding):
            pairs = within_limit(stream_pairs(path, settings))
        else:
            pairs, _ = read_any_pairs(path, settings, unlabelled=True)
        run = RunFolder.of_corpus(path)
        return _with_run(run, pairs, []) if run else Material(pairs)
    run = RunFolder.open(path)
    method = method or run.main_method
    if method not in run.methods:
        raise UserError(f"the run has no {method} corpus", path, "Drop --method, or run with it.")
    pairs = within_limit(stream_pairs(run.corpus(method)))
    material = _with_run(run, pairs, _ranked_candidates(run, method, pairs, cores))
    if run.already_paired or (run.candidates(method) and run.indexes("source")):
        return material
    return replace(material, note="other candidates are missing; repeat the run to get them")


def _with_run(run: RunFolder, pairs: list[Pair], candidates: list[list[Pair]]) -> Material:
    borrowed = (entry for pair in chain(pairs, *candidates) for entry in pair.borrowed or ())
    lenders = _source_articles(run, (article for _, article in borrowed))
    return Material(pairs, _annotation_paths(run), candidates, lenders)


def _annotation_paths(run: RunFolder) -> list[Path]:
    """The user's files as they are now, and the run's copy of them if some have moved."""
    # 0.1.0 listed references among them, which a page must not replace.
    released = run.record["versions"].get("corpus-builder") == "0.1.0"
    given = run.inputs("annotations")
    paths = [path for path in given if path.exists() and not released]
    copy = run.annotations()
    return [copy, *paths] if copy and paths != given else paths


def _ranked_candidates(
    run: RunFolder, method: Method, corpus: Sequence[Pair], cores: int | None
) -> list[list[Pair]]:
    path = run.candidates(method)
    best = within_limit(stream_pairs(path) if path else ())
    known = chain(best, map(automatic_labels, corpus))  # Refined pairing links as it goes.
    labelled = {pair.id: pair for pair in known if pair and pair.alignment}
    sources = _source_articles(run, (it.id for pair in best for it in pair.runners_up))
    rankings = [
        [pair, *(it for it in _runners_up(pair, sources) if it.id not in labelled)] for pair in best
    ]
    if rest := [pair for ranking in rankings for pair in ranking if pair.id not in labelled]:
        fresh = label_pairs(rest, method, run.settings(*LABEL_SETTINGS[method]), cores)
        labelled |= {pair.id: pair for pair in fresh}
    return [[labelled[pair.id] for pair in ranking] for ranking in rankings]


def _source_articles(run: RunFolder, ids: Iterable[str]) -> dict[str, Document]:
    """Those of the articles that the run's index still holds."""
    wanted, indexes = set(ids), run.indexes("source")
    if not (wanted and indexes):
        return {}
    found = Collection.open(indexes).find(wanted)
    return {name: to_document(found[row]) for row, name in enumerate(found.ids)}


def _runners_up(best: Pair, sources: dict[str, Document]) -> list[Pair]:
    return [
        Pair(
            pair_id(candidate.id, best.target.id or ""),
            sources[candidate.id],
            best.target,
            candidate.similarity,
            candidate.probability,
        )
        for candidate in best.runners_up
        if candidate.id in sources
    ]
