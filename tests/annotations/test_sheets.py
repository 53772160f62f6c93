import datetime
import random
import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_builder.annotations.reading import read_annotations
from corpus_builder.annotations.writing import write_sheet
from corpus_builder.errors import UserError
from corpus_builder.files.pairs import pair_from_record, pair_to_record
from corpus_builder.records import Alignment
from tests.annotations.pairs import RAIN, SNOW, read_rows, write_rows
from tests.samples import with_verdict

TABLE_2 = [
    ["ラベル", "対応 ID", "文 ID", "文"],
    ["文の挿入", "3", "0", "大雨"],
    ["スプリット", "1,2", "1", "雨が降り、風も吹いた。"],
    ["編集", "2", "2", "風は強い。"],
]
TABLE_3 = [["文 ID", "文"], ["1", "雨です。"], ["2", "強い風です。"], ["3", "傘がいります。"]]
TYPED = Alignment(((1, 1), (1, 2), (2, 2)), (3,))


@pytest.fixture
def edited(tmp_path):
    """Read the workbook of RAIN and SNOW after typing into cells. RAIN's row 0 is row 2."""

    def read(fill="labels", **cells):
        path = tmp_path / "s.xlsx"
        path.unlink(missing_ok=True)
        write_sheet(path, [with_verdict(RAIN, None), SNOW], fill=fill)
        book = openpyxl.load_workbook(path)
        if fill == "labels":
            book.active["H2"] = "確認済"
        for name, value in cells.items():
            book.active[name] = value
        book.save(path)
        return read_annotations(path)

    return read


@pytest.fixture
def rows(tmp_path):
    write_sheet(tmp_path / "s.tsv", [RAIN, SNOW], "tsv")
    return read_rows(tmp_path / "s.tsv")


def faulty_cells(error):
    return re.findall(r"^  (?:\S+!)?([A-Z]+\d+):", str(error.value), re.MULTILINE)


@pytest.mark.parametrize(
    "typed",
    ["1,2", "1, 2", "１，２", "1、2", "1-2", "1 ～ 2", "2 1", "1・2", "1,2,", "'1,2", "1\n2"],
)
def test_ways_to_list_targets(edited, typed):
    assert edited(C3=typed)[0] == RAIN


def test_numbers_and_short_labels(edited):
    cells = {"C7": 5.0, "D7": 5, "C4": "3.0", "C6": "-", "B3": "s", "B4": "Ｍ", "B6": "削除 "}
    assert edited(**cells, B7=None, B2=None)[0] == RAIN


def test_a_correction_is_read(edited):
    pair = edited(B6="編集", C6="6", C2=None)[0]
    assert pair.alignment == Alignment(((1, 1), (1, 2), (2, 3), (3, 3), (4, 6), (5, 5)))


def test_every_faulty_cell_is_listed_with_its_sheet(edited):
    with pytest.raises(UserError) as error:
        edited(C3=datetime.date(2026, 1, 2), C4=7, B6="へんしゅう", C10="1月2日", C12=1.2, H9="？")
    assert faulty_cells(error) == ["C3", "C4", "B6", "H9", "C10", "C12"]
    assert "s.xlsx" in str(error.value)
    assert "アノテーション!C3: 対応ID '2026-01-02' is a date" in str(error.value)
    assert "C4: 対応ID '7' is outside the target's sentences, 1 to 6" in str(error.value)


@pytest.mark.parametrize(
    ("cells", "faulty"),
    [
        ({"B3": "編集"}, ["B3"]),
        ({"B7": "スプリット"}, ["B7"]),
        ({"B7": "文の削除"}, ["B7"]),
        ({"B6": "編集"}, ["B6"]),
        ({"B6": "文の挿入"}, ["B6"]),
        ({"B4": "編集"}, ["B4"]),
        ({"C2": "4,5"}, ["C2"]),
        ({"C3": "2-1"}, ["C3"]),
        ({"C7": "①"}, ["C7"]),
        ({"C7": "1-999999999"}, ["C7"]),
        ({"D7": None}, ["D7"]),
        ({"D6": "5"}, ["A2", "D7"]),
        ({"E4": None}, ["E4"]),
        ({"E4": "2,3"}, ["E4"]),
        ({"G3": "雨が降りました", "E10": "雪だ。"}, ["G3", "E10"]),
        ({"E2": "3"}, ["E2"]),
        ({"F8": None, "G8": None}, ["A2"]),
        ({"H2": "除外", "H3": "確認済"}, ["H3"]),
        ({"I2": "{"}, ["I2"]),
        ({"I2": '{"sheet": 3}'}, ["I2"]),
        ({"I2": '{"sentences": [5, "6"]}'}, ["I2"]),
        ({"I2": '{"pair": {"id": "another"}}'}, ["I2"]),
        ({"I2": '{"pair": {"similarity": "high"}}'}, ["I2"]),
    ],
)
def test_a_fault_is_reported_with_its_cell(edited, cells, faulty):
    with pytest.raises(UserError) as error:
        edited(**cells)
    assert faulty_cells(error) == faulty


def test_the_status_cell(edited):
    assert edited(H2="除外", C3="?")[0] == with_verdict(replace(RAIN, alignment=None), "reject")
    assert edited(H2=None, H5="保留", C3="?") == [SNOW]
    assert edited("pending", H2="確認済") == [RAIN, SNOW]
    assert not edited(H2="モデル")[0].checked


def test_a_blank_sheet_gives_the_pairs_that_were_filled_in(edited):
    filled = {"B10": "E", "C10": "1", "B11": "D", "B12": "E", "C12": "2"}
    assert edited("blank", **filled) == [SNOW]
    assert edited("blank", H9="確認済", C10="1", C12="2") == [SNOW]


