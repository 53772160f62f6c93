import datetime
import json

import openpyxl
import pytest

from corpus_builder import Article, UserError, load_articles
from tests.samples import write, write_records

DAY = datetime.date(2009, 4, 1)
ARTICLES = [Article("090401001", DAY, "題", "雨だ。\n【注】晴れた。")]
BODY = '"雨（あめ）だ。\n【注】晴れた。"'


@pytest.mark.parametrize(
    "date",
    [
        *("2009-04-01", "2009/4/1", "2009年4月1日（水）", "20090401", "２００９．４．１", "39904"),
        *("平成21年4月1日", "2009-04-01T23:30:00+09:00", "1 Apr 2009", "April 1, 2009"),
    ],
)
def test_date_spellings(tmp_path, date):
    table = write(tmp_path / "a.csv", f'id,date,title,text\n090401001,"{date}",題,{BODY}\n')
    assert load_articles(table)[0] == ARTICLES


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (f"ID\tDate\tTitle\tText\r\n090401001\t2009/4/1\t題\t{BODY}\r\n", "utf-16"),
        (
            f"記事一覧\n\n本文;見出し;日付;記事ID;メモ\n;;;;\n{BODY};題;2009/4/1;090401001;",
            "cp932",
        ),
        (f"id,date,title,text\n90401001,2009/4/1,題,{BODY}\nid,date,title,text\n", "utf-8-sig"),
    ],
)
def test_tables_as_people_save_them(tmp_path, content, encoding):
    assert load_articles(write(tmp_path / "a.txt", content, encoding))[0] == ARTICLES


@pytest.mark.parametrize("dates", [("01/04/2009", "25/04/2009"), ("4/1/2009", "4/25/2009")])
def test_other_rows_settle_the_order_of_day_and_month(tmp_path, dates):
    table = write(tmp_path / "a.csv", "id,date,text\na,{},雨。\nb,{},風。".format(*dates))
    assert [article.date for article in load_articles(table)[0]] == [DAY, DAY.replace(day=25)]


def test_workbook_with_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in ["一覧"], ["id", "date", "title", "text"], [90401001, DAY, "題", ARTICLES[0].text]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert load_articles(tmp_path)[0] == ARTICLES


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_lines_need_only_id_and_text(tmp_path, name):
    path = write_records(tmp_path / name, [{"id": 7, "text": "雨だ。", "url": "x"}])
    assert load_articles(path)[0] == [Article("7", None, "", "雨だ。", {"url": "x"})]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_in_a_folder_is_read(tmp_path, indent):
    record = {"ID": "090401001", "date": "2009/4/1", "title": "題", "本文": ARTICLES[0].text}
    write(tmp_path / "a.json", json.dumps([record], ensure_ascii=False, indent=indent))
    assert load_articles(tmp_path)[0] == ARTICLES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,date,text\n1,01/02/2019,雨。\n", "a.csv:2: the date '01/02/2019' is ambig"),
        ("a.csv", "id,date,text\n1,2019/2/30,雨。\n", "a.csv:2: '2019/2/30' is not a date"),
        ("a.csv", "id,text\n1,雨,風。\n", "a.csv:2: the row has more cells"),
        ("a.csv", "id,text\n,雨。\n", "a.csv:2: the article has no id"),
        ("a.csv", "id,text,Text\n1,雨。,風。\n", "two columns are called text"),
        ("a.csv", 'id,text\n1,"雨。\n2,風。\n', "a.csv:2: a double quote"),
        ("a.csv", "id,text\n1," + "雨" * 100_001, "a.csv:2: article 1 has more than"),
        ("a.jsonl", '{"id": 1, "text": "雨。"}\n{"id": 2', "a.jsonl:2: the file is cut off"),
        ("a.jsonl", '{"id": 1, "text": {"a": "雨。"}}', "a.jsonl:1: the text is not a string"),
        ("a.json", '[{"id": 1, "text": "雨。"}, 2]', "a.json[item]:2: not a JSON object"),
        ("a.json", '[{"id": 1, "text": "雨。"},\n{"id": 2', "a.json:2: not valid JSON"),
        ("a.xlsx", "id,text", "not a readable workbook"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_placed(tmp_path, name, content, message):
    with pytest.raises(UserError) as error:
        load_articles(write(tmp_path / name, content))
    assert message in str(error.value)
