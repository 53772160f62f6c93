import json

import pytest

from tests.samples import BUS, WHALE, pair_record, read_records, write_records


def pair(source, target, sentences=(WHALE, BUS), **others):
    return {
        "source": {"id": source, "sentences": list(sentences)},
        "target": {"id": target, "sentences": [WHALE]},
        **others,
    }


PAIRS = pair("a", "x"), pair("b", "y")


@pytest.fixture
def correct(cli, tmp_path):
    def run(annotations, pairs=PAIRS):
        given, notes = write_records(tmp_path / "pairs", pairs), tmp_path / "notes.jsonl"
        out = tmp_path / "corpus.jsonl"
        cli("label-ops", given, "--annotations", write_records(notes, annotations), "-o", out)
        return {record["id"]: record for record in read_records(out)}

    return run


def test_links_are_overridden_and_agreement_stays_automatic(cli, tmp_path, correct):
    corpus = correct([pair("a", "x", links=[[1, 1], [2, 1]])])
    assert [(record["checked"], record["operations"]) for record in corpus.values()] == [
        (True, ["merge", "merge"]),
        (False, ["edit", "delete"]),
    ]
    result = cli(
        "evaluate", tmp_path / "notes.jsonl", "--predicted", tmp_path / "corpus.jsonl", "--json"
    )
    assert json.loads(result.stdout)["agreement"] == 0


def test_rejected_pairs_go(correct):
    assert list(correct([pair("a", "x", rejected=True)])) == ["b-y"]


def test_an_annotated_source_replaces_the_automatic_one(correct):
    corpus = correct([pair("c", "x", links=[[1, 1]])])
    assert list(corpus) == ["b-y", "c-x"]
    assert corpus["c-x"]["automatic"] is None


def test_model_labels_do_not_count_as_checked(correct):
    assert not correct([pair("a", "x", links=[], labelled_by="model")])["a-x"]["checked"]


def test_pairs_without_ids_are_matched_by_text_not_position(correct):
    pairs = [pair_record([WHALE], [WHALE]), pair_record([BUS], [BUS])]
    corpus = correct([pair_record([BUS], [BUS], links=[])], pairs)
    assert [record["links"] for record in corpus.values()] == [[[1, 1]], []]


def test_a_decision_on_other_text_changes_nothing(correct):
    corpus = correct([pair("a", "x", ["前書き。", WHALE, BUS], links=[[2, 1]])])
    assert corpus["a-x"]["source"]["sentences"] == [WHALE, BUS]
    assert (corpus["a-x"]["checked"], corpus["a-x"]["links"]) == (False, [[1, 1]])
