"""Whether articles that are written as Word files, PDFs and Markdown keep their sentences."""

import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from benchmarks.documents import LAYOUTS, write_articles_as
from corpus_builder import Article, load_articles, read_pairs, split_sentences


@click.command()
@click.argument("nhk", type=click.Path(exists=True, path_type=Path))
@click.option("--pairs", default=100, show_default=True, help="How many of the true pairs.")
@click.option("--suffix", "suffixes", multiple=True, default=[".docx", ".md", ".pdf"])
@click.option("--layout", type=click.Choice(list(LAYOUTS)), default="horizontal")
def documents(nhk: Path, pairs: int, suffixes: tuple[str, ...], layout: str) -> None:
    """Compare the sentences of documents with those of the same articles in JSON Lines.

    Word files get a title, a header, page numbers and ruby on every kanji. LibreOffice makes the
    PDFs from them. A sentence counts only if every character is the same, spaces included.
    """
    chosen = read_pairs(nhk / "true_pairs.jsonl")[:pairs]
    ids = {side.id for pair in chosen for side in (pair.source, pair.target)}
    loaded, _ = load_articles([nhk / "source.jsonl", nhk / "target.jsonl"])
    articles = [article for article in loaded if article.id in ids]
    expected = _sentences(articles)
    print(f"{len(articles):,} articles, {expected.total():,} sentences; recall and precision")
    for suffix in suffixes:
        with tempfile.TemporaryDirectory() as scratch:
            write_articles_as(suffix, articles, folder := Path(scratch, "files"), layout)
            found = _sentences(load_articles(folder)[0])
        same = (found & expected).total()
        print(f"{suffix:6}{same / expected.total():8.4f}{same / found.total():8.4f}", flush=True)


def _sentences(articles: Iterable[Article]) -> Counter[tuple[str, str]]:
    return Counter((each.id, text) for each in articles for text in split_sentences(each.text))
