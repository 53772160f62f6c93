"""Time and peak memory of whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CLI = sys.executable, "-m", "corpus_builder"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    """Of all processes together. Other work on the machine hardly changes it."""
    megabytes: int
    """Of the largest single process."""


def measure(*command: str | Path) -> Cost:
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


def generated(articles: Path, folder: Path, years: int, seed: int) -> Path:
    """Dumps from a process of their own, whose memory the measured ones then do not inherit."""
    options = "--years", str(years), "--seed", str(seed)
    measure(sys.executable, "-m", "benchmarks.generate", articles, folder, *options)
    return folder


def sides(dumps: Path) -> tuple[str | Path, ...]:
    return "--source", dumps / "source", "--target", dumps / "target"
