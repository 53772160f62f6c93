"""Bare MeCab on every core, splitting text that is already decoded and normalised."""

import multiprocessing
from functools import partial
from pathlib import Path

import click
import ipadic
import MeCab

from corpus_builder.parallel import available_cores


def split_words(path: Path, parts: int, part: int) -> None:
    """Analyse one worker's share of a file's lines."""
    tagger = MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")
    for line in path.read_text("utf-8").split("\n")[part::parts]:
        tagger.parse(line)


@click.command()
@click.argument("text", type=click.Path(path_type=Path))
@click.option("--prepare", "dumps", type=click.Path(path_type=Path), help="Write TEXT from these.")
def main(text: Path, dumps: Path | None) -> None:
    """Run bare MeCab over TEXT on every core, which no tokeniser of ours can beat."""
    if dumps:
        from corpus_builder.articles.loading import load_articles
        from corpus_builder.text.matching import matching_copies

        bodies = [article.text for article in load_articles(dumps)[0]]
        text.write_text("\n".join(matching_copies(bodies)), "utf-8")
        return
    with multiprocessing.Pool(cores := available_cores()) as pool:
        pool.map(partial(split_words, text, cores), range(cores))