def test_text_may_move_across_a_sentence_boundary(edited):
    [pair, _] = edited(H2=None, E3="雨が降り、", E4="風も吹いた。川が増えた。")
    assert pair.source.sentences[:2] == ("雨が降り、", "風も吹いた。川が増えた。")
    assert pair.checked


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16"])
def test_saved_with_a_title_blank_rows_sorted_rows_and_notes(tmp_path, rows, encoding):
    header, *body = rows
    random.Random(0).shuffle(body)
    body = [["要確認", *row] for row in body]
    saved = [["作業表"], [], ["備考", *header], *body[:4], [], ["", ""], *body[4:], ["", "計", "2"]]
    pairs = read_annotations(write_rows(tmp_path / "s.csv", saved, ",", encoding))
    assert sorted(pairs, key=lambda pair: pair.id) == [SNOW, RAIN]


def test_decomposed_characters_change_no_decision(tmp_path, rows):
    rows = [[unicodedata.normalize("NFD", cell) for cell in row] for row in rows]
    write_rows(tmp_path / "copy.tsv", rows)
    assert [(pair.checked, len(pair.decisions)) for pair in read_annotations(tmp_path)] == [
        (True, 1)
    ] * 2


def test_two_sheets_pasted_together_with_each_id_written_once(tmp_path, rows):
    rows = [[row[0] if row[3] in ("0", "文ID") else "", *row[1:]] for row in rows]
    pasted = [*rows[:8], rows[0], *rows[8:]]
    assert read_annotations(write_rows(tmp_path / "s.tsv", pasted)) == [RAIN, SNOW]


def test_links_survive_without_the_data_column(tmp_path, rows):
    path = write_rows(tmp_path / "s.csv", [row[:7] for row in rows], ",", "cp932")
    pairs = read_annotations(path)
    assert [(pair.id, pair.alignment) for pair in pairs] == [
        (pair.id, pair.alignment) for pair in (RAIN, SNOW)
    ]
    assert pairs[1].source.sentences[2] == "=SUM(A1)"


@pytest.mark.parametrize(
    "typed",
    [
        [["表2 毎日新聞"], *TABLE_2, [], ["表3 毎日小学生新聞"], *TABLE_3],
        [*TABLE_3, *TABLE_2],
        [*TABLE_2, *(["", "", *row] for row in TABLE_3)],
        [[*left, "", *right] for left, right in zip(TABLE_2, TABLE_3, strict=True)],
        [[*left, *right] for left, right in zip(TABLE_3, TABLE_2, strict=True)],
        [TABLE_2[0], *TABLE_2[:0:-1], *TABLE_3],
    ],
)
def test_the_papers_tables_typed_by_hand(tmp_path, typed):
    [pair] = read_annotations(write_rows(tmp_path / "s.tsv", typed))
    assert (pair.alignment, pair.source.title) == (TYPED, "大雨")
    assert pair.source.sentences == ("雨が降り、風も吹いた。", "風は強い。")
    assert pair.target.sentences == ("雨です。", "強い風です。", "傘がいります。")


def test_several_typed_pairs_with_a_worksheet_for_each_side(tmp_path):
    book = openpyxl.Workbook()
    for rows in [*TABLE_2, ["E", 1, 1, "雪だ。"]], [*TABLE_3, [1, "雪です。"]]:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "s.xlsx")
    first, second = read_annotations(tmp_path / "s.xlsx")
    assert (first.alignment, second.links) == (TYPED, ((1, 1),))
    assert second.target.sentences == ("雪です。",)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (TABLE_2, "1 source and 0 target"),
        (TABLE_2[1:], "without a header"),
        ([row[1:] for row in TABLE_2], "lacks ラベル"),
        ([["ラベル", *TABLE_2[0]]], "ラベル appears twice"),
        ([*TABLE_2[:1], *sorted(TABLE_2[1:] * 2, key=lambda row: row[2]), *TABLE_3 * 2], "ペアID"),
    ],
)
def test_an_unclear_typed_sheet_is_refused(tmp_path, typed, message):
    write_rows(tmp_path / "s.tsv", typed)
    with pytest.raises(UserError, match=message):
        read_annotations(tmp_path)


def test_an_open_quote_cannot_swallow_rows(tmp_path):
    text = "\n".join(map("\t".join, [*TABLE_3, *TABLE_2])).replace("雨が降り", '"雨が降り')
    (tmp_path / "s.tsv").write_text(text, "utf-8")
    [pair] = read_annotations(tmp_path)
    assert (pair.source.sentences[0][:3], pair.alignment) == ('"雨が', TYPED)


JUNK = [
    "",
    "0",
    "1",
    "2-3",
    "9" * 30,
    "文ID",
    "文",
    "M",
    "除外",
    "{}",
    "[]",
    '{"pair":1}',
    "\0",
    '"',
]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 8), st.sampled_from(JUNK)), max_size=4)
)
def test_fuzzed_cells_give_valid_pairs_or_a_message(tmp_path_factory, changes):
    path = tmp_path_factory.getbasetemp() / "fuzzed.tsv"
    path.unlink(missing_ok=True)
    write_sheet(path, [RAIN, SNOW], "tsv")
    rows, pairs = read_rows(path), []
    for row, column, value in changes:
        rows[row][column] = value
    with suppress(UserError):
        pairs = read_annotations(write_rows(path, rows))
    assert [pair_from_record(pair_to_record(pair)) for pair in pairs] == pairs
