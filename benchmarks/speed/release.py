"""Time and memory of a large release."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

import corpus_builder as cb
from benchmarks.speed.generate import Writer
from benchmarks.speed.timing import CLI, EXISTING, measure

_SOURCE_CHARACTERS = 900


def generated_pairs(articles: Path, count: int) -> Iterator[cb.Pair]:
    """Yield pairs spliced from some articles, with random links."""
    writer, rng = Writer(cb.load_articles(articles)[0], seed=0), random.Random(0)
    for number in range(count):
        hard = writer.source(_SOURCE_CHARACTERS)
        source, target = (
            cb.Document(tuple(map("".join, sentences)), f"{side}{number}", title="見出し")
            for side, sentences in (("s", hard), ("t", writer.target([hard])))
        )
        links = [(rng.randint(1, len(hard)), n) for n in range(1, len(target.sentences) + 1)]
        yield cb.Pair(f"p{number}", source, target, alignment=cb.Alignment(tuple(sorted(links))))


@click.command()
@click.argument("articles", type=EXISTING)
@click.option("--pairs", default=35_000)
def main(articles: Path, pairs: int) -> None:
    """Time two versions of a large release, generated from ARTICLES."""
    with tempfile.TemporaryDirectory() as scratch:
        cb.write_pairs(corpus := Path(scratch, "corpus.jsonl"), generated_pairs(articles, pairs))
        first, second = Path(scratch, "v1"), Path(scratch, "v2")
        for name, options in (
            ("with text", ["-o", first]),
            ("without text", ["-o", second, "--previous", first, "--without-text"]),
        ):
            cost = measure(*CLI, "release", corpus, *options)
            print(f"{name}: {cost.seconds:.1f} s, {cost.megabytes} MB")
