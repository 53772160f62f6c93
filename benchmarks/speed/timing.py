"""Time and peak memory of whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

CLI = sys.executable, "-m", "corpus_builder"
BENCHMARK = sys.executable, "-m", "benchmarks.speed"
EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@dataclass(frozen=True)
class Cost:
    """What one command took."""

    seconds: float
    cpu_seconds: float
    """Of all processes together. Other work on the machine hardly changes it."""
    megabytes: int
    """Of the largest single process."""


def measure(*command: str | Path) -> Cost:
    """Run a command, and return its cost. Raise an error with its output if it fails."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read()}")
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def generated(articles: Path, folder: Path, years: int, seed: int, days: int) -> Path:
    """Generate dumps in another process, so that the measured ones do not inherit its memory."""
    options = "--years", str(years), "--seed", str(seed), "--days", str(days)
    measure(*BENCHMARK, "generate", articles, folder, *options)
    return folder


def sides(dumps: Path) -> tuple[str | Path, ...]:
    """Return the options that name the two folders of some dumps."""
    return "--source", dumps / "source", "--target", dumps / "target"
