import datetime
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus_builder import Article, Summary, UserError, load_articles
from corpus_builder.articles import loading, reading, shards
from corpus_builder.settings import DEFAULTS
from tests.samples import BUS, WHALE, read_records, record, write

DUMP = record("190402001", WHALE, "３～５日、－５度。") + record("S190403002", BUS)
ARTICLES = [
    Article("190402001", datetime.date(2019, 4, 2), "見出し", f"{WHALE}\n３～５日、－５度。"),
    Article("S190403002", datetime.date(2019, 4, 3), "見出し", BUS),
]
SAVED = {
    "cp932": DUMP.encode("cp932"),
    "utf-8": DUMP.encode(),
    "bom": DUMP.encode("utf-8-sig"),
    "euc-jp": DUMP.replace("～", "〜").replace("－", "−").encode("euc_jp"),
    "utf-16": DUMP.encode("utf-16"),
    "crlf": DUMP.replace("\n", "\r\n").encode("cp932"),
    "cr": DUMP.replace("\n", "\r").encode("cp932"),
    "blank lines": DUMP.replace("\n", "\n\n").encode(),
    "no final newline": DUMP.rstrip().encode(),
    "end-of-file mark": DUMP.encode("cp932") + b"\x1a",
    "wrapped": DUMP.replace("博物館", "博\n物館").encode(),
}


def load(tmp_path, content):
    return load_articles(write(tmp_path / "dump", content))


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_articles(tmp_path, form):
    assert load(tmp_path, SAVED[form])[0] == ARTICLES


def test_the_command_writes_unescaped_records(cli, tmp_path):
    dump = write(tmp_path / "毎日 新聞 (2019)" / "MAI.TXT", record("190402001", "①髙い。"), "cp932")
    cli("load", dump.parent, "-o", out := tmp_path / "articles.jsonl")
    assert "①髙い。" in out.read_text("utf-8")
    article = {"id": "190402001", "date": "2019-04-02", "title": "見出し", "text": "①髙い。"}
    assert read_records(out) == [article | {"cleaned": "brackets=furigana"}]


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("開いた＝写真＝。【山川一郎】", "開いた。"),
        ("開いた＝写真。見た＝地図。", "開いた。見た。"),
        ("山さん＝写真＜右＞＝と川さん＝写真・ロイター＝が来た。", "山さんと川さんが来た。"),
        ("開いた＝写真・山川一郎撮影。", "開いた。"),
        (
            "【ロンドン共同】１ドル＝１００円だ。昨日は１ドル＝９９円。",
            "１ドル＝１００円だ。昨日は１ドル＝９９円。",
        ),
        ("職業＝写真家だ。趣味＝地図作り。", "職業＝写真家だ。趣味＝地図作り。"),
        ("印＼は＼残る。", "印＼は＼残る。"),
    ],
)
def test_bylines_and_pointers_go(tmp_path, body, kept):
    assert load(tmp_path, record("190402001", body))[0][0].text == kept


@pytest.mark.parametrize(
    ("number", "extra", "date"),
    [
        ("980101001", "", "1998-01-01"),
        ("201112003", "", "2020-11-12"),
        ("20111203001", "", "2011-12-03"),
        ("7", "＼ＡＦ＼１９０４０２Ｍ０１\n", "2019-04-02"),
    ],
)
def test_dates(tmp_path, number, extra, date):
    assert str(load(tmp_path, record(number, BUS, extra=extra))[0][0].date) == date


def test_unusable_records_are_counted_and_the_rest_go_on(tmp_path):
    unusable = [
        record("190401001", "【現在著作権交渉中の為、本文は表示できません】"),
        record("190401002", BUS, extra="＼ＺＺ＼なし\n"),
        record("190401003"),
        record("190401004", "長" * 100_001),
        record("190401005", "はい。" * 1_001),
        record("x", BUS),
    ]
    articles, summary = load(tmp_path, "".join(unusable) + DUMP)
    assert articles == ARTICLES
    assert summary.dropped == {"body withheld": 2, "empty body": 1, "oversized": 2, "no date": 1}
    assert "dump:16: article 190401004 has more than" in str(summary)


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "euc_jp"])
@pytest.mark.parametrize("count", [3, 5_000])
def test_a_bad_byte_costs_no_article(tmp_path, encoding, count):
    records = [record(f"190402{n:04}", WHALE).encode(encoding) for n in range(count)]
    records[-2] = records[-2][:-1] + b"\xff\n"
    articles, summary = load(tmp_path, b"".join(records))
    assert len(articles) == count
    assert f"dump:{5 * (count - 1)}: a byte that is not text" in str(summary)


