from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.errors import UserError
from corpus_builder.exports.splits import parse_shares, split_pairs
from corpus_builder.files.pairs import read_pairs
from corpus_builder.records import Document
from tests.annotations.pairs import numbered


def ids(splits):
    return {name: {pair.id for pair in pairs} for name, pairs in splits.items()}


@pytest.mark.parametrize(
    ("count", "shares", "sizes"),
    [(100, "80/10/10", [80, 10, 10]), (3, "8:1:1", [1, 1, 1]), (10, "0.7,0,0.3", [7, 3])],
)
def test_sizes(count, shares, sizes):
    assert list(map(len, split_pairs(numbered(count), parse_shares(shares)).values())) == sizes


def test_the_seed_decides_and_the_order_does_not():
    pairs = numbered(50)
    assert ids(split_pairs(pairs)) == ids(split_pairs(pairs[::-1]))
    assert ids(split_pairs(pairs)) != ids(split_pairs(pairs, seed=1))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=20), st.integers())
def test_no_source_crosses_splits_by_id_or_by_text(sources, seed):
    documents = [Document((f"文{text}。",), f"id{number}") for number, text in sources]
    pairs = numbered(len(sources) + 3)
    pairs[3:] = [replace(p, source=d) for p, d in zip(pairs[3:], documents, strict=True)]
    splits = split_pairs(pairs, seed=seed).values()
    assert sum(map(len, splits)) == len(pairs)
    for mark in (lambda pair: pair.source.id), (lambda pair: pair.source.sentences):
        assert sum(len(set(map(mark, split))) for split in splits) == len(set(map(mark, pairs)))


def test_two_simplifications_of_one_article_stay_together(shared):
    splits = ids(split_pairs(read_pairs(shared / "wikipedia/pairs.jsonl")))
    articles = [{name[:-1] for name in split} for split in splits.values()]
    assert sum(map(len, articles)) == len(set.union(*articles))


@pytest.mark.parametrize("shares", ["80/20", "a/b/c", "0/0/0", "-1/1/1", "nan/1/1", "1/inf/1"])
def test_bad_shares(shares):
    with pytest.raises(UserError, match="the split is"):
        split_pairs(numbered(9), parse_shares(shares))


def test_too_few_pairs():
    with pytest.raises(UserError, match="too few unrelated pairs"):
        split_pairs(numbered(2))
