"""Work survives reloads, other tabs, full storage, refused downloads and new pages."""

import json
import re

from corpus_builder.annotations.reading import read_annotations
from corpus_builder.digests import content_id
from tests.review.browser.support import in_both_browsers
from tests.review.decided import decided, unnamed
from tests.samples import write_records

FILL_STORAGE = """for (let size = 1 << 22, n = 0; size >= 1; n++) {
  try { localStorage.setItem(n, "x".repeat(size)); } catch { size >>= 1; }
}"""


def key_of(record):
    return content_id([record["id"], *(record[s]["sentences"] for s in ("source", "target"))])


def stored_decision(record, annotator, **fields):
    """Return an unsaved acceptance with the one link 1-1, as a page of 0.2.0 stored it."""
    (described,) = decided(record, annotator)["decisions"]
    return described | {"pair": key_of(record), "links": [[1, 1]], "inserted": []} | fields


def released_entry(record, verdict, **state):
    key = key_of(record)
    value = {"links": [[1, 1]], "inserted": [], "verdict": verdict, "time": 1775111400000}
    return f"corpus-builder-review:1:0123456789abcdef:{key}", json.dumps(value | state)


@in_both_browsers
def test_two_tabs_keep_each_others_work(build, tab, records):
    page, windows = build(records), tab.driver.switch_to
    one = tab.open(page).driver.current_window_handle
    tab.toggle_link(3, 2)
    windows.new_window("tab")
    try:
        tab.open(page).wait(lambda: tab.statuses()[0] == "corrected")
        tab.toggle_link(2, 2)
        tab.press("n", "a")
    finally:
        tab.driver.close()
        windows.window(one)
    tab.wait(lambda: tab.text("#decided").startswith("2 / 3"))
    tab.press("u")  # Its step would take back the other tab's correction too.
    assert [record["links"] for record in tab.save()] == [[[1, 1], [3, 2]], [[1, 1], [1, 2]]]


def test_other_corpora_stay_apart_and_their_work_can_be_taken_over(build, tab, records):
    tab.open(build(records)).press("a", "a")
    records[0]["source"]["sentences"][0] = "同じ番号の別の記事。"
    assert tab.open(build(records)).statuses() == ["open"] * 3
    tab.button("Take them over").click()
    assert tab.statuses() == ["open", "accepted", "open"]
    assert "unsaved decisions on another text of s1-t1" in tab.reload().text("#recovery")
    tab.find(".row").click()
    tab.press("a")
    assert not tab.reload().text("#recovery")


def test_work_whose_download_was_refused_is_offered_on_a_rebuilt_page(build, tab, records):
    tab.open(build(records)).use_tool("source", 1, "join")
    tab.save()
    tab.toggle_link(2, 2)
    tab.press("n", "r")
    tab.save()
    tab.saved.unlink()
    (joined,) = map(json.loads, next(tab.folder.iterdir()).read_text("utf-8").splitlines())
    tab.open(build([joined, *records[1:]]))
    assert tab.statuses() == ["checked", "open", "open"]
    tab.button("Take them over").click()
    assert tab.text("#unsaved").startswith("2 unsaved")
    tab.save()
    first, second = read_annotations(tab.folder)
    assert (first.links, second.rejected) == (((1, 1), (1, 2), (2, 2)), True)
    assert not tab.open(build(records, "--annotations", tab.folder)).text("#recovery")


def test_work_that_a_released_page_left_is_offered_and_not_touched(build, tab, records, write):
    first, second, third = records
    left = dict(
        [
            released_entry(first, "edited"),
            released_entry(second, "rejected"),
            released_entry(third, "accepted", saved=True),
        ]
    )
    assert "corpus-builder-review:1:0123456789abcdef:268fe0869f7ebf51" in left  # As 0.1.0 had it.
    tab.open(build(records, "--annotations", write("a.jsonl", [decided(third, "佐藤")])))
    tab.run("Object.assign(localStorage, arguments[0])", left)
    tab.reload().button("Take them over").click()
    assert tab.statuses() == ["corrected", "rejected", "checked"]
    assert tab.save()[0]["decisions"][0]["at"] == "2026-04-02T06:30:00Z"
    assert json.loads(tab.run("return JSON.stringify(localStorage)")).items() >= left.items()
    assert not tab.reload().text("#recovery")


