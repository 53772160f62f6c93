import datetime
from dataclasses import replace
from functools import cache

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from corpus_builder import (
    Article,
    ContentWords,
    Settings,
    align_articles,
    load_articles,
    read_pairs,
)
from tests.samples import BUS, EXAMPLE_OPTIONS, SOURCE, TARGET, WHALE, read_records, record, write


def article(id, day, text):
    return Article(id, datetime.date(2019, 4, day), "", text)


def assert_equal_to_scikit_learn(source, target):
    words = cache(ContentWords())
    (sources, _), (targets, _) = load_articles(source), load_articles(target)
    found = {pair.target.id: pair for pair in align_articles(source, target).candidates}
    for day in {one.date for one in targets}:
        todays = [one for one in targets if one.date == day]
        window = [one for one in sources if abs((one.date - day).days) <= 7]
        vectors = TfidfVectorizer(analyzer=words).fit_transform(a.text for a in todays + window)
        cosines = (vectors[: len(todays)] @ vectors[len(todays) :].T).toarray()
        for one, row in zip(todays, cosines, strict=True):
            pair, expected = found[one.id], dict(zip([a.id for a in window], row, strict=True))
            assert pair.similarity == pytest.approx(row.max(), abs=1e-5)
            for id, similarity in [(pair.source.id, pair.similarity)] + [
                (rival.id, rival.similarity) for rival in pair.runners_up
            ]:
                assert similarity == pytest.approx(expected[id], abs=1e-5)


def test_similarities_equal_scikit_learn_on_the_example():
    assert_equal_to_scikit_learn(SOURCE, TARGET)


def test_similarities_equal_scikit_learn_on_real_news(shared):
    assert_equal_to_scikit_learn(shared / "news/source", shared / "news/target")


def test_the_threshold_misses_most_rewritten_news(shared):
    selection = align_articles(shared / "news/source", shared / "news/target")
    truth = {(p.source.id, p.target.id) for p in read_pairs(shared / "news/pairs.jsonl")}
    assert len(selection.pairs) == 5
    assert sum((p.source.id, p.target.id) in truth for p in selection.candidates) == 117


@pytest.mark.parametrize(("day", "paired"), [(2, False), (3, True), (17, True), (18, False)])
def test_the_window_is_seven_days_inclusive(day, paired):
    sources = [article("far", day, WHALE), article("near", 10, BUS)]
    assert bool(align_articles(sources, [article("t", 10, WHALE)]).pairs) == paired


def test_ties_go_to_the_nearer_date_then_the_lower_id():
    sources = [article(id, day, WHALE) for id, day in [("a", 5), ("c", 9), ("b", 11), ("d", 9)]]
    (pair,) = align_articles(sources, [article("t", 10, WHALE)]).pairs
    assert [pair.source.id, *(rival.id for rival in pair.runners_up)] == ["b", "c", "d", "a"]
    assert (pair.id, pair.similarity) == ("b-t", 1)


def test_a_pair_spans_two_years_files(tmp_path):
    write(tmp_path / "s/2018", record("181230001", WHALE))
    write(tmp_path / "s/2019", record("190102001", BUS))
    target = write(tmp_path / "t", record("S190103001", WHALE))
    assert [p.id for p in align_articles(tmp_path / "s", target).pairs] == ["181230001-S190103001"]


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_collections_without_dates(method):
    sides = ([replace(a, date=None) for a in load_articles(side)[0]] for side in (SOURCE, TARGET))
    dated = {pair.id for pair in align_articles(SOURCE, TARGET, method).pairs}
    assert {pair.id for pair in align_articles(*sides, method).pairs} == dated


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_articles_without_content_words_make_no_pair(method):
    selection = align_articles([article("s", 1, "はい。")], [article("t", 1, "（注）")], method)
    assert (selection.pairs, selection.summary.read) == ([], 1)


def test_the_cut_off_changes_without_recomputing(cli, tmp_path):
    result = cli("align-articles", *EXAMPLE_OPTIONS, "-o", tmp_path / "pairs.jsonl")
    assert "dropped 8: similarity below 0.75" in result.stderr
    assert "10 at 0.4" in result.stderr
    lower = tmp_path / "lower.jsonl"
    cli("select-pairs", tmp_path / "pairs.candidates.jsonl", "--threshold", 0.4, "-o", lower)
    assert read_pairs(lower) == align_articles(SOURCE, TARGET).at(0.4).pairs
    assert len(read_records(lower)) == 10


def test_pairs_with_headings_are_marked_and_can_be_left_out():
    sides = [article("s", 1, f"◇化石\n{WHALE}")], [article("t", 2, WHALE)]
    assert [pair.complete for pair in align_articles(*sides).pairs] == [False]
    assert align_articles(*sides, settings=Settings(complete_only=True)).pairs == []


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (record("S200101001", WHALE), [], "2019-04-13 and the targets from 2020-01-01"),
        (record("S190405001", "雪が降る港。"), [], "the best similarity scores are 0."),
        (f"id,date,text\n1,2019/4/5,{BUS}\n2,,{WHALE}\n", [], "target:3: this article has no date"),
        (record("S190405001", BUS), ["--threshold", "75"], "a number from 0 to 1"),
        (record("S190405001", BUS), ["--window-days", "-1"], "window_days is '-1'"),
    ],
    ids=["no overlap", "no pair", "some undated", "threshold", "window"],
)
def test_no_silent_empty_result(cli, tmp_path, target, options, message):
    sides = "--source", SOURCE, "--target", write(tmp_path / "target", target)
    assert message in cli("align-articles", *sides, *options, "-o", tmp_path / "p", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["target"]


def test_one_page_without_a_date_does_not_stop_a_folder(tmp_path):
    date = '<meta property="article:published_time" content="2019-04-02">'
    for side in "hard", "easy":
        write(tmp_path / side / "whale.html", f"<html>{date}<p>{WHALE}")
        write(tmp_path / side / "bus.html", f"<html>{date * (side == 'hard')}<p>{BUS}")
    selection = align_articles(tmp_path / "hard", tmp_path / "easy")
    assert sorted(pair.id for pair in selection.pairs) == ["bus-bus", "whale-whale"]
    assert f"some have no date, such as {tmp_path}/easy/bus.html" in str(selection.loaded[1])


def test_pairing_few_targets_points_to_the_other_method():
    selection = align_articles(SOURCE, TARGET)
    assert "--method refined" in str(selection.at(0.8).summary)
    assert "--method refined" not in str(selection.summary)  # Exactly half are paired.
    assert "--method refined" not in str(align_articles(SOURCE, TARGET, "refined").at(1).summary)


def test_a_side_may_mix_articles_and_paths(tmp_path):
    sources = [article("s", 1, WHALE), write(tmp_path / "dump", record("190401001", BUS))]
    targets = [article("t", 2, WHALE), article("u", 2, BUS)]
    assert [pair.id for pair in align_articles(sources, targets).pairs] == ["s-t", "190401001-u"]