def test_many_bad_bytes_do_not_hide_a_dump(tmp_path):
    records = [record(f"190402{n:03}", WHALE).encode("cp932") for n in range(300)]
    records[::20] = [own[:-1] + b"\x85\x40\n" for own in records[::20]]
    write(tmp_path / "dump", b"".join(records))
    assert len(load_articles(tmp_path)[0]) == 300


def test_copies_count_once_and_stray_files_are_skipped(tmp_path):
    for name in "cp932", "euc-jp", "bom":
        write(tmp_path / name, SAVED[name])
    write(tmp_path / "copy", DUMP.replace("～", "〜"))
    write(tmp_path / "readme.txt", "２０１９年のデータです。")
    write(tmp_path / ".DS_Store", bytes(range(256)) * 4)
    articles, summary = load_articles(tmp_path)
    assert articles == ARTICLES
    assert summary.dropped.total() == 6
    assert [note.split(":")[0] for note in summary.notes] == [
        f"skipped {tmp_path / name}" for name in (".DS_Store", "readme.txt")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("２０１９年のデータです。", "neither a dump"),
        ("＼ＩＤ＼１\n＼ＴＩＮ＼見出し\n＼ＨＯＮ＼本文\n", "1991-93"),
        (record("190401003"), "found no articles"),
    ],
)
def test_bad_input_is_refused_without_output(cli, tmp_path, content, message):
    result = cli("load", write(tmp_path / "in", content), "-o", tmp_path / "out", status=2)
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_one_id_with_two_bodies_names_both_places(cli, tmp_path):
    first = write(tmp_path / "in" / "a", DUMP)
    second = write(tmp_path / "in" / "b", record("S190403002", WHALE))
    for arguments in (
        ["load", first.parent],
        ["align-articles", "--source", first.parent, "--target", first],
    ):
        message = cli(*arguments, "-o", tmp_path / "out", status=2).stderr
        assert f"{first}:7" in message and f"{second}:1" in message


def test_the_input_is_never_overwritten(cli, tmp_path):
    dump = write(tmp_path / "dump", DUMP)
    cli("load", dump, "-o", dump, status=2)
    assert dump.read_text("utf-8") == DUMP


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_shards_and_chunks_cover_a_file_exactly_once(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(shards, "SHARD_BYTES", 700)
    monkeypatch.setattr(reading, "CHUNK_BYTES", 256)
    text = "".join(record(f"190402{n:03}", BUS * (n % 4 + 1)) for n in range(40))
    planned = list(shards.plan_shards(write(tmp_path / "dump", text, encoding)))
    summary = Summary("load", "articles")
    parts = [chunk for shard in planned for chunk in loading.read_chunks(shard, DEFAULTS, summary)]
    assert len(planned) > 10
    assert "".join(chunk.text(print) for chunk in parts) == text
    assert all(chunk.lines_before % 5 == 0 for chunk in parts)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.sampled_from(list(SAVED.values())),
    st.lists(st.tuples(st.integers(0, 500), st.integers(0, 9), st.binary(max_size=4)), max_size=4),
)
def test_damage_gives_articles_or_a_message(tmp_path, content, edits):
    for position, removed, added in edits:
        content = content[:position] + added + content[position + removed :]
    with suppress(UserError):
        assert all(a.id and a.date and a.text for a in load(tmp_path, content)[0])


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "euc_jp"])
@pytest.mark.parametrize("tag", ["＼ＩＤ＼", "＼Ｔ２＼"])
def test_a_bad_byte_in_a_tag_loses_nothing(tmp_path, encoding, tag):
    data = (record("190402001", WHALE) + record("190402002", BUS, BUS)).encode(encoding)
    start = data.rindex(tag.encode(encoding))
    for at in range(start, start + len(tag.encode(encoding)) - 2):
        articles, _ = load(tmp_path, data[:at] + b"\xff" + data[at + 1 :])
        assert [article.text for article in articles] == [WHALE, f"{BUS}\n{BUS}"]