def test_work_that_a_page_of_0_2_0_left_is_offered_to_its_author(build, tab, records):
    """That page showed the first pair with an annotation's text, which has a reading."""
    first, second, third = records
    sentences = [first["target"]["sentences"][0], "次（つぎ）の日は、そうじをしました。"]
    as_annotated = first | {"target": first["target"] | {"sentences": sentences}}
    earlier = decided(as_annotated, "佐藤")
    write_records(tab.folder / "1.jsonl", [earlier])
    whole_target = "".join(second["target"]["sentences"])
    joined = {"source": second["source"]["sentences"], "target": [whole_target]}
    logs = [
        stored_decision(as_annotated, "佐藤", replaces=[earlier["decisions"][0]["id"]]),
        stored_decision(second, "佐藤", sentences=joined, pairId="s2-t2"),
        stored_decision(third, "鈴木"),
    ]
    prefix = "corpus-builder-review:2:0123456789abcdef:"
    left = {f"{prefix}{n}": json.dumps({"log": [it], "time": 1}) for n, it in enumerate(logs)}
    left |= {f"{prefix}annotator": '"佐藤"', f"{prefix}carried": '{"lines": [], "time": 1}'}
    tab.open(build(records, "--annotations", tab.folder, "--annotator", "佐藤"))
    tab.run("Object.assign(localStorage, arguments[0])", left)
    assert "unsaved decisions by 鈴木" in tab.reload().text("#recovery")
    tab.button("Take them over").click()
    assert tab.statuses() == ["corrected", "corrected", "open"]
    saved = [(record["target"]["sentences"], record["links"]) for record in tab.save()]
    assert saved == [(first["target"]["sentences"], [[1, 1]]), (joined["target"], [[1, 1]])]
    assert not any(pair.disputed for pair in read_annotations(tab.folder))
    assert json.loads(tab.run("return JSON.stringify(localStorage)")).items() >= left.items()


def test_a_released_pages_change_of_mind_replaces_what_it_had_saved(build, tab, records):
    write_records(tab.folder / "old.jsonl", map(unnamed, records[:2]))
    changed = released_entry(records[0], "edited", inFile=True)
    withdrawn = released_entry(records[1], None, inFile=True)
    tab.open(build(records, "--annotations", tab.folder))
    tab.run("Object.assign(localStorage, arguments[0])", dict([changed, withdrawn]))
    tab.reload().button("Take them over").click()
    tab.save()
    assert [pair.links for pair in read_annotations(tab.folder) if pair.checked] == [((1, 1),)]


@in_both_browsers
def test_closing_warns_and_a_moved_page_has_the_work_or_says_where(build, tab, records, browser):
    page = build(records)
    assert not tab.open(page).warns_on_closing()
    tab.press("a")
    assert tab.warns_on_closing()
    moved = page.rename(page.with_name("移動 先.html"))
    if browser == "firefox":
        assert f"keeps 1 unsaved for this page at {page}." in tab.open(moved).text("#recovery")
        page.write_bytes(moved.read_bytes())
        tab.open(page)
    else:
        tab.open(moved).button("Take them over").click()
    assert tab.statuses()[0] == "accepted"
    tab.save()
    assert not tab.warns_on_closing()
    assert not tab.open(moved).text("#recovery")


@in_both_browsers
def test_full_storage_loses_nothing_and_says_so(build, tab, records):
    tab.open(build(records)).run(FILL_STORAGE)
    tab.toggle_link(3, 2)
    assert tab.reload().drawn() == ["1,1", "2,2", "3,2"]
    assert tab.find("#storage-alarm").is_displayed()


def test_page_works_with_storage_switched_off(build, tab, records):
    page = build(records)
    refuse = """<script>for (const area of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, area, { get() { throw new Error("denied"); } });</script>"""
    denied = page.with_name("denied.html")
    denied.write_text(re.sub("(?=<meta http-equiv)", refuse, page.read_text("utf-8")), "utf-8")
    tab.open(denied).press("a")
    assert tab.find("#storage-alarm").is_displayed()
    assert len(tab.save()) == 1
    tab.open(page)


def test_full_storage_gives_up_only_what_has_reached_the_annotations(build, tab, records):
    first_round = tab.open(build(records)).page.read_bytes()
    tab.press("a")
    tab.save()
    tab.press("a")
    tab.open(build(records, "--annotations", tab.folder)).run(FILL_STORAGE)
    tab.press("n", "n", "r")
    assert not tab.find("#storage-alarm").is_displayed()
    tab.page.write_bytes(first_round)
    assert tab.reload().statuses() == ["open", "accepted", "open"]
