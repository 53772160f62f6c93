import datetime
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from corpus_builder.files.pairs import read_pairs, write_pairs
from corpus_builder.records import Document
from tests.annotations.pairs import RAIN, SNOW, numbered
from tests.samples import with_verdict


@pytest.fixture
def export(cli, tmp_path):
    """Export pairs to a name in tmp_path, and return what the command printed."""

    def run(pairs, name, *options, status=0):
        (tmp_path / "corpus.jsonl").unlink(missing_ok=True)
        write_pairs(tmp_path / "corpus.jsonl", pairs)
        output = "-o", tmp_path / name
        return cli("export", tmp_path / "corpus.jsonl", *output, *options, status=status).output

    return run


def test_parallel_text_at_both_levels(export, tmp_path):
    broken = replace(numbered(1)[0], source=Document(("上\n下\u2028横。",)))
    output = export([RAIN, with_verdict(SNOW, "reject"), broken], "text", "--format", "parallel")
    lines = {file.stem: file.read_text("utf-8").splitlines() for file in tmp_path.glob("text/*")}
    assert lines == {
        "documents.source": ["".join(RAIN.source.sentences), "上 下 横。"],
        "documents.target": ["".join(RAIN.target.sentences), "易しい文0。"],
        "documents.ids": [RAIN.id, "p0"],
        "sentences.source": [
            *("雨が降り、風も吹いた。", "川が増えた。橋は無事だ。", "明日は晴れる。", "上 下 横。")
        ],
        "sentences.target": [
            *(
                "雨が降りました。風も吹きました。",
                "川は増えても橋は無事です。",
                "晴れです。",
                "易しい文0。",
            )
        ],
        "sentences.ids": [RAIN.id] * 3 + ["p0"],
    }
    assert "dropped 1: rejected" in output


def test_parquet_has_the_same_typed_columns_whatever_the_pairs_hold(export, tmp_path):
    export([RAIN, SNOW], "full.parquet")
    export(numbered(1, alignment=[None]), "bare.parquet")
    assert pq.read_schema(tmp_path / "full.parquet") == pq.read_schema(tmp_path / "bare.parquet")
    rain, snow = pq.read_table(tmp_path / "full.parquet").to_pylist()
    assert rain["source"]["date"] == datetime.date(2019, 4, 2)
    assert rain["target"]["sentences"] == list(RAIN.target.sentences)
    assert rain["links"] == [[1, 1], [1, 2], [2, 3], [3, 3], [5, 5]]
    assert rain["operations"] == ["split", "merge", "merge", "delete", "edit"]
    assert (rain["inserted"], rain["similarity"], rain["checked"]) == ([4], RAIN.similarity, True)
    assert (snow["id"], snow["extra"]) == ("090401001", '{"note":"〜"}')


def test_a_corpus_and_an_untouched_sheet_stay_unchecked(export, cli, tmp_path):
    export(numbered(2), "copy.jsonl")
    assert read_pairs(tmp_path / "copy.jsonl") == numbered(2)
    export(numbered(2), "s.xlsx")
    cli("export", tmp_path / "s.xlsx", "--format", "jsonl", "-o", tmp_path / "back")
    assert read_pairs(tmp_path / "back") == numbered(2)


@pytest.mark.parametrize("format", ["jsonl", "xlsx", "tsv", "csv", "parquet", "jados"])
def test_a_file_is_replaced_only_by_force(export, tmp_path, format):
    (tmp_path / "work").write_text("an annotator's week")
    assert "--force" in export([RAIN], "work", "--format", format, status=2)
    assert (tmp_path / "work").read_text() == "an annotator's week"
    export([RAIN], "work", "--format", format, "--force")
    assert (tmp_path / "work").stat().st_size > 100


def test_new_splits_replace_all_old_ones_and_nothing_else(export, tmp_path):
    options = numbered(10), "data", "--format", "parquet", "--split"
    assert "validation: 1\n" in export(*options, "80/10/10")
    (tmp_path / "data/README.md").write_text("mine")
    export(*options, "50/0/50", status=2)
    export(*options, "50/0/50", "--force")
    names = sorted(file.name for file in (tmp_path / "data").iterdir())
    assert names == ["README.md", "test.parquet", "train.parquet"]
    assert pq.read_table(tmp_path / "data/test.parquet").num_rows == 5


def test_parallel_splits_are_folders(export, tmp_path):
    output = export(numbered(10), "text", "--format", "parallel", "--split", "8/1/1")
    assert "train: 8\n  sentences: read 8 groups, kept 8\n  validation: 1\n" in output
    assert (tmp_path / "text/train/sentences.source.txt").read_text("utf-8").count("\n") == 8


@pytest.mark.parametrize(
    ("pairs", "arguments", "message"),
    [
        ([], ["s.xlsx"], "nothing to write"),
        ([RAIN], ["out.txt"], "the format is 'txt', which is unknown"),
        ([RAIN], ["out.jsonl", "--blank"], "are for sheets"),
        ([RAIN], ["corpus.jsonl", "--force"], "also an input"),
        ([RAIN], [".", "--format", "xlsx", "--force"], "is a folder"),
        ([RAIN], ["out", "--format", "jados", "--source", "."], "only one of"),
        ([RAIN], ["out", "--format", "parquet", "--split", "8/1/1"], "too few unrelated pairs"),
        ([replace(RAIN, alignment=None)], ["out", "--format", "parallel"], "label-ops"),
    ],
)
def test_refusals_leave_nothing_behind(export, tmp_path, pairs, arguments, message):
    assert message in export(pairs, *arguments, status=2)
    assert [file.name for file in tmp_path.iterdir()] == ["corpus.jsonl"]
