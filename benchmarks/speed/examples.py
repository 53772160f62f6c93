"""Time and memory of exporting many training examples."""

import tempfile
from itertools import cycle, islice
from pathlib import Path

import click

from benchmarks.speed.timing import CLI, EXISTING, measure


@click.command()
@click.argument("corpus", type=EXISTING)
@click.option("--pairs", default=35_000)
def main(corpus: Path, pairs: int) -> None:
    """Time the examples, with their edits, of CORPUS's pairs repeated in turn.

    Real pairs are repeated since generated ones have easier edits. Only caches of single words
    outlast a round, if CORPUS has some hundreds of pairs.
    """
    with tempfile.TemporaryDirectory() as scratch:
        large, rows = Path(scratch, "corpus.jsonl"), Path(scratch, "examples.jsonl")
        with large.open("wb") as file:
            file.writelines(islice(cycle(corpus.read_bytes().splitlines(keepends=True)), pairs))
        cost = measure(*CLI, "export", large, "--format", "examples", "-o", rows)
        with rows.open("rb") as lines:
            count = sum(1 for _ in lines)
    print(
        f"{pairs:,} pairs, {count:,} examples: {cost.seconds:.1f} s,"
        f" {cost.cpu_seconds:.1f} s of CPU, {cost.megabytes} MB in the largest process"
    )
