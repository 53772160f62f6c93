"""What ties pairs together, so that they must share a split."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from corpus_builder.exports.outlines import checksum
from corpus_builder.records import Pair


def article_marks(pair: Pair) -> Iterator[str]:
    """What marks each article that it draws on: the id or else the title, and the text.

    Editions of one article share their text. The marks are checksums, so they can be published.
    """
    for side, document in ("source", pair.source), ("target", pair.target):
        if name := document.id or document.title:
            yield checksum([side, name])
        if text := "".join(document.sentences):
            yield checksum(text)
    for _, article in pair.borrowed or ():
        yield checksum(["source", article])


def tied_groups(marks: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """The indices of the items that share a mark, directly or through other items."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not marks:
        return []
    first_with: dict[Hashable, int] = {}
    edges = [
        (index, first_with.setdefault(mark, index))
        for index, item_marks in enumerate(marks)
        for mark in (*item_marks, ("itself", index))
    ]
    graph = coo_array(([True] * len(edges), tuple(zip(*edges, strict=True))), (len(marks),) * 2)
    groups: dict[int, list[int]] = {}
    for index, component in enumerate(connected_components(graph, directed=False)[1].tolist()):
        groups.setdefault(component, []).append(index)
    return list(groups.values())
