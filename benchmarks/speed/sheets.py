"""CPU time to write and read sheets."""

import tempfile
import time
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path

import click

from benchmarks.speed.timing import EXISTING
from corpus_builder.annotations.corrections import apply_corrections
from corpus_builder.annotations.reading import read_annotations
from corpus_builder.annotations.writing import SheetFormat, write_sheet
from corpus_builder.evaluation.result_table import text_table
from corpus_builder.files.pairs import implied_decision, read_pairs
from corpus_builder.records import Pair


def copies(pairs: list[Pair], count: int) -> list[Pair]:
    """Repeat the pairs under new ids until there are `count`."""
    return [
        replace(pair, id=f"p{n}", target=replace(pair.target, id=f"t{n}"), decisions=())
        for n, pair in zip(range(count), cycle(pairs))
    ]


def timed(corpus: list[Pair], format: SheetFormat, folder: str) -> list[str]:
    """Return a table row: the seconds to write a sheet, read it, and apply it."""
    path, clock = Path(folder, f"sheet.{format}"), [time.process_time()]
    write_sheet(
        path, [replace(pair, decisions=(implied_decision(pair),)) for pair in corpus], format
    )
    clock.append(time.process_time())
    annotations = read_annotations(path)
    clock.append(time.process_time())
    assert all(pair.checked for pair in apply_corrections(corpus, annotations))
    clock.append(time.process_time())
    return [format, *(f"{end - start:.1f} s" for start, end in pairwise(clock))]


@click.command()
@click.argument("path", type=EXISTING)
@click.option("--pairs", default=5_000, show_default=True)
def main(path: Path, pairs: int) -> None:
    """Time annotation sheets made of copies of the corpus in PATH, in CPU time."""
    corpus = copies(read_pairs(path), pairs)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [timed(corpus, "xlsx", scratch), timed(corpus, "tsv", scratch)]
    print(text_table([["Format", "Write", "Read", "Correct the corpus"], *rows], markdown=True))
