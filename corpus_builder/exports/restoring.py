"""Pairs that were published without text, filled in again from the user's copy of the articles.

Releases without text and files in JADOS's layout are both restored here.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, pairwise, product
from pathlib import Path
from typing import NamedTuple, get_args

import msgspec

from corpus_builder.articles.discs import DiscRecord
from corpus_builder.articles.loading import find_disc_records, stream_articles
from corpus_builder.articles.paired import load_pairs_by_line, stream_paired
from corpus_builder.digests import checksum
from corpus_builder.errors import UserError
from corpus_builder.exports import disc_texts, published
from corpus_builder.exports.manifest import SPLIT_FILES, read_manifest
from corpus_builder.exports.published import Columns, Record, drop_pairs, name_pairs, public_id
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import parse_record, read_jsonl
from corpus_builder.files.legacy import columns_of_format_1
from corpus_builder.files.pairs import pair_from_record, write_pairs
from corpus_builder.records import SIDES, Pair, Side, pair_id
from corpus_builder.settings import DEFAULTS, Brackets, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.sentences import split_sentences
from corpus_builder.text.shape_cleaning import clean_by_shape


def restore_release(
    release: str | Path,
    folder: str | Path,
    sources: Paths = (),
    targets: Paths = (),
    *,
    pairs: Paths = (),
    pair_by: str | None = None,
    settings: Settings = DEFAULTS,
    force: bool = False,
) -> Summary:
    """Write a release's splits with their text, from both collections or from a table of `pairs`.

    With `pair_by="line"`, the collections are files with a pair on each line. The summary names
    each pair that cannot be restored, with the reason.
    """
    release, folder = Path(release), Path(folder)
    summary = Summary("restore", "pairs")
    # The paths are read several times, which a generator would not survive.
    sources, targets, pairs = (
        list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else paths
        for paths in (sources, targets, pairs)
    )
    if bool(sources) != bool(targets) or bool(sources) == bool(pairs):
        raise UserError("which articles?", remedy="Give --source and --target, or else --pairs.")
    manifest = read_manifest(release)
    if manifest.with_text:
        raise UserError("this release already has its text", release, "Use its splits as they are.")
    splits = [list(read_jsonl(release / name, "utf_8")) for name in SPLIT_FILES]
    records = [record for split in splits for _, record in split]
    restorer = _Restorer(records, manifest.columns, where="among the articles")

    with atomic_folder(folder, SPLIT_FILES, "anything" if force else "nothing") as scratch:
        # The corpus may have been built under any choice of brackets. The user's own comes first.
        for brackets in dict.fromkeys((settings.brackets, *get_args(Brackets))):
            cleaning = replace(settings, brackets=brackets)
            if pairs:
                rows = stream_paired(pairs, Summary("pairs", "pairs"), cleaning)
                restorer.read_rows(rows, cleaning)
            elif pair_by == "line":
                restorer.read_rows(load_pairs_by_line(sources, targets, cleaning)[0], cleaning)
            else:
                restorer.read_collections((sources, targets), cleaning)
            if not any(map(restorer.is_missing, SIDES)):
                break
        if not pairs:
            restorer.read_discs((sources, targets), settings)
        restored = iter(restorer.pairs(summary))
        summary.kept = len(records) - summary.dropped.total()
        if not summary.kept:
            remedy = "Give the articles that the release's README.md describes."
            raise UserError(f"no pair could be restored\n{summary}", release, remedy)
        for name, split in zip(SPLIT_FILES, splits, strict=True):
            write_pairs(scratch / name, filter(None, islice(restored, len(split))))
    return summary


def restore_from_discs(
    records: list[Record], discs: tuple[Paths, Paths], settings: Settings, summary: Summary
) -> list[Pair | None]:
    """Return a pair for each record without text, or None for one that `summary` then names."""
    restorer = _Restorer(records, columns=(), where="on the discs")
    restorer.read_discs(discs, settings)
    return restorer.pairs(summary)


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
    id: str = ""
    url: str | None = None


class _Copy(NamedTuple):
    """One of the user's articles, with the titles and texts that it may have had in the corpus."""

    side: Side
    id: str
    titles: Sequence[str | None]
    bodies: Sequence[str]
    extra: Columns
    row: Pair | None = None
    """The row that it is a side of, if it comes from a table of pairs."""
    disc: DiscRecord | None = None
    """The uncleaned record, which stands in for `bodies`, if it comes straight from the discs."""


class _Match:
    """The best copy that has been found so far for one side of a published record."""

    def __init__(self, record: Record, side: Side, where: str) -> None:
        self.pointer = parse_record(record[side], _Pointer)
        names = self.pointer.id, record["id"], self.pointer.url or ""
        self.names = list(map(public_id, names))
        """The published ids of the article and of its pair, and its URL."""
        self.copy: _Copy | None = None
        self.sentences: Sequence[str] = ()
        self.titles: list[str | None] = []
        """Those of the copy's possible titles that fit the published checksum."""
        self.problem = f"is not {where}"
        """Why there is no copy: none was offered, or the last one did not fit."""
        self._same_names: list[bool] = []

    def offer(self, copy: _Copy, names: Collection[str]) -> None:
        """Take a copy if it has the published sentences, and is the best match so far.

        A copy with the article's id is preferred, then one with the pair's id, then one with the
        URL. On a tie, the earlier copy stays.
        """
        same_names = [name in names for name in self.names]
        if same_names <= self._same_names:
            return
        try:
            self.sentences = _cut(self.pointer, copy)
        except UserError as error:
            self.problem = error.problem
            return
        self.copy = copy._replace(bodies=())
        self._same_names = same_names
        self.titles = [*copy.titles, None, ""]
        if checksums := self.pointer.checksums:
            self.titles = [title for title in self.titles if checksum(title) == checksums.title]


