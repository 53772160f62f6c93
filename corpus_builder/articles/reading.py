"""A chunk of a file to cleaned articles."""

import zlib
from dataclasses import dataclass, field

from corpus_builder.articles.chunks import Chunk, DumpChunk, TableChunk
from corpus_builder.articles.discs import DiscRecord, parse_records, remove_furniture
from corpus_builder.errors import UserError
from corpus_builder.files.decoding import undecodable_at
from corpus_builder.records import LIMITS, MAX_ARTICLE_CHARACTERS, MAX_SENTENCES, Article
from corpus_builder.settings import Brackets
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import clean_text
from corpus_builder.text.sentences import split_sentences

_DAMAGED = "a byte that is not text; the article is kept with a placeholder there"


@dataclass
class Batch:
    """The articles of one chunk, each with the line of `origin` on which it starts."""

    origin: str
    articles: list[Article] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    summary: Summary = field(default_factory=lambda: Summary("load", "articles"))

    def keep(self, article: Article, line: int) -> None:
        if article.text:
            self.articles.append(article)
            self.lines.append(line)
        else:
            self.summary.dropped["empty body"] += 1

    def warn(self, line: int, problem: str) -> None:
        self.summary.notes.append(f"warning: {self.origin}:{line}: {problem}")


def read_batch(chunk: Chunk, brackets: Brackets) -> Batch:
    if isinstance(chunk, DumpChunk):
        return _read_dump(chunk, brackets)
    return _read_table(chunk, brackets)


def disc_text(record: DiscRecord, brackets: Brackets = "furigana") -> str:
    """The body of a disc record as the corpus keeps it."""
    return clean_text(remove_furniture("\n".join(record.paragraphs)), brackets)


def _read_dump(chunk: DumpChunk, brackets: Brackets) -> Batch:
    batch = Batch(str(chunk.path))
    text = chunk.text()
    if (position := undecodable_at(text)) is not None:
        batch.warn(chunk.lines_before + text.count("\n", 0, position) + 1, _DAMAGED)
    for record in parse_records(text):
        line = chunk.lines_before + record.line
        if record.withheld:
            batch.summary.dropped["body withheld"] += 1
        elif record.date is None:
            batch.summary.dropped["no date"] += 1
            batch.warn(line, "neither Ｃ０ nor ＡＦ gives a date; the record is skipped")
        elif _oversized(body := disc_text(record, brackets)):
            batch.summary.dropped["oversized"] += 1
            batch.warn(line, f"article {record.id} has more than {LIMITS} and is skipped")
        else:
            id_ = record.id or f"{record.date:%y%m%d}-{zlib.crc32(body.encode()):08x}"
            title = clean_text(remove_furniture(record.title), brackets)
            batch.keep(Article(id_, record.date, title, body), line)
    return batch


def _read_table(chunk: TableChunk, brackets: Brackets) -> Batch:
    batch = Batch(chunk.origin)
    for row in chunk.rows:
        given = row.article
        if undecodable_at(given.title + given.text) is not None:
            batch.warn(row.line, _DAMAGED)
        title, text = clean_text(given.title, brackets), clean_text(given.text, brackets)
        if _oversized(text):
            raise UserError(
                f"article {given.id} has more than {LIMITS}",
                f"{chunk.origin}:{row.line}",
                "Divide it into sections.",
            )
        batch.keep(Article(given.id, given.date, title, text), row.line)
    return batch


def _oversized(text: str) -> bool:
    return len(text) > MAX_ARTICLE_CHARACTERS or (
        len(text) > 2 * MAX_SENTENCES and len(split_sentences(text)) > MAX_SENTENCES
    )
