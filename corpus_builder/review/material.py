"""Read what there is to review: a corpus, and all that its run's folder adds to it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain

from corpus_builder.annotations.corrections import ArticleLookup, automatic_labels
from corpus_builder.annotations.reading import is_jsonl, read_any_pairs
from corpus_builder.files.corpus import Corpus
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.methods import label_pairs
from corpus_builder.pairing.collection import find_documents
from corpus_builder.records import Document, Pair, Side, pair_id
from corpus_builder.review.page import within_limit
from corpus_builder.settings import LABEL_SETTINGS, Method, Settings


@dataclass(frozen=True)
class Material:
    """The arguments for `write_review_page`."""

    pairs: list[Pair]
    candidates: list[list[Pair]] = field(default_factory=list)
    """Each target's sources, best first, with the links that the run would have given them."""
    articles: ArticleLookup | None = None
    incomplete: bool = False
    """The run's folder has lost the files that hold the other candidates."""


def read_material(
    corpus: Corpus, settings: Settings, cores: int | None, with_candidates: bool
) -> Material:
    """Read a corpus or a sheet. A run adds the text of its input and, if asked, its candidates."""
    if corpus.run and corpus.method:
        return _read_run(corpus.run, corpus.method, cores, with_candidates)
    if corpus.splits or is_jsonl(corpus.path, settings.encoding):
        return Material(within_limit(stream_pairs(corpus.path, settings)))
    return Material(read_any_pairs(corpus.path, settings, unlabelled=True)[0])


def _read_run(run: RunFolder, method: Method, cores: int | None, with_candidates: bool) -> Material:
    """Read a method's corpus, and link each candidate as the run would have linked it."""

    def articles(side: Side, ids: Collection[str]) -> dict[str, Document]:
        return find_documents(run.indexes(side), ids) if ids else {}

    corpus = within_limit(stream_pairs(run.corpus(method)))
    # The given pairs stand in as candidates, since only they have the text of a rejected one.
    path = run.path / method / ("pairs.jsonl" if run.already_paired else "candidates.jsonl")
    is_needed = with_candidates or run.already_paired
    best = within_limit(stream_pairs(path)) if is_needed and path.exists() else []
    sources = articles("source", {other.id for pair in best for other in pair.runners_up})

    known = chain(best, map(automatic_labels, corpus))  # Refined pairing links as it goes.
    linked = {pair.id: pair for pair in known if pair and pair.alignment}
    rankings = []
    for pair in best:
        others = [other for other in _runners_up(pair, sources) if other.id not in linked]
        rankings.append([pair, *others])
    if rest := [pair for ranking in rankings for pair in ranking if pair.id not in linked]:
        fresh = label_pairs(rest, method, run.settings(*LABEL_SETTINGS[method]), cores)
        linked |= {pair.id: pair for pair in fresh}
    candidates = [[linked[pair.id] for pair in ranking] for ranking in rankings]

    incomplete = with_candidates and not (best and (run.already_paired or run.indexes("source")))
    return Material(corpus, candidates, articles, incomplete)


def _runners_up(best: Pair, sources: dict[str, Document]) -> Iterator[Pair]:
    """Yield a pair of the target with each of its other candidates that is among `sources`."""
    for other in best.runners_up:
        if source := sources.get(other.id):
            name = pair_id(other.id, best.target.id or "")
            yield Pair(name, source, best.target, other.similarity, other.probability)
