"""Pairs that were published without text, filled in again from the user's copy of the articles.

Releases without text and files in JADOS's layout are both restored here.
"""

import re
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
from corpus_builder.exports.published import public_id
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import parse_record
from corpus_builder.files.legacy_exports import columns_of_format_1
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.records import SIDES, Pair, Side, pair_id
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


class _Copy(NamedTuple):
    """One of the user's articles, with the titles and texts that it may have had in the corpus."""

    side: Side
    id: str
    titles: Sequence[str | None]
    bodies: Sequence[str]
    extra: Mapping[str, Any]
    row: Pair | None = None
    """The row that it is a side of, if it comes from a table of pairs."""
    disc: DiscRecord | None = None
    """The uncleaned record, which stands in for `bodies`, if it comes straight from the discs."""


@dataclass(slots=True)
class _Match:
    """The best copy that has been found so far for one published article."""

    pointer: _Pointer
    ids: tuple[str, str]
    """The published ids of the article and of its pair."""
    copy: _Copy | None = None
    same_ids: tuple[bool, ...] = ()
    """Whether the copy has each of those ids. More agreement makes a better copy."""
    sentences: Sequence[str] = ()
    title: str | None = None
    retitled: bool = False
    problem: str = ""
    """Why the last copy that was tried did not fit."""

    @classmethod
    def of(cls, record: Mapping[str, Any], side: Side) -> "_Match":
        """Start the search for one side of a record."""
        pointer = parse_record(record[side], _Pointer)
        return cls(pointer, (public_id(pointer.id) if pointer.id else "", public_id(record["id"])))

    def offer(self, copy: _Copy, ids: tuple[str, str]) -> None:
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
            titles = {checksum(title): title for title in (*copy.titles, None, "")}
            self.title = titles.get(checksums.title, self.title)
            self.retitled = checksums.title not in titles


Pass = tuple[Sequence[Side], Iterable[_Copy]]
"""One reading of the user's articles: the sides that it covers, and a lazy stream of copies."""


def collection_passes(paths: Mapping[str, Paths], settings: Settings) -> Iterator[Pass]:
    """Read each side's collection under each `brackets` setting."""
    for cleaning in _cleanings(settings):
        for side in SIDES:
            yield [side], _article_copies(paths[side], side, cleaning)


def table_passes(paths: Paths, settings: Settings) -> Iterator[Pass]:
    """Read a table of pairs under each `brackets` setting."""
    return ((SIDES, _row_copies(paths, cleaning)) for cleaning in _cleanings(settings))


def disc_passes(
    paths: Mapping[str, Paths], records: Sequence[dict[str, Any]], settings: Settings
) -> Iterator[Pass]:
    """Read each side's uncleaned disc records that have the published article numbers."""

    def copies(side: Side) -> Iterator[_Copy]:
        numbers = {record[side].get("id", "") for record in records}
        for disc in find_disc_records(paths[side], numbers, settings).values():
            yield _Copy(side, disc.id, disc_texts.known_titles(disc), (), {}, disc=disc)

    return (([side], copies(side)) for side in SIDES)


def restore_pairs(
    records: Sequence[dict[str, Any]],
    passes: Iterable[Pass],
    summary: Summary,
    columns: Collection[str] | None = (),
    where: str = "among the articles",
) -> list[Pair | None]:
    """Return a pair for each record without text, or None for one that `summary` then names.

    `passes` read the user's articles, and `where` names them in messages. The pairs get the
    articles' named other `columns`, or all of them if that is None.
    """
    found, real_ids = _search(records, passes)
    pairs: list[Pair | None] = [None] * len(records)
    failures, retitled = defaultdict(list), []
    for position, (record, matches) in enumerate(zip(records, found, strict=True)):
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
    records: Sequence[dict[str, Any]], passes: Iterable[Pass]
) -> tuple[list[dict[Side, _Match]], dict[str, str]]:
    """Find both sides of each record by their ids, URLs or texts, or by the pair's id.

    Also return the id of each of the user's articles, under what would be published for it. A pass
    is made only if it may find an article that is still missing.
    """
    matches = [{side: _Match.of(record, side) for side in SIDES} for record in records]
    by_key, real_ids = defaultdict(list), {}
    for position, sides in enumerate(matches):
        for side, match in sides.items():
            url, checksums = match.pointer.url, match.pointer.checksums
            for key in *match.ids, url and public_id(url), checksums and checksums.text:
                by_key[side, key].append(position)
    for covered, copies in passes:
        if all(sides[side].copy for sides in matches for side in covered):
            continue
        for copy in copies:
            ids = copy.id and public_id(copy.id), public_id(copy.row.id) if copy.row else ""
            real_ids[ids[0]] = copy.id
            url = public_id(str(copy.extra.get("url")))
            keys = filter(None, [*ids, url, *map(published.text_checksum, copy.bodies)])
            for position in {found for key in keys for found in by_key.get((copy.side, key), ())}:
                matches[position][copy.side].offer(copy, ids)
    return matches, real_ids


