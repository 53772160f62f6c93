"""Time and memory of a large release: `python -m benchmarks.release ARTICLES`."""

import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

import corpus_builder as cb
from benchmarks.generate import Writer

_SOURCE_CHARACTERS = 900


def generated_pairs(articles: Path, count: int) -> Iterator[cb.Pair]:
    writer, chance = Writer(cb.load_articles(articles)[0], seed=0), random.Random(0)
    for number in range(count):
        hard = writer.source(_SOURCE_CHARACTERS)
        source, target = (
            cb.Document(tuple(map("".join, sentences)), f"{side}{number}", title="見出し")
            for side, sentences in (("s", hard), ("t", writer.target([hard])))
        )
        links = [(chance.randint(1, len(hard)), n) for n in range(1, len(target.sentences) + 1)]
        yield cb.Pair(f"p{number}", source, target, alignment=cb.Alignment(tuple(sorted(links))))


@click.command()
@click.argument("articles", type=click.Path(exists=True, path_type=Path))
@click.option("--pairs", default=35_000)
def main(articles: Path, pairs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cb.write_pairs(corpus := Path(scratch, "corpus.jsonl"), generated_pairs(articles, pairs))
        for options in ["-o", "v1"], ["-o", "v2", "--previous", "v1", "--without-text"]:
            start = time.perf_counter()
            command = [sys.executable, "-m", "corpus_builder", "release", corpus, *options]
            subprocess.run(command, cwd=scratch, check=True)
            seconds, usage = (
                time.perf_counter() - start,
                resource.getrusage(resource.RUSAGE_CHILDREN),
            )
            print(f"{' '.join(options)}: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MB at most")


if __name__ == "__main__":
    main()
