"""Pairs that were published without text, filled in again from the user's copy of the articles.

Releases without text and files in JADOS's layout are both restored here.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, get_args

import msgspec

from corpus_builder.articles.discs import DiscRecord
from corpus_builder.articles.loading import find_disc_records, stream_articles
from corpus_builder.articles.paired import stream_paired
from corpus_builder.digests import checksum
from corpus_builder.errors import UserError
from corpus_builder.exports import disc_texts, published
from corpus_builder.exports.omissions import drop_pairs, name_pairs
from corpus_builder.exports.published import SIDES, public_id
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import parse_record
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.records import Pair, pair_id
from corpus_builder.settings import Brackets, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.sentences import split_sentences
from corpus_builder.text.shape_cleaning import clean_by_shape


class ArticleChecksums(msgspec.Struct):
    """The published checksums of one article."""

    title: str
    sentences: str
    each_sentence: list[tuple[int, str]] = []
    """The length and checksum of each sentence."""
    text: str | None = None


class _Pointer(msgspec.Struct):
    """An article as it is published without text. JADOS's own entries have no checksums."""

    offsets: list[int]
    checksums: ArticleChecksums | None = None
    id: str | None = None
    url: str | None = None


class ArticleCopy(NamedTuple):
    """One of the user's articles, with the titles and texts that it may have had in the corpus."""

    id: str
    titles: Sequence[str | None]
    bodies: Sequence[str]
    extra: Mapping[str, Any]
    row: Pair | None = None
    """The row that it is a side of, if it comes from a table of pairs."""
    sentences: Sequence[str] = ()
    """Its sentences in that row."""
    disc: DiscRecord | None = None
    """The uncleaned record, which stands in for `bodies`, if it comes straight from the discs."""


@dataclass(slots=True)
class _Match:
    """The best copy that has been found so far for one published article."""

    pointer: _Pointer
    ids: tuple[str, str]
    """The published ids of the article and of its pair."""
    copy: ArticleCopy | None = None
    same_ids: tuple[bool, ...] = ()
    sentences: Sequence[str] = ()
    title: str | None = None
    retitled: bool = False
    problem: str = ""
    """Why the last copy that was tried did not fit."""

    def offer(self, copy: ArticleCopy, ids: tuple[str, str]) -> None:
        """Take a copy that has the published sentences, unless an earlier one's ids fit as well."""
        same_ids = ids[0] == self.ids[0], ids[1] == self.ids[1]
        if same_ids <= self.same_ids:
            return
        try:
            self.sentences = _cut(self.pointer, copy)
        except UserError as error:
            self.problem = error.problem
            return
        self.copy, self.same_ids, self.title = copy._replace(bodies=()), same_ids, copy.titles[0]
        if checksums := self.pointer.checksums:
            titles = [
                title for title in (*copy.titles, None, "") if checksum(title) == checksums.title
            ]
            self.title, self.retitled = (titles or copy.titles)[0], not titles


Passes = Iterable[Iterable[ArticleCopy]]
"""One side's articles, several times over, each time cleaned in another way."""


def collection_passes(paths: Paths, ids: Collection[str], settings: Settings) -> Passes:
    """Read a collection under each `brackets` setting, and lastly its disc records with `ids`."""
    for cleaning in _cleanings(settings):
        yield _article_copies(paths, cleaning)
    yield disc_copies(paths, ids, settings)


def table_passes(paths: Paths, side: str, settings: Settings) -> Passes:
    """Read one side of a table of pairs under each `brackets` setting."""
    return (_row_copies(paths, side, cleaning) for cleaning in _cleanings(settings))


def disc_copies(paths: Paths, ids: Collection[str], settings: Settings) -> Iterator[ArticleCopy]:
    """Yield the uncleaned disc records that have these article numbers."""
    for record in find_disc_records(paths, ids, settings).values():
        yield ArticleCopy(record.id, disc_texts.known_titles(record), (), {}, disc=record)


