"""Links, insertions and sentence boundaries."""

import json
import random
from itertools import product

from corpus_builder.annotations.reading import read_annotations
from corpus_builder.operations import derive_operations
from tests.review.browser.support import in_both_browsers
from tests.samples import pair_record


def test_operations_are_those_of_the_library(build, tab, records):
    grid = list(product(range(1, 4), repeat=2))
    cases = [[link for bit, link in enumerate(grid) if n >> bit & 1] for n in range(2**9)]
    wider, rng = list(product(range(1, 13), repeat=2)), random.Random(0)
    cases += [rng.sample(wider, rng.randrange(20)) for _ in range(300)]
    found = tab.open(build(records)).run(
        "return JSON.stringify(JSON.parse(arguments[0]).map(it => deriveOperations(it, 12)))",
        json.dumps(cases),
    )
    assert json.loads(found) == [derive_operations(links, 12) for links in cases]


def test_mouse_links_unlinks_and_undoes(build, tab, records):
    tab.open(build(records))
    assert tab.labels("source") == ["Edit", "Edit", "Delete"]
    assert tab.each("#target mark") == ["青波市で3日、花火大会が"]
    assert "→ 2 (0.55)" in tab.text("#source")
    tab.toggle_link(3, 2)
    assert tab.labels("source") == ["Edit", "Merge", "Merge"]
    tab.toggle_link(2, 2)
    assert tab.drawn() == ["1,1", "3,2"]
    tab.mouse().click(tab.find('[data-link="3,2"]')).perform()
    assert tab.labels("target") == ["Edit", "Unaligned"]
    tab.use_tool("target", 2, "insert")
    assert tab.labels("target") == ["Edit", "Insert"]
    assert tab.statuses()[0] == "corrected"
    for _ in range(4):
        tab.button("Undo").click()
    assert (tab.drawn(), tab.statuses()[0]) == (["1,1", "2,2"], "open")


def test_a_correction_that_is_reversed_is_no_decision(build, tab, records):
    tab.open(build(records))
    tab.toggle_link(3, 2)
    tab.toggle_link(3, 2)
    assert (tab.statuses()[0], tab.text("#unsaved")) == ("open", "")


