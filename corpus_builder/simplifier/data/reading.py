"""Examples and documents from a release, a corpus, a table or lines of text."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from corpus_builder.errors import UserError
from corpus_builder.evaluation.words import join_sentences, language_of
from corpus_builder.exports.release.manifest import MANIFEST
from corpus_builder.files.decoding import read_lines
from corpus_builder.files.formats import Format, format_of
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.simplifier.data.tables import LAYOUTS, table_examples
from corpus_builder.simplifier.examples import Example, Part
from corpus_builder.summary import Summary


def read_examples(
    *paths: str | Path, summary: Summary | None = None, encoding: str | None = None
) -> list[Example]:
    """The distinct examples of files and releases. `summary` counts what was dropped, and why."""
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
        raise UserError("no examples", ", ".join(map(str, paths)), LAYOUTS)
    summary.kept += len(examples)
    return list(examples)


def read_documents(*paths: str | Path, encoding: str | None = None) -> list[Pair]:
    """The pairs of documents to score a model on: a corpus's, or a release's test split."""
    files = [_release_file(p, "test") if p.is_dir() else p for p in map(Path, paths)]
    corpora = [path for path in files if format_of(path, encoding) is Format.JSON_LINES]
    pairs = (pair for path in corpora for pair in stream_pairs(path, Settings(encoding=encoding)))
    return [pair for pair in pairs if not pair.rejected]


def read_sentences(path: str | Path, encoding: str | None = None) -> list[str]:
    """A text for each line, blank ones too, or for each pair of a corpus or split, its source."""
    if format_of(Path(path), encoding) is not Format.JSON_LINES:
        return read_lines(Path(path), encoding)
    return list(map(source_text, stream_pairs(Path(path), Settings(encoding=encoding))))


def source_text(pair: Pair) -> str:
    """The hard document on one line."""
    sentences = pair.source.sentences
    return " ".join(join_sentences(sentences, language_of(sentences)).splitlines())


def _examples(path: Path, summary: Summary, encoding: str | None) -> Iterator[Example]:
    if path.is_dir():
        for part in get_args(Part):
            yield from _from_corpus(_release_file(path, part), summary, encoding, part)
    elif format_of(path, encoding) is Format.JSON_LINES:
        yield from _from_corpus(path, summary, encoding)
    else:
        yield from table_examples(path, encoding)


def _release_file(folder: Path, part: Part) -> Path:
    if (folder / MANIFEST).is_file() and not read_json(folder / MANIFEST).get("with_text"):
        raise UserError("this release has no text", folder, "Run `corpus-builder restore` on it.")
    if not (path := folder / f"{part}.jsonl").is_file():
        remedy = "Give a folder that `release` or `restore` wrote, or a file."
        raise UserError(f"not a release: it has no {path.name}", folder, remedy)
    return path


def _from_corpus(
    path: Path, summary: Summary, encoding: str | None, part: Part | None = None
) -> Iterator[Example]:
    """Each connected group of links is one pair."""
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
