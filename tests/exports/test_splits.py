from dataclasses import replace

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_builder as cb
from corpus_builder.errors import UserError
from corpus_builder.exports.splits import parse_shares, split_pairs
from corpus_builder.files.pairs import read_pairs
from corpus_builder.records import Document
from tests.annotations.pairs import numbered
from tests.exports import releases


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


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=20), st.integers())
def test_no_source_crosses_splits_by_id_or_by_text(sources, seed):
    documents = [Document((f"文{text}。",), f"id{number}") for number, text in sources]
    pairs = numbered(len(sources) + 3)
    pairs[3:] = [replace(p, source=d) for p, d in zip(pairs[3:], documents, strict=True)]
    splits = split_pairs(pairs, seed=seed).values()
    assert sum(map(len, splits)) == len(pairs)
    for mark in (lambda pair: pair.source.id), (lambda pair: pair.source.sentences):
        assert sum(len(set(map(mark, split))) for split in splits) == len(set(map(mark, pairs)))


def with_relative(number, relate):
    """A pair, and another whose source has no id in common with it, only some of its text."""
    article = Document(releases.text(number, 40), f"whole{number}")
    relative = Document(
        relate(article.sentences, releases.text(f"other{number}", 40)), f"part{number}"
    )
    first, second = releases.pair(2 * number), releases.pair(2 * number + 1)
    return replace(first, source=article), replace(second, source=relative)


@pytest.mark.parametrize(
    ("relate", "together"),
    [
        (lambda own, other: own[:2], True),
        (lambda own, other: own[:1], True),
        (lambda own, other: (own[0][:25] + other[0][:6],), False),
        (lambda own, other: (*own[20:23], other[0]), True),
        (lambda own, other: own[:20] + other[:20], True),
        (lambda own, other: own[:2] + other[:2], False),
        (lambda own, other: own[:12] + other[:28], False),
    ],
    ids=[
        "its lead",
        "one short sentence",
        "most of one",
        "75% from it",
        "an update",
        "50% from it",
        "30% the same",
    ],
)
def test_near_duplicates_share_a_split(relate, together):
    couples = [with_relative(number, relate) for number in range(30)]
    splits = ids(split_pairs((pair for couple in couples for pair in couple), (1, 1, 1)))
    parted = [
        sum((first.id in split) != (second.id in split) for split in splits.values())
        for first, second in couples
    ]
    assert any(parted) != together


def test_a_short_text_ties_every_long_one_that_holds_it():
    short = releases.text("short", 2)
    pairs = [releases.pair(number) for number in range(40)]
    for number in range(12):
        sentences = short + releases.text(number, 3 * number)
        pairs[number] = replace(pairs[number], source=Document(sentences))
    splits = ids(split_pairs(pairs, (1, 1, 1)))
    assert any({pair.id for pair in pairs[:12]} <= split for split in splits.values())


def test_an_export_and_a_release_give_the_same_splits(tmp_path):
    pairs = [pair for n in range(10) for pair in with_relative(n, lambda own, _: own[:2])]
    pairs += [releases.pair(n, checked=n < 53) for n in range(50, 70)]
    cb.write_release(pairs, tmp_path / "v1", shares=(6, 2, 2), seed=4)
    cb.export_pairs(pandas.Series(pairs), tmp_path / "data", "jsonl", shares=(6, 2, 2), seed=4)
    direct = {
        pair.id: name for name, part in split_pairs(pairs, (6, 2, 2), 4).items() for pair in part
    }
    assert releases.splits_in(tmp_path / "v1") == releases.splits_in(tmp_path / "data") == direct


@pytest.mark.parametrize(
    "call",
    [
        cb.split_pairs,
        cb.lexicon_of,
        cb.align_sentences,
        lambda pairs: list(cb.sentence_similarities(pairs)),
        lambda pairs: cb.export_pairs(pairs, "never.jsonl"),
        lambda pairs: cb.write_release(pairs, "never"),
    ],
)
def test_anything_but_pairs_is_refused(call):
    with pytest.raises(UserError, match="pairs holds a dict"):
        call([{"source": "雨。"}])


def test_two_simplifications_of_one_article_stay_together(shared):
    splits = ids(split_pairs(read_pairs(shared / "wikipedia/pairs.jsonl")))
    articles = [{name[:-1] for name in split} for split in splits.values()]
    assert sum(map(len, articles)) == len(set.union(*articles))


@pytest.mark.parametrize("shares", ["80/20", "a/b/c", "0/0/0", "-1/1/1", "nan/1/1", "1/inf/1"])
def test_bad_shares(shares):
    with pytest.raises(UserError, match="the split is"):
        split_pairs(numbered(9), parse_shares(shares))


@pytest.mark.parametrize("letter", "あいうえ")
def test_texts_with_nothing_to_sample_are_split(letter):
    pairs = numbered(3)
    pairs[0] = replace(pairs[0], source=Document((letter * 50,)))
    assert list(map(len, split_pairs(pairs).values())) == [1, 1, 1]


def test_too_few_pairs():
    with pytest.raises(UserError, match="too few unrelated pairs"):
        split_pairs(numbered(2))


@pytest.mark.parametrize("shares", [80, "80/10/10", ("8", "1", "1")])
def test_shares_of_the_wrong_type_are_refused(shares):
    with pytest.raises(UserError, match=r"shares (is a single|holds a)"):
        split_pairs(numbered(10), shares)
