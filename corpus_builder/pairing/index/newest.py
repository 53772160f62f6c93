"""With `keep_newest`, the copies of an article that a newer one replaces, across all shards."""

import numpy as np
from numpy.typing import NDArray

from corpus_builder.arrays import offsets
from corpus_builder.pairing.index.storage import Block


def keeps_newest(blocks: list[Block]) -> bool:
    return any("newness" in block.places for block in blocks)


def mark_superseded(blocks: list[Block]) -> None:
    """Of the copies of one id, all but the newest. Of equally new ones, the last stays."""
    ids = np.concatenate([block.read("id_digests") for block in blocks])
    order = np.lexsort((np.concatenate([block.read("newness") for block in blocks]), ids))
    superseded = np.zeros(len(ids), np.bool_)
    superseded[order[:-1]] = ids[order[:-1]] == ids[order[1:]]
    bounds = offsets([block.length("days") for block in blocks])
    for block, marks in zip(blocks, np.split(superseded, bounds[1:-1]), strict=True):
        block.about["superseded"] = np.flatnonzero(marks)


def current_rows(block: Block) -> NDArray[np.bool_]:
    """Which of the block's rows no newer copy replaces."""
    current = np.ones(block.length("days"), np.bool_)
    current[block.about.get("superseded", [])] = False
    return current
