"""The review page in headless Chromium, worked by mouse and keyboard."""

import json
import random
import re
import subprocess
import sys
from itertools import product

import pytest

from corpus_builder.annotations.reading import read_annotations
from corpus_builder.files.pairs import read_pairs
from corpus_builder.operations import derive_operations

expect = pytest.importorskip("playwright.sync_api").expect

FILL_STORAGE = """() => {
  for (let size = 1 << 22, n = 0; size >= 1; n++) {
    try { localStorage.setItem(n, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""


def click(tab, side, number, **options):
    tab.locator(f"#{side} > li").nth(number - 1).locator("p").click(**options)


def toggle_link(tab, source, target):
    click(tab, "source", source)
    click(tab, "target", target)


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def labels(tab, side):
    return [text.split()[0] for text in tab.locator(f"#{side} .chip").all_text_contents()]


def drawn(tab, kind=":not(.theirs)"):
    return tab.locator(f".wire{kind}").evaluate_all("all => all.map(it => it.dataset.link)")


def statuses(tab):
    return [text.split()[1] for text in tab.locator(".row .status").all_text_contents()]


def listed(tab):
    return tab.locator(".row").evaluate_all("all => all.map(it => it.title)")


def save(tab, path):
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save").click()
    assert re.search(r"-[0-9a-f]{4}-\d{8}-\d{6}\.jsonl$", download.value.suggested_filename)
    download.value.save_as(path)
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def test_correction_survives_a_reload_and_reaches_the_corpus(cli, open_tab, tmp_path):
    def run_workflow(*options):
        command = [sys.executable, "-m", "corpus_builder", "run", "--methods", "paper"]
        subprocess.run([*command, "--out", "out", *options], cwd=tmp_path, check=True)
        return read_pairs(corpus)

    corpus, saved = tmp_path / "out/paper/corpus.jsonl", tmp_path / "saved.jsonl"
    first, second, *others = run_workflow()
    assert (3, 2) not in first.links
    cli("review", corpus, "-o", tmp_path / "review.html")
    tab = open_tab(tmp_path / "review.html")
    toggle_link(tab, 3, 2)
    tab.reload()
    assert "3,2" in drawn(tab)
    press(tab, "n", "r")
    save(tab, saved)

    corrected, *rest = run_workflow("--annotations", saved)
    assert (corrected.id, corrected.checked) == (first.id, True)
    assert set(corrected.links) == {*first.links, (3, 2)}
    assert [(pair.id, pair.checked) for pair in rest] == [(pair.id, False) for pair in others]
    assert second.id not in corpus.read_text("utf-8")


def test_operations_are_those_of_the_library(build, open_tab, records):
    grid = list(product(range(1, 4), repeat=2))
    cases = [[link for bit, link in enumerate(grid) if n >> bit & 1] for n in range(2**9)]
    wider, generator = list(product(range(1, 13), repeat=2)), random.Random(0)
    cases += [generator.sample(wider, generator.randrange(20)) for _ in range(300)]
    found = open_tab(build(records)).evaluate(
        "text => JSON.stringify(JSON.parse(text).map(links => deriveOperations(links, 12)))",
        json.dumps(cases),
    )
    assert json.loads(found) == [derive_operations(links, 12) for links in cases]


def test_mouse_links_unlinks_and_undoes(build, open_tab, records):
    tab = open_tab(build(records))
    assert labels(tab, "source") == ["Edit", "Edit", "Delete"]
    assert tab.locator("#target mark").all_text_contents() == ["青波市で3日、花火大会が"]
    assert "→ 2 (0.55)" in tab.locator("#source").text_content()
    toggle_link(tab, 3, 2)
    assert labels(tab, "source") == ["Edit", "Merge", "Merge"]
    toggle_link(tab, 2, 2)
    assert drawn(tab) == ["1,1", "3,2"]
    tab.locator('[data-link="3,2"]').click()
    assert labels(tab, "target") == ["Edit", "Unaligned"]
    tab.locator("#target button").click()
    assert labels(tab, "target") == ["Edit", "Insert"]
    assert statuses(tab)[0] == "Corrected"
    for _ in range(4):
        tab.get_by_role("button", name="Undo").click()
    assert (drawn(tab), statuses(tab)[0]) == (["1,1", "2,2"], "Unchecked")


def test_keyboard_alone_decides_and_only_decided_pairs_are_saved(
    build, open_tab, records, tmp_path
):
    tab = open_tab(build(records))
    press(tab, "ArrowDown", "ArrowDown", "x", "ArrowDown", "Space", "ArrowRight", "Enter")
    assert drawn(tab) == ["1,1", "3,2"]
    press(tab, "a", "r", "u", "y", "0", "n", "r")
    assert statuses(tab) == ["Corrected", "Unchecked", "Rejected"]
    expect(tab.locator("#unsaved")).to_contain_text("2 unsaved")
    sides = [{key: record[key] for key in ("id", "source", "target")} for record in records]
    assert save(tab, tmp_path / "saved.jsonl") == [
        sides[0] | {"links": [[1, 1], [3, 2]], "inserted": []},
        sides[2] | {"links": [], "inserted": [], "rejected": True},
    ]
    expect(tab.locator("#unsaved")).to_be_empty()
    annotations = read_annotations(tmp_path / "saved.jsonl")
    assert [(pair.checked, pair.rejected) for pair in annotations] == [(True, False), (True, True)]


def test_shift_links_several_and_dragging_selects_text(build, open_tab, records):
    tab = open_tab(build(records))
    click(tab, "source", 3)
    click(tab, "target", 1, modifiers=["Shift"])
    click(tab, "target", 2)
    assert labels(tab, "source") == ["Edit", "Edit", "Split"]
    text = tab.locator("#source li p").first
    text.drag_to(text, source_position={"x": 1, "y": 12}, target_position={"x": 90, "y": 12})
    assert tab.evaluate("String(getSelection())").startswith("青波市")
    expect(tab.locator(".selected")).to_have_count(0)


def test_long_list_scrolls_and_a_reload_returns_to_the_open_pair(build, open_tab, records):
    tab = open_tab(build([records[1] | {"id": f"p{number}"} for number in range(1, 301)]))
    assert len(listed(tab)) < 20
    tab.locator("#list").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    tab.locator(".row[title=p300]").click()
    tab.reload()
    expect(tab.locator("#position")).to_have_text("300 / 300")
    expect(tab.locator(".row[title=p300]")).to_be_in_viewport()


def test_filters(build, open_tab, records, write):
    annotations = write("mine.jsonl", [records[0] | {"links": [[1, 1], [3, 2]]}, records[1]])
    tab = open_tab(build(records, "--annotations", annotations))
    for field, value, expected in [
        ("operation", "merge", "s3-t3"),
        ("disagreement", "any", "s1-t1"),
    ]:
        tab.select_option(f"[name={field}]", value)
        assert listed(tab) == [expected]
        tab.select_option(f"[name={field}]", "")
    assert drawn(tab, ".theirs") == ["3,2"]
    tab.get_by_role("button", name="Use these").click()
    assert (drawn(tab), drawn(tab, ".theirs")) == (["1,1", "3,2"], [])
    tab.fill("[name=most]", "0.6")
    tab.check("[name=lowestFirst]")
    assert listed(tab) == ["s3-t3", "s1-t1"]
    tab.locator("[name=text]").press_sequentially("ar")  # Typing is not accepting or rejecting.
    expect(tab.locator("#nothing")).to_be_visible()
    tab.fill("[name=text]", "Ｓ３ 霧野")
    assert (listed(tab), statuses(tab)) == (["s3-t3"], ["Unchecked"])


def test_two_tabs_keep_each_others_work(build, open_tab, records, tmp_path):
    page = build(records)
    one, two = open_tab(page), open_tab(page)
    toggle_link(one, 3, 2)
    expect(two.locator("#status")).to_contain_text("Corrected")
    toggle_link(two, 2, 2)
    press(two, "n", "a")
    expect(one.locator("#decided")).to_contain_text("2 / 3")
    press(one, "u")  # Its step would take back the other tab's correction too.
    saved = save(one, tmp_path / "saved.jsonl")
    assert [record["links"] for record in saved] == [[[1, 1], [3, 2]], [[1, 1], [1, 2]]]


def test_other_corpora_stay_apart_and_unsaved_work_can_be_taken_over(build, open_tab, records):
    press(open_tab(build(records)), "a", "a")
    records[0]["source"]["sentences"][0] = "同じ番号の別の記事。"
    tab = open_tab(build(records, name="rerun"))
    assert statuses(tab) == ["Unchecked"] * 3
    tab.get_by_role("button", name="Take them over").click()
    assert statuses(tab) == ["Unchecked", "Accepted", "Unchecked"]


def test_full_storage_loses_nothing_and_says_so(build, open_tab, records):
    tab, questions = open_tab(build(records)), []
    tab.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    tab.evaluate(FILL_STORAGE)
    toggle_link(tab, 3, 2)
    tab.reload()
    assert questions == ["beforeunload"]
    assert drawn(tab) == ["1,1", "2,2", "3,2"]
    expect(tab.locator("#storage-alarm")).to_be_visible()


def test_page_works_with_storage_switched_off(build, open_tab, records, tmp_path):
    refuse = """for (const area of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, area, { get() { throw new Error("denied"); } });"""
    tab = open_tab(build(records), refuse)
    press(tab, "a")
    expect(tab.locator("#storage-alarm")).to_be_visible()
    assert len(save(tab, tmp_path / "saved.jsonl")) == 1


def test_loading_a_file_keeps_own_decisions_unless_told(build, open_tab, records, write):
    tab = open_tab(build(records))
    toggle_link(tab, 3, 2)
    tab.set_input_files("#file", write("bad.jsonl", [records[1], records[0] | {"links": [[7, 7]]}]))
    expect(tab.locator("#notice")).to_contain_text("line 2")
    assert statuses(tab) == ["Corrected", "Unchecked", "Unchecked"]
    tab.set_input_files(
        "#file", write("old.jsonl", [records[0] | {"rejected": True}, *records[1:]])
    )
    expect(tab.locator("#notice")).to_contain_text("Loaded 1. Skipped 1")
    assert statuses(tab) == ["Corrected", "Accepted", "Unchecked"]  # The last is model-labelled.
    tab.get_by_role("button", name="Use the file's").click()
    tab.reload()
    assert statuses(tab) == ["Rejected", "Accepted", "Unchecked"]


def test_any_text_stays_text_and_comes_back_unchanged(build, open_tab, tmp_path):
    sentences = ["</script><b>", "<!--<script>", "=SUM(A1)", "$data ${x} &amp;", "𠮷\u2028 \\ \r\0"]
    side = {"title": "<img src=x>", "sentences": sentences}
    pairs = [
        {"id": "<i>", "source": side, "target": side, "links": [[1, 1], [5, 5]]},
        {"source": {"text": "はい。"}, "target": {"sentences": []}},
    ]
    tab = open_tab(build(pairs, name="毎日 新聞 (2019)"))
    assert tab.locator("#target li p").all_text_contents() == sentences
    assert tab.locator("#source-head h2").text_content() == "<img src=x>"
    press(tab, "a", "ArrowRight", "i", "a")
    first, second = save(tab, tmp_path / "saved.jsonl")
    assert (first["source"], second["links"]) == (side, [])
    assert read_annotations(tmp_path / "saved.jsonl")[0].target.sentences == tuple(sentences)