class _Restorer:
    """A search for the articles of records without text, by their ids, URLs or texts.

    A collection is read only if it may hold an article that is still missing. The restored
    pairs get their articles' named other `columns`, or all of them if that is None. `where`
    says in messages where the articles are looked for.
    """

    def __init__(self, records: list[Record], columns: Collection[str] | None, where: str) -> None:
        self._records = records
        self._columns = columns
        self._matches: dict[Side, list[_Match]] = defaultdict(list)
        self._real_names: dict[str, str] = {}
        """Each of the user's ids and URLs, under what would be published for it."""
        self._by_key = defaultdict(list)
        for record, side in product(records, SIDES):
            match = _Match(record, side, where)
            self._matches[side].append(match)
            checksums = match.pointer.checksums
            for key in *match.names, checksums and checksums.text:
                self._by_key[side, key].append(match)

    def read_collections(self, collections: tuple[Paths, Paths], settings: Settings) -> None:
        """Look among the source and the target articles."""
        for side, paths in zip(SIDES, collections, strict=True):
            if self.is_missing(side):
                for article in stream_articles(paths, Summary("load", "articles"), settings):
                    titles = _texts(article.title, settings)
                    bodies = _texts(article.text, settings)
                    self._offer(_Copy(side, article.id, titles, bodies, article.extra))

    def read_rows(self, rows: Iterable[Pair], settings: Settings) -> None:
        """Look at both sides of each of the texts that came paired."""
        for row in rows:
            for side, article in zip(SIDES, (row.source, row.target), strict=True):
                titles = _texts(article.title, settings) if article.title else [article.title]
                bodies = _texts("".join(article.sentences), settings)
                self._offer(_Copy(side, article.id or "", titles, bodies, article.extra, row))

    def read_discs(self, discs: tuple[Paths, Paths], settings: Settings) -> None:
        """Look at the uncleaned source and target records that have the published numbers."""
        for side, paths in zip(SIDES, discs, strict=True):
            if self.is_missing(side):
                numbers = {match.pointer.id for match in self._matches[side]}
                for disc in find_disc_records(paths, numbers, settings).values():
                    titles = disc_texts.known_titles(disc)
                    self._offer(_Copy(side, disc.id, titles, (), {}, disc=disc))

    def pairs(self, summary: Summary) -> list[Pair | None]:
        """Return each record's pair, or None for one that `summary` then names."""
        pairs: list[Pair | None] = [None] * len(self._records)
        failures, retitled = defaultdict(list), []
        for position, record in enumerate(self._records):
            matches = [self._matches[side][position] for side in SIDES]
            try:
                pairs[position] = self._pair(record, matches)
            except UserError as error:
                failures[error.problem].append(record["id"])
                continue
            if not all(match.titles for match in matches):
                retitled.append(record["id"])
        drop_pairs(summary, failures)
        name_pairs(summary, "restored under another headline than the corpus had", retitled)
        return pairs

    def is_missing(self, side: Side) -> bool:
        """Tell whether any record still lacks its article on this side."""
        return not all(match.copy for match in self._matches[side])

    def _real_id(self, published_id: str) -> str:
        return self._real_names.get(published_id, published_id)

    def _offer(self, copy: _Copy) -> None:
        """Offer a copy to each match that has its id, its row's id, its URL or its text."""
        real = copy.id, copy.row and copy.row.id, copy.extra.get("url")
        names = {public_id(name): name for name in map(str, filter(None, real))}
        self._real_names |= names
        keys = [*names, *map(published.text_checksum, copy.bodies)]
        found = (self._by_key.get((copy.side, key), ()) for key in keys)
        for match in set().union(*found):
            match.offer(copy, names)

    def _pair(self, record: Record, matches: list[_Match]) -> Pair:
        """Put a record's articles, ids and other columns back, or raise the reason why not."""
        articles: dict[str, Record] = {}
        for side, match in zip(SIDES, matches, strict=True):
            if not (copy := match.copy):
                raise UserError(f"the {side} {match.problem}")
            article = _with_columns(record[side], copy.extra, self._columns)
            if "id" in article:
                article["id"] = self._real_id(article["id"])
            if copy.disc:
                article.setdefault("date", copy.disc.date)
            title = (match.titles or copy.titles)[0]
            articles[side] = article | {"title": title, "sentences": match.sentences}
            row = copy.row  # The target's is the pair's own, since several rows may share a source.
        extra = row.extra if row else {}
        if self._columns is None:
            extra = columns_of_format_1(extra, record)
        restored = _with_columns(record, extra, self._columns) | articles
        joined_id = pair_id(*(articles[side].get("id", "") for side in SIDES))
        self._real_names[public_id(joined_id)] = joined_id
        restored["id"] = self._real_id(record["id"])
        if borrowed := record.get("borrowed"):
            restored["borrowed"] = [(target, self._real_id(id_)) for target, id_ in borrowed]
        return pair_from_record(restored)


def _with_columns(record: Record, extra: Columns, columns: Collection[str] | None) -> Record:
    """Return a published pair or article with the user's columns, if they fit its checksum."""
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


def _texts(text: str, settings: Settings) -> list[str]:
    """Return a text and, if it still has its readings, the same with them removed by shape."""
    return [text, clean_by_shape(text)] if settings.brackets == "none" else [text]
