import json
import re

import pytest

from corpus_builder.review import page as review_page


def data_of(path):
    return json.loads(
        re.search('type="application/json">(.*)</script>', path.read_text("utf-8"))[1]
    )


def test_opinions_name_each_kind_of_disagreement(build, records, write):
    first, second, third = records
    annotations = [first | {"links": [[1, 1], [3, 2]]}, second | {"rejected": True}]
    other = [
        first | {"id": "s9-t1", "source": {"id": "s9", "sentences": ["別の記事。"]}, "links": []},
        second | {"source": second["source"] | {"sentences": ["文が違う。"]}},
    ]
    page = build(
        [first, second, third],
        *("--annotations", write("annotations.jsonl", annotations)),
        *("--compare", write("other.jsonl", other)),
    )
    opinions = [pair["opinions"] for pair in data_of(page)["pairs"]]
    assert [[(it["kind"], it["verdict"]) for it in pair] for pair in opinions] == [
        [("annotations", "links"), ("corpus", "other source")],
        [("annotations", "rejected"), ("corpus", "other sentences")],
        [("corpus", "absent")],
    ]
    assert opinions[0][0]["links"] == [[1, 1], [3, 2]]


def test_storage_key_follows_the_pairs_and_not_the_file_name(build, records):
    key = data_of(build(records))["key"]
    assert data_of(build(records, name="renamed"))["key"] == key
    records[0]["links"] = []
    assert data_of(build(records, name="relabelled"))["key"] != key


def test_existing_page_is_replaced_only_with_force(cli, records, write, tmp_path):
    page, corpus = tmp_path / "review.html", write("corpus.jsonl", records)
    page.write_text("mine")
    assert "--force" in cli("review", corpus, "-o", page, status=2).output
    assert page.read_text() == "mine"
    cli("review", corpus, "-o", page, "--force")
    assert len(data_of(page)["pairs"]) == 3


def test_inputs_are_never_replaced(cli, records, write):
    corpus, annotations = write("corpus.jsonl", records), write("mine.jsonl", records)
    for output in corpus, annotations:
        options = "-o", output, "--force", "--annotations", annotations
        assert "also an input" in cli("review", corpus, *options, status=2).output


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda records: [], "corpus.jsonl: no pairs"),
        (lambda records: records[:1] * 2, "corpus.jsonl: two pairs have the id s1-t1"),
        (lambda records: [records[0] | {"links": [[9, 1]]}], 'corpus.jsonl:1: "links"'),
        (lambda records: records, "limit of 2 pairs"),
    ],
)
def test_bad_corpus_leaves_no_page(cli, records, write, tmp_path, monkeypatch, choose, message):
    monkeypatch.setattr(review_page, "MAX_PAIRS", 2)
    page = tmp_path / "review.html"
    result = cli("review", write("corpus.jsonl", choose(records)), "-o", page, status=2)
    assert message in result.output
    assert not page.exists()
