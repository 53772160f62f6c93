import datetime
import json

import openpyxl
import pytest

from corpus_builder import Article, Settings, UserError, align_articles, load_articles
from tests.samples import BUS, WHALE, read_records, write, write_records

DAY = datetime.date(2019, 4, 2)
ROWS = [{"id": "a", "body": "雨だ。"}, {"id": "b", "body": "NaNだ。"}]


def load(tmp_path, name, content, **settings):
    return load_articles(write(tmp_path / name, content), Settings(**settings))[0]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value",
    [
        {"count": 2, "title": "一覧", "articles": ROWS, "tags": [{"name": "天気"}]},
        {"data": {"content": ROWS}},
        [{"2019-04-02": ROWS[:1], "2019-04-03": ROWS[1:]}],
        {"a": {"body": "雨だ。"}, "b": {"body": "NaNだ。"}},
        [row | {"title": float("nan"), "date": float("nan")} for row in ROWS],
    ],
)
def test_json_as_scrapers_write_it(tmp_path, value, indent):
    articles = load(tmp_path, "a.json", json.dumps(value, indent=indent))
    assert articles == [Article(row["id"], None, "", row["body"]) for row in ROWS]


def test_json_with_one_long_line(tmp_path):
    rows = [{"id": n, "text": WHALE.replace("。", "") * 20} for n in range(110)]
    content = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
    assert len(load(tmp_path, "a.json", content)) == 110


@pytest.mark.parametrize(
    "date",
    [
        *("Mon, 01 Apr 2019 22:10:00 GMT", "2019-04-01T15:00:00Z", "2019-04-01T15:00:00.123+00:00"),
        *("2019-04-02T14:59:59Z", "2019-04-01 11:00:00-0400", "2019/4/2 23:59", "20190401T221000Z"),
        *("Apr 1, 2019 10:10 PM UTC", "Tue Apr 02 2019 23:00:00 GMT+0900 (JST)", "201904021130"),
        *(1554130800, 1554163200000, 1554163200.5, "1554217199", 1554163200 * 10**9),
        *("2019年（平成31年）4月2日", "平成31（2019）年4月2日 23時30分", "H31.4.2", 20190402),
    ],
)
def test_an_instant_counts_in_japans_time(tmp_path, date):
    content = json.dumps({"id": 1, "published_at": date, "text": "雨だ。"})
    assert load(tmp_path, "a.jsonl", content)[0].date == DAY


@pytest.mark.parametrize("dates", [("31.4.2", "31.4.3"), ("45/4/2", "45/4/3"), ("31年4月2日", "")])
def test_a_short_year_may_be_an_eras(tmp_path, dates):
    with pytest.raises(UserError, match=r"a\.csv:2: the date .* is ambiguous"):
        load(tmp_path, "a.csv", "id,日付,本文\na,{},雨。\nb,{},風。".format(*dates))


def test_a_column_of_dates_is_never_passed_over(tmp_path):
    table = "id,{},本文\na,2019-04-02,雨。"
    assert load(tmp_path, "a.csv", table.format("初回掲載"))[0].date == DAY
    with pytest.raises(UserError, match="--column date=作成"):
        load(tmp_path, "a.csv", table.format("作成"))
    assert load(tmp_path, "a.csv", table.format("作成"), column="date=作成")[0].date == DAY
    assert load(tmp_path, "a.csv", table.format("作成"), column="date=") == [
        Article("a", None, "", "雨。", {"作成": "2019-04-02"})
    ]


def test_any_column_can_be_named_and_the_others_pass_through(cli, tmp_path):
    table = write(
        tmp_path / "a.csv", ",id,コード,文面,url,空\n0,9,007,<p>雨&amp;風。</p>,http://x/1,"
    )
    out = tmp_path / "out.jsonl"
    refusal = cli("load", table, "-o", out, status=2).stderr
    assert "a.csv: no text column; the columns are id, コード, 文面, url, 空" in refusal
    cli("load", table, "--column", "id=コード", "--column", "text=文面", "-o", out)
    expected = {"id": "007", "date": None, "title": "", "text": "雨&風。"}
    expected["cleaned"] = "brackets=furigana"
    assert read_records(out) == [expected | {"original_id": "9", "url": "http://x/1"}]
    assert load_articles(out)[0][0].extra == {"original_id": "9", "url": "http://x/1"}


def test_a_mistyped_column_is_not_ignored(tmp_path):
    with pytest.raises(UserError, match="no column is called kode; the columns are code, text"):
        load(tmp_path, "a.csv", "code,text\n1,雨。", column="id=kode")
    with pytest.raises(UserError, match="FIELD=NAME"):
        Settings(column="body=text")


