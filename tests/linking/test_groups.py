from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Alignment, Document, Pair

LINKS = st.sets(st.tuples(st.integers(1, 5), st.integers(1, 5)), max_size=8)


def pair(links):
    sides = Document(tuple("ABCDE")), Document(tuple("abcde"))
    return Pair("id", *sides, alignment=Alignment(tuple(sorted(links))))


def test_sentences_joined_by_any_path_are_one_group():
    [(_, texts)] = grouped_texts([pair([(1, 4), (2, 1), (2, 2), (4, 2), (4, 5)])])
    assert texts == [("A", "d"), ("BD", "abe")]


def test_pairs_without_sentences_have_no_groups():
    empty = Pair("id", Document(()), Document(()))
    assert list(grouped_texts([empty])) == [(empty, [])]


@given(st.lists(LINKS, max_size=4))
def test_pairs_in_one_graph_do_not_touch(link_sets):
    pairs = list(map(pair, link_sets))
    assert list(grouped_texts(pairs)) == [next(grouped_texts([one])) for one in pairs]
