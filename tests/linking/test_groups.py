from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.arrays import connected_groups
from corpus_builder.linking.groups import linked_groups
from corpus_builder.records import Alignment, Document, Pair

LINKS = st.sets(st.tuples(st.integers(1, 5), st.integers(1, 5)), max_size=8)


def pair(links):
    sides = (Document([f"{letter}。" for letter in letters]) for letters in ("ABCDE", "abcde"))
    return Pair("id", *sides, alignment=Alignment(tuple(sorted(links))))


def test_sentences_joined_by_any_path_are_one_group():
    assert linked_groups(pair([(1, 4), (2, 1), (2, 2), (4, 2), (4, 5)])) == [
        ([1], [4], "A。", "d。"),
        ([2, 4], [1, 2, 5], "B。D。", "a。b。e。"),
    ]


def test_pairs_without_sentences_have_no_groups():
    assert linked_groups(Pair("id", Document(()), Document(()))) == []


@given(LINKS)
def test_groups_are_the_connected_components_in_source_order(links):
    links = sorted(links)
    components = connected_groups([(source, -target) for source, target in links])
    expected = [
        tuple(sorted({links[member][side] for member in members}) for side in (0, 1))
        for members in components
    ]
    assert [group[:2] for group in linked_groups(pair(links))] == expected
