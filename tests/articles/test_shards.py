import datetime
import json
import os
import stat

from corpus_builder import Article, Settings, align_articles
from corpus_builder.articles import shards
from corpus_builder.pairing.collection import Collection, index_articles, index_shard
from tests.samples import BUS, WHALE, record, write


def test_daily_folders_share_one_shard(tmp_path):
    for day in range(120):
        write(tmp_path / f"{day:03}" / "news.txt", record(f"190402{day:03}", BUS))
    [shard] = shards.plan_shards(tmp_path)
    assert len(shard.files) == 120
    assert shards.Shard.from_record(json.loads(json.dumps(vars(shard), default=str))) == shard


def test_a_new_file_leaves_most_shards_as_they_were(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 1 << 17)
    monkeypatch.setattr(shards, "_GROUP_BYTES", 1 << 15)
    for number in range(1, 400):
        write(tmp_path / f"{number:03}.txt", BUS)
    before = set(shards.plan_shards(tmp_path))
    write(tmp_path / "000.txt", BUS)
    assert len(before) > 10 and len(before - set(shards.plan_shards(tmp_path))) <= 2


def test_an_edit_that_keeps_size_and_time_changes_the_identity(tmp_path):
    os.utime(path := write(tmp_path / "dump", record("190402001", "雨だ。")), (1, 1))
    before = shards.Shard.of(path).identity
    os.utime(write(path, record("190402001", "雪だ。")), (1, 1))
    assert shards.Shard.of(path).identity != before


def test_the_index_holds_paths_and_articles_for_its_owner_alone(tmp_path):
    held = Article("m", datetime.date(2019, 4, 9), "題", BUS, {"source_id": "007", "n": [1]})
    dump, index = write(tmp_path / "dump", record("190402001", WHALE)), tmp_path / "index"
    index_articles([held, dump], index, Settings(), 1)
    collection = Collection.open([index])
    assert collection.find(["m", "190402001"]).ids == ["190402001", "m"]
    assert collection.find(["m", "absent"])[0] == held
    assert collection.find([]).ids == []
    assert collection.column("source_id") == {"m": "007"}
    assert stat.S_IMODE(index.stat().st_mode) == 0o600


def test_the_newest_copy_wins_across_shards(tmp_path):
    indexes = [tmp_path / "first", tmp_path / "second"]
    for index, date, text in zip(indexes, ("2019-04-03", "2019-04-02"), (WHALE, BUS), strict=True):
        table = write(index.with_suffix(".csv"), f"id,date,text\na,{date},{text}")
        index_shard(shards.Shard.of(table), index, Settings(keep_newest=True), 1)
    collection = Collection.open(indexes)
    assert collection.check("source").dropped == {"an older copy": 1}
    assert [collection.find("a")[0].text, len(collection.days())] == [WHALE, 1]


def test_articles_in_memory_are_paired_along_with_files(tmp_path):
    sources = [Article("held", None, "", BUS), write(tmp_path / "filed.txt", WHALE)]
    targets = [Article("1", None, "", BUS), Article("2", None, "", WHALE)]
    assert [pair.id for pair in align_articles(sources, targets).pairs] == ["held-1", "filed-2"]
