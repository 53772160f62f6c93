"""Each stored hash still has the value that 0.2.0 gave it."""

import pytest

import corpus_builder as cb
from corpus_builder import digests
from tests.samples import pair_record, write, write_records

TEXT = "雨が降った。"


@pytest.mark.parametrize(
    ("function", "argument", "value"),
    [
        (digests.content_id, ["p", [TEXT]], "99d2421f0ea1eedb"),
        (digests.checksum, [TEXT], "ddbbc8e17f5d"),
        (digests.row_id, TEXT, "x83c8238eeeea"),
        (digests.disc_id_suffix, TEXT, "2b466ba3"),
        (digests.training_pair_hash, TEXT, "f7913288e7c3"),
        (digests.training_sentence_hash, TEXT, 3760805500785033686),
    ],
)
def test_known_values(function, argument, value):
    assert function(argument) == value


def test_the_rank_of_a_shuffle():
    assert digests.seeded_rank("p", 3).hex().startswith("2e1a63f6a55dc4d9b863c4f298f52455")


def test_the_checksum_of_a_file(tmp_path):
    value = digests.file_checksum(write(tmp_path / "file", TEXT))
    assert value == "04c606b912eceb7a8fdb21acacfb792c75ae742434fdffef296dca8a1388f5d6"


def test_the_id_of_a_decision_that_names_none(tmp_path):
    record = pair_record(["雨（あめ）が降った。", "風も吹いた。"], ["雨です。"], links=[[1, 1]])
    record["source"]["id"], record["target"]["id"] = "s", "t"
    (pair,) = cb.read_annotations(write_records(tmp_path / "checked.jsonl", [record]))
    assert pair.decisions[0].id == "37a46d814e3bdb8d"
