"""Two pairs whose statistics can be counted by eye."""

import datetime

from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Alignment, Document, Pair
from tests.samples import with_verdict


def pair(id, source_lengths, target_lengths, delay, links, inserted=(), checked=False):
    def document(lengths, day):
        sentences = tuple("秘" * (length - 1) + "。" for length in lengths)
        return Document(sentences, id, datetime.date(2019, 4, day), "密な見出し")

    sides = document(source_lengths, 10), document(target_lengths, 10 + delay)
    made = Pair(id, *sides, alignment=Alignment(tuple(links), tuple(inserted)))
    return with_verdict(made) if checked else made


PAIRS = [
    # An edit, a merge of sentences 2 and 4, a deletion and an insertion.
    pair("a", [10, 20, 30, 40], [8, 30, 6], 1, [(1, 1), (2, 2), (4, 2)], [3], checked=True),
    # Two splits, one into sentences 1 and 3, and an unaligned target.
    pair("b", [50, 70], [5, 5, 5, 5, 6], -2, [(1, 1), (1, 3), (2, 4), (2, 5)]),
]


def replace_corpus(folder, method, pairs):
    (path := folder / method / "corpus.jsonl").unlink()
    write_pairs(path, pairs)
