"""CPU time of the refined linker.

The shipped model is compared with one of 0.1.0, which names that release's features.
"""

import os
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click

from benchmarks.speed.timing import EXISTING
from corpus_builder.files.pairs import read_pairs
from corpus_builder.refined.linking.linker import score_links
from corpus_builder.refined.model import load_model

RELEASED = Path(__file__).parents[2] / "tests" / "released" / "0.1.0" / "model.json"


@click.command()
@click.argument("path", type=EXISTING)
def main(path: Path) -> None:
    """Time the refined linker on the pairs in PATH, in CPU time."""
    pairs, seconds = read_pairs(path), {None: [], RELEASED: []}
    for model, runs in [*seconds.items()] * 5:
        start = time.process_time()
        list(score_links(pairs, load_model(model)))
        runs.append(time.process_time() - start)
    shipped, released = (1000 * min(runs) / len(pairs) for runs in seconds.values())
    print(f"{shipped:.2f} ms per pair, {shipped / released:.2f} times a 0.1.0 model's")
