"""Who decided, later rounds, withdrawals, disputes and loading, as the library then reads them."""

import datetime
import json
import random
import re
from itertools import permutations
from pathlib import Path

import pytest

from corpus_builder.annotations.reading import read_annotations
from tests.annotations.test_resolution import CASES
from tests.review.browser.support import in_both_browsers
from tests.review.decided import decided, unnamed, with_other_source
from tests.samples import write_records

RELEASED = Path(__file__).parents[2] / "released"


@in_both_browsers
def test_only_decided_pairs_are_saved_with_who_when_and_from_what(build, tab, records):
    tab.open(build(records))
    tab.press("ARROW_DOWN", "ARROW_DOWN", "x", "ARROW_DOWN", "SPACE", "ARROW_RIGHT", "ENTER")
    tab.type_name("佐藤 花子")
    tab.press("a", "r", "u", "y", "0", "n", "r")
    assert tab.statuses() == ["corrected", "open", "rejected"]
    assert tab.reload().text("#unsaved").startswith("2 unsaved")
    first, third = tab.save()
    assert re.fullmatch(r"0 review-佐藤_花子-[0-9a-f]{8}-\d{8}-\d{6}\.jsonl", tab.saved.name)
    assert (first["source"], first["links"]) == (records[0]["source"], [[1, 1], [3, 2]])
    assert not tab.text("#unsaved")
    assert tab.save() == [first, third]
    accepted, rejected = read_annotations(tab.folder)
    assert (accepted.checked, accepted.rejected, rejected.rejected) == (True, False, True)
    for (decision,) in accepted.decisions, rejected.decisions:
        said = decision.by, decision.annotator, decision.started_from, decision.replaces
        assert said == ("person", "佐藤 花子", "refined", ())
        age = datetime.datetime.now(datetime.UTC) - datetime.datetime.fromisoformat(decision.at)
        assert 0 <= age.total_seconds() < 3600


def test_a_change_after_saving_replaces_what_was_saved(build, tab, records, outcome):
    tab.open(build(records)).press("a", "r", "p", "p")
    tab.save()
    tab.toggle_link(3, 2)
    tab.save()
    tab.saved.unlink()  # The files on either side of a lost one still make no dispute.
    tab.toggle_link(2, 2)
    tab.save()
    assert {name: pair.checked for name, pair in outcome().items()} == {"s1-t1": 1, "s3-t3": 0}
    assert outcome()["s1-t1"].links == ((1, 1), (3, 2))


@pytest.mark.parametrize("keys", ["p0", "u"])
def test_withdrawing_the_only_saved_decision_is_saved(build, tab, records, outcome, keys):
    tab.open(build(records)).press("r")
    tab.save()
    tab.press(*keys)
    assert tab.statuses() == ["open"] * 3
    assert [record["decisions"][0]["verdict"] for record in tab.save()] == ["withdraw"]
    assert [pair.checked for pair in outcome().values()] == [False] * 3


def test_a_rejected_pair_stays_rejected_when_a_link_is_clicked(build, tab, records):
    tab.open(build(records)).press("r", "p")
    tab.toggle_link(3, 2)
    assert (tab.statuses()[0], tab.drawn()) == ("rejected", ["1,1", "2,2"])
    tab.button("Accept it with this change").click()
    assert (tab.statuses()[0], tab.drawn()) == ("corrected", ["1,1", "2,2", "3,2"])


def test_earlier_verdicts_are_shown_and_can_be_changed(tab, records, next_round, outcome):
    first, second, third = records
    next_round(
        decided(first, "佐藤", links=[[1, 1]]),
        unnamed(second, links=[], inserted=[], rejected=True),
        decided(third, "鈴木"),
    )
    assert tab.statuses() == ["checked", "rejected", "checked"]
    assert re.search("Accepted.*佐藤2026-04-0", tab.text("#opinions"))
    tab.toggle_link(3, 2)
    tab.press("0")  # This takes back only the change.
    assert (tab.statuses()[0], tab.drawn()) == ("checked", ["1,1"])
    tab.toggle_link(3, 2)
    tab.press("n", "a")
    tab.button("Withdraw").click()
    tab.save()
    assert [(pair.links, pair.checked) for pair in outcome().values()] == [
        (((1, 1), (3, 2)), True),
        (((1, 1), (1, 2)), True),
        (((1, 1), (2, 1)), False),
    ]
    next_round()
    assert tab.statuses() == ["checked", "checked", "open"]
    assert not tab.text("#recovery")


def test_a_models_labels_are_unchecked_until_a_person_accepts(tab, records, next_round, outcome):
    next_round(*(decided(record, None, by="model") for record in records[:2]))
    assert (tab.statuses(), tab.text("#decided")[:5]) == (["model", "model", "open"], "0 / 3")
    tab.press("a")
    tab.save()
    assert [pair.checked for pair in outcome().values()] == [True, False, False]


