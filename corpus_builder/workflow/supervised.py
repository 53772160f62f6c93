"""Snakemake as a process that takes its jobs with it if the process that started it is killed."""

import gc
import os
import runpy
import signal
import threading
import time
from contextlib import suppress


def signal_descendants(pid: int, number: signal.Signals) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    signal_descendants(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _exit_promptly() -> None:
    """Do not wait out the scheduler's one-second timers, or for a last collection of garbage."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
    gc.freeze()


if __name__ == "__main__":
    gc.set_threshold(1_000_000)  # Collecting while Snakemake imports takes a fifth of its start-up.
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    try:
        runpy.run_module("snakemake", run_name="__main__")
    finally:
        _exit_promptly()