def restore_pairs(
    records: Sequence[dict[str, Any]],
    passes: Mapping[str, Passes],
    summary: Summary,
    columns: Collection[str] | None = (),
    where: str = "among the articles",
) -> list[Pair | None]:
    """Return a pair for each record without text, or None for one that `summary` then names.

    `passes` gives the articles of each side, and `where` names them in messages. Of their other
    columns, the pairs get the named `columns`, or all if that is None.
    """
    real_ids: dict[str, str] = {}
    found = {side: _search(records, side, passes[side], real_ids) for side in SIDES}
    pairs: list[Pair | None] = [None] * len(records)
    failures, retitled = defaultdict(list), []
    for position, record in enumerate(records):
        matches = {side: found[side][position] for side in SIDES}
        try:
            pairs[position] = _restored_pair(record, matches, real_ids, columns, where)
        except UserError as error:
            failures[error.problem].append(record["id"])
            continue
        summary.kept += 1
        if any(match.retitled for match in matches.values()):
            retitled.append(record["id"])
    drop_pairs(summary, failures)
    name_pairs(summary, "restored under another headline than the corpus had", retitled)
    return pairs


def _search(
    records: Sequence[dict[str, Any]], side: str, passes: Passes, real_ids: dict[str, str]
) -> list[_Match]:
    """Find one side of each record by its id, its URL, its text or its pair's id.

    A further pass is made only while articles are missing. `real_ids` gains the id of each of the
    user's articles, under what would be published for it.
    """
    matches, by_key = [], defaultdict(list)
    for position, record in enumerate(records):
        pointer = parse_record(record[side], _Pointer)
        ids = public_id(pointer.id or ""), public_id(record["id"])
        matches.append(_Match(pointer, ids))
        names = filter(None, (pointer.id, pointer.url, record["id"]))
        for key in *map(public_id, names), pointer.checksums and pointer.checksums.text:
            by_key[key].append(position)
    for copies in passes:
        for copy in copies:
            ids = public_id(copy.id), public_id(copy.row.id if copy.row else "")
            real_ids[ids[0]] = copy.id
            keys = [*ids, public_id(str(copy.extra.get("url")))]
            keys += map(published.text_checksum, copy.bodies)
            for position in {position for key in keys for position in by_key.get(key, ())}:
                matches[position].offer(copy, ids)
        if all(match.copy for match in matches):
            break
    return matches


def _restored_pair(
    record: dict[str, Any],
    matches: Mapping[str, _Match],
    real_ids: Mapping[str, str],
    columns: Collection[str] | None,
    where: str,
) -> Pair:
    """Put a record's articles, ids and other columns back into it, or raise the reason why not."""
    articles: dict[str, dict[str, Any]] = {}
    for side, match in matches.items():
        if not (copy := match.copy):
            raise UserError(f"the {side} {match.problem or f'is not {where}'}")
        article = _with_columns(record[side], copy.extra, columns)
        article["id"] = real_ids.get(article.get("id", ""), article.get("id"))
        if copy.disc:
            article.setdefault("date", copy.disc.date)
        articles[side] = article | {"title": match.title, "sentences": match.sentences}
        row = copy.row  # The target's is the pair's own, since several rows may share a source.
    restored = _with_columns(record, row.extra if row else {}, columns) | articles
    source_id, target_id = (articles[side]["id"] or "" for side in SIDES)
    for candidate in pair_id(source_id, target_id), source_id, row.id if row else "":
        if public_id(candidate) == record["id"]:
            restored["id"] = candidate
    if borrowed := record.get("borrowed"):
        restored["borrowed"] = [[target, real_ids.get(id_, id_)] for target, id_ in borrowed]
    return pair_from_record(restored)