def test_ids_where_no_column_is_called_id(tmp_path):
    assert load(tmp_path, "a.csv", "news_id,url,text\nn1,http://x/1,雨。")[0].id == "n1"
    assert load(tmp_path, "a.csv", "url,text\nhttp://x/1,雨。") == [
        Article("http://x/1", None, "", "雨。", {"url": "http://x/1"})
    ]
    assert load(tmp_path, "n1.json", '{"text": "雨。"}')[0].id == "n1"
    first = load(tmp_path, "a.csv", "本文\n雨。\n風。\n")
    second = load(tmp_path, "b.jsonl", '{"text": "風。"}\n{"text": "雨。"}')
    assert len(first) == 2 and first == second[::-1]


@pytest.mark.parametrize("id_", [datetime.date(2026, 1, 2), 1.2e17, "1.2E+13", "1月2日", "2-Jan"])
def test_an_id_that_a_spreadsheet_changed_is_refused(tmp_path, id_):
    with pytest.raises(UserError, match=r"a\.xlsx\[s\]:2: the id"):
        load_articles(workbook(tmp_path / "a.xlsx", s=[["id", "text"], [id_, "雨。"]]))


def test_no_worksheet_of_articles_is_passed_over(tmp_path):
    april, path = [["id", "text"], ["a", "雨。"]], tmp_path / "a.xlsx"
    workbook(path, april=april, may=[["No.", "text"], ["b", "風。"]], about=[["４月分です。"]])
    articles, summary = load_articles(path)
    assert [article.id for article in articles] == ["a", "b"]
    assert "a.xlsx[about]" in str(summary)
    for may in [["番", "文面"], ["b", "風。"]], [["b", "風。"]]:
        with pytest.raises(UserError, match=r"a\.xlsx\[may\]: no text column"):
            load_articles(workbook(path, april=april, may=may))


def test_quotes_do_not_swallow_rows(tmp_path):
    table = 'id\ttext\n1\t"橋だ。\n2\t雨だ。\n3\t画面は27"\n4\t晴れた。\n'
    texts = [article.text for article in load(tmp_path, "a.tsv", table)]
    assert texts == ['"橋だ。', "雨だ。", '画面は27"', "晴れた。"]
    with pytest.raises(UserError, match=r"a\.csv:2: a double quote"):
        load(tmp_path, "a.csv", table.replace("\t", ","))
    assert (
        load(tmp_path, "a.csv", 'id,text\n1,"雨だ。\n3,000円だ。"')[0].text == "雨だ。\n3,000円だ。"
    )


def test_a_body_line_is_not_taken_for_the_header(tmp_path):
    articles = load(tmp_path, "a.csv", 'id,text\n1,雨。\n2,"見出し\n本文\n風。"\n')
    assert [article.id for article in articles] == ["1", "2"]


def test_the_newest_copy_can_be_kept(cli, tmp_path):
    def copy(text, crawled, date="2019-04-02"):
        return {"url": "u", "date": date, "text": text, "crawled_at": f"2019-04-03T{crawled}"}

    folder, out = tmp_path / "in", tmp_path / "out.jsonl"
    write_records(folder / "1.jsonl", [copy(BUS, "09:00", "2019-04-01"), copy(WHALE, "01:00Z")])
    write_records(folder / "2.jsonl", [copy(BUS * 2, "09:30"), {**copy(BUS, "09:30"), "url": "v"}])
    assert "--keep-newest" in cli("load", folder, "-o", out, status=2).stderr
    assert "dropped 2: an older copy" in cli("load", folder, "--keep-newest", "-o", out).stderr
    assert [article["text"] for article in read_records(out)] == [WHALE, BUS]
    target = Article("t", DAY, "", WHALE)
    selection = align_articles(folder, [target], settings=Settings(keep_newest=True))
    [pair] = selection.pairs
    assert ("".join(pair.source.sentences), pair.source.extra["url"]) == (WHALE, "u")
    assert selection.loaded[0].dropped == {"an older copy": 2}


def test_removed_readings_are_counted_across_files(tmp_path):
    write(tmp_path / "a.csv", "id,title,text\n1,山（やま）,川（かわ）だ。")
    write(tmp_path / "b.txt", "<ruby>雪<rt>ゆき</rt></ruby>だ。")
    summary = load_articles(tmp_path)[1]
    assert summary.details == {"readings_removed": 3, "documents": 1}
    assert "removed 3 readings" in str(summary)


def test_a_page_that_gave_no_body_is_counted(tmp_path):
    records = [{"url": "a", "error": 404}, {"url": "b", "text": "雨。"}]
    assert load_articles(write_records(tmp_path / "a.jsonl", records))[1].dropped == {
        "empty body": 1
    }
    with pytest.raises(UserError, match=r"a\.jsonl:3: no text column"):
        load_articles(write_records(tmp_path / "a.jsonl", [*records, {"url": "c", "文面": "風。"}]))
