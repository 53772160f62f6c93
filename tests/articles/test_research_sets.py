"""Collections as they are published: compressed, as Parquet, and as WikiExtractor writes them."""

import bz2
import datetime
import gzip
import json
import lzma

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpus_builder import Article, Settings, UserError, load_articles, load_pairs
from corpus_builder.articles import reading
from tests.samples import BUS, WHALE, record, write

DAY = datetime.date(2019, 4, 2)
COMPRESSORS = {
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
FILES = {
    "a.csv": f"id,text\n1,{BUS}\n",
    "a.jsonl": json.dumps({"id": 1, "text": BUS}),
    "a.json": json.dumps({"text": BUS}, indent=1),
    "a.txt": BUS,
    "a.md": f"# 題\n{BUS}",
    "a.html": f"<p>{BUS}",
    "mai2019.txt": "".join(record(f"190402{n:03}", BUS) for n in range(20)),
}


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", FILES)
def test_a_compressed_file_gives_what_it_holds(tmp_path, monkeypatch, name, suffix):
    monkeypatch.setattr(reading, "CHUNK_BYTES", 300)
    data = FILES[name].encode("cp932")
    write(tmp_path / "packed" / (name + suffix), COMPRESSORS[suffix](data))
    assert load_articles(tmp_path / "packed")[0] == load_articles(write(tmp_path / name, data))[0]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_compressed_file_that_is_cut_off(tmp_path, suffix):
    packed = COMPRESSORS[suffix](FILES["a.csv"].encode())
    write(tmp_path / f"a.csv{suffix}", packed[:-10])
    with pytest.raises(UserError, match=rf"a\.csv{suffix}: not a readable compressed file"):
        load_articles(tmp_path)


def test_the_limits_apply_after_unpacking(tmp_path):
    megabyte = gzip.compress(b"a" * 2**20)
    with pytest.raises(UserError, match=r"a\.txt\.gz: more than 33,554,432 characters"):
        load_articles(write(tmp_path / "a.txt.gz", megabyte * 2000))
    with pytest.raises(UserError, match=r"p\.csv\.gz:2: an article has more than 100,000"):
        load_pairs(write(tmp_path / "p.csv.gz", gzip.compress(b"hard,easy\na,") + megabyte))


def test_parquet(tmp_path):
    instant = datetime.datetime(2019, 4, 1, 22, tzinfo=datetime.UTC)
    cells = {"id": [7], "date": [instant], "text": [BUS], "score": [float("nan")], "tags": [["町"]]}
    pq.write_table(pa.table(cells), tmp_path / "a.parquet")
    assert load_articles(tmp_path)[0] == [Article("7", DAY, "", BUS, {"tags": ["町"]})]
    pq.write_table(pa.table({"hard": [WHALE], "easy": [["雨。", "風。"]]}), tmp_path / "a.parquet")
    assert [pair.target.sentences for pair in load_pairs(tmp_path)[0]] == [("雨。",), ("風。",)]


WIKI = (
    '<doc id="11" url="https://x/?curid=11" title="Q&amp;A "集"">\nQ&amp;A "集"\n\n'
    "雨だ。\n\n</doc>\n"
    '<doc id="12" url="https://x/?curid=12" title="転送">\n転送\n\n</doc>\n'
)


@pytest.mark.parametrize("name", ["AA/wiki_00", "wiki.txt", "wiki.xml"])
def test_wikiextractors_output(tmp_path, name):
    write(tmp_path / name, WIKI)
    articles, summary = load_articles(tmp_path)
    assert articles == [Article("11", None, 'Q&A "集"', "雨だ。", {"url": "https://x/?curid=11"})]
    assert summary.dropped == {"empty body": 1}
    with pytest.raises(UserError, match=":7: not a whole <doc>"):
        load_articles(write(tmp_path / name, WIKI[:-7]))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.doc", r"\.doc files are not read\W+Save it as \.docx"),
        ("a.tar.gz", r"\.tar files are not read\W+Unpack it"),
        ("a.zip", r"\.zip files are not read\W+Unpack it"),
        ("a.pdf.gz", r"a compressed PDF is not read\W+Unpack it"),
        ("a.comp", "neither a dump"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, message):
    path = write(tmp_path / name, BUS)
    for given in path, tmp_path:
        with pytest.raises(UserError, match=message):
            load_articles(given)


def test_line_aligned_files_point_to_their_option(tmp_path):
    for read in load_articles, load_pairs:
        with pytest.raises(UserError, match="--pair-by line"):
            read(write(tmp_path / "a.comp", "雨だ。\n" * 4))
    assert "--pair-by line" in str(load_articles(write(tmp_path / "a.txt", "雨だ。\n" * 4))[1])
    with pytest.raises(UserError, match="--pair-by line"):
        load_articles(write(tmp_path / "a.txt", "雨だ。\n" * 1001))


@pytest.mark.parametrize("key", ["body", "sections", "parts"])
def test_an_article_in_sections_is_never_taken_for_several(tmp_path, key):
    sections = [{"title": "道", "text": "道だ。", "img": "a.png"}, {"text": "橋だ。"}]
    article = {"id": "a", "date": "2019-04-02", "lead": "雨だ。", key: sections}
    path = write(tmp_path / "a.json", json.dumps(article))
    with pytest.raises(UserError, match=rf"lead, {key}"):
        load_articles(path)
    articles, _ = load_articles(path, Settings(column=["text=lead", f"text={key}"]))
    assert articles == [Article("a", DAY, "", "雨だ。\n道\n道だ。\n橋だ。")]


@pytest.mark.parametrize(("about", "key"), [({"url": "x"}, "items"), ({}, "content")])
def test_a_described_wrapper_still_holds_articles(tmp_path, about, key):
    feed = {"title": "町", **about, key: [{"id": n, "text": BUS} for n in (1, 2)]}
    assert len(load_articles(write(tmp_path / "a.json", json.dumps(feed)))[0]) == 2


def test_numbers_that_json_does_not_have(tmp_path):
    row = '{"text": "Infinity。", "a": -Infinity, "b": 98765432109876543210, "c": 0.%s}' % (
        "1" * 22
    )
    [article], _ = load_articles(write(tmp_path / "a.jsonl", row))
    assert (article.text, article.extra) == (
        "Infinity。",
        {"b": "98765432109876543210", "c": 1 / 9},
    )


def test_merged_cells_and_hidden_worksheets(tmp_path):
    book = openpyxl.Workbook()
    for row in ["一覧"], ["hard", "easy"], [WHALE, "雨だ。"], [None, "風だ。"]:
        book.active.append(row)
    hidden = book.copy_worksheet(book.active)
    hidden.title, hidden.sheet_state, hidden["B3"] = "下書き", "hidden", "雪だ。"
    for cells in "A1:B1", "A3:A4":
        book.active.merge_cells(cells)
    book.save(tmp_path / "p.xlsx")
    (first, second), summary = load_pairs(tmp_path)
    assert (second.source, second.target.sentences) == (first.source, ("風だ。",))
    assert "p.xlsx[下書き]: this worksheet is hidden" in str(summary)