def _with_columns(
    record: Mapping[str, Any], extra: Mapping[str, Any], columns: Collection[str] | None
) -> dict[str, Any]:
    """Return a published pair or article with the user's other columns, if these are the same."""
    kept = {key: value for key, value in record.items() if key not in ("offsets", "checksums")}
    own = dict(extra) if columns is None else published.published_columns(extra, columns)
    if checksum(own) != (record.get("checksums") or {}).get("extra"):
        return kept
    return {key: value for key, value in kept.items() if key not in (*own, "url")} | own


def _cut(pointer: _Pointer, copy: ArticleCopy) -> Sequence[str]:
    """Return the published sentences from a copy, or raise the reason why it lacks them."""
    if copy.disc and copy.disc.withheld:
        raise UserError("has its body withheld")
    if not pointer.checksums:
        if sentences := copy.disc and disc_texts.jados_sentences(copy.disc, pointer.offsets):
            return sentences
        raise UserError("does not fit the offsets")
    for body in disc_texts.known_bodies(copy.disc) if copy.disc else copy.bodies:
        for cut in _cuts(body, copy.sentences, pointer.offsets, pointer.checksums):
            if checksum(cut) == pointer.checksums.sentences:
                return cut
    raise UserError("has other text than in the corpus")


def _cuts(
    body: str, sentences: Sequence[str], offsets: list[int], checksums: ArticleChecksums
) -> Iterator[list[str]]:
    """Yield the ways in which a text may have been divided, the most likely first."""
    yield _cut_between_spaces(body, offsets)
    # An annotator may have joined sentences across a line break, or split one at a space.
    own_sentences = split_sentences(body)
    joined = "".join(own_sentences)
    yield _cut_between_spaces(joined, offsets)
    yield disc_texts.cut_at(joined, offsets)
    yield disc_texts.cut_at(body, offsets)
    yield list(_pick_sentences(sentences or own_sentences, checksums.each_sentence))


def _cut_between_spaces(text: str, offsets: list[int]) -> list[str]:
    """Cut a text at offsets that do not count the white space between sentences."""
    sentences = []
    for start, end in pairwise([*offsets, len(text)]):
        text = text.lstrip()
        sentences.append(text[: end - start].rstrip())
        text = text[end - start :]
    return sentences


def _pick_sentences(sentences: Sequence[str], wanted: list[tuple[int, str]]) -> Iterator[str]:
    """Yield sentences by their lengths and checksums, and stop at the first that is not there.

    This restores an article from which sentences were removed. Each is looked for straight after
    the last, and then wherever it would start or end together with one of the copy's sentences.
    """
    text, end = "".join(sentences), 0
    boundaries = list(accumulate(map(len, sentences), initial=0))
    for length, wanted_checksum in wanted:
        for start in chain([end], boundaries, (boundary - length for boundary in boundaries)):
            if published.sentence_checksum(text[start : start + length]) == wanted_checksum:
                break
        else:
            return
        end = start + length
        yield text[start:end]


def _article_copies(paths: Paths, settings: Settings) -> Iterator[ArticleCopy]:
    for article in stream_articles(paths, Summary("load", "articles"), settings):
        titles, bodies = _texts(article.title, settings), _texts(article.text, settings)
        yield ArticleCopy(article.id, titles, bodies, article.extra)


def _row_copies(paths: Paths, side: str, settings: Settings) -> Iterator[ArticleCopy]:
    for row in stream_paired(paths, Summary("pairs", "pairs"), settings):
        article = getattr(row, side)
        titles = _texts(article.title, settings) if article.title else [article.title]
        bodies = _texts("".join(article.sentences), settings)
        yield ArticleCopy(article.id or "", titles, bodies, article.extra, row, article.sentences)


def _cleanings(settings: Settings) -> list[Settings]:
    """Return the settings with each choice of `brackets`, the user's own first."""
    choices = dict.fromkeys((settings.brackets, *get_args(Brackets)))
    return [replace(settings, brackets=brackets) for brackets in choices]


def _texts(text: str, settings: Settings) -> list[str]:
    """Return a text and, if it still has its readings, the same with them removed by shape."""
    return [text, clean_by_shape(text)] if settings.brackets == "none" else [text]
