"""A progress bar that follows Snakemake's messages."""

import re
import threading
from collections.abc import Iterable

_JOB_COUNT = re.compile(r"total\s+(\d+)")
_STARTED = re.compile(r"(?:local)?rule (\w+):")
_DONE = re.compile(r"\d+ of \d+ steps")


def show_steps(lines: Iterable[str]) -> None:
    """Consume `lines`. The bar's clock keeps going during a long job."""
    from tqdm import tqdm

    finished = threading.Event()
    with tqdm(leave=False, bar_format="{desc:20}{bar} {n}/{total_fmt} steps, {elapsed}") as bar:

        def tick() -> None:
            while not finished.wait(0.5):
                bar.refresh()

        (clock := threading.Thread(target=tick)).start()
        try:
            for line in lines:
                if match := _JOB_COUNT.match(line):
                    bar.total = int(match[1])
                elif match := _STARTED.match(line):
                    bar.set_description_str(match[1].replace("_", " "))
                elif _DONE.match(line):
                    bar.update()
        finally:
            finished.set()
            clock.join()
