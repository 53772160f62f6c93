"""A chunk of the input to cleaned articles."""

from dataclasses import dataclass, field

from corpus_builder.articles.chunks import Chunk, DumpChunk, file_chunks
from corpus_builder.articles.discs import parse_records, remove_furniture
from corpus_builder.articles.shards import Shard
from corpus_builder.articles.tables import ArticleRow
from corpus_builder.digests import disc_id_suffix
from corpus_builder.errors import UserError
from corpus_builder.records import LIMITS, MAX_ARTICLE_CHARACTERS, MAX_SENTENCES, Article
from corpus_builder.settings import Brackets, Settings
from corpus_builder.summary import Summary
from corpus_builder.text.cleaning import Cleaned, clean
from corpus_builder.text.sentences import split_sentences

EMPTY = "empty body"


@dataclass
class Batch:
    """The cleaned articles of one chunk."""

    rows: list[ArticleRow] = field(default_factory=list)
    summary: Summary = field(default_factory=lambda: Summary("load", "articles"))


def read_batch(chunk: Chunk, settings: Settings) -> Batch:
    batch = Batch()
    _read_into(batch, chunk, settings)
    return batch


def _clean_disc(text: str, brackets: Brackets) -> Cleaned:
    return clean(remove_furniture(text), brackets, from_discs=True)


def _read_into(batch: Batch, chunk: Chunk, settings: Settings) -> None:
    if isinstance(chunk, Shard):
        for file in chunk.files:
            for part in file_chunks(file, settings, batch.summary.notes.append):
                _read_into(batch, part, settings)
    elif isinstance(chunk, DumpChunk):
        _read_dump(batch, chunk, settings.brackets)
    else:
        for row in chunk:
            _read_row(batch, row, settings.brackets)


def _read_dump(batch: Batch, chunk: DumpChunk, brackets: Brackets) -> None:
    summary, origin = batch.summary, str(chunk.path)
    for record in parse_records(chunk.text(summary.notes.append)):
        line = chunk.lines_before + record.line
        if record.withheld:
            summary.dropped["body withheld"] += 1
            continue
        body = _clean_disc("\n".join(record.paragraphs), brackets)
        if record.date is None:
            summary.dropped["no date"] += 1
            problem = "neither Ｃ０ nor ＡＦ gives a date; the record is skipped"
            summary.notes.append(f"warning: {origin}:{line}: {problem}")
        elif _oversized(body.text):
            summary.dropped["oversized"] += 1
            problem = f"article {record.id} has more than {LIMITS} and is skipped"
            summary.notes.append(f"warning: {origin}:{line}: {problem}")
        elif not body.text:
            summary.dropped[EMPTY] += 1
        else:
            id_ = record.id or f"{record.date:%y%m%d}-{disc_id_suffix(body.text)}"
            title = _clean_disc(record.title, brackets)
            summary.count_readings(title.readings_removed + body.readings_removed)
            article = Article(id_, record.date, title.text, body.text)
            batch.rows.append(ArticleRow(origin, line, article))


def _read_row(batch: Batch, row: ArticleRow, brackets: Brackets) -> None:
    given = row.article
    title, body = clean(given.title, brackets), clean(given.text, brackets)
    if _oversized(body.text):
        problem = f"article {given.id} has more than {LIMITS}"
        raise UserError(problem, row.place, "Divide it into sections.")
    if body.text:
        batch.summary.count_readings(title.readings_removed + body.readings_removed)
        article = Article(given.id, given.date, title.text, body.text, given.extra)
        batch.rows.append(ArticleRow(row.origin, row.line, article, row.made))
    else:
        batch.summary.dropped[EMPTY] += 1
        batch.summary.notes.append(f"no text at {row.place}")


def _oversized(text: str) -> bool:
    return len(text) > MAX_ARTICLE_CHARACTERS or (
        len(text) > 2 * MAX_SENTENCES and len(split_sentences(text)) > MAX_SENTENCES
    )
