"""What goes onto the page, and what `review` refuses."""

import json
import re
import shutil

import pandas
import pytest

import corpus_builder as cb
from corpus_builder.files.pairs import pair_from_record, read_pairs
from corpus_builder.methods import label_pairs
from corpus_builder.review import page as review_page
from corpus_builder.settings import Settings
from tests.review.decided import decided, unnamed, with_other_source
from tests.samples import ANNOTATIONS, pair_record, read_records


def data_of(path):
    return json.loads(re.search('id="data".*?>(.*)</script>', path.read_text("utf-8"))[1])


def articles_of(path):
    lines = re.search('(?s)id="articles".*?<!--(.*?)-->', path.read_text("utf-8"))[1]
    return list(map(json.loads, lines.split("\n")))


def ids_of(path):
    return [[pair["id"] for pair in item["pairs"]] for item in data_of(path)["items"]]


def test_pages_that_differ_have_different_marks(build, records, write):
    def mark(records, *options, name="review"):
        return data_of(build(records, *options, name=name))["key"][:8]

    assert mark(records) == mark(records, name="renamed")
    first, *others = records
    marks = [
        mark(records),
        mark([first | {"links": []}, *others]),
        mark([first | {"checked": True}, *others]),
        mark(records, "--annotations", write("a.jsonl", [decided(first, "佐藤")])),
        mark(records, "--annotations", write("b.jsonl", [decided(first, "鈴木")])),
        mark(records, "--annotator", "鈴木"),
    ]
    assert len(set(marks)) == len(marks)


def test_any_iterables_give_the_same_page_and_other_values_are_refused(records, write, tmp_path):
    pairs = list(map(pair_from_record, records))
    annotations = cb.read_annotations(write("a.jsonl", [decided(records[0], "佐藤")]))
    page, pages = tmp_path / "review.html", set()
    for kind in list, iter, pandas.Series:
        assert cb.write_review_page(page, kind(pairs), kind(annotations), kind(pairs), True) == 3
        pages.add(page.read_bytes())
    assert len(pages) == 1
    for arguments in ["corpus.jsonl"], [pairs, records], [pairs, None, pairs[0]]:
        with pytest.raises(cb.UserError, match="iterable, of Pair"):
            cb.write_review_page(page, *arguments, force=True)


def test_a_run_shows_only_the_inputs_text(cli, paper_run, write, tmp_path):
    """A name has left the input: from a corpus's pair, from another source, and with its pair."""
    first, second, *_ = read_records(paper_run / "paper/corpus.jsonl")

    def with_name(article, **changes):
        return article | {"sentences": [*article["sentences"], "山田太郎さんが話した。"]} | changes

    gone = {side: with_name({"sentences": []}, id=f"gone-{side}") for side in ("source", "target")}
    other = {"id": "other", "source": with_name(first["source"]), "links": [[1, 1]], "inserted": []}
    annotations = [
        decided(first, "佐藤", target=with_name(first["target"])),
        decided(first, "佐藤", id="gone", links=[], inserted=[], **gone),
        decided(second, "佐藤", **other),
    ]
    page = tmp_path / "review.html"
    cli("review", paper_run, "-o", page, "--annotations", write("a.jsonl", annotations))
    assert "山田" not in page.read_text("utf-8")
    earlier = [it for item in data_of(page)["items"] for it in item["earlier"]]
    assert [(it["outdated"], it["links"]) for it in earlier] == [
        (True, first["links"]),
        (True, [[1, 1]]),
    ]


def test_a_corpus_with_a_pair_twice_or_a_target_twice_opens(build, records):
    first, second, _ = records
    checked = unnamed(with_other_source(first), checked=True, automatic=None)
    page = build([first, first, checked, second])
    assert ids_of(page) == [["s1-t1", "s9-t1"], ["s2-t2"]]


@pytest.mark.parametrize("format", ["xlsx", "tsv"])
def test_a_sheet_opens_and_stays_unchecked(cli, records, write, tmp_path, format):
    sheet, page = tmp_path / f"sheet.{format}", tmp_path / "review.html"
    cli("export", write("corpus.jsonl", records), "--format", format, "-o", sheet)
    cli("review", sheet, "-o", page)
    items = data_of(page)["items"]
    assert [item["pairs"][0]["links"] for item in items] == [it["links"] for it in records]
    assert {item["pairs"][0]["started_from"] for item in items} == {"refined"}
    assert not any(item["earlier"] for item in items)


def test_a_run_gives_candidates_linked_with_its_settings(cli, paper_run, tmp_path):
    out = shutil.copytree(paper_run, tmp_path / "results")
    record = json.loads((out / "settings.json").read_text("utf-8"))
    record["settings"]["link_threshold"] = 0.001
    (out / "settings.json").write_text(json.dumps(record), "utf-8")
    cli("review", out)
    items, articles = data_of(out / "review.html")["items"], articles_of(out / "review.html")

    candidates = {pair.id: pair for pair in read_pairs(out / "paper/candidates.jsonl")}
    corpus = [pair.id for pair in read_pairs(out / "paper/corpus.jsonl")]
    short = sorted(set(candidates) - set(corpus), key=lambda name: -candidates[name].similarity)
    assert short and [item["pairs"][0]["id"] for item in items] == corpus + short
    for best, *others in (item["pairs"] for item in items):
        expected = [(it.id, it.similarity) for it in candidates[best["id"]].runners_up]
        assert [(articles[it["source"]]["id"], it["similarity"]) for it in others] == expected

    fresh = [pair for item in items for pair in item["pairs"] if pair["id"] not in corpus]
    sides = ({side: articles[pair[side]] for side in ("source", "target")} for pair in fresh)
    labelled = label_pairs(map(pair_from_record, sides), "paper", Settings(link_threshold=0.001))
    assert [pair["links"] for pair in fresh] == [list(map(list, it.links)) for it in labelled]


