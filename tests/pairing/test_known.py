import datetime
import json
from dataclasses import replace

import pytest

from corpus_builder import Article, Settings, UserError, align_articles, read_pairs
from corpus_builder.articles.paired import is_known_pairs_table, read_known_pairs
from corpus_builder.evaluation.article_pairs import score_article_pairs
from tests.samples import ANNOTATIONS, BUS, EXAMPLE_OPTIONS, SOURCE, TARGET, WHALE, write

both_methods = pytest.mark.parametrize("method", ["paper", "refined"])


def article(id, day, text, **extra):
    return Article(id, datetime.date(2019, 1, 1) + datetime.timedelta(day), "", text, extra)


def known(tmp_path, *rows):
    return Settings(
        known_pairs=write(tmp_path / "k.csv", "\n".join(["source_id,target_id", *rows]))
    )


@both_methods
def test_a_known_source_wins_from_outside_the_window_and_below_the_cut_off(tmp_path, method):
    sources = [article("old", 0, BUS), article("copy", 200, WHALE)]
    selection = align_articles(
        sources, [article("t", 200, WHALE)], method, known(tmp_path, "old,t")
    )
    (pair,) = selection.at(0.99).pairs
    assert (pair.id, pair.known, pair.checked, pair.similarity) == ("old-t", True, False, 0)
    assert [rival.id for rival in pair.runners_up] == ["copy"]
    assert selection.summary.details["known"] == 1


@both_methods
def test_a_column_gives_pairs_where_no_window_overlaps(method):
    targets = [article("t", 100, WHALE, source_id="s"), article("u", 100, BUS, source_id="")]
    selection = align_articles([article("s", 0, WHALE)], targets, method)
    assert [(pair.id, pair.similarity) for pair in selection.pairs] == [("s-t", 1)]
    assert selection.summary.dropped == {"no source in the window": 1}


@both_methods
def test_knowing_a_pair_that_is_found_anyway_only_marks_it(method):
    plain = align_articles(SOURCE, TARGET, method).candidates
    given = align_articles(SOURCE, TARGET, method, Settings(known_pairs=ANNOTATIONS)).candidates
    true = {pair.id for pair in read_pairs(ANNOTATIONS)}
    assert {pair.id for pair in given if pair.known} == true
    assert {p.id: replace(p, known=p.id in true) for p in plain if p.id in true}.items() <= {
        pair.id: pair for pair in given
    }.items()


def test_unknown_ids_are_counted_and_named_and_their_targets_searched(tmp_path):
    sides = [article("s", 0, WHALE)], [article("t", 1, WHALE)]
    selection = align_articles(*sides, settings=known(tmp_path, "typo,t", "s,u", "s,v", ",w"))
    assert [(pair.id, pair.known) for pair in selection.pairs] == [("s-t", False)]
    summary = str(selection.loaded[1])
    assert "0 of the 3 given are used" in summary
    assert "1 source id that no article has: typo" in summary
    assert "2 target ids that no article has: u, v" in summary


@pytest.mark.parametrize("number", ["90401001", "90401001.0"])
def test_an_id_that_was_saved_as_a_number_is_found(tmp_path, number):
    sides = [article("090401001", 0, BUS)], [article("S090402001", 1, WHALE)]
    pairs = align_articles(*sides, settings=known(tmp_path, f"{number},S090402001")).pairs
    assert [pair.id for pair in pairs] == ["090401001-S090402001"]


def test_a_table_without_pairs_is_refused(tmp_path):
    with pytest.raises(UserError, match="no known pairs"):
        read_known_pairs(known(tmp_path, ",t").known_pairs)


def test_two_sources_for_one_target_are_refused(cli, tmp_path):
    table = known(tmp_path, "a,t", "a,t", "b,t").known_pairs
    options = "--known-pairs", table, "-o", tmp_path / "p"
    message = cli("align-articles", *EXAMPLE_OPTIONS, *options, status=2).stderr
    assert "k.csv:4" in message
    assert "k.csv:2" in message


def test_scores_judge_only_the_listed_targets_and_never_a_given_pair():
    pairs = read_pairs(ANNOTATIONS)[:6]
    true = {pair.target.id: pair.source.id for pair in pairs[:5]} | {pairs[2].target.id: "other"}
    found = [*pairs[:3], replace(pairs[4], known=True), pairs[5]]
    assert score_article_pairs(true, found).to_record() == {
        "known": 4,
        "right": 2,
        "wrong": 1,
        "unlisted": 1,
        "given": 1,
        "corrected": 0,
        "in_training": None,
        "precision": 2 / 3,
        "recall": 0.5,
        "f1": 4 / 7,
        "if_complete": {"precision": 0.5, "recall": 0.5, "f1": 0.5},
    }


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("k.csv", "Target ID,Source ID,メモ\r\nt,s,確認\r\n", "cp932"),
        ("k.txt", "source_id\ttarget_id\r\ns \t t\r\n\r\n", "utf-16"),
        ("k.jsonl", json.dumps({"source_id": "s", "target_id": "t"}), "utf-8-sig"),
    ],
)
def test_tables_as_users_save_them(tmp_path, name, text, encoding):
    table = write(tmp_path / name, text, encoding)
    assert is_known_pairs_table(table)
    assert read_known_pairs(table) == {"t": "s"}
    assert not is_known_pairs_table(ANNOTATIONS)
