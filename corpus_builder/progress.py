"""Progress bars, which appear only on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar, cast

_T = TypeVar("_T")


def progress(items: Iterable[_T], description: str, total: int | None = None) -> Iterable[_T]:
    """Return `items`, wrapped so that a bar appears once iterating has taken a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return cast(Iterable[_T], tqdm(items, description, total, leave=False, delay=1))
