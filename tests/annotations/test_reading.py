import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from corpus_builder.annotations.reading import annotation_files, load_annotations, read_annotations
from corpus_builder.annotations.writing import write_sheet
from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import write_jsonl
from corpus_builder.files.pairs import pair_to_record, write_pairs
from tests.annotations.pairs import RAIN, SNOW
from tests.samples import with_verdict

EXAMPLE = Path(__file__).parents[2] / "annotations"


def test_the_example_sheet_equals_its_json_lines_and_is_model_labelled():
    pairs = read_annotations(EXAMPLE / "example.jsonl")
    assert read_annotations(EXAMPLE / "example.xlsx") == pairs
    assert read_annotations([EXAMPLE / "example.jsonl", EXAMPLE / "example.xlsx"]) == pairs
    assert {(pair.checked, pair.model_labelled) for pair in pairs} == {(False, True)}


def test_stray_files_in_a_folder_are_skipped_but_not_when_named(tmp_path):
    write_pairs(tmp_path / "review.jsonl.txt", [RAIN])
    (tmp_path / "guideline.md").write_text("| ラベル | 対応ID |", "utf-8")
    (tmp_path / "~$sheet.xlsx").write_bytes(b"\x05")
    (tmp_path / "rota.csv").write_text("name,day\nSato,Monday\n")
    assert [path.name for path in annotation_files(tmp_path)] == ["review.jsonl.txt", "rota.csv"]
    pairs, summary = load_annotations(tmp_path)
    assert pairs == [RAIN]
    assert "rota.csv: not an annotation file" in str(summary)
    with pytest.raises(UserError, match="neither an annotation sheet"):
        read_annotations(tmp_path / "rota.csv")


def test_faults_of_all_files_come_in_one_error(tmp_path):
    write_pairs(tmp_path / "a.jsonl", [RAIN, replace(SNOW, alignment=None)])
    (tmp_path / "b.xlsx").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(UserError, match=r'a.jsonl:2: no "links"\n.*b.xlsx: not a readable'):
        read_annotations(tmp_path)


def test_a_persons_copy_of_a_models_annotation_counts_once_as_checked(tmp_path):
    write_pairs(tmp_path / "a.jsonl", [with_verdict(RAIN, by="model")])
    write_sheet(tmp_path / "b.xlsx", [RAIN])
    assert read_annotations(tmp_path) == [RAIN]


def test_a_second_annotators_decision_is_not_called_dropped(tmp_path):
    for name in "佐藤", "鈴木":
        record = pair_to_record(RAIN) | {"annotator": name}
        write_jsonl(tmp_path / f"{name}.jsonl", [record])
    [pair], summary = load_annotations(tmp_path)
    assert len(pair.decisions) == 2
    assert str(summary) == "annotations: read 2 records, kept 2\n  distinct pairs among them: 1"


def test_pairs_without_ids_are_told_apart_by_their_text(tmp_path):
    for name, texts in ("a", ["雨。"]), ("b", ["雪。", "雨。", "風。"]):
        sides = ({"source": {"text": text}, "target": {"text": text}} for text in texts)
        write_jsonl(tmp_path / f"{name}.jsonl", [{**pair, "links": [[1, 1]]} for pair in sides])
    assert {pair.id: pair.source.sentences for pair in read_annotations(tmp_path)} == {
        "pair-1": ("雨。",),
        "pair-2": ("雪。",),
        "pair-3": ("風。",),
    }


def test_json_lines_are_read_without_heavy_imports():
    program = (
        "import sys; from corpus_builder.annotations.reading import read_annotations;"
        "read_annotations(sys.argv[1]); print({'numpy', 'pandas', 'pyarrow'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, EXAMPLE / "example.jsonl"]
    assert subprocess.check_output(command, text=True) == "set()\n"
