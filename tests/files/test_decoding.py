import os
import random

import pytest

from corpus_builder import (
    Settings,
    UserError,
    load_articles,
    load_pairs,
    read_annotations,
    read_known_pairs,
    read_pairs,
)
from corpus_builder.files.folders import fingerprint
from corpus_builder.files.formats import Format, format_of, read_lines
from corpus_builder.files.jsonl import read_json
from tests.samples import BUS, WHALE, pair_record, read_records, record, write, write_records

WORDS = [
    "化石",
    "博物館",
    "発掘",
    "運賃",
    "役場",
    "病院",
    "自動運転",
    "バス",
    "令和",
    "新元号",
    "港",
]


def dump(first, count, encoding):
    return "".join(record(f"190402{n:04}", BUS) for n in range(first, first + count)).encode(
        encoding
    )


@pytest.mark.parametrize(
    "encoding", ["euc_jp", "cp932", "utf-8", "utf-8-sig", "utf-16", "iso-2022-jp"]
)
def test_three_words_are_enough_to_tell_the_encoding(tmp_path, encoding):
    choose = random.Random(0).sample
    for words in (choose(WORDS, 3) for _ in range(100)):
        assert read_lines(write(tmp_path / "words", "\n".join(words), encoding)) == words


def test_euc_jp_has_the_characters_of_cp932(tmp_path):
    before, after = record("190402001", "第|章だ。").encode("euc_jp").split(b"|")
    path = write(tmp_path / "dump", before + b"\xad\xa1\xad\xb7\xfc\xe2" + after)
    assert load_articles(path)[0][0].text == "第①Ⅲ髙章だ。"
    lines = write(tmp_path / "lines", (b"\xad\xa1\xa4\xa2" * 50 + b"\n") * 500)
    assert read_lines(lines) == ["①あ" * 50] * 500


def test_a_large_big_endian_file(tmp_path):
    path = write(tmp_path / "dump", b"\xfe\xff" + dump(0, 900, "utf-16-be"))
    assert [article.text for article in load_articles(path)[0]] == [BUS] * 900


def test_japanese_after_much_english(tmp_path):
    rows = [f"e{n},Rain fell." for n in range(9_000)]
    path = write(tmp_path / "a.csv", "\n".join(["id,text", *rows, "j,雨だ。"]), "cp932")
    assert load_articles(path)[0][-1].text == "雨だ。"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_the_setting_names_what_cannot_be_detected(cli, tmp_path, encoding):
    path, out = write(tmp_path / "a.tsv", "id\ttext\n1\t雨だ。\n", encoding), tmp_path / "out"
    assert "--encoding" in cli("load", path, "-o", out, status=2).stderr
    cli("load", path, "--encoding", encoding, "-o", out)
    assert read_records(out)[0]["text"] == "雨だ。"


def test_encodings_go_by_their_usual_names():
    names = ["Shift_JIS", "sjis", "Windows-31J", "EUC-JP", "UTF-8-sig"]
    assert [Settings(encoding=name).encoding for name in names] == [
        *["cp932"] * 3,
        "euc_jp",
        "utf_8",
    ]
    for name in "japanese", "base64":
        with pytest.raises(UserError, match="an encoding such as"):
            Settings(encoding=name)


@pytest.mark.parametrize("first", ["cp932", "utf-8", "euc_jp"])
@pytest.mark.parametrize("second", ["cp932", "utf-8", "euc_jp"])
@pytest.mark.parametrize("count", [1, 4_000])
def test_a_change_of_encoding_is_an_error_at_its_line(tmp_path, first, second, count):
    path = write(tmp_path / "dump", dump(0, count, first) + dump(count, 1, second))
    if first == second:
        assert len(load_articles(path)[0]) == count + 1
    else:
        # The four lines of tags that start a record in EUC-JP are valid cp932, but its body is not.
        line = 5 * count + (5 if (first, second) == ("cp932", "euc_jp") else 1)
        with pytest.raises(UserError, match=f"dump:{line}: from here on"):
            load_articles(path)


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "euc_jp"])
@pytest.mark.parametrize("name", ["dump", "a.csv"])
@pytest.mark.parametrize("replaced", [0, 1])
def test_a_bad_byte_costs_one_character(tmp_path, encoding, name, replaced):
    texts = {"dump": record("190402001", WHALE, BUS), "a.csv": f"id,text\n1,{WHALE}\n2,{BUS}"}
    data = texts[name].encode(encoding)
    at = data.index("町".encode(encoding))
    articles, summary = load_articles(
        write(tmp_path / name, data[:at] + b"\xff" + data[at + replaced :])
    )
    assert articles[-1].text.endswith(
        "自動運転のバスが走り始めた。運賃は無料で、役場と病院を結ぶ。"
    )
    assert articles[-1].text.count("\ufffd") == 1
    assert f"{name}:{6 if name == 'dump' else 3}: a byte that is not text" in str(summary)