def _restored_pair(
    record: dict[str, Any],
    matches: Mapping[Side, _Match],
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
        if "id" in article:
            article["id"] = real_ids.get(article["id"], article["id"])
        if copy.disc:
            article.setdefault("date", copy.disc.date)
        articles[side] = article | {"title": match.title, "sentences": match.sentences}
        row = copy.row  # The target's is the pair's own, since several rows may share a source.
    extra = row.extra if row else {}
    if columns is None:
        extra = columns_of_format_1(extra, record)
    restored = _with_columns(record, extra, columns) | articles
    source_id, target_id = (articles[side].get("id", "") for side in SIDES)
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


def _cut(pointer: _Pointer, copy: _Copy) -> Sequence[str]:
    """Return the published sentences from a copy, or raise the reason why it lacks them."""
    if copy.disc and copy.disc.withheld:
        raise UserError("has its body withheld")
    if not pointer.checksums:
        if sentences := copy.disc and disc_texts.jados_sentences(copy.disc, pointer.offsets):
            return sentences
        raise UserError("does not fit the offsets")
    for body in disc_texts.known_bodies(copy.disc) if copy.disc else copy.bodies:
        for cut in _cuts(body, copy, pointer.offsets, pointer.checksums.each_sentence):
            if checksum(cut) == pointer.checksums.sentences:
                return cut
    raise UserError("has other text than in the corpus")


def _cuts(
    body: str, copy: _Copy, offsets: list[int], each_sentence: list[tuple[int, str]]
) -> Iterator[list[str]]:
    """Yield the ways in which a text may have been divided, the most likely first."""
    yield _cut_between_spaces(body, offsets)
    # An annotator may have joined sentences across a line break, or split one at a space.
    sentences = split_sentences(body)
    joined = "".join(sentences)
    yield _cut_between_spaces(joined, offsets)
    yield disc_texts.cut_at(joined, offsets)
    yield disc_texts.cut_at(body, offsets)
    if copy.row:
        sentences = getattr(copy.row, copy.side).sentences
    yield list(_pick_sentences(sentences, each_sentence))
    yield list(_pick_sentences([body], each_sentence))  # This keeps the spaces between them.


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
    the last, and then wherever it would start or end at a sentence boundary or after punctuation.
    """
    text, end = "".join(sentences), 0
    boundaries = list(accumulate(map(len, sentences), initial=0))
    boundaries += [mark.end() for mark in re.finditer(r"\W", text)]
    for length, wanted_checksum in wanted:
        for start in chain([end], boundaries, (boundary - length for boundary in boundaries)):
            if published.sentence_checksum(text[start : start + length]) == wanted_checksum:
                break
        else:
            return
        end = start + length
        yield text[start:end]


def _article_copies(paths: Paths, side: Side, settings: Settings) -> Iterator[_Copy]:
    """Yield the articles of one side's collection."""
    for article in stream_articles(paths, Summary("load", "articles"), settings):
        titles, bodies = _texts(article.title, settings), _texts(article.text, settings)
        yield _Copy(side, article.id, titles, bodies, article.extra)


def _row_copies(paths: Paths, settings: Settings) -> Iterator[_Copy]:
    """Yield both sides of each row in a table of pairs."""
    for row in stream_paired(paths, Summary("pairs", "pairs"), settings):
        for side, article in zip(SIDES, (row.source, row.target), strict=True):
            titles = _texts(article.title, settings) if article.title else [article.title]
            bodies = _texts("".join(article.sentences), settings)
            yield _Copy(side, article.id or "", titles, bodies, article.extra, row)


def _cleanings(settings: Settings) -> list[Settings]:
    """Return the settings with each choice of `brackets`, the user's own first."""
    choices = dict.fromkeys((settings.brackets, *get_args(Brackets)))
    return [replace(settings, brackets=brackets) for brackets in choices]


def _texts(text: str, settings: Settings) -> list[str]:
    """Return a text and, if it still has its readings, the same with them removed by shape."""
    return [text, clean_by_shape(text)] if settings.brackets == "none" else [text]
