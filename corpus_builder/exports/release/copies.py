"""A user's articles, read in each way in which a release's authors may have read theirs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from corpus_builder.articles.loading import find_disc_records, stream_articles
from corpus_builder.articles.paired import stream_paired
from corpus_builder.exports.jados.preprocessing import known_bodies, known_titles
from corpus_builder.files.folders import Paths
from corpus_builder.records import Pair
from corpus_builder.settings import Brackets, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.shape_cleaning import clean_by_shape


@dataclass(frozen=True, slots=True)
class Copy:
    """An article with the titles and texts that it may have had in the corpus."""

    id: str
    titles: Sequence[str | None]
    bodies: Sequence[str]
    extra: Mapping[str, Any] = field(default_factory=dict)
    pair: Pair | None = None
    """The row of a table of pairs that it is a side of."""


def copies_in_collection(
    paths: Paths, ids: Collection[str], settings: Settings
) -> Iterator[Iterator[Copy]]:
    """One pass over the files for each cleaning, and last one for the discs' raw text."""
    for variant in _cleanings(settings):
        articles = stream_articles(paths, Summary("load", "articles"), variant)
        yield (
            Copy(a.id, _texts(a.title, variant), _texts(a.text, variant), a.extra) for a in articles
        )
    records = find_disc_records(paths, ids, settings).values()
    yield (Copy(record.id, known_titles(record), [*known_bodies(record)]) for record in records)


def copies_in_pairs(paths: Paths, side: str, settings: Settings) -> Iterator[Iterator[Copy]]:
    for variant in _cleanings(settings):
        pairs = stream_paired(paths, Summary("pairs", "pairs"), variant)
        yield (_side_of(pair, side, variant) for pair in pairs)


def _side_of(pair: Pair, side: str, settings: Settings) -> Copy:
    document = pair.source if side == "source" else pair.target
    bodies = _texts("".join(document.sentences), settings)
    titles = _texts(document.title, settings) if document.title else [document.title]
    return Copy(document.id or "", titles, bodies, document.extra, pair)


def _cleanings(settings: Settings) -> list[Settings]:
    choices = dict.fromkeys((settings.brackets, *get_args(Brackets)))
    return [replace(settings, brackets=brackets) for brackets in choices]


def _texts(text: str, settings: Settings) -> list[str]:
    """A text that still has its readings also gives the text of a corpus that 0.1.0 built."""
    return [text, clean_by_shape(text)] if settings.brackets == "none" else [text]
