"""A `map` that spreads its work over processes, in bounded memory."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from corpus_builder.errors import UserError

Task = TypeVar("Task")
Result = TypeVar("Result")


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def parallel_map(
    function: Callable[[Task], Result], tasks: Iterable[Task], cores: int | None = None
) -> Iterator[Result]:
    """Yield the results in order, from up to `cores` processes that read a few tasks ahead."""
    tasks = iter(tasks)
    first = list(islice(tasks, min(cores or available_cores(), available_cores())))
    if len(first) < 2:
        yield from map(function, chain(first, tasks))
        return

    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    pool = ProcessPoolExecutor(len(first), context, initializer=_die_with_parent)
    pending: deque[Future[Result]] = deque()
    try:
        for task in chain(first, tasks):
            pending.append(pool.submit(function, task))
            if len(pending) > 3 * len(first):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        remedy = "Run again; if memory ran out, use fewer --cores."
        raise UserError("a worker process died", remedy=remedy) from None
    finally:
        pool.shutdown(cancel_futures=True)


def when_parent_ends(action: Callable[[], None]) -> None:
    """Make a process that `multiprocessing` has started call `action`, however its parent ends."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            action()

    threading.Thread(target=watch, daemon=True).start()


def _die_with_parent() -> None:
    """Make a worker stop at once on Ctrl-C, and when its parent is killed."""
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_DFL)
    when_parent_ends(lambda: os._exit(1))
