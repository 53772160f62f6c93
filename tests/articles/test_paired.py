import csv
import datetime
import html
import json

import openpyxl
import pytest

from corpus_builder import (
    Document,
    Settings,
    UserError,
    label_pairs,
    load_pairs,
    load_pairs_by_id,
    load_pairs_by_line,
    read_known_pairs,
    read_pairs,
)
from tests.samples import pair_record, write, write_records

HARD, EASY = "降雪が激しい。交通が乱れた。", "雪（ゆき）が多い。"
SIDES = ("降雪が激しい。", "交通が乱れた。"), ("雪が多い。",)


def write_table(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif path.suffix in (".csv", ".tsv"):
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, "excel" if path.suffix == ".csv" else "excel-tab").writerows(rows)
    else:
        records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        wrapped = path.suffix == ".json"
        write(path, json.dumps({"data": records}, indent=1)) if wrapped else write_records(
            path, records
        )
    return path


def load(tmp_path, rows, name="p.csv", **settings):
    return load_pairs(write_table(tmp_path / name, rows), Settings(**settings))


def sides(pair):
    return pair.source.sentences, pair.target.sentences


@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.xlsx", "p.jsonl", "p.json"])
def test_every_format_gives_the_same_pair(tmp_path, name):
    header = ["id", "date", "hard_id", "title", "easy_title", "hard", "easy", "url", "links"]
    row = ["007", "2019/4/2", "h1", "降雪", "雪", HARD, EASY, "http://x/1", "なし"]
    [pair], summary = load(tmp_path, [header, row], name)
    day = datetime.date(2019, 4, 2)
    assert pair.source == Document(SIDES[0], "h1", day, "降雪")
    assert pair.target == Document(SIDES[1], None, day, "雪")
    assert (pair.id, pair.extra) == ("007", {"url": "http://x/1", "original_links": "なし"})
    assert summary.details == {"readings_removed": 1}


@pytest.mark.parametrize(
    "header",
    [
        *("source target", "Complex Simple", "original simplified", "src tgt", "text simple_text"),
        *("text_hard text_easy", "原文 やさしい日本語", "#日本語(原文) #やさしい日本語"),
        *("難解文 平易文", "original_ja simplified_ja", "元記事 やさしい記事", "本文 簡単な文"),
    ],
)
def test_usual_names(tmp_path, header):
    assert sides(load(tmp_path, [header.split()[::-1], [EASY, HARD]])[0][0]) == SIDES


def test_other_names_are_listed_and_can_be_given(tmp_path):
    rows = [["前", "後"], [HARD, EASY]]
    with pytest.raises(UserError, match=r"p\.csv: no source column; the columns are 前, 後"):
        load(tmp_path, rows)
    assert sides(load(tmp_path, rows, column={"source": "前", "target": "後"})[0][0]) == SIDES


def test_a_newspapers_name_is_not_the_hard_text(tmp_path):
    [pair], _ = load(tmp_path, [["source", "original", "simple"], ["町の新聞", HARD, EASY]])
    assert (sides(pair), pair.extra) == (SIDES, {"original_source": "町の新聞"})
    with pytest.raises(UserError, match="--column source="):
        load(tmp_path, [["source", "text", "simple"], ["町の新聞", HARD, EASY]])


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("p.csv", [["id", "hard", "easy"], ["a", HARD, EASY], ["a", HARD, "雪だ。"]]),
        ("p.csv", [["hard", "easy"], [HARD, EASY], [HARD, "雪だ。"]]),
        ("p.csv", [["id", "hard", "easy_1", "easy_2", "easy_3"], ["a", HARD, EASY, "雪だ。", ""]]),
        ("p.jsonl", [["id", "source", "targets"], ["a", HARD, [EASY, "雪だ。"]]]),
        (
            "p.jsonl",
            [["source", "targets"], [{"text": HARD}, [{"text": EASY}, {"text": "雪だ。"}]]],
        ),
    ],
)
def test_one_source_with_several_simple_versions(tmp_path, name, rows):
    first, second = load(tmp_path, rows, name)[0]
    assert [sides(first), sides(second)] == [SIDES, (SIDES[0], ("雪だ。",))]
    assert first.id != second.id


def test_ids_outlast_sorting_and_another_format(tmp_path):
    header, rows = ["hard", "easy"], [[HARD, EASY], ["雨が激しい。", "雨だ。"]]
    assert (
        load(tmp_path, [header, *rows])[0]
        == load(tmp_path, [header, *rows[::-1]], "p.xlsx")[0][::-1]
    )


def test_rows_that_give_no_pair_are_counted(tmp_path):
    rows = [["hard", "easy"], [HARD, EASY], [HARD, ""], ["<p></p>", EASY], [HARD, EASY]]
    summary = load(tmp_path, rows)[1]
    assert summary.kept == 1
    assert summary.dropped == {"an empty side": 2, "already read from another place": 1}
    assert "p.csv:3" in str(summary)
    with pytest.raises(UserError, match="found no pairs"):
        load(tmp_path, rows[:1])


def test_pair_records_and_lists_of_sentences_are_kept_as_given(tmp_path):
    given = ["雪（ゆき）だ。寒い。"], ["雪だ。"]
    records = [
        pair_record(*given, links=[[1, 1]], note="x"),
        {"source": given[0], "target": given[1]},
    ]
    first, second = load_pairs(write_records(tmp_path / "p.jsonl", records))[0]
    assert sides(first) == sides(second) == tuple(map(tuple, given))
    assert (first.id, first.alignment, first.extra) == ("pair-1", None, {"note": "x"})