def test_a_run_without_its_index_opens_and_says_what_is_missing(cli, paper_run, tmp_path):
    out = shutil.copytree(paper_run, tmp_path / "results", ignore=shutil.ignore_patterns(".*"))
    assert "other candidates are missing" in cli("review", out).output
    assert set(map(len, ids_of(out / "review.html"))) == {1}


def test_a_method_that_did_not_run_and_a_folder_that_is_no_run(cli, paper_run, tmp_path):
    options = "--method", "refined", "-o", tmp_path / "review.html"
    assert "no refined corpus" in cli("review", paper_run, *options, status=2).output
    assert "needs a run's folder" in cli("review", ANNOTATIONS, *options, status=2).output
    assert "neither a finished run" in cli("review", tmp_path, status=2).output


def test_existing_page_is_replaced_only_with_force(cli, records, write, tmp_path):
    page, corpus = tmp_path / "review.html", write("corpus.jsonl", records)
    page.write_text("mine")
    assert "--force" in cli("review", corpus, "-o", page, status=2).output
    assert page.read_text() == "mine"
    cli("review", corpus, "-o", page, "--force")
    assert len(data_of(page)["items"]) == 3


def test_inputs_are_never_replaced(cli, records, write, paper_run):
    corpus, annotations = write("corpus.jsonl", records), write("mine.jsonl", records)
    for given, output in [
        (corpus, corpus),
        (corpus, annotations),
        (paper_run, paper_run / "paper/corpus.jsonl"),
    ]:
        options = "-o", output, "--force", "--annotations", annotations
        assert "input" in cli("review", given, *options, status=2).output


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda records: [], "corpus.jsonl: no pairs"),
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


def test_a_run_of_ready_pairs_shows_newer_decisions_and_those_that_moved(
    cli, run_workflow, records, write, tmp_path
):
    def verdicts(given="out"):
        cli("review", tmp_path / given, "-o", tmp_path / "out/review.html", "--force")
        items = data_of(tmp_path / "out/review.html")["items"]
        return {it["pairs"][0]["id"]: [d["verdict"] for d in it["earlier"]] for it in items}

    folder = write("corrections/1.jsonl", [decided(records[0], "佐藤", "reject")]).parent
    options = "--pairs", write("pairs.jsonl", records), "--annotations", folder
    run_workflow(tmp_path / "out", "--methods", "paper", *options)
    deleted_row = pair_record(
        ["山田さんが話した。"], ["山田さんが言いました。"], id="s4-t4", links=[]
    )
    write("corrections/2.jsonl", [decided(records[1], "佐藤"), deleted_row])
    assert verdicts() == {"s1-t1": ["reject"], "s2-t2": ["accept"], "s3-t3": []}
    assert verdicts("out/paper/corpus.jsonl") == verdicts()
    folder.rename(tmp_path / "elsewhere")
    assert verdicts() == {"s1-t1": ["reject"], "s2-t2": [], "s3-t3": []}
    assert "missing" not in cli("review", tmp_path / "out", "--force").output


def test_a_runs_page_is_replaced_but_no_other_file_of_that_name(cli, paper_run, tmp_path):
    out = shutil.copytree(paper_run, tmp_path / "results")
    page = out / "review.html"
    cli("review", out)
    printed = cli("review", out, "--annotator", "佐藤").output
    assert data_of(page)["annotator"] == "佐藤"
    assert "corpus-builder run --out" in printed.splitlines()[-1]
    assert (tmp_path / "corrections").is_dir()
    page.write_text("<!doctype html><title>Notes</title>")
    assert "is not a review page" in cli("review", out, status=2).output
    assert "Notes" in page.read_text()


def test_a_moved_run_gives_the_same_page(cli, paper_run, tmp_path):
    before = shutil.copytree(paper_run, tmp_path / "before/results")
    cli("review", before)
    page = (before / "review.html").read_bytes()
    after = before.parent.rename(tmp_path / "after") / "results"
    cli("review", after)
    assert (after / "review.html").read_bytes() == page


def test_a_release_gives_a_page_of_all_its_splits(cli, paper_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = paper_run / "paper/corpus.jsonl"
    cli("release", corpus, "-o", "v1")
    cli("review", "v1")
    assert sorted(ids_of(tmp_path / "review.html")) == sorted([it.id] for it in read_pairs(corpus))
    cli("release", corpus, "-o", "v2", "--without-text")
    assert "restore" in cli("review", "v2", "--force", status=2).output
