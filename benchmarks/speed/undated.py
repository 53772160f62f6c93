"""Collections without dates, at two sizes.

Every target is a shortened copy of one generated source, so each has a true pair.
"""

import random
import tempfile
from pathlib import Path

import click

from benchmarks.speed.generate import SOURCE_CHARACTERS, Writer
from benchmarks.speed.timing import CLI, EXISTING, measure
from corpus_builder.articles.loading import load_articles
from corpus_builder.evaluation.result_table import text_table
from corpus_builder.files.jsonl import read_jsonl, write_jsonl
from corpus_builder.parallel import available_cores


@click.command()
@click.argument("articles", type=EXISTING)
@click.option("--size", default=30_000, show_default=True, help="Articles on each side.")
@click.option("--seed", default=2019, show_default=True)
def main(articles: Path, size: int, seed: int) -> None:
    """Time both methods on generated collections without dates, at two sizes."""
    writer, cores = Writer(load_articles(articles)[0], seed), available_cores()
    rows = [["method", "articles a side", "cores", "seconds", "true pairs", "others", "peak MB"]]
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (write_sides(writer, Path(scratch, str(n)), n) for n in (size // 10, size))
        for method, folder, count in (
            ("refined", small, cores),
            ("refined", large, cores),
            ("paper", large, 1),
            ("paper", large, cores),
        ):
            output = folder / f"{method}-{count}.jsonl"
            sides = "--source", folder / "source.jsonl", "--target", folder / "target.jsonl"
            options = "--method", method, "--cores", str(count), "-o", output
            cost = measure(*CLI, "align-articles", *sides, *options)
            true = [p["source"]["id"][1:] == p["target"]["id"][1:] for _, p in read_jsonl(output)]
            figures = count, f"{cost.seconds:.1f}", sum(true), len(true) - sum(true), cost.megabytes
            rows.append([method, folder.name, *map(str, figures)])
        alone, shared = ((large / f"paper-{count}.jsonl").read_bytes() for count in (1, cores))
    print(text_table(rows))
    print(f"paper on 1 and on {cores} cores: {'identical' if alone == shared else 'DIFFERENT'}")


def write_sides(writer: Writer, folder: Path, size: int) -> Path:
    """Write `size` sources, and a shortened copy of each as its target."""
    rng = random.Random(size)

    def shortened(sentences: list[list[str]]) -> list[list[str]]:
        kept = [sentences[0], *(s for s in sentences[1:12] if rng.random() < 0.6)]
        return [[c for c in s[:-1] if rng.random() < 0.8] + s[-1:] for s in kept]

    sources = [writer.source(SOURCE_CHARACTERS) for _ in range(size)]
    for side, texts in ("source", sources), ("target", map(shortened, sources)):
        records = (
            {
                "id": f"{side[0]}{n}",
                "title": "".join(text[0])[:20],
                "text": "".join(map("".join, text)),
            }
            for n, text in enumerate(texts)
        )
        write_jsonl(folder / f"{side}.jsonl", records)
    return folder
