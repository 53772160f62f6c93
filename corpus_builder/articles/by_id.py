"""Two collections whose articles are paired by having the same id or file name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from corpus_builder.articles.loading import stream_articles
from corpus_builder.errors import UserError
from corpus_builder.files.folders import Paths
from corpus_builder.records import Article, Document, Pair, pair_id
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.sentences import split_sentences

_NAMED = 20


def load_pairs_by_id(
    sources: Paths, targets: Paths, settings: Settings = DEFAULTS, cores: int | None = 1
) -> tuple[list[Pair], Summary]:
    """Each target with the source of the same id, or of its `source_id`, in the sources' order.

    The summary counts the targets, and its details list each side's leftovers in full.
    """
    summary = Summary("pairs", "pairs")
    return list(pair_by_id(sources, targets, summary, settings, cores)), summary


def pair_by_id(
    sources: Paths,
    targets: Paths,
    summary: Summary,
    settings: Settings = DEFAULTS,
    cores: int | None = 1,
    loaded: tuple[Summary, Summary] | None = None,
) -> Iterator[Pair]:
    """`load_pairs_by_id` as a stream. `loaded` takes what was read of the two sides."""
    loaded = loaded or (Summary("source", "articles"), Summary("target", "articles"))
    waiting: dict[str, list[Article]] = defaultdict(list)
    for target in stream_articles(targets, loaded[1], settings, cores):
        waiting[target.extra.get("source_id", target.id)].append(target)
    lone_sources = []
    for source in stream_articles(sources, loaded[0], settings, cores):
        if source.id not in waiting:
            lone_sources.append(source.id)
        for target in waiting.pop(source.id, ()):
            summary.kept += 1
            id_ = source.id if source.id == target.id else pair_id(source.id, target.id)
            yield Pair(id_, to_document(source), to_document(target))
    lone_targets = [target.id for versions in waiting.values() for target in versions]
    if not summary.kept:
        raise UserError(
            f"no id is on both sides: the sources have {_some(lone_sources, 5)}"
            f" and the targets {_some(lone_targets, 5)}",
            remedy="Give both versions one id or file name, or leave out --pair-by to search.",
        )
    if lone_targets:
        summary.dropped["no source with this id"] += len(lone_targets)
    for side, ids in ("sources", lone_sources), ("targets", lone_targets):
        summary.details[f"unpaired_{side}"] = ids
        if ids:
            summary.notes.append(f"{side} left over ({len(ids):,}): {_some(ids, _NAMED)}")


def to_document(article: Article) -> Document:
    sentences = _sentences(article.text)
    return Document(sentences, article.id, article.date, article.title, article.extra)


@lru_cache(maxsize=256)  # A candidate is read several times over, within one batch of targets.
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(split_sentences(text))


def _some(ids: Sequence[str], most: int) -> str:
    return ", ".join(ids[:most]) + (", …" if len(ids) > most else "")
