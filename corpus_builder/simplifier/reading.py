"""Read the simplifier's examples and documents from releases, corpora, tables or lines of text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from corpus_builder.articles.paired import is_pair_record
from corpus_builder.articles.sentence_tables import SENTENCE_LAYOUTS, read_sentence_table
from corpus_builder.errors import UserError
from corpus_builder.evaluation.words import language_of
from corpus_builder.files.corpus import Corpus
from corpus_builder.files.formats import Format, format_of, read_lines
from corpus_builder.files.jsonl import read_jsonl
from corpus_builder.files.pairs import stream_pairs, stream_splits
from corpus_builder.linking.groups import linked_groups
from corpus_builder.records import Pair
from corpus_builder.settings import Settings
from corpus_builder.simplifier.dataset import Example, Part
from corpus_builder.summary import Summary
from corpus_builder.text.kinds import join_sentences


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
    files = [corpus.splits.get("test", corpus.path) for corpus in map(Corpus.open, paths)]
    corpora = [path for path in files if path.is_file() and _is_corpus(path, encoding)]
    pairs = (pair for path in corpora for pair in stream_pairs(path, Settings(encoding=encoding)))
    return [pair for pair in pairs if not pair.rejected]


def read_sentences(path: str | Path, encoding: str | None = None) -> list[str]:
    """Return each line of a text file, blank ones too, or the source of each pair in a corpus."""
    if format_of(Path(path), encoding) is not Format.JSON_LINES:
        return read_lines(Path(path), encoding)
    return list(map(source_text, stream_pairs(Path(path), Settings(encoding=encoding))))


def linked_texts(pair: Pair) -> list[tuple[str, str]]:
    """Return the hard and the simple text of each group of a pair's links.

    No line break follows a heading, since stored models know their sentences in this form.
    """
    sides = ((group.source, group.target) for group in linked_groups(pair))
    return [
        (hard.replace("\n", "").strip(), simple.replace("\n", "").strip()) for hard, simple in sides
    ]


def source_text(pair: Pair) -> str:
    """Return the hard document on one line."""
    sentences = pair.source.sentences
    text = join_sentences(sentences) if language_of(sentences) == "ja" else " ".join(sentences)
    return " ".join(text.splitlines())


def _examples(path: Path, summary: Summary, encoding: str | None) -> Iterator[Example]:
    """Yield a table's rows, or an example for each group of links in a corpus or a release."""
    if not (path.is_dir() or _is_corpus(path, encoding)):
        yield from (Example(*row) for row in read_sentence_table(path, encoding))
        return
    for split, pairs in stream_splits(path, Settings(encoding=encoding)).items():
        part = None if split == "all" else cast(Part, split)
        for pair in pairs:
            if pair.rejected:
                summary.dropped["in a rejected article pair"] += len(linked_groups(pair))
            elif pair.alignment is None:
                remedy = "Run `corpus-builder label-ops` on it first."
                raise UserError(f"pair {pair.id} has no links", path, remedy)
            else:
                article = pair.source.id or "".join(pair.source.sentences)
                yield from (
                    Example(*texts, article=article, part=part) for texts in linked_texts(pair)
                )


def _is_corpus(path: Path, encoding: str | None) -> bool:
    """Tell pair records from tables, which may be JSON Lines too."""
    if format_of(path, encoding) is not Format.JSON_LINES:
        return False
    return all(is_pair_record(record) for _, record in islice(read_jsonl(path, encoding), 1))
