"""Character n-grams of many texts at once."""

from collections.abc import Sequence

import numpy as np

from corpus_builder.arrays import Ints, code_points, owners


def character_ngrams(texts: Sequence[str], n: int) -> tuple[Ints, Ints]:
    """Every n-gram, for n up to 3: the index of its text, and its characters packed in 63 bits."""
    codes = code_points("".join(texts)).astype(np.int64)
    text = owners([len(text) for text in texts])
    count = max(0, len(codes) - n + 1)
    packed = codes[:count]
    for position in range(1, n):
        packed = packed << 21 | codes[position : position + count]
    within = text[:count] == text[n - 1 :]
    return text[:count][within], packed[within]
