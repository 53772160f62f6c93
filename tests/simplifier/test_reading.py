import json

import pytest

pytest.importorskip("torch", reason="needs the simplifier extra")

from corpus_builder.errors import UserError
from corpus_builder.simplifier import Example, read_examples
from corpus_builder.summary import Summary

PAIRS = [Example("書籍を購入した。", "本を買った。"), Example("医師が来た。", "医者が来た。")]
ROWS = "書籍を購入した。\t本を買った。\n医師が来た。\t医者が来た。\n"


@pytest.fixture
def read(tmp_path):
    def examples(text, encoding="utf-8", **options):
        (tmp_path / "pairs").write_bytes(text.encode(encoding))
        return read_examples(tmp_path / "pairs", **options)

    return examples


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS.replace("\n", "\tan English gloss\r\n\t\r\n"),
        "My pairs\n\n" + ROWS,
        "My pairs\t\n#日本語(原文)\t#やさしい日本語\n" + ROWS,
        "Hard;Simple\n" + ROWS.replace("\t", ";"),
        'id\tTarget\tSource\n1\t"本を買った。"\t書籍を購入した。\n2\t医者が来た。\t医師が来た。',
    ],
)
def test_pairs_as_people_save_them(read, text, encoding):
    assert read(text, encoding) == PAIRS


def test_a_spreadsheets_quoting_is_undone(read):
    assert read('"a\tb ""c"""\td') == [Example('a\tb "c"', "d")]


def test_quotation_marks_in_plain_tsv_are_text(read):
    assert read('"Stop\t"Stop," I said.\n"No"\tNo') == [
        Example('"Stop', '"Stop," I said.'),
        Example('"No"', "No"),
    ]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("It poured.\tIt rained.\tc1\tＡ２\n", Example("It poured.", "It rained.", 5, 2)),
        ("It poured.\tIt rained.\t0.93\n", Example("It poured.", "It rained.")),
        (
            "hard,simple,simple level,hard level\nIt poured.,It rained.,3,9\n",
            Example("It poured.", "It rained.", 9, 3),
        ),
        ("Two raters.\t2\t3\n", Example("Two raters.", label=2.5)),
        ("sentence,CEFR\nOne.,B1\n", Example("One.", label=3)),
    ],
)
def test_labels(read, text, expected):
    assert read(text) == [expected]


def test_a_corpus_gives_one_pair_for_each_group_of_links(read):
    pair = {
        "source": {"id": "s1", "sentences": ["甲。", "乙。", "丙。", "丁。"]},
        "target": {"sentences": ["あ。", "い。", "う。", "え。"]},
        "links": [[1, 3], [3, 3], [4, 1], [4, 2]],
    }
    rejected = pair | {"links": [[2, 4]], "rejected": True}
    assert read(f"{json.dumps(pair)}\n{json.dumps(rejected)}") == [
        Example("甲。丙。", "う。", article="s1"),
        Example("丁。", "あ。い。", article="s1"),
    ]


def test_what_is_dropped_is_counted(read):
    summary = Summary("simplifier", "examples")
    assert read(ROWS + ROWS + "片方。\t\n", summary=summary) == PAIRS
    assert summary.dropped == {"a repeat": 2, "an empty side": 1}


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no tabs"),
        ("Hard, and long.\n", "no tabs"),
        (ROWS + "片方。\n", "pairs:3: no tab"),
        ("One.\tA1\nTwo.\tA2\nThree.\tD9\n", "pairs:3: the level is 'D9'"),
        ("1\tIt poured.\tIt rained.\n", "first column holds numbers"),
        ('{"source": {"text": "甲。"}, "target": {"text": "あ。"}}', "label-ops"),
    ],
)
def test_bad_files_are_refused(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "source,original,simple\n町の新聞,書籍を購入した。,本を買った。",
        "元記事,やさしい日本語\n書籍を購入した。,本を買った。",
        '{"hard": "書籍を購入した。", "easy": "本を買った。"}',
    ],
)
def test_the_columns_are_those_of_a_table_of_pairs(read, text):
    assert read(text) == PAIRS[:1]
