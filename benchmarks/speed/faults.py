"""Kill runs at random and resume them."""

import os
import random
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil

from benchmarks.speed.timing import CLI, EXISTING, measure, sides


def results(out: Path) -> dict[Path, bytes]:
    """Return every file that users see in a run's folder, apart from the logs."""
    names = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
    shown = (name for name in names if not any(part.startswith(".") for part in name.parts))
    return {name: (out / name).read_bytes() for name in shown if name.parts[0] != "logs"}


def kill(process: subprocess.Popen[bytes]) -> int:
    """Kill the command, and count the processes that are still running a moment later."""
    descendants = psutil.Process(process.pid).children(recursive=True)
    os.kill(process.pid, signal.SIGKILL)
    process.wait()
    time.sleep(1)
    survivors = 0
    for descendant in descendants:
        with suppress(psutil.NoSuchProcess):
            survivors += descendant.status() != psutil.STATUS_ZOMBIE
    return survivors


@click.command()
@click.argument("dumps", type=EXISTING)
@click.option("--runs", default=20, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(dumps: Path, runs: int, seed: int) -> None:
    """Kill runs at random and resume them. DUMPS holds the folders source and target."""
    rng, sound = random.Random(seed), 0
    run = *CLI, "run", *sides(dumps), "--out"
    with tempfile.TemporaryDirectory() as whole:
        seconds, expected = measure(*run, whole).seconds, results(Path(whole))
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as out:
            process = subprocess.Popen([*run, out], stderr=subprocess.DEVNULL)
            time.sleep(moment := rng.uniform(0, seconds))
            survivors = kill(process)
            nothing_truncated = results(Path(out)).items() <= expected.items()
            resumed = measure(*run, out).seconds
            same = nothing_truncated and results(Path(out)) == expected
        sound += same and not survivors
        print(
            f"killed at {moment:5.1f} s, processes left: {survivors},"
            f" resumed in {resumed:5.1f} s, identical: {same}",
            flush=True,
        )
    print(f"{sound} of {runs} left no process and resumed to the same bytes")
