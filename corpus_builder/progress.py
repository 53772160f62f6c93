"""Progress bars, on a terminal only."""

import sys
from collections.abc import Iterable
from typing import TypeVar, cast

T = TypeVar("T")


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `items`, showing a bar once the work has taken a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return cast(Iterable[T], tqdm(items, description, total, leave=False, delay=1))
