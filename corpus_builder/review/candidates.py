"""What a run's folder adds to its corpus: each target's other sources, and the input's text."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from corpus_builder.annotations.corrections import automatic_labels
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.methods import label_pairs
from corpus_builder.pairing.collection import find_documents
from corpus_builder.records import Document, Pair, Side, pair_id
from corpus_builder.review.page import within_limit
from corpus_builder.settings import LABEL_SETTINGS, Method


def input_articles(run: RunFolder, side: Side, ids: Collection[str]) -> dict[str, Document]:
    """Return those of the articles that a run's input holds. With `run`, it is an ArticleLookup."""
    return find_documents(run.indexes(side), ids) if ids else {}


def read_candidates(
    run: RunFolder, method: Method, corpus: Iterable[Pair], cores: int | None = 1
) -> list[list[Pair]]:
    """Return each target's sources, best first, with the links that the run would have given them.

    Documents that came paired are their own only candidates, which keeps the text of a rejected
    pair. The list is empty if the run's folder has lost the file.
    """
    path = run.path / method / ("pairs.jsonl" if run.already_paired else "candidates.jsonl")
    best = within_limit(stream_pairs(path)) if path.exists() else []
    others = {other.id for pair in best for other in pair.runners_up}
    sources = input_articles(run, "source", others)

    known = chain(best, map(automatic_labels, corpus))  # Refined pairing links as it goes.
    linked = {pair.id: pair for pair in known if pair and pair.alignment}
    rankings = []
    for pair in best:
        runners_up = [other for other in _runners_up(pair, sources) if other.id not in linked]
        rankings.append([pair, *runners_up])
    if rest := [pair for ranking in rankings for pair in ranking if pair.id not in linked]:
        fresh = label_pairs(rest, method, run.settings(*LABEL_SETTINGS[method]), cores)
        linked |= {pair.id: pair for pair in fresh}
    return [[linked[pair.id] for pair in ranking] for ranking in rankings]


def _runners_up(best: Pair, sources: dict[str, Document]) -> Iterator[Pair]:
    """Yield a pair of the target with each of its other candidates that is among `sources`."""
    for other in best.runners_up:
        if source := sources.get(other.id):
            name = pair_id(other.id, best.target.id or "")
            yield Pair(name, source, best.target, other.similarity, other.probability)
