"""Kill runs at random and resume them: `python -m benchmarks.faults DUMPS`."""

import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import click

from benchmarks.timing import CLI, measure, sides
from corpus_builder.settings import METHODS


def corpora(out: Path) -> dict[str, bytes]:
    paths = {method: out / method / "corpus.jsonl" for method in METHODS}
    return {method: path.read_bytes() for method, path in paths.items() if path.exists()}


@click.command()
@click.argument("dumps", type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=20, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(dumps: Path, runs: int, seed: int) -> None:
    """DUMPS holds the folders source and target."""
    chance, identical = random.Random(seed), 0
    run = *CLI, "run", *sides(dumps), "--out"
    with tempfile.TemporaryDirectory() as whole:
        seconds, expected = measure(*run, whole).seconds, corpora(Path(whole))
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as out:
            process = subprocess.Popen(
                [*run, out], start_new_session=True, stderr=subprocess.DEVNULL
            )
            time.sleep(moment := chance.uniform(0, seconds))
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            nothing_truncated = corpora(Path(out)).items() <= expected.items()
            resumed = measure(*run, out).seconds
            same = nothing_truncated and corpora(Path(out)) == expected
        identical += same
        print(
            f"killed at {moment:5.1f} s, resumed in {resumed:5.1f} s, identical: {same}", flush=True
        )
    print(f"{identical} of {runs} identical")


if __name__ == "__main__":
    main()