def test_disputes_are_shown_side_by_side_and_settled(tab, records, next_round, outcome):
    first, second, third = records
    next_round(
        *(decided(first, "佐藤"), decided(first, "鈴木", links=[[1, 1], [3, 2]])),
        *(decided(second, "佐藤"), decided(second, "鈴木", "reject")),
        *(decided(third, "佐藤"), decided(third, "鈴木")),
    )
    assert [pair.disputed for pair in outcome().values()] == [True, True, False]
    assert tab.statuses() == ["disputed", "disputed", "checked"]
    tab.find("#disputed").click()
    assert len(tab.listed()) == 2
    assert tab.each(".card b") == ["佐藤", "鈴木"]
    assert tab.each(".card .links span") == ["2 → 2", "3 → ∅", "2 → ∅", "3 → 2"]
    assert len(set(tab.each(".card", "it.offsetTop"))) == 1
    assert (tab.drawn(), tab.drawn(".theirs")) == (["1,1", "2,2"], ["3,2"])
    tab.button("Show").click()
    assert (tab.drawn(), tab.drawn(".theirs")) == (["1,1", "3,2"], ["2,2"])
    tab.toggle_link(2, 1)
    assert len(tab.each(".card")) == 2  # Both stay in view until the adjudicator is done.
    tab.press("a")
    tab.button("Choose this", "//section[contains(., '鈴木')]").click()
    assert not tab.text("#disputed")
    tab.save()
    settled = outcome()
    assert [(pair.id, pair.checked) for pair in settled.values()] == [("s1-t1", 1), ("s3-t3", 1)]
    assert settled["s1-t1"].links == ((1, 1), (2, 1), (3, 2))


def test_the_page_resolves_decisions_as_the_library_does(build, tab, records):
    script = """return JSON.stringify(JSON.parse(arguments[0]).map((given) => {
      const decisions = given.map(({ source, joined, replaces = [], ...others }) => (
        { ...others, pair: source, sentences: joined && "joined", inserted: [], replaces }
      ));
      const { status, counted } = resolve(decisions);
      return [status, counted.map(({ id }) => id).sort()];
    }))"""
    orders = [(case, order) for case in CASES for order in permutations(case["decisions"])]
    found = tab.open(build(records)).run(script, json.dumps([order for _, order in orders]))
    assert json.loads(found) == [[case["status"], case["counted"]] for case, _ in orders]


def test_a_dispute_that_a_file_only_reports_is_counted_and_settled(build, tab, records):
    tab.open(build([records[0] | {"disputed": True}, records[1]]))
    assert (tab.statuses(), tab.each(".card button")) == (["disputed", "open"], [])
    tab.press("a")
    assert (tab.statuses()[0], len(tab.save())) == ("accepted", 1)


def test_a_pair_whose_text_has_changed_is_offered_again(tab, records, next_round, outcome):
    first, second, _ = records
    name = "山田太郎さんが点火した。"
    before = first["source"] | {"sentences": [name, *first["source"]["sentences"]]}
    old = decided(first, "佐藤", source=before, links=[[1, 1], [2, 1], [4, 2]])
    longer = second["target"] | {"sentences": [*second["target"]["sentences"], name]}
    next_round(old, decided(second, "佐藤", "reject", target=longer))
    assert "山田" not in tab.page.read_text("utf-8")
    assert (tab.statuses(), tab.text("#decided")[:5]) == (["outdated", "outdated", "open"], "0 / 3")
    tab.find("#outdated").click()
    assert (tab.listed(), tab.drawn()) == (["s1-t1", "s2-t2"], ["1,1", "3,2"])
    assert "The text has changed" in tab.text("#opinions")
    tab.press("a", "0")
    accepted, withdrawn = tab.save()
    assert accepted["source"] == first["source"]
    assert accepted["decisions"][0]["replaces"] == [old["decisions"][0]["id"]]
    assert withdrawn["decisions"][0]["verdict"] == "withdraw"
    assert outcome()["s1-t1"].links == ((1, 1), (3, 2))
    next_round()
    assert tab.statuses() == ["checked", "open", "open"]


def test_a_file_with_other_cleaning_loads_onto_the_pages_text(build, tab, records, outcome):
    first = records[0]
    cut = ["青波市で３日、花火（はなび）大会がありました。次（つぎ）の日は、", "そうじをしました。"]
    old = decided(first, "佐藤", target=first["target"] | {"sentences": cut}, links=[[3, 2]])
    tab.open(build(records)).load(write_records(tab.folder / "old.jsonl", [old]))
    sentences = ["青波市で3日、花火大会がありました。次の日は、", "そうじをしました。"]
    assert (tab.sentences("target"), tab.drawn()) == (sentences, ["3,2"])
    tab.toggle_link(1, 1)
    assert tab.save()[0]["target"]["sentences"] == sentences
    assert outcome()["s1-t1"].links == ((1, 1), (3, 2))