@in_both_browsers
def test_shift_links_several_and_dragging_selects_text(build, tab, records):
    shift = "\ue008"
    tab.open(build(records)).sentence("source", 3).click()
    tab.mouse().key_down(shift).click(tab.sentence("target", 1)).key_up(shift).perform()
    tab.sentence("target", 2).click()
    assert tab.labels("source") == ["Edit", "Edit", "Split"]
    text = tab.sentence("source", 1)
    start = tab.mouse().move_to_element_with_offset(text, 2 - text.size["width"] // 2, 0)
    start.click_and_hold().move_by_offset(40, 0).move_by_offset(50, 0).release().perform()
    assert tab.run("return String(getSelection())").startswith("青波市")
    assert not tab.each(".selected")


def test_where_lines_cross_the_highlighted_one_goes(build, tab):
    tab.open(build([pair_record(["一。", "二。"], ["壱。", "弐。"], links=[[1, 2], [2, 1]])]))
    for source, left in (1, "2,1"), (2, "1,2"):
        tab.sentence("source", source).click()
        tab.mouse().click(tab.find(".wire")).perform()  # Its middle is the crossing.
        assert tab.drawn() == [left]
        tab.press("u")


def test_a_selected_sentence_brings_its_partner_into_view(build, tab):
    sentences = [f"これは{number}番目の文だ。" for number in range(1, 61)]
    tab.open(build([pair_record(sentences, sentences, links=[[1, 60], [30, 1]])]))

    def in_view(side, number):
        selector = f"#{side}, #{side} > :nth-child({number})"
        column, box = tab.each(selector, "it.getBoundingClientRect().toJSON()")
        return column["top"] <= box["top"] and box["bottom"] <= column["bottom"] + 1

    assert not in_view("target", 60)
    tab.sentence("source", 1).click()
    assert in_view("target", 60)
    tab.press("ESCAPE")
    tab.sentence("target", 1).click()
    assert in_view("source", 30)


def test_joined_sentences_keep_the_links_of_both(build, tab, records):
    tab.open(build(records)).use_tool("source", 1, "join")
    first, second, third = records[0]["source"]["sentences"]
    assert tab.sentences("source") == [first + second, third]
    assert (tab.drawn(), tab.labels("source")) == (["1,1", "1,2"], ["Split", "Delete"])
    tab.reload().press("n", "ARROW_RIGHT", "m")
    assert (tab.drawn(), tab.labels("target")) == (["1,1"], ["Edit", "Insert"])
    tab.press("ARROW_DOWN", "m", "ARROW_UP", "m")  # The last has no next one.
    assert (tab.drawn(), tab.labels("target")) == (["1,1"], ["Edit"])
    tab.press("u", "u")
    assert tab.sentences("target") == records[1]["target"]["sentences"]
    (saved,) = tab.save()
    assert saved["source"] == records[0]["source"] | {"sentences": [first + second, third]}


def test_each_half_of_a_cut_sentence_keeps_the_links_that_it_explains(build, tab):
    sources = ["大雨が降り、𠮷野川があふれた。", "橋は無事だ。"]
    targets = ["大雨がふりました。", "𠮷野川があふれました。", "はしは、だいじょうぶです。"]
    targets += ["さあ、にげよう。"]
    tab.open(build([pair_record(sources, targets, links=[[1, 1], [1, 2], [2, 3]], inserted=[4])]))
    tab.press("ARROW_DOWN", "c", "ARROW_RIGHT", "ENTER")  # It starts after the comma.
    assert tab.sentences("source")[:2] == ["大雨が降り、𠮷", "野川があふれた。"]
    tab.press("m")
    assert tab.statuses() == ["open"]
    tab.press("c", "ENTER")
    assert (tab.drawn(), tab.labels("source")) == (["1,1", "2,2", "3,3"], ["Edit"] * 3)
    tab.use_tool("target", 3, "cut")
    character = tab.find("#cutter-text > :nth-child(4)")
    tab.mouse().move_to_element_with_offset(character, 4, 0).click().perform()
    tab.use_tool("target", 5, "cut")
    tab.button("Cut", "//dialog").click()
    assert tab.sentences("target")[2:] == ["はしは、", "だいじょうぶです。", "さあ、", "にげよう。"]
    (saved,) = tab.save()
    assert (saved["links"], saved["inserted"]) == ([[1, 1], [2, 2], [3, 3], [3, 4]], [5, 6])


@in_both_browsers
def test_any_text_stays_text_and_comes_back_unchanged(build, tab):
    sentences = [
        "</script><b>",
        "--><!--<script>",
        "=SUM(A1)",
        "$data ${x} &amp;",
        "𠮷\u2028 \\ \r\0",
    ]
    side = {"title": "<img src=x>", "sentences": sentences}
    pairs = [
        {"id": "<i>", "source": side, "target": side, "links": [[1, 1], [5, 5]]},
        {"source": {"text": "はい。"}, "target": {"sentences": []}},
    ]
    tab.open(build(pairs, "--annotator", "</script>../佐藤", name="毎日 新聞 (2019)"))
    assert tab.sentences("target") == sentences
    assert tab.text("#source-head h2") == "<img src=x>"
    tab.press("a", "ARROW_RIGHT", "i", "c", "m", "a")
    first, second = tab.save()
    assert (first["source"], second["links"]) == (side, [])
    assert second["decisions"][0]["started_from"] == "nothing"
    read = read_annotations(tab.saved)[0]
    assert read.target.sentences == tuple(sentences)
    assert read.decisions[0].annotator == "</script>../佐藤"
