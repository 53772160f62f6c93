"""Read the simplifier's examples and documents from releases, corpora, tables or lines of text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import get_args

from corpus_builder.articles.paired import is_pair_record
from corpus_builder.articles.sentence_tables import SENTENCE_LAYOUTS, read_sentence_table
from corpus_builder.errors import UserError
from corpus_builder.evaluation.words import join_sentences, language_of
from corpus_builder.files.formats import Format, format_of, read_lines
from corpus_builder.files.guard import MANIFEST
from corpus_builder.files.jsonl import read_json, read_jsonl
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.simplifier.dataset import Example, Part
from corpus_builder.summary import Summary


def read_examples(
    *paths: str | Path, summary: Summary | None = None, encoding: str | None = None
) -> list[Example]:
    """Return the distinct examples of files and releases. `summary` counts what was dropped."""
    summary = summary or Summary("simplifier", "examples")
    examples: dict[Example, None] = {}
    for path in map(Path, paths):
        for example in _examples(path, summary, encoding):
            if not example.text or example.simple == "":
                summary.dropped["an empty side"] += 1
            elif example in examples:
                summary.dropped["a repeat"] += 1
            else:
                examples[example] = None
    if not examples:
        remedy = f"{SENTENCE_LAYOUTS} A release or corpus.jsonl works too."
        raise UserError("no examples", ", ".join(map(str, paths)), remedy)
    summary.kept += len(examples)
    return list(examples)


def read_documents(*paths: str | Path, encoding: str | None = None) -> list[Pair]:
    """Return the document pairs to score a model on: a corpus's, or a release's test split."""
    files = [_release_file(path, "test") if path.is_dir() else path for path in map(Path, paths)]
    corpora = [path for path in files if _is_corpus(path, encoding)]
    pairs = (pair for path in corpora for pair in stream_pairs(path, Settings(encoding=encoding)))
    return [pair for pair in pairs if not pair.rejected]


def read_sentences(path: str | Path, encoding: str | None = None) -> list[str]:
    """Return each line of a text file, blank ones too, or the source of each pair in a corpus."""
    if format_of(Path(path), encoding) is not Format.JSON_LINES:
        return read_lines(Path(path), encoding)
    return list(map(source_text, stream_pairs(Path(path), Settings(encoding=encoding))))


def source_text(pair: Pair) -> str:
    """Return the hard document on one line."""
    sentences = pair.source.sentences
    return " ".join(join_sentences(sentences, language_of(sentences)).splitlines())


def _examples(path: Path, summary: Summary, encoding: str | None) -> Iterator[Example]:
    """Yield the examples of a release, a corpus or a table."""
    if path.is_dir():
        for part in get_args(Part):
            yield from _from_corpus(_release_file(path, part), summary, encoding, part)
    elif _is_corpus(path, encoding):
        yield from _from_corpus(path, summary, encoding)
    else:
        yield from (Example(*row) for row in read_sentence_table(path, encoding))


def _is_corpus(path: Path, encoding: str | None) -> bool:
    """Tell pair records from tables, which may be JSON Lines too."""
    if format_of(path, encoding) is not Format.JSON_LINES:
        return False
    return all(is_pair_record(record) for _, record in islice(read_jsonl(path, encoding), 1))


def _release_file(folder: Path, part: Part) -> Path:
    """Return the file of one split, or refuse a folder that is not a release with text."""
    if (folder / MANIFEST).is_file() and not read_json(folder / MANIFEST).get("with_text"):
        raise UserError("this release has no text", folder, "Run `corpus-builder restore` on it.")
    if not (path := folder / f"{part}.jsonl").is_file():
        remedy = "Give a folder that `release` or `restore` wrote, or a file."
        raise UserError(f"not a release: it has no {path.name}", folder, remedy)
    return path


def _from_corpus(
    path: Path, summary: Summary, encoding: str | None, part: Part | None = None
) -> Iterator[Example]:
    """Yield one example for each connected group of links."""
    for pair, texts in grouped_texts(stream_pairs(path, Settings(encoding=encoding))):
        if pair.rejected:
            summary.dropped["in a rejected article pair"] += len(texts)
        elif pair.alignment is None:
            remedy = "Run `corpus-builder label-ops` on it first."
            raise UserError(f"pair {pair.id} has no links", path, remedy)
        else:
            article = pair.source.id or "".join(pair.source.sentences)
            for hard, simple in texts:
                yield Example(hard.strip(), simple.strip(), article=article, part=part)
