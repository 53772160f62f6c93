"""Whose decision it is, and which of two is the later."""

import os
import shutil

import pandas
import pytest

import corpus_builder as cb
from tests.annotations.pairs import RAIN, read_rows, write_rows
from tests.samples import ANNOTATIONS, read_records, with_verdict, write

AUTOMATIC = with_verdict(RAIN, None)


def type_into(path, **cells):
    """Set cells of a CSV sheet, named as in `H2`."""
    rows = read_rows(path, ",")
    for name, value in cells.items():
        rows[int(name[1:]) - 1][ord(name[0]) - ord("A")] = value
    write_rows(path, rows, ",")


def decide(folder, corpus=(AUTOMATIC,)):
    (pair,) = cb.with_decisions(corpus, cb.read_annotations(folder))
    return pair


@pytest.mark.parametrize("annotator", [None, "佐藤"])
@pytest.mark.parametrize(("verdict", "status"), [("除外", "rejected"), ("取消", "undecided")])
def test_a_revised_sheet_outdates_copies_of_its_earlier_state(tmp_path, annotator, verdict, status):
    cb.write_sheet(tmp_path / "first.csv", [AUTOMATIC], annotator=annotator)
    type_into(tmp_path / "first.csv", H2="確認済")
    corpus = [decide(tmp_path)]
    cb.write_sheet(tmp_path / "untouched.xlsx", corpus)
    cb.write_pairs(tmp_path / "exported.jsonl", cb.read_annotations(tmp_path))
    type_into(tmp_path / "first.csv", H2=verdict)
    assert decide(tmp_path).outcome.status == decide(tmp_path, corpus).outcome.status == status


@pytest.fixture
def two_copies(tmp_path):
    """A sheet that accepts the pair, and a copy that rejects it, saved `seconds` later."""

    def make(name, seconds, annotator="佐藤"):
        cb.write_sheet(first := tmp_path / "first.csv", [AUTOMATIC], annotator=annotator)
        type_into(second := shutil.copy(first, tmp_path / name), H2="除外")
        type_into(first, H2="確認済")
        os.utime(first, (1e9, 1e9))
        os.utime(second, (1e9 + seconds, 1e9 + seconds))
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("name", "seconds", "status"),
    [
        ("first (1).csv", 600, "rejected"),
        ("a revision.csv", 600, "rejected"),
        ("first (1).csv", -600, "accepted"),
        ("first (1).csv", -0.01, "rejected"),  # The folder was copied.
    ],
)
def test_of_one_annotators_copies_the_later_counts(two_copies, name, seconds, status):
    assert decide(two_copies(name, seconds)).outcome.status == status


def test_copies_without_a_name_may_be_two_peoples(two_copies):
    assert decide(two_copies("second.csv", 600, annotator=None)).disputed


def test_copies_under_two_names_are_two_peoples(two_copies, tmp_path):
    two_copies("second.csv", 600)
    type_into(tmp_path / "second.csv", L2="鈴木")
    assert decide(tmp_path).disputed


def test_a_later_untouched_copy_decides_nothing(two_copies, tmp_path):
    two_copies("first (1).csv", 600)
    type_into(tmp_path / "first (1).csv", H2="")
    assert decide(tmp_path).checked


def test_a_change_under_a_prefilled_model_verdict_is_a_persons(tmp_path):
    cb.write_sheet(tmp_path / "s.csv", [with_verdict(RAIN, by="model")])
    assert decide(tmp_path).model_labelled
    type_into(tmp_path / "s.csv", C3="1")
    assert decide(tmp_path).checked


def test_a_methods_output_is_no_annotation(cli, tmp_path):
    cli("label-ops", ANNOTATIONS, "-o", tmp_path / "x.jsonl")
    assert not any("labelled_by" in record for record in read_records(tmp_path / "x.jsonl"))
    assert "no annotated links" in cli("evaluate", tmp_path / "x.jsonl", status=2).stderr
    assert not any(pair.decisions for pair in cb.label_pairs(cb.read_pairs(ANNOTATIONS)))


@pytest.mark.parametrize("length", [-40, -41, -42])
def test_a_truncated_review_file_is_said_to_be_cut_off(tmp_path, length):
    first, second, *_ = ANNOTATIONS.read_bytes().splitlines(keepends=True)
    cut = second[: second.rindex("。".encode())][:length]
    with pytest.raises(cb.UserError, match=r"review\.jsonl:2: the file is cut off") as error:
        cb.read_annotations(write(tmp_path / "review.jsonl", first + cut))
    assert "--encoding" not in str(error.value)


@pytest.mark.parametrize("collect", [iter, pandas.Series])
def test_a_sheet_is_written_from_any_iterable_in_the_format_of_its_name(tmp_path, collect):
    cb.write_sheet(tmp_path / "x.csv", collect([RAIN]))
    assert (tmp_path / "x.csv").read_text("utf-8-sig").startswith("ペアID,ラベル,")
    assert cb.read_annotations(tmp_path / "x.csv") == [RAIN]
