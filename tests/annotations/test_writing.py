import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpus_builder.annotations.reading import read_annotations
from corpus_builder.annotations.writing import write_sheet
from corpus_builder.errors import UserError
from corpus_builder.records import Alignment, Document, Pair
from tests.annotations.pairs import RAIN, SNOW, numbered, read_rows
from tests.samples import with_verdict

FORMATS = ["xlsx", "tsv", "csv"]


def test_the_layout_is_the_papers_two_tables_side_by_side(tmp_path):
    write_sheet(tmp_path / "s.tsv", [RAIN], "tsv")
    assert [row[1:7] for row in read_rows(tmp_path / "s.tsv")] == [
        ["ラベル", "対応ID", "文ID", "文", "平易文ID", "平易文"],
        ["文の挿入", "4", "0", "大雨", "0", "たくさんの雨"],
        ["スプリット", "1,2", "1", "雨が降り、風も吹いた。", "1", "雨が降りました。"],
        ["マージ", "3", "2", "川が増えた。", "2", "風も吹きました。"],
        ["マージ", "3", "3", "橋は無事だ。", "3", "川は増えても橋は無事です。"],
        ["文の削除", "", "4", "市が調べる。", "4", "傘を。"],
        ["編集", "5", "5", "明日は晴れる。", "5", "晴れです。"],
        ["", "", "", "", "6", "さて。"],
    ]


def test_every_cell_of_a_workbook_is_text_and_labels_have_a_drop_down(tmp_path):
    write_sheet(tmp_path / "s.xlsx", [RAIN, SNOW])
    sheet = openpyxl.load_workbook(tmp_path / "s.xlsx").active
    cells = [cell for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value is not None} == {"s"}
    assert {cell.number_format for cell in cells if cell.value or cell.column <= 3} == {"@"}
    assert "=SUM(A1)" in [cell.value for cell in cells]
    labels = sheet.data_validations.dataValidation[0]
    assert (labels.sqref, labels.formula1) == (
        "B2:B12",
        '"編集,スプリット,マージ,文の削除,文の挿入"',
    )


def test_delimited_text_holds_nothing_that_a_spreadsheet_would_evaluate(tmp_path):
    write_sheet(tmp_path / "s.csv", [SNOW], "csv")
    cells = {cell for row in read_rows(tmp_path / "s.csv", ",") for cell in row}
    assert {"'=SUM(A1)", "'1-2", "'090401001", "'－５度です。"} <= cells


@pytest.mark.parametrize("format", FORMATS)
def test_round_trip_whatever_the_name(tmp_path, format):
    by_model, rejected = numbered(2)
    by_model = with_verdict(by_model, by="model")
    rejected = with_verdict(replace(rejected, alignment=None), "reject")
    write_sheet(tmp_path / "sheet", [RAIN, SNOW, by_model, rejected], format)
    assert read_annotations(tmp_path / "sheet") == [RAIN, SNOW, by_model, rejected]


TEXT = st.lists(
    st.sampled_from(
        [*"='\"\t\r\n\0 ,-01雨〜～é𠮷?\\\u3000\ufeff", "_x0041_", "<r>", "</r>", "文ID"]
    ),
    max_size=4,
).map("".join)


@settings(max_examples=60)
@given(st.lists(TEXT, max_size=3), TEXT, st.sampled_from(FORMATS))
@example(["<r>&</r>", "'=1", "_x000D_", "\uffff"], "ラベル", "xlsx")
@example([], "", "tsv")
@example([], "'=", "xlsx")
def test_any_text_is_unchanged_by_a_round_trip(tmp_path_factory, sentences, title, format):
    document = Document(tuple(sentences), title, title=title)
    pair = with_verdict(Pair(f"{title}1", document, document, alignment=Alignment()))
    path = tmp_path_factory.getbasetemp() / f"any.{format}"
    path.unlink(missing_ok=True)
    write_sheet(path, [pair], format)
    assert read_annotations(path) == [pair]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_keeps_everything_as_xlsx_and_as_cp932_csv(tmp_path):
    write_sheet(tmp_path / "s.xlsx", [RAIN, SNOW, *numbered(2)], annotator="佐藤")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for format in "xlsx", "csv:Text - txt - csv (StarCalc):44,34,60":  # 60 is cp932.
        command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", "saved"]
        subprocess.run([*command, "s.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert "?田さん" in (tmp_path / "saved/s.csv").read_text("cp932")
    assert read_annotations(tmp_path / "saved/s.xlsx") == [RAIN, SNOW]
    assert read_annotations(tmp_path / "saved/s.csv") == [RAIN, SNOW]


@pytest.mark.parametrize("fill", ["blank", "pending"])
def test_an_untouched_blank_or_pending_sheet_holds_no_annotation(tmp_path, fill):
    write_sheet(tmp_path / "s.xlsx", [with_verdict(RAIN, None)], fill=fill)
    assert read_annotations(tmp_path / "s.xlsx") == []


def test_the_same_pairs_give_the_same_workbook(tmp_path):
    for name in "ab":
        write_sheet(tmp_path / name, [RAIN])
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([RAIN, RAIN], "2 pairs have the id"),
        ([replace(SNOW, source=Document(("長" * 33_000,) * 3))], "32,767 characters"),
    ],
)
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, pairs, message):
    with pytest.raises(UserError, match=message):
        write_sheet(tmp_path / "s.xlsx", pairs)
    assert not list(tmp_path.iterdir())
