"""Who decided, later rounds, withdrawals, disputes and loading, as the library then reads them."""

import datetime
import random
import re

import pytest

import corpus_builder as cb
from corpus_builder.annotations.reading import read_annotations
from corpus_builder.files.pairs import pair_from_record
from tests.review.decided import decided, unnamed, with_other_source
from tests.samples import write_records


@pytest.fixture
def outcome(tab, records):
    """By id, the pairs that a rerun with everything in the folder would give."""

    def outcome():
        pairs = cb.apply_corrections(map(pair_from_record, records), read_annotations(tab.folder))
        return {pair.id: pair for pair in pairs}

    return outcome


@pytest.fixture
def next_round(build, tab, records):
    """Add annotations to the folder, and open a page of it."""

    def next_round(*annotations):
        if annotations:
            write_records(tab.folder / "earlier.jsonl", annotations)
        tab.open(build(records, "--annotations", tab.folder))

    return next_round


def test_only_decided_pairs_are_saved_with_who_when_and_from_what(build, tab, records):
    tab.open(build(records))
    tab.press("ARROW_DOWN", "ARROW_DOWN", "x", "ARROW_DOWN", "SPACE", "ARROW_RIGHT", "ENTER")
    tab.find("#annotator").send_keys("佐藤 花子")
    tab.press("ENTER", "a", "r", "u", "y", "0", "n", "r")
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
    old = write("old.jsonl", [decided(first, "佐藤"), rejected]), write("auto.jsonl", [third])
    tab.open(build([first, third])).load(*old)
    assert "Loaded 1. 1 not on this page; Save keeps them. Skipped 1" in tab.text("#notice")
    assert tab.reload().statuses() == ["accepted", "open"]
    tab.toggle_link(3, 2)
    assert tab.save()[1] == rejected
    for _ in "alone", "beside the old file":
        assert list(outcome()) == ["s1-t1", "s3-t3"]
        assert outcome()["s1-t1"].links == ((1, 1), (2, 2), (3, 2))
        (tab.folder / "old.jsonl").write_bytes(old[0].read_bytes())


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


@pytest.mark.parametrize("seed", range(2))
def test_after_any_rounds_the_corpus_is_what_the_page_showed(
    build, tab, records, write, outcome, seed
):
    """Random keys, saves and reloads, over two rounds that start from a dispute."""
    first, second, _ = records
    generator, keys = random.Random(seed), [*"aaarr00uuyyxxim jjkhlnnpp12", *"jl "]
    other = write("other.jsonl", [with_other_source(second)])
    earlier = [decided(first, "佐藤"), decided(with_other_source(first), "鈴木")]
    write_records(tab.folder / "earlier.jsonl", [*earlier, decided(second, None, by="model")])
    for _ in range(2):
        tab.open(build(records, "--annotations", tab.folder, "--compare", other))
        for _ in range(3):
            typed = generator.choices(keys, k=40)
            tab.send(*(("KeyboardEvent", "keydown", {"key": key}) for key in typed))
            if tab.text("#unsaved"):
                tab.save()
            if generator.random() < 0.3:
                tab.reload()
        corpus = {pair.target.id: pair for pair in outcome().values()}
        for number, status in enumerate(tab.statuses(), 1):
            tab.find(f".row:nth-child({number})").click()
            pair = corpus.get(f"t{number}")
            assert (not pair, bool(pair and pair.disputed)) == (
                status == "rejected",
                status == "disputed",
            )
            if status not in ("rejected", "disputed"):
                assert pair.checked == (status not in ("open", "model"))
                assert tab.drawn() == [f"{source},{target}" for source, target in pair.links]
                assert tab.sentences("source") == list(pair.source.sentences)
                assert tab.sentences("target") == list(pair.target.sentences)