@pytest.mark.parametrize(("release", "files"), [("0.1.0", "review.jsonl"), ("0.2.0", "reviews/*")])
def test_files_that_released_pages_saved_load_whole(cli, tab, tmp_path, release, files):
    corpus, paths = RELEASED / release / "corpus.jsonl", sorted((RELEASED / release).glob(files))
    cli("review", corpus, "-o", tmp_path / "review.html")
    tab.open(tmp_path / "review.html").load(*paths)
    assert "not on this page" not in tab.text("#notice")
    tab.save()
    given, saved = (
        {pair.id: pair.decisions for pair in read_annotations(it)} for it in (paths, tab.saved)
    )
    assert saved == given != {}


def test_a_dispute_about_the_source_is_settled(tab, records, next_round, outcome):
    next_round(decided(records[0], "佐藤"), decided(with_other_source(records[0]), "鈴木"))
    assert tab.statuses() == ["disputed", "open", "open"]
    tab.button("Choose this", "//section[contains(., '続報')]").click()
    assert (tab.statuses()[0], tab.text("#source-head h2")) == ("moved", "続報")
    tab.press("u")
    assert tab.statuses()[0] == "disputed"
    tab.press("y")
    tab.save()
    assert [pair.id for pair in outcome().values() if pair.checked] == ["s9-t1"]
    assert "s1-t1" not in outcome()


def test_load_then_save_loses_nothing(build, tab, records, write, outcome):
    first, second, third = records
    rejected = decided(second, "佐藤", "reject")
    automatic = [second, third, unnamed(third, disputed=True)]
    old = write("old.jsonl", [decided(first, "佐藤"), rejected]), write("auto.jsonl", automatic)
    tab.open(build([first, third])).load(*old)
    assert "Loaded 1. 1 not on this page; Save keeps them. Skipped 3" in tab.text("#notice")
    assert tab.reload().statuses() == ["accepted", "open"]
    tab.toggle_link(3, 2)
    assert tab.save()[1] == rejected
    for _ in "alone", "beside the old file":
        assert list(outcome()) == ["s1-t1", "s3-t3"]
        assert outcome()["s1-t1"].links == ((1, 1), (2, 2), (3, 2))
        (tab.folder / "old.jsonl").write_bytes(old[0].read_bytes())


@in_both_browsers
def test_a_change_replaces_a_loaded_file_of_the_last_release(build, tab, records, outcome):
    lines = [unnamed(records[0]), unnamed(records[1], links=[], inserted=[], rejected=True)]
    tab.open(build(records)).load(write_records(tab.folder / "old.jsonl", lines))
    assert tab.statuses() == ["accepted", "rejected", "open"]
    tab.press("r", "a")
    tab.save()
    assert {name: pair.checked for name, pair in outcome().items()} == {"s2-t2": 1, "s3-t3": 0}


def test_a_loaded_file_that_differs_is_a_dispute_and_a_bad_one_is_refused(
    build, tab, records, write
):
    tab.open(build(records)).toggle_link(3, 2)
    theirs = [decided(records[1], "鈴木"), decided(records[0], "鈴木", "reject")]
    tab.load(write("bad.jsonl", [theirs[0], decided(records[0], "鈴木", links=[[7, 7]])]))
    assert "bad.jsonl, line 2" in tab.text("#notice")
    resaved = write("cp932.jsonl", theirs)
    resaved.write_text(resaved.read_text("utf-8"), "cp932")
    tab.load(resaved)
    assert "not JSON Lines in UTF-8" in tab.text("#notice")
    assert tab.statuses() == ["corrected", "open", "open"]
    tab.load(write("theirs.jsonl", theirs))
    assert tab.statuses() == ["disputed", "accepted", "open"]
    tab.save()
    assert [pair.disputed for pair in read_annotations(tab.folder)] == [True, False]


def test_after_any_rounds_the_corpus_is_what_the_page_showed(build, tab, records, write, outcome):
    """Random keys, saves and reloads, over two rounds that start from a dispute."""
    first, second, _ = records
    rng, keys = random.Random(0), [*"aaarr00uuyyxxim jjkhlnnpp12", *"jl "]
    other = write("other.jsonl", [with_other_source(second)])
    earlier = [decided(first, "佐藤"), decided(with_other_source(first), "鈴木")]
    write_records(tab.folder / "earlier.jsonl", [*earlier, decided(second, None, by="model")])
    for _ in range(2):
        tab.open(build(records, "--annotations", tab.folder, "--compare", other))
        for _ in range(3):
            typed = rng.choices(keys, k=40)
            tab.send(*(("KeyboardEvent", "keydown", {"key": key}) for key in typed))
            if tab.text("#unsaved"):
                tab.save()
            if rng.random() < 0.3:
                tab.reload()
        tab.assert_shows(outcome())
