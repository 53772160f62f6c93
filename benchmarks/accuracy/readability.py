"""Readability and D-SARI on true pairs, and what measuring them costs."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

import click

from benchmarks.speed.timing import CLI, measure
from corpus_builder.evaluation.result_table import text_table
from corpus_builder.evaluation.system_table import split_sari
from corpus_builder.files.pairs import read_pairs, stream_pairs, write_pairs
from corpus_builder.records import Pair
from corpus_builder.report.statistics import corpus_statistics


def scores(path: Path) -> list[object]:
    """Return one file's row of the table."""
    pairs = read_pairs(path)
    easier = corpus_statistics(pairs).tables["simplicity"].groups["all"]["Readability"][2]
    baselines = split_sari(pairs, [""] * len(pairs)).baselines
    return [
        path,
        len(pairs),
        easier,
        by_jreadability(pairs),
        *(f"{b.d_sari:.1f}" for b in (baselines["copy"], baselines["first_sentences"])),
    ]


def by_jreadability(pairs: Sequence[Pair]) -> str | None:
    """Return the share of pairs whose target jReadability finds easier, if it is installed."""
    if not find_spec("jreadability"):
        return None
    from fugashi import Tagger
    from jreadability import compute_readability

    tagger = Tagger()
    sides = [("".join(pair.source.sentences), "".join(pair.target.sentences)) for pair in pairs]
    both = ([compute_readability(text, tagger) for text in texts] for texts in sides)
    return f"{fmean(target > source for source, target in both):.1%}"


def costs(path: Path, size: int, folder: Path) -> Iterator[list[object]]:
    """Yield the time and memory of each command on a corpus of `size` pairs."""
    corpus, output = folder / f"{size}.jsonl", folder / f"{size}.txt"
    write_pairs(corpus, map(numbered, range(size), islice(cycle(stream_pairs(path)), size)))
    with output.open("w", encoding="utf-8") as file:
        file.writelines("".join(pair.source.sentences[::2]) + "\n" for pair in stream_pairs(corpus))
    for command in (
        ("stats", corpus, "-o", folder / str(size)),
        ("sari", "--documents", "--split", corpus, "--output", output),
    ):
        cost = measure(*CLI, *command)
        yield [command[0], size, f"{cost.seconds:.1f}", cost.megabytes]


def numbered(number: int, pair: Pair) -> Pair:
    """Return a copy of the pair with an id and a source of its own."""
    first, *others = pair.source.sentences
    source = replace(pair.source, sentences=(f"{number}{first}", *others))
    return replace(pair, id=str(number), source=source)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--size", "sizes", type=int, multiple=True, help="Also time this many pairs.")
def readability(paths: Sequence[Path], sizes: Sequence[int]) -> None:
    """Score the readability measure and D-SARI's baselines on files of true pairs.

    jReadability is shown beside RS' if the `jreadability` package is installed. With --size,
    `stats` and `sari --documents` are timed on the first file's pairs, repeated.
    """
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for size in sizes for row in costs(paths[0], size, Path(folder))]
    if rows:
        print(text_table([["command", "pairs", "seconds", "MB"], *rows]))
    heading = ["", "pairs", "easier by RS'", "by jReadability", "D-SARI: copy", "first 3"]
    print(text_table([heading, *map(scores, paths)]))
