"""Features are computed for some cases at a time: enough for numpy, few enough for memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from corpus_builder.arrays import Floats
from corpus_builder.pairing.windows import TARGETS_AT_ONCE
from corpus_builder.refined.model import Features

_SIZE = 2 * TARGETS_AT_ONCE

Item = TypeVar("Item")


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    return iter(lambda: list(islice(items, _SIZE)), [])


def joined(parts: Iterable[Features]) -> dict[str, Floats]:
    """The cases of all the parts."""
    parts = list(parts)
    names = parts[0] if parts else ()
    return {name: np.concatenate([part[name] for part in parts]) for name in names}