@pytest.mark.parametrize("encoding", ["utf-8", "euc_jp"])
def test_a_dump_that_is_damaged_at_its_start_is_never_skipped(tmp_path, encoding):
    write(tmp_path / "2018.txt", dump(0, 2, encoding))
    write(tmp_path / "2019.txt", dump(2, 2, encoding).replace(b"\n", b"\x85\n", 1))
    with pytest.raises(UserError, match=r"(?s)2019\.txt.*--encoding"):
        load_articles(tmp_path)
    assert len(load_articles(tmp_path, Settings(encoding=encoding))[0]) == 4


@pytest.mark.parametrize("read", [read_pairs, read_annotations, load_pairs, load_articles])
@pytest.mark.parametrize("bytes_kept", [0, 1, 2])
def test_a_truncated_file_is_said_to_be_cut_off(tmp_path, read, bytes_kept):
    records = [pair_record([text], [text], links=[[1, 1]], text=text) for text in (WHALE, BUS)]
    path = write_records(tmp_path / "p.jsonl", records)
    write(path, path.read_bytes()[: path.read_bytes().index("町".encode()) + bytes_kept])
    with pytest.raises(UserError, match=r"p\.jsonl:2: the file is cut off") as error:
        read(path)
    assert "encoding" not in str(error.value)


@pytest.mark.parametrize("read", [read_known_pairs, read_lines, read_json, format_of])
def test_a_folder_in_place_of_a_file_is_refused(tmp_path, read):
    with pytest.raises(UserError, match="is a folder"):
        read(tmp_path)


@pytest.mark.parametrize("command", ["align-sentences", "label-ops"])
def test_a_bad_byte_in_a_pairs_file_is_an_error(cli, tmp_path, command):
    pairs = write_records(
        tmp_path / "p.jsonl", [pair_record([WHALE], [WHALE + BUS[n:]]) for n in (99, 0)]
    )
    write(pairs, pairs.read_bytes().replace("町".encode(), b"\xe7\xff\xba"))
    assert "p.jsonl:2: a byte" in cli(command, pairs, "-o", tmp_path / "out", status=2).stderr


def test_a_long_pair_passes_through_our_own_files(cli, tmp_path):
    sentences = [f"第{n}回は{WHALE[:20] * 12}。" for n in range(100)]
    pairs = write_records(tmp_path / "p.jsonl", [pair_record(sentences, ["\ufffdだ。"])])
    cli("align-sentences", pairs, "-o", aligned := tmp_path / "aligned.jsonl")
    cli("label-ops", aligned, "-o", corpus := tmp_path / "corpus.jsonl")
    [pair] = read_records(corpus)
    assert (pair["source"]["sentences"], pair["target"]["sentences"]) == (sentences, ["\ufffdだ。"])


def test_our_own_json_is_strict(tmp_path):
    path = write(tmp_path / "summary.json", '{"note": "雨"}', "cp932")
    assert read_json(path, None) == {"note": "雨"}
    with pytest.raises(UserError, match="not utf_8"):
        read_json(path)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"a": 1}\n{"a": 2}\n', Format.JSON_LINES),
        ('\r\n{"a": 1} \r\n{"a": 2}', Format.JSON_LINES),
        ('{\r\n  "a": 1\r\n}', Format.JSON),
        ('{"a": [\n  {"b": 1}\n]}', Format.JSON),
        ('[{"a": 1}]', Format.JSON),
        ("[速報] 雨だ。", Format.TEXT),
        ("<!-- saved -->\n<!DOCTYPE html><p>雨だ。", Format.PAGE),
        ("目次\n" + record("190402001", BUS), Format.DUMP),
        ("", Format.TEXT),
    ],
)
def test_content_decides_the_format(tmp_path, content, expected):
    assert format_of(write(tmp_path / "file", content)) is expected


def test_a_fingerprint_follows_content_and_not_time(tmp_path):
    before = fingerprint(path := write(tmp_path / "dump", "雨だ。"))
    os.utime(path, (1, 1))
    assert fingerprint(path) == before
    os.utime(write(path, "雪だ。"), (1, 1))
    assert fingerprint(path) != before