def test_two_folders_are_paired_by_name(tmp_path):
    for name in "hard/a.txt", "hard/b.txt", "easy/c.txt":
        write(tmp_path / name, HARD)
    write(tmp_path / "easy/a.html", f"<p>{EASY}</p>")
    write(tmp_path / "easy/more.csv", "id,source_id,text\nd,a,雪だ。")
    pairs, summary = load_pairs_by_id(tmp_path / "hard", tmp_path / "easy")
    assert {pair.id: sides(pair) for pair in pairs} == {"a": SIDES, "a-d": (SIDES[0], ("雪だ。",))}
    assert (summary.kept, summary.dropped) == (2, {"no source with this id": 1})
    assert summary.notes == ["sources left over (1): b", "targets left over (1): c"]
    with pytest.raises(UserError, match="the sources have b and the targets c"):
        load_pairs_by_id(tmp_path / "hard/b.txt", tmp_path / "easy/c.txt")


def test_a_table_of_ids(tmp_path):
    path = write_table(tmp_path / "known.xlsx", [["Target ID", "source_id"], [7, "001"]])
    assert read_known_pairs(path) == {"7": "001"}


def test_wikipedia_gives_the_same_corpus_in_every_form(shared, tmp_path):
    """Its sentences hold readings, which only `sentences` keeps by default."""
    given, settings = read_pairs(shared / "wikipedia/pairs.jsonl"), Settings(brackets="none")
    rows = [["id", "complex", "simple"]]
    for pair in given:
        rows.append([pair.id, *map("".join, sides(pair))])
        for side, sentences in zip(("hard", "easy"), sides(pair), strict=True):
            write(tmp_path / "txt" / side / f"{pair.id}.txt", "\n".join(sentences))
            text = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences)
            page = (
                f'<html><body><nav><a href="/">ホーム</a></nav><h1>題</h1>{text}<footer>転載禁止。'
            )
            write(tmp_path / "html" / side / f"{pair.id}.html", page)
    forms = [load(tmp_path, rows, brackets="none")[0]] + [
        load_pairs_by_id(tmp_path / kind / "hard", tmp_path / kind / "easy", settings)[0]
        for kind in ("txt", "html")
    ]
    corpora = [{p.id: (sides(p), p.links) for p in label_pairs(form)} for form in (given, *forms)]
    assert corpora[1:] == corpora[:1] * 3


HARD_LINES = ["老朽化した橋を架け替えた。", "幅員を拡張した。歩道もある。", "式典は日曜日だ。"]
EASY_LINES = ["古い橋を新しくした。", "幅員を広くした。", "日曜日に式がある。"]


@pytest.mark.parametrize("ending", ["", "\r\n", "\r\n\r\n"])
def test_two_files_are_paired_by_line(tmp_path, ending):
    hard = write(tmp_path / "a.comp", "\n".join(HARD_LINES))
    easy = write(tmp_path / "a.simp", "\r\n".join(EASY_LINES) + ending, "cp932")
    pairs, summary = load_pairs_by_line(hard, easy)
    assert [pair.id for pair in pairs] == ["a.simp-1", "a.simp-2", "a.simp-3"]
    assert sides(pairs[1]) == (("幅員を拡張した。", "歩道もある。"), ("幅員を広くした。",))
    assert (summary.read, summary.notes) == (3, [])


def test_a_blank_line_shifts_nothing_and_references_share_a_source(tmp_path):
    hard = write(tmp_path / "hard", "\n".join(HARD_LINES))
    write(tmp_path / "easy/0", f"\n{EASY_LINES[1]}\n{EASY_LINES[2]}")
    write(tmp_path / "easy/1", "\n".join(EASY_LINES))
    pairs, summary = load_pairs_by_line(hard, tmp_path / "easy")
    assert [pair.id for pair in pairs] == ["0-2", "0-3", "1-1", "1-2", "1-3"]
    assert sides(pairs[1]) == sides(pairs[4]) == ((HARD_LINES[2],), (EASY_LINES[2],))
    assert summary.dropped == {"an empty side": 1}


def test_files_that_cannot_be_paired_by_line(tmp_path):
    hard = write(tmp_path / "hard", "\n".join(HARD_LINES))
    easy = write(tmp_path / "easy", "\n".join(EASY_LINES[:2]))
    with pytest.raises(UserError, match=r"hard has 3 lines, but .*easy has 2"):
        load_pairs_by_line(hard, easy)
    with pytest.raises(UserError, match="the sides have 2 and 1 files"):
        load_pairs_by_line([hard, easy], easy)
    with pytest.raises(UserError, match=r"a\.csv: not plain text"):
        load_pairs_by_line(hard, write(tmp_path / "a.csv", "text\n雨。\n風。"))


def test_a_missing_row_gives_a_warning(tmp_path):
    hard = write_table(tmp_path / "hard.csv", [["id", "text"], *enumerate(HARD_LINES)])
    easy = write_table(tmp_path / "easy.csv", [["id", "text"], *enumerate(EASY_LINES[1:])])
    assert "2 of 2 pairs share hardly any wording: 0, 1" in str(load_pairs_by_id(hard, easy)[1])


def test_chosen_columns_need_not_be_in_every_worksheet(tmp_path):
    book = openpyxl.Workbook()
    for row in ["原文", "やさしい日本語"], [HARD, EASY]:
        book.active.append(row)
    book.create_sheet("評価").append(["原文", "Ka", "Kb"])
    book["評価"].append([HARD, "雪だ。", "大雪だ。"])
    book.save(path := tmp_path / "p.xlsx")
    pairs, _ = load_pairs(path, Settings(column="target=Ka,target=Kb"))
    assert [pair.target.sentences for pair in pairs] == [SIDES[1], ("雪だ。",), ("大雪だ。",)]
    with pytest.raises(UserError, match="no column is called Kc"):
        load_pairs(path, Settings(column="target=Ka,target=Kc"))
